package verifier

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nirlab/compiler"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/sources"
	"nirlab/internal/testenv"
	"nirlab/passes"
)

// compileAll returns the programs at a path that compile, by name.
func compileAll(t *testing.T, path string) (names []string, programs map[string]*ir.Program) {
	t.Helper()
	files, err := sources.Find(path)
	if err != nil {
		t.Fatal(err)
	}
	programs = map[string]*ir.Program{}
	for _, file := range files {
		text, err := file.Text()
		if err != nil {
			t.Fatal(file.Name, err)
		}
		if program, _ := compiler.Compile(file.Name, text); program != nil {
			names = append(names, file.Name)
			programs[file.Name] = program
		}
	}
	return names, programs
}

// computeAlike runs two programs on the same inputs, and holds the second to the
// first one's slack. It fails unless the first ends on some input.
func computeAlike(a, b *ir.Program) bool {
	const wanted, draws, shortBudget = 4, 40, 1 << 11
	ended := 0
	for draw := uint64(0); draw < draws && ended < wanted; draw++ {
		in := &input{
			source: a,
			seed:   machine.Seed(1).At(draw),
			spread: machine.Spread(draw % 2),
			solo:   draw >= 2,
			budget: shortBudget,
		}
		if draw == draws-2 && ended == 0 {
			in.budget = patientBudget
		}
		reference := in.interpret(a, true)
		if reference.err != nil {
			continue
		}
		ended++
		if compareInexact(reference, in.interpret(b, false)).gravity == wrong {
			return false
		}
	}
	return ended > 0
}

func instructions(t *testing.T, program *ir.Program) float64 {
	t.Helper()
	if err := passes.Optimize(program, passes.Config{Options: tgl.Options}); err != nil {
		t.Fatal(err)
	}
	variants, err := tgl.Backend.Compile(program.Shaders[0], backend.Config{})
	if err != nil {
		t.Fatal(err)
	}
	return float64(variants[0].Statistics()[0])
}

func TestBothFrontEndsAgreeOnTheCorpus(t *testing.T) {
	// The binaries that were not compiled from the source beside them.
	outOfStep := []string{"ssao/gbuffer.frag"}
	t.Parallel()
	root := testenv.Corpus(t, "vulkan/glsl")
	names, programs := compileAll(t, root)
	var gaps []float64
	for _, name := range names {
		source, binary := programs[name], programs[name+".spv"]
		if binary == nil {
			continue
		}
		short := strings.TrimPrefix(name, root+"/")
		if alike := computeAlike(source, binary); alike == slices.Contains(outOfStep, short) {
			t.Errorf("%s: computing the same as its binary is %v", short, alike)
		}
		a, b := instructions(t, source), instructions(t, binary)
		gaps = append(gaps, math.Abs(a-b)/b)
		if a != b {
			t.Logf("%s: %v instructions from GLSL, %v from SPIR-V", short, a, b)
		}
	}
	slices.Sort(gaps)
	median := gaps[len(gaps)/2]
	t.Logf("%d pairs differ by a median of %.2f%%", len(gaps), 100*median)
	if median > 0.02 {
		t.Error("that is more than 2%")
	}
}

// The listings there are the source beside them, from glslang as it is and after spirv-opt -O.
func TestModulesComputeWhatTheirSourceDoes(t *testing.T) {
	listings, _ := filepath.Glob("../compiler/testdata/spirv/*.spvlist")
	if len(listings) == 0 {
		t.Fatal("there are no listings")
	}
	for _, listing := range listings {
		source := strings.TrimSuffix(strings.TrimSuffix(listing, ".spvlist"), ".opt")
		_, a := compileAll(t, source)
		_, b := compileAll(t, listing)
		if a[source] == nil || b[listing] == nil || !computeAlike(a[source], b[listing]) {
			t.Errorf("%s does not compute what %s does", listing, source)
		}
	}
}
