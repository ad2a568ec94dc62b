package rules_test

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"nirlab/intelsim"
	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/pipeline"
	"nirlab/internal/switches"
	"nirlab/passes"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// A witness of a rule is a shader in which the rule fires, and which costs more without that one rule.
// The witness of a lowering is a shader that loses the op which the target asks to be rid of.
func TestEveryBuiltinRuleHasAWitness(t *testing.T) {
	for _, topic := range rules.Builtin() {
		t.Run(topic.Name, func(t *testing.T) {
			t.Parallel()
			for _, rule := range topic.Rules {
				candidate := trial{rule: rule, settings: settingsOfTopic[topic.Name]}
				if !rule.IsLowering() {
					candidate.without = switchOff(t, rule)
				}
				if witness := candidate.findWitness(t); witness == "" {
					t.Errorf("%s has no witness: %s", rule.Origin(), rule.Text())
				} else if testing.Verbose() {
					t.Logf("%s: %s", rule.Origin(), witness)
				}
			}
		})
	}
}

func TestOnlyAUsefulRuleHasAWitness(t *testing.T) {
	for _, c := range []struct {
		about, text string
		useful      bool
	}{
		{"saves work", `(('~fmul', ('fsqrt', a), ('frsq', a)), 1.0)`, true},
		{"gains nothing", `(('uge', a, 5), ('ult', 4, a))`, false},
		{"adds work", `(('ixor', a, b), ('iand', ('ior', a, b), ('inot', ('iand', a, b))))`, false},
		{"follows from other rules", `(('fneg', ('fneg', ('fneg', a))), ('fneg', a))`, false},
		{"never fires", `(('iadd', a, ('ineg', a)), 0, 'options->lower_bitops')`, false},
	} {
		set, _ := rules.Parse(c.text)
		candidate := trial{rule: set.User[0], with: parseRules(t, c.text)}
		if witness := candidate.findWitness(t); (witness != "") != c.useful {
			t.Errorf("a rule that %s has the witness %q", c.about, witness)
		}
	}
}

// settingsOfTopic switches on the topics that are off by default.
var settingsOfTopic = map[string]switches.Settings{
	"lerp":             {"simplify_mix": switches.Off}, // it runs for GLSL alone, and the rules serve SPIR-V too
	"invert-always":    {"algebraic.invert": rules.InvertAlways},
	"invert-any-float": {"algebraic.invert": rules.InvertUsedOnce},
}

// setup is one way to compile.
type setup struct {
	name   string
	target backend.Target
	order  *pipeline.Text
	exact  bool
	width  int // 8 unless given
}

// setups have, between them, both values of the options and the switches that the rules read.
var setups = sync.OnceValue(func() []setup {
	targets := map[string]backend.Target{}
	for _, target := range intelsim.Targets() {
		targets[target.Platform+" "+target.Release] = target
	}
	var list []setup
	for _, name := range []string{"tgl 22.3", "skl 22.3", "dg2 22.3", "tgl 26.1", "skl 26.1"} {
		list = append(list, setup{name: name, target: targets[name]})
	}
	unfused := targets["skl 22.3"]
	unfused.Options.LowerFFma32 = true
	list = append(list,
		setup{name: "lnl 26.1", target: targets["lnl 26.1"], width: 16},
		setup{name: "tgl 22.3 with exact=on", target: targets["tgl 22.3"], exact: true},
		setup{name: "skl 22.3 with lower_ffma32", target: unfused})
	for i := range list {
		list[i].order = pipeline.MustParse(list[i].target.PipelineSource())
	}
	return list
})

func parseRules(t *testing.T, text string) *passes.Rules {
	t.Helper()
	parsed, faults := passes.ParseRules(text)
	if faults != nil {
		t.Fatal(text, faults)
	}
	return parsed
}

// switchOff returns a diff that removes a built-in rule.
func switchOff(t *testing.T, rule *rules.Rule) *passes.Rules {
	t.Helper()
	list := map[ruletext.Stage]string{
		ruletext.Early:           "optimizations",
		ruletext.BeforeFfma:      "before_ffma_optimizations",
		ruletext.Late:            "late_optimizations",
		ruletext.SourceModifiers: "distribute_src_mods",
	}[rule.Source.Stage]
	return parseRules(t, fmt.Sprintf("@@ -1 +0,0 @@ %s = [\n-%s,\n", list, rule.Text()))
}

// trial is two configurations that differ in one rule.
type trial struct {
	rule          *rules.Rule
	with, without *passes.Rules
	settings      switches.Settings
}

// findWitness describes the first witness among the candidates, or returns "".
func (tr trial) findWitness(t *testing.T) string {
	possible := slices.DeleteFunc(slices.Clone(setups()), func(on setup) bool { return !tr.mayFire(on) })
	for _, expression := range candidatesFor(t, tr.rule) {
		for _, on := range possible {
			if gain := tr.gain(t, expression, on); gain != "" {
				return fmt.Sprintf("%s on %s: %s", gain, on.name, expression)
			}
		}
	}
	return ""
}

// mayFire is false if the rule belongs to a family that is off.
func (tr trial) mayFire(on setup) bool {
	return !slices.ContainsFunc(rules.Families, func(family rules.Family) bool {
		belongs := family.Name == tr.rule.Topic || fmt.Sprint(tr.rule.Source.Guard) == family.Switch()
		setting, isSet := on.target.Defaults[family.Switch()]
		return belongs && (setting == switches.Off || !isSet && !family.Usual)
	})
}

// gain says what the rule improves in a shader that computes an expression, or returns "".
func (tr trial) gain(t *testing.T, expression string, on setup) string {
	improved, fired := tr.optimize(t, expression, on, tr.with)
	if !fired {
		return ""
	}
	if tr.rule.IsLowering() {
		if improved.Contains(tr.rule.Nodes[0].Ops...) {
			return ""
		}
		return "no " + tr.rule.Nodes[0].Name
	}
	plain, _ := tr.optimize(t, expression, on, tr.without)
	before := costOf(t, plain, on)
	after := costOf(t, improved, on)
	if slices.Compare(after, before) >= 0 {
		return ""
	}
	return fmt.Sprint(before, " to ", after)
}

// optimize runs the whole pipeline, and reports whether the rule on trial fired.
func (tr trial) optimize(t *testing.T, expression string, on setup, set *passes.Rules) (*ir.Shader, bool) {
	fired := false
	program := programOf(t, expression)
	config := passes.Config{Options: on.target.Options, Pipeline: on.order, Settings: switches.Settings{}, Rules: set}
	maps.Copy(config.Settings, on.target.Defaults)
	maps.Copy(config.Settings, tr.settings)
	if on.exact {
		config.Settings["exact"] = switches.On
	}
	config.OnRewrite = func(rewrite passes.Rewrite) {
		fired = fired || rewrite.Rule.Topic == tr.rule.Topic && rewrite.Rule.Line == tr.rule.Source.At.Line
	}
	if err := passes.Optimize(program, config); err != nil {
		t.Fatal(expression, err)
	}
	return program.Shaders[0], fired
}

// slowOps take several times as long as a sum.
var slowOps = []ir.Op{
	ir.OpIMul, ir.OpFPow, ir.OpFRcp, ir.OpFRsq, ir.OpFSqrt, ir.OpFExp2, ir.OpFLog2, ir.OpFSin, ir.OpFCos,
}

// costOf returns, the weightiest first: the machine's instructions, the slow ops of the IR, and all its ALU ops.
// Cycles are left out, because in a small shader any change of order moves them, by luck.
func costOf(t *testing.T, s *ir.Shader, on setup) []int {
	target := on.target
	config := backend.Config{Width: max(on.width, 8), Pipeline: on.order, Settings: target.Defaults}
	programs, err := target.Backend.Compile(s, config)
	if err != nil {
		t.Fatal(err)
	}
	isInstructions := func(m backend.Measure) bool { return m.Name == "instructions" }
	measure := slices.IndexFunc(target.Backend.Measures(), isInstructions)
	var slow, arithmetic int
	for v := range s.All() {
		if slices.Contains(slowOps, s.Op(v)) {
			slow++
		}
		if s.Op(v).Class() == ir.ClassALU {
			arithmetic++
		}
	}
	return []int{programs[0].Statistics()[measure], slow, arithmetic}
}
