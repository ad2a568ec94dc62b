package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"

	"nirlab/build/internal/site"
)

var builtEdge = sync.OnceValues(func() (string, error) {
	dir := filepath.Join(product.work, "edge")
	if err := os.CopyFS(filepath.Join(dir, "site"), os.DirFS(product.site)); err != nil {
		return "", err
	}
	if err := product.InstallPackages(site.EdgeHost); err != nil {
		return "", err
	}
	return dir, site.BuildEdge(product.Project, dir)
})

// edgeTool prepares a Node.js script of the Worker's host, with its calls to Cloudflare switched off.
func edgeTool(t *testing.T, script string, args func(dir string) []string) *exec.Cmd {
	t.Helper()
	needProduct(t)
	dir, err := builtEdge()
	must(t, err)
	path := filepath.Join(product.Root, site.EdgeHost, script)
	cmd := exec.CommandContext(t.Context(), "node", append([]string{path}, args(dir)...)...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(os.Environ(), site.Offline, []string{"WRANGLER_LOG_PATH=" + t.TempDir()})
	return cmd
}

// serveByWorkerd runs the built Worker until the test ends, and returns its address.
func serveByWorkerd(t *testing.T, rate string) string {
	t.Helper()
	server := edgeTool(t, "local.js", func(dir string) []string { return []string{dir, rate} })
	input, err := server.StdinPipe()
	must(t, err)
	server.Cancel = input.Close // a kill would leave workerd behind
	return started(t, server)
}

func TestWorkerDeploysWithinItsSize(t *testing.T) {
	dryRun := func(string) []string { return []string{"deploy", "--dry-run"} }
	output, err := edgeTool(t, "node_modules/wrangler/bin/wrangler.js", dryRun).CombinedOutput()
	size := regexp.MustCompile(`gzip: ([\d.]+) KiB`).FindSubmatch(output)
	if err != nil || size == nil {
		t.Fatalf("%v\n%s", err, output)
	}
	t.Logf("the Worker is %s KiB compressed", size[1])
	if kibibytes, _ := strconv.ParseFloat(string(size[1]), 64); kibibytes*1024 >= 3e6 {
		t.Error("that is 3 MB or more")
	}
}
