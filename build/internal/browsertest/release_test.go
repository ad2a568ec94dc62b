package browsertest

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestReleasedArchiveWorksByItself(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the archive for Windows is no tarball")
	}
	b, archives, home := newTab(t), t.TempDir(), t.TempDir()
	must(t, product.Run("go", "run", "./build", "release", "--systems", runtime.GOOS+"/"+runtime.GOARCH, archives))
	must(t, product.Run("tar", "-xzf", filepath.Join(archives, "nirlab-"+runtime.GOOS+"-"+runtime.GOARCH+".tar.gz"), "-C", home))

	server := exec.CommandContext(t.Context(), filepath.Join(home, "nirlab"), "serve", "--addr", "127.0.0.1:0")
	server.Dir, server.Env = home, []string{"PATH="}
	b.open(started(t, server))
	b.click("[data-click=new]")
	b.paste(sourceEditor, loopShader)
	_, after := b.figures(logged...)
	wantFigures(t, "after", after, commandFigures(t, "loop.frag", loopShader))
}
