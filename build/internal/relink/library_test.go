package relink

import (
	"context"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"nirlab/build/internal/project"
)

// libraries are packages of Go's own. Their tests bring far more shapes of code than we could write,
// with the runtime beneath them, and know the right answers.
var libraries = []string{"sort", "strconv", "sync", "text/tabwriter"}

// hangLimit only ends a module that a wrong branch has sent round a loop for ever.
const hangLimit = 3 * time.Minute

// verdictLine finds how each test ended, without its time. What tests log is left out:
// it has random numbers and map orders, and the lines of source that the rewriter drops.
var verdictLine = regexp.MustCompile(`--- (PASS|FAIL|SKIP): \S+`)

func TestGoLibraryTestsEndAlikeWhenRelinked(t *testing.T) {
	checkout := must(project.Find())
	runner := must(checkout.WasmSupport("wasm_exec_node.js"))
	goRoot := must(checkout.Output("go", "env", "GOROOT"))
	folder := t.TempDir()
	// The site is built with -trimpath too, and so shares the compiled library.
	build := slices.Concat([]string{"test", "-c", "-trimpath", "-vet=off", "-o", folder}, libraries)
	if err := checkout.ForWasm().Run("go", build...); err != nil {
		t.Fatal(err)
	}

	for _, library := range libraries {
		t.Run(library, func(t *testing.T) {
			sources := filepath.Join(goRoot, "src", library)
			linked := filepath.Join(folder, path.Base(library)+".test")
			relinked := linked + ".relinked"
			if err := os.WriteFile(relinked, must(Module(must(os.ReadFile(linked)))), 0o600); err != nil {
				t.Fatal(err)
			}
			want := verdicts(t, runner, linked, sources)
			got := verdicts(t, runner, relinked, sources)
			if got != want {
				t.Error(udiff.Unified("linked", "relinked", want, got))
			}
		})
	}
}

// verdicts runs a module of tests in their package's folder, where they must pass, and lists how each ended.
func verdicts(t *testing.T, runner, module, sources string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	defer cancel()
	// The stack is as large as Go's own runner makes it, for tests that recurse deeply.
	node := exec.CommandContext(ctx, "node", "--stack-size=8192", runner, module, "-test.short", "-test.v")
	node.Dir = sources
	node.Env = []string{"PATH=" + os.Getenv("PATH")} // a module has room for only 8 KB of environment
	output, err := node.CombinedOutput()

	found := verdictLine.FindAllString(string(output), -1)
	if err != nil || len(found) == 0 {
		const shownBytes = 4000
		t.Fatalf("%s: %v, after\n%s", filepath.Base(module), err, output[max(0, len(output)-shownBytes):])
	}
	slices.Sort(found) // parallel tests end in any order
	return strings.Join(found, "\n") + "\n"
}
