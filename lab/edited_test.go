package lab

import (
	"math/rand/v2"
	"regexp"
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

// Edited IR text compiles, or gets an error at a line. It never trips a pass or the back end.
func TestEditedIRCompilesOrNamesItsLine(t *testing.T) {
	const editsPerShader, longest = 6, 5000
	edits := []struct {
		of *regexp.Regexp
		to []string
	}{
		{regexp.MustCompile(`%\d+\b`), []string{"%1", "%2", "%3", "%4", "%8", "%13"}},
		{regexp.MustCompile(`=\d+`), []string{"=0", "=3", "=-1", "=95", "=2000000000"}},
		{regexp.MustCompile(`,? \w+(=|: )[%\w]+`), []string{""}},
		{regexp.MustCompile(`decl_var \w+`), []string{
			"decl_var shader_in", "decl_var shader_out", "decl_var uniform", "decl_var shared", "decl_var ssbo",
		}},
		{regexp.MustCompile(`@\w+`), []string{
			"@load_shared", "@interp_deref_at_centroid", "@image_size", "@deref_atomic", "@load_front_face",
			"@load_sample_id",
		}},
		{regexp.MustCompile(`\n +32\b`), []string{"\n1", "\n16", "\n64"}},
	}
	compiler, err := NewCompiler("tgl", experiment.Config{})
	if err != nil {
		t.Fatal(err)
	}
	compiler.Validate = true
	random := rand.New(rand.NewPCG(1, 1))
	for _, source := range examples.Corpus() {
		program, _ := compiler.side.Parse(source)
		text := program.String()
		for i := 0; i < editsPerShader && len(text) <= longest; i++ {
			edit := edits[random.IntN(len(edits))]
			places := edit.of.FindAllStringIndex(text, -1)
			if places == nil {
				continue
			}
			at := places[random.IntN(len(places))]
			edited := text[:at[0]] + edit.to[random.IntN(len(edit.to))] + text[at[1]:]
			for _, d := range compiler.Measure(experiment.Source{Name: "edited.ir", Text: edited}).Diagnostics {
				if d.Line == 0 {
					t.Fatalf("%v\n%s", d, edited)
				}
			}
		}
	}
}

func TestStoreToAnInputThroughAParameterNamesItsLine(t *testing.T) {
	const text = `nirlab-ir 1
shader fragment
decl_var shader_in float32 x location=32
impl main {
    32 %1 = deref_var (var=x)
    call %1 (function=set)
}
impl set {
    32 %2 = @load_param () (param=0, type=float32)
    32 %3 = load_const (0)
    @store_deref (%2, %3) (wrmask=x)
}`
	compiler, err := NewCompiler("tgl", experiment.Config{})
	if err != nil {
		t.Fatal(err)
	}
	got := compiler.Measure(experiment.Source{Name: "a.ir", Text: text}).Diagnostics
	const want = "a.ir:11: error: store_deref cannot be used on x, a shader_in variable of a fragment shader"
	if len(got) != 1 || got[0].Error() != want {
		t.Errorf("got %v", got)
	}
}
