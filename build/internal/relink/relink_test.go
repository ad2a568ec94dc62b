package relink

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/build/internal/project"
)

func output(t *testing.T, command ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), command[0], command[1:]...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, out)
	}
	return string(out)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestARelinkedProgramDoesWhatTheNativeOneDoes(t *testing.T) {
	want := output(t, "go", "run", "./testdata/program")
	runner := must(must(project.Find()).WasmSupport("wasm_exec_node.js"))
	path := filepath.Join(t.TempDir(), "program.wasm")
	t.Setenv("GOOS", "js")
	t.Setenv("GOARCH", "wasm")
	output(t, "go", "build", "-trimpath", "-o", path, "./testdata/program")

	linked := must(os.ReadFile(path))
	relinked := must(Module(linked))
	if err := os.WriteFile(path, relinked, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := output(t, "node", runner, path); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	for name, module := range map[string][]byte{"relinked": relinked, "cut short": linked[:len(linked)/2]} {
		if _, err := Module(module); err == nil || !strings.HasPrefix(err.Error(), "the module ") {
			t.Errorf("a module that is %s: got %v", name, err)
		}
	}
}
