package lab

import (
	"math/rand/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"nirlab/internal/testenv"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func textOf(listings ...StageListing) string {
	var text strings.Builder
	for _, l := range listings {
		for _, line := range l.Listing.Lines {
			text.WriteString(line.Text + "\n")
		}
	}
	return text.String()
}

// figuresByStage leaves out the file's name.
func figuresByStage(outcome experiment.Outcome) map[string][][]experiment.Measure {
	figures := map[string][][]experiment.Measure{}
	for _, stage := range outcome.Stages {
		figures[stage.Name] = nil
		for _, variant := range stage.Variants {
			figures[stage.Name] = append(figures[stage.Name], variant.Measures)
		}
	}
	return figures
}

// checkReadsBack prints some steps of a source as show and the page do, and compiles the text.
func checkReadsBack(t *testing.T, c *Compiler, source experiment.Source, random *rand.Rand, tries int) {
	t.Helper()
	traced := c.Trace(source)
	stages, want := traced.Outcome.Stages, figuresByStage(traced.Outcome)
	for try := 0; try < tries && len(stages) > 0; try++ {
		steps := map[string]int{}
		for _, stage := range stages {
			steps[stage.Name] = len(stage.Steps) - 1
			if try > 0 {
				steps[stage.Name] = random.IntN(len(stage.Steps))
			}
		}
		if try%2 == 1 && len(stages) > 1 {
			delete(steps, stages[random.IntN(len(stages))].Name)
		}
		text := textOf(traced.Program(steps)...)
		again := c.Trace(experiment.Source{Name: "printed.ir", Text: text}).Outcome
		got := figuresByStage(again)
		for stage := range steps {
			if !reflect.DeepEqual(got[stage], want[stage]) {
				t.Errorf("%s on %s with %v, printed at %v: the %s has %v, want %v %v",
					source.Name, c.side.Platform, c.side.Settings, steps, stage,
					got[stage], want[stage], again.Diagnostics)
			}
		}
	}
}

// anyCompiler has a random platform, and half of the time a few switches off their defaults.
func anyCompiler(t *testing.T, random *rand.Rand) *Compiler {
	platforms := Platforms()
	platform := platforms[random.IntN(len(platforms))]
	all, set := platform.IRSwitches, platform.Settings()
	for range 4 * random.IntN(2) {
		sw := all[random.IntN(len(all))]
		if !sw.Required && len(sw.Values) > 0 && sw.Name != "restart" {
			set[sw.Name] = sw.Values[random.IntN(len(sw.Values))]
		}
	}
	return compilerFor(t, platform.Name, experiment.Config{Set: set})
}

func compilerFor(t *testing.T, platform string, config experiment.Config) *Compiler {
	t.Helper()
	c, err := NewCompiler(platform, config)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPrintedIROfTheExamplesGivesTheSameFigures(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, example := range examples.All() {
		e := example.Experiment
		checkReadsBack(t, compilerFor(t, e.Platform, e.After), e.Sources[0], random, 2)
	}
	for _, source := range examples.Corpus() {
		checkReadsBack(t, anyCompiler(t, random), source, random, 3)
	}
}

func TestPrintedIROfTheCorpusGivesTheSameFigures(t *testing.T) {
	const samples, longest = 40, 20_000
	random := rand.New(rand.NewPCG(3, 4))
	for _, folder := range []string{"shader-db", "piglit"} {
		files := testenv.ShaderTests(t, folder)
		for range samples {
			if file := files[random.IntN(len(files))]; len(file.Text) <= longest {
				source := experiment.Source{Name: file.Name, Text: file.Text}
				checkReadsBack(t, anyCompiler(t, random), source, random, 4)
			}
		}
	}
}

// linkedPair gives linking work in both stages, and has what must not be lowered twice.
var linkedPair = experiment.Source{Name: "pair.shader_test", Text: `[vertex shader]
#version 130
varying vec3 direction;
varying float fixedScale, unread;
void main() {
    gl_Position = gl_Vertex;
    gl_FrontColor = gl_Color;
    direction = gl_Normal;
    fixedScale = 2.0;
    unread = sin(gl_Vertex.x);
}
[fragment shader]
#version 130
uniform samplerCube sky;
varying vec3 direction;
varying float fixedScale;
void main() { gl_FragColor = texture(sky, direction) * gl_Color * fixedScale * gl_FragCoord.y; }
`}

func asSource(listings ...StageListing) experiment.Source {
	return experiment.Source{Name: "printed.ir", Text: textOf(listings...)}
}

func lastSteps(outcome experiment.Outcome) map[string]int {
	steps := map[string]int{}
	for _, stage := range outcome.Stages {
		steps[stage.Name] = len(stage.Steps) - 1
	}
	return steps
}

func TestEveryStepOfAPairReadsBack(t *testing.T) {
	c := compilerFor(t, "tgl", experiment.Config{})
	traced := c.Trace(linkedPair)
	want := figuresByStage(traced.Outcome)
	for _, stage := range traced.Outcome.Stages {
		for step := range stage.Steps {
			printed := traced.Program(map[string]int{stage.Name: step})
			if len(printed) == 1 { // the page shows this text
				printed[0].Listing, _ = traced.Listing(stage.Name, "", step)
			}
			again := c.Trace(asSource(printed...)).Outcome
			got := figuresByStage(again)
			if !reflect.DeepEqual(got[stage.Name], want[stage.Name]) || again.Diagnostics != nil {
				t.Errorf("%s, step %d: got %v %v, want %v", stage.Name, step, got, again.Diagnostics, want)
			}
		}
	}
}

func TestIRThatStartsAgainIsNotLoweredTwice(t *testing.T) {
	c := compilerFor(t, "tgl", experiment.Config{})
	traced := c.Trace(linkedPair)
	source := asSource(traced.Program(lastSteps(traced.Outcome))...)
	source.Text = strings.ReplaceAll(source.Text, "phase=back_end", "phase=prepare")
	again := compilerFor(t, "tgl", experiment.Config{Set: map[string]string{"algebraic": "off"}}).Trace(source)
	text := textOf(again.Program(lastSteps(again.Outcome))...)
	for _, op := range []string{"= frcp", "= fsat", "@load_pixel_coord", "@store_output"} {
		if got, want := strings.Count(text, op), strings.Count(source.Text, op); got != want || want == 0 {
			t.Errorf("%q is there %d times, want %d", op, got, want)
		}
	}
}

func TestResumedIRSaysWhatItCannotDo(t *testing.T) {
	traced := compilerFor(t, "tgl", experiment.Config{}).Trace(linkedPair)
	early := traced.Program(map[string]int{"VS": 1})
	final := traced.Program(lastSteps(traced.Outcome))
	elsewhere := asSource(final[1])
	elsewhere.Text = strings.Replace(elsewhere.Text, "back_end", "nowhere", 1)
	for _, test := range []struct {
		source experiment.Source
		config experiment.Config
		want   string
	}{
		{
			asSource(final[1]),
			experiment.Config{Rules: "(('fsin', a), a)"},
			"printed.ir:3: warning: your early rules cannot act on this IR",
		},
		{
			asSource(final[1]),
			experiment.Config{Set: map[string]string{"cse": "off"}},
			"printed.ir:3: warning: cse=off cannot act on this IR",
		},
		{asSource(early[0]), experiment.Config{}, "printed.ir:3: warning: this stage was printed before it was linked"},
		{elsewhere, experiment.Config{}, "printed.ir:3: warning: the pipeline has no such place"},
		{
			asSource(early[0], final[1]),
			experiment.Config{},
			"error: the two stages were printed at different points of their linking",
		},
	} {
		got := compilerFor(t, "tgl", test.config).Measure(test.source).Diagnostics
		if len(got) != 1 || !strings.Contains(got[0].Error(), test.want) {
			t.Errorf("got %v, want %s", got, test.want)
		}
	}
}

// An edit, or another platform, may bring back what the passes behind the text's place have removed.
func TestResumedIRIsLoweredWhereItNeedsIt(t *testing.T) {
	arithmetic := regexp.MustCompile(`= (fmul|fadd) `)
	random := rand.New(rand.NewPCG(5, 6))
	corpus := examples.Corpus()
	for range 60 {
		source := corpus[random.IntN(len(corpus))]
		traced := compilerFor(t, "tgl", experiment.Config{}).Trace(source)
		stage := traced.Outcome.Stages[0]
		lateStep := len(stage.Steps) - 1 - random.IntN(len(stage.Steps)/2)
		edited := asSource(traced.Program(map[string]int{stage.Name: lateStep})...)
		if at := arithmetic.FindStringIndex(edited.Text); at != nil {
			edited.Text = edited.Text[:at[0]] + "= fmod " + edited.Text[at[1]:]
		}
		c := compilerFor(t, []string{"tgl", "dg2", "icl"}[random.IntN(3)], experiment.Config{})
		c.Validate = true
		if got := c.Measure(edited); got.Diagnostics != nil {
			t.Errorf("%s on %s: %v", source.Name, c.side.Platform, got.Diagnostics)
		}
	}
}

func TestResumedIRMayReadAnOutput(t *testing.T) {
	const text = `nirlab-ir 2
shader fragment
resume phase=prepare after=cse
decl_var shader_out float32 color location=4
impl main {
    32 %1 = deref_var (var=color)
    32 %2 = @load_input () (base=32)
    @store_deref (%1, %2) (wrmask=x)
    32 %3 = @load_deref (%1)
    32 %4 = fsin %3
    @store_deref (%1, %4) (wrmask=x)
}`
	c := compilerFor(t, "tgl", experiment.Config{})
	c.Validate = true
	traced := c.Trace(experiment.Source{Name: "a.ir", Text: text})
	got := textOf(traced.Program(lastSteps(traced.Outcome))...)
	if traced.Outcome.Diagnostics != nil || !strings.Contains(got, "fsin %2") {
		t.Errorf("got %v\n%s", traced.Outcome.Diagnostics, got)
	}
}
