package lab

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/randomglsl"
	"nirlab/internal/testenv"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

var (
	firstPipeline = flag.Uint64("first-pipeline", 0, "the seed of the first random pipeline")
	pipelineCount = flag.Uint64("pipelines", uint64(200/testenv.OneIn(5)), "how many random pipelines to verify")
)

// reordering is a random pipeline that a platform accepts, with some switches and compiler options changed.
type reordering struct {
	seed     uint64
	platform string
	config   experiment.Config
	width    int // 0 for those that the back end keeps
}

func randomReordering(t *testing.T, seed uint64) reordering {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 2))
	platform := platforms()[seed%uint64(len(platforms()))]
	config := experiment.Config{Pipeline: randomOrder(t, random, platform), Set: platform.Settings()}
	for _, sw := range platform.Switches() {
		if value := randomValue(random, sw); !sw.Required && random.IntN(4) == 0 && value != sw.Default {
			config.Set[sw.Name] = value
		}
	}
	width := pick(random, append([]int{0}, targetOf(platform).Backend.Widths()...))
	return reordering{seed, platform.Name, config, width}
}

func (r reordering) String() string {
	return fmt.Sprintf("pipeline %d on %s with %v", r.seed, r.platform, r.config.Set)
}

func (r reordering) compiler(t *testing.T) *Compiler {
	t.Helper()
	compiler, err := NewCompiler(r.platform, r.config)
	if err != nil {
		t.Fatal(r, err)
	}
	compiler.Validate = true
	return compiler
}

// lacksAFeature reports whether the platform refuses a source in the usual order too.
// Dead code and ops on constants stay there, as they may in another order.
func (r reordering) lacksAFeature(t *testing.T, source experiment.Source, found []diag.Diagnostic) bool {
	t.Helper()
	if !hasUnsupported(found) {
		return false
	}
	keeping := map[string]string{"dead_cf": "off", "dce": "off", "constant_folding": "off", "algebraic": "off"}
	usual := validatingCompiler(t, r.platform, keeping)
	return hasUnsupported(usual.Measure(source).Diagnostics)
}

func TestRandomPipelinesHaveNoMiscompile(t *testing.T) {
	t.Parallel()
	const corpusEvery = 10 // its shaders are larger, and cost more to verify
	corpus := examples.Corpus()
	for seed := *firstPipeline; seed < *firstPipeline+*pipelineCount; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r := randomReordering(t, seed)
			t.Logf("%v, at width %d:\n%s", r, r.width, strings.Join(strings.Fields(r.config.Pipeline), " "))
			random := rand.New(rand.NewPCG(seed, 3))
			r.verifyOneOf(t, func() experiment.Source {
				number := random.Uint64()
				name := fmt.Sprintf("random-%d.shader_test", number)
				return experiment.Source{Name: name, Text: randomglsl.Program(number)}
			})
			if seed%corpusEvery == 0 {
				r.verifyOneOf(t, func() experiment.Source { return pick(random, corpus) })
			}
		})
	}
}

// verifyOneOf draws sources until the platform has what one uses, and some input proves something of it.
func (r reordering) verifyOneOf(t *testing.T, draw func() experiment.Source) {
	t.Helper()
	const inputs, mostDraws = 4, 30
	compiler := r.compiler(t)
	options := VerifyOptions{Inputs: inputs, Width: r.width, MiscompilesOnly: true, Base: compiler}
	for range mostDraws {
		source := draw()
		v := compiler.Verify(source, options)
		if r.lacksAFeature(t, source, v.Diagnostics) {
			continue
		}
		expectNoMiscompile(t, v)
		if t.Failed() || v.Conclusive > 0 {
			return
		}
	}
	t.Error("no source could be verified")
}

// Piglit has the features that random programs lack, and with them the work of the rarer lowerings.
func TestPiglitPassesUnderRandomPipelines(t *testing.T) {
	t.Parallel()
	const filesToAPipeline = 20
	files := testenv.ShaderTests(t, "piglit")
	pipelines := len(files) / filesToAPipeline
	for first := range pipelines / testenv.OneIn(3) {
		r := randomReordering(t, *firstPipeline+uint64(first))
		compiler := r.compiler(t)
		lastForm := experiment.OnEU
		if compiler.side.Estimated {
			lastForm = experiment.OnIR
		}
		for i := first; i < len(files); i += pipelines {
			source := experiment.Source{Name: files[i].Name, Text: files[i].Text}
			result := compiler.Test(source, lastForm)
			if result.Status != experiment.Passed && !r.lacksAFeature(t, source, result.Diagnostics) {
				t.Errorf("%s under %v: %v", result.Status, r, result.Diagnostics)
			}
		}
	}
}

func TestAnotherOrderOfTheBackEndIsAChangeToVerify(t *testing.T) {
	usual, _ := Platform("tgl")
	order := strings.ReplaceAll(usual.Pipeline, "copy_propagation\n", "\n")
	compiler := compilerFor(t, "tgl", experiment.Config{Pipeline: order})
	source := experiment.Source{Name: "a.frag", Text: `#version 330
		uniform vec4 u;
		out vec4 color;
		void main() { color = u * gl_FragCoord + 2.0; }`}
	if got := compiler.Verify(source, VerifyOptions{}).Shaders[0].Verdict; got == experiment.VerdictUnchanged {
		t.Errorf("the verdict is %s", got)
	}
}

// The halves of a high product meet in the accumulator. Random orders seldom find that they were split apart.
func TestProductsAreLoweredOnlyOnceTheyAreNarrow(t *testing.T) {
	const order = "back_end scalar { select_instructions lower_integer_multiplication }"
	_, err := NewCompiler("ivb", experiment.Config{Pipeline: order})
	if err == nil || !strings.Contains(err.Error(), "multiplication needs instructions that are no wider") {
		t.Errorf("got %v", err)
	}
}
