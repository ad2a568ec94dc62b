package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"nirlab/build/internal/site"
)

func TestReleasedArchiveWorksByItself(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the archive for Windows is no tarball")
	}
	b, archives, home := newTab(t), t.TempDir(), t.TempDir()
	must(t, product.Run("go", "run", "./build", "release", "--systems", runtime.GOOS+"/"+runtime.GOARCH, archives))
	archive := filepath.Join(archives, "nirlab-"+runtime.GOOS+"-"+runtime.GOARCH+".tar.gz")
	must(t, product.Run("tar", "-xzf", archive, "-C", home))

	server := exec.CommandContext(t.Context(), filepath.Join(home, "nirlab"), "serve", "--addr", "127.0.0.1:0")
	server.Dir = home
	server.Env = []string{"PATH="}
	b.open(started(t, server))
	b.click("[data-click=new]")
	b.paste(sourceEditor, loopShader)
	_, after := b.figures(logged...)
	wantFigures(t, "after", after, commandFigures(t, "loop.frag", loopShader))

	b.run(`const bytes = performance.getEntries().reduce((sum, {encodedBodySize = 0}) => sum + encodedBodySize, 0);
		if (bytes < 1e6 || bytes > 4.5e6) throw new Error("the first visit took " + bytes + " bytes")`)
	if _, err := os.Stat(filepath.Join(home, site.Notices)); err != nil {
		t.Error(err)
	}
}
