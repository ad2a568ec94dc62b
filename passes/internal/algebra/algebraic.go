// Package algebra holds the passes that rewrite arithmetic.
package algebra

import (
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/pass"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

var (
	shiftPairs = switches.Toggle("algebraic.shift_pairs", true,
		"Turns ishl(ishr(a, #b), b) and ushr(ishl(a, #b), b) into masks.")
	invert = switches.Choice("algebraic.invert",
		"When inot of a comparison becomes the opposite comparison: "+
			"if it has one use and no source can be NaN, if it has one use, or always.",
		rules.InvertNumbersOnly, rules.InvertUsedOnce, rules.InvertAlways)
	queue = switches.Toggle("algebraic.queue", false,
		"Tries the built-in rules in Mesa's order, as a base always is: what a rule makes waits for the next run.")
	families = familySwitches()
)

// The passes that apply rules.
var (
	Algebraic = pass.Optional("algebraic",
		"Applies the early rewrite rules. Switching it off switches off the later stages too.",
		applyStage(ruletext.Early), append([]switches.Switch{shiftPairs, invert, queue}, families...)...)
	BeforeFfma = laterStage("algebraic_before_ffma",
		"Applies the rules that arrange sums and products for fusion.", ruletext.BeforeFfma)
	BeforeInt64 = laterStage("algebraic_before_lower_int64",
		"Applies the rules that prepare 64-bit integers for lowering. None is built in.", ruletext.BeforeInt64)
	MatrixProducts = laterStage("reassociate_matrix_mul",
		"Regroups products of matrices, so that a vector meets one matrix at a time.", ruletext.MatrixProducts)
	Late = laterStage("algebraic_late",
		"Applies the rules that suit the hardware, once the others are done.", ruletext.Late)
	SourceMods = laterStage("algebraic_distribute_src_mods",
		"Moves negation and magnitude to sources, where they are free.", ruletext.SourceModifiers)

	LowerALU = pass.Lowering("lower_alu", "Replaces the ALU ops that the back end lacks.", lowerALU)
)

func lowerALU(c *pass.Context) bool {
	s := c.S
	expands := false
	if s.ContainsComposite() {
		for v := range s.All() {
			if op := s.Op(v); op.Is(ir.Composite) && (!op.IsFusedSelect() || !c.Options.KeepFusedSelects) {
				s.Expand(v)
				expands = true
			}
		}
	}
	return applyRules(c, rules.Selection{LoweringsOnly: true}) || expands
}

func laterStage(name, help string, stage ruletext.Stage) *pass.Pass {
	p := pass.Optional(name, help, applyStage(stage))
	p.Parent = Algebraic
	return p
}

func applyStage(stage ruletext.Stage) func(*pass.Context) bool {
	return func(c *pass.Context) bool {
		selection := SelectionUnder(c.Settings)
		selection.Stage = stage
		return applyRules(c, selection)
	}
}

// SelectionUnder picks the topics of built-in rules that the switches ask for.
func SelectionUnder(settings switches.Settings) rules.Selection {
	selection := rules.Selection{
		Invert: settings.Value(invert), ShiftPairs: settings.On(shiftPairs), Queue: settings.On(queue),
	}
	for i, family := range families {
		selection.Families = selection.Families.With(i, settings.On(family))
	}
	return selection
}

func familySwitches() (list []switches.Switch) {
	for _, family := range rules.Families {
		list = append(list, switches.Toggle(family.Switch(), family.Usual, family.Help))
	}
	return list
}

func applyRules(c *pass.Context, selection rules.Selection) bool {
	selection.Options = c.Options
	selection.Shader = c.S.Stage
	selection.Controls = c.S.FloatControls
	selection.Exact = c.Exact
	changed, err := Engine(c).Run(c.S, selection)
	if err != nil {
		c.Err = err
	}
	return changed
}

// Engine returns the rule engine that a context's passes use.
func Engine(c *pass.Context) *rules.Engine { return pass.Scratch[rules.Engine](c) }
