package passes

import (
	"math"
	"slices"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rulecheck"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// Rules is a user's rewrite rules. Compiles may share it, at the same time too.
type Rules struct{ set *rules.Set }

// passOfStage gives the pass that applies each stage of rules.
var passOfStage = map[ruletext.Stage]*pass.Pass{
	ruletext.Early:           algebra.Algebraic,
	ruletext.BeforeFfma:      algebra.BeforeFfma,
	ruletext.BeforeInt64:     algebra.BeforeInt64,
	ruletext.MatrixProducts:  algebra.MatrixProducts,
	ruletext.Late:            algebra.Late,
	ruletext.SourceModifiers: algebra.SourceMods,
}

// applierOf names the pass of a stage, which need not be modelled.
func applierOf(stage ruletext.Stage) string {
	if applier := passOfStage[stage]; applier != nil {
		return applier.Switch.Name
	}
	return "algebraic_" + stage.String()
}

// Rule describes a rewrite rule.
type Rule struct {
	Text string `json:"text"` // normalized, on one line
	// Topic is the file of a built-in rule, "base" for one of a whole file, and empty for one that the user adds.
	Topic string `json:"topic,omitempty"`
	Line  int    `json:"line"` // in the user's text, or in the topic's
	// InBase says that the line is the base's. A patch to a loop or a helper adds rules there.
	InBase bool   `json:"inBase,omitempty"`
	Stage  string `json:"stage"` // early, before_ffma, late or distribute_src_mods
	// Inexact says that the rule may change a float result: it is marked with ~,
	// or it is a lowering, which decides how its op rounds.
	Inexact bool `json:"inexact,omitempty"`
}

func describe(rule *rules.Rule) Rule {
	return Rule{
		Text:    rule.Text(),
		Topic:   rule.Topic,
		Line:    rule.Source.At.Line,
		InBase:  rule.Source.At.InBase,
		Stage:   rule.Source.Stage.String(),
		Inexact: rule.Inexact || rule.DecidesRounding(),
	}
}

// Rewrite is one application of a rule. The whole program is runnable after it.
type Rewrite struct {
	Rule   Rule
	Shader *ir.Shader
	Line   int // in the shader's source
	// Matched holds the instructions of the pattern, the root first. The root is
	// rewritten or removed, and the others are removed unless something still reads them.
	Matched []ir.Value
	// Made holds the new instructions, and the root if it lives on in its new form.
	// It is empty if the replacement is a value that was there already.
	Made []ir.Value
	// Result is what the root's readers now read.
	Result ir.Value
	// Sizes has the bit sizes at which the pattern matched, for Rules.CheckAt.
	Sizes []uint8
}

// ParseRules reads rules, lists of them, or a diff of them. An error skips its
// rule alone, so the result is usable whatever the diagnostics say.
func ParseRules(text string) (*Rules, []diag.Diagnostic) {
	set, diagnostics := rules.Parse(text)
	return &Rules{set}, diagnostics
}

// BaseFile is the File of a diagnostic about the base, and not about the user's rules.
const BaseFile = ruletext.BaseFile

// ParseRulesOver is ParseRules with a whole nir_opt_algebraic.py in place of the built-in rules, unless base is empty.
// The text may be empty, or a patch to the base. The error, a diag.Diagnostic, is about a base that cannot run.
func ParseRulesOver(base, text string) (*Rules, []diag.Diagnostic, error) {
	var loaded *rules.Base
	if base != "" {
		var err error
		loaded, err = rules.LoadBase(base)
		if err != nil {
			return nil, nil, err
		}
	}
	set, diagnostics := rules.ParseOver(loaded, text)
	return &Rules{set}, diagnostics, nil
}

// List returns the rules that the user adds, in the order in which they are tried.
func (r *Rules) List() []Rule {
	list := make([]Rule, len(r.set.User))
	for i, rule := range r.set.User {
		list[i] = describe(rule)
	}
	return list
}

// Idle says why the rule at a position in List can never apply under some options, if it cannot.
func (r *Rules) Idle(i int, config Config) string { return r.set.User[i].Idle(config.selection()) }

// Constants returns the numbers that the user's rules spell out, each once.
func (r *Rules) Constants() (integers []int64, floats []float64) {
	for _, rule := range r.set.User {
		for _, n := range rule.Nodes {
			switch {
			case n.Kind == ruletext.Int && !slices.Contains(integers, n.Int):
				integers = append(integers, n.Int)
			case n.Kind == ruletext.Float && !slices.ContainsFunc(floats, hasBitsOf(n.Float)):
				floats = append(floats, n.Float)
			}
		}
	}
	return integers, floats
}

// hasBitsOf makes a test that tells -0.0 from 0.0.
func hasBitsOf(x float64) func(float64) bool {
	return func(y float64) bool { return math.Float64bits(x) == math.Float64bits(y) }
}

// MayMatter takes the OpsEver of a program that was optimized without the rules.
// If it reports false, they would have changed nothing.
func (r *Rules) MayMatter(ops *ir.OpSet) bool { return r.set.MayMatter(ops) }

// Check is the result of a hunt for a counterexample to one rule.
type Check struct {
	Rule Rule `json:"rule"`
	// Verdict is "no_counterexample", "needs_tilde", "wrong" or "unchecked".
	Verdict string `json:"verdict"`
	// Failed says that the rule is wrong as it is written.
	Failed bool `json:"failed"`
	Tried  int  `json:"tried"` // inputs that met the rule's conditions
	// Summary is one sentence. Counterexample is lines: the inputs and both results.
	Summary        string   `json:"summary"`
	Counterexample []string `json:"counterexample,omitempty"`
	// LeftOut lists the kinds of input that were not tried, where there is no counterexample.
	LeftOut []string `json:"leftOut,omitempty"`
}

// Check hunts for a counterexample to the rule at a position in List.
func (r *Rules) Check(i int) Check {
	rule := r.set.User[i]
	return checkOf(rule, rulecheck.Hunt(rule, rulecheck.Thorough))
}

// CheckAt is Check at the Sizes of one Rewrite by the rule.
func (r *Rules) CheckAt(i int, sizes []uint8) Check {
	rule := r.set.User[i]
	return checkOf(rule, rulecheck.HuntAt(rule, sizes, rulecheck.Thorough))
}

func checkOf(rule *rules.Rule, found rulecheck.Result) Check {
	failed := found.Verdict == rulecheck.Wrong || found.Verdict == rulecheck.NeedsTilde
	return Check{
		Rule:           describe(rule),
		Verdict:        string(found.Verdict),
		Failed:         failed,
		Tried:          found.Tried,
		Summary:        found.Summary,
		Counterexample: found.Counterexample,
		LeftOut:        found.LeftOut,
	}
}

// BuiltinRules returns the built-in rules, in the order in which they are tried.
func BuiltinRules() []Rule {
	var list []Rule
	for _, topic := range rules.Builtin() {
		for _, rule := range topic.Rules {
			list = append(list, describe(rule))
		}
	}
	return list
}

// Unpatched returns a whole rule file as it was before a patch, if it has all of the patch's changes already.
func Unpatched(file, patch string) (string, bool) { return ruletext.Unpatched(file, patch) }
