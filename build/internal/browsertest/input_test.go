package browsertest

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"nirlab/internal/limits"
	"nirlab/internal/spirv/spirvtest"
)

func TestADroppedModuleCompiles(t *testing.T) {
	b := visit(t)
	listing := spirvtest.Fragment("", "OpLoad 4 20 7\nOpFMul 4 21 20 20\nOpStore 8 21\nOpReturn")
	file := filepath.Join(t.TempDir(), "square.frag.spv")
	must(t, os.WriteFile(file, spirvtest.File(t, listing, binary.BigEndian), 0o644))
	b.dropPaths(file)
	b.until(`document.querySelector("#about").innerText.includes("square")`)
	b.settle()
	_, after := b.figures(logged...)
	wantFigures(t, "the dropped module", after, commandFigures(t, "square.frag", listing))
}

func TestADroppedDumpCompiles(t *testing.T) {
	b := visit(t)
	dump, err := os.ReadFile("../../../compiler/internal/nir/testdata/walk.26.1.nir")
	must(t, err)
	file := filepath.Join(t.TempDir(), "report.log")
	must(t, os.WriteFile(file, dump, 0o644))
	b.dropPaths(file)
	b.until(`document.querySelector("#about").innerText.includes("report")`)
	b.settle()
	_, after := b.figures(logged...)
	wantFigures(t, "the dropped dump", after, commandFigures(t, "report.log", string(dump)))
	b.screenshot("dump")
}

// The deepest nesting must fit WebAssembly's stack.
func TestNestingJustInsideAndOutsideTheLimit(t *testing.T) {
	b := visit(t)
	for depth, want := range map[int]string{limits.Nesting: "FS SIMD8", limits.Nesting + 1: "the limit of 200"} {
		file := filepath.Join(t.TempDir(), "deep.frag")
		nested := strings.Repeat("x * (", depth) + "x" + strings.Repeat(")", depth)
		source := "uniform float x; void main() { gl_FragDepth = " + nested + "; }"
		must(t, os.WriteFile(file, []byte(source), 0o644))
		b.dropPaths(file)
		b.until(`document.querySelector("#about").innerText.includes("deep") &&
			document.body.innerText.includes(%s)`, want)
	}
}

func TestRulesApplyToWhatIsDroppedWithThem(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, fstest.MapFS{
		"a.py":              {Data: []byte(rootRule)},
		"shaders/loop.frag": {Data: []byte(loopShader)},
	}))
	for path, want := range map[string]string{"shaders": "1 shader", "shaders/loop.frag": "loop."} {
		b := visit(t)
		b.dropPaths(filepath.Join(dir, "a.py"), filepath.Join(dir, path))
		b.until(`document.body.innerText.includes(%s) &&
			document.querySelector("#rules-editor").innerText.includes("frsq")`, want)
		if b.count("#failures") > 0 {
			t.Errorf("with %s, the rules count as a shader", path)
		}
	}
}
