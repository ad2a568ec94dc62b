package verifier

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/passes"
)

const exactSwitch = "exact"

// Compiler is the compiler under test.
type Compiler struct {
	Passes  passes.Config
	BackEnd *BackEnd // nil on a platform that makes no machine code
	// Check hunts for a counterexample to one of the user's rules, as it fired.
	Check func(passes.Rewrite) experiment.RuleCheck
	// Base is the compiler without the user's change, or nil if there is none.
	Base *Compiler
}

// BackEnd is a back end with its configuration.
type BackEnd struct {
	backend.Backend
	backend.Config
}

func (b BackEnd) compile(shader *ir.Shader) ([]backend.Program, error) {
	return b.Compile(shader, b.Config)
}

func (c Compiler) optimize(source *ir.Program) (*ir.Program, error) {
	program := source.Clone()
	return program, passes.Optimize(program, c.Passes)
}

func (c Compiler) isExact() bool { return c.Passes.Settings[exactSwitch] == switches.On }

// build is a program as one compiler makes it.
type build struct {
	Compiler
	source, optimized *ir.Program
	variants          []variant
	// withoutCode has the stages for which the platform's back end makes no program.
	withoutCode [ir.StageCount]bool
	// firings has a rewrite by each of the user's rules in each stage: the first that is wrong, or else the first.
	firings []firing
	// madeByRules has, by stage, the instructions that the user's rules made. Some are gone again.
	madeByRules [ir.StageCount][]ir.Value
}

type firing struct {
	rule passes.Rule
	experiment.FiredRule
}

// variant is one stage at one SIMD width.
type variant struct {
	stage    ir.Stage
	name     string
	width    int
	executor machine.Executor
}

func newBuild(source *ir.Program, compiler Compiler) (*build, error) {
	b := &build{Compiler: compiler, source: source, optimized: source.Clone()}
	config := b.Passes
	if config.Rules != nil {
		config.OnRewrite = b.noteRewrite
	}
	if err := passes.Optimize(b.optimized, config); err != nil || b.BackEnd == nil {
		return b, err
	}
	for _, shader := range b.optimized.Shaders {
		variants, err := b.BackEnd.compile(shader)
		if _, isNotModelled := errors.AsType[backend.NotModelled](err); isNotModelled {
			b.withoutCode[shader.Stage] = true
		} else if err != nil {
			return nil, err
		}
		for _, v := range variants {
			b.variants = append(b.variants, variant{shader.Stage, v.Variant(), v.Lanes(), v.Executor()})
		}
	}
	return b, nil
}

func (b *build) noteRewrite(r passes.Rewrite) {
	if r.Rule.Topic != "" {
		return
	}
	stage := r.Shader.Stage
	b.madeByRules[stage] = append(b.madeByRules[stage], r.Made...)
	latest := firing{r.Rule, experiment.FiredRule{Stage: stage.String(), Line: r.Line, Check: b.Check(r)}}
	i := slices.IndexFunc(b.firings, func(f firing) bool { return f.rule == r.Rule && f.Stage == latest.Stage })
	switch {
	case i < 0:
		b.firings = append(b.firings, latest)
	case latest.Check.Wrong && !b.firings[i].Check.Wrong:
		b.firings[i] = latest
	}
}

func (b *build) firedRules() (rules []experiment.FiredRule) {
	for _, f := range b.firings {
		rules = append(rules, f.FiredRule)
	}
	return rules
}

func (b *build) hasWrongRule() bool {
	return slices.ContainsFunc(b.firings, func(f firing) bool { return f.Check.Wrong })
}

// isSuspect reports whether a rule is marked inexact, and is wrong beyond that.
func (f firing) isSuspect() bool { return f.rule.Inexact && f.Check.Wrong }

func (b *build) isSuspect(rule passes.Rule) bool {
	return slices.ContainsFunc(b.firings, func(f firing) bool { return f.rule == rule && f.isSuspect() })
}

// exact returns the build's compiler with exact=on, and with subgroups of the same size.
func (b *build) exact() Compiler {
	c, settings := b.Compiler, switches.Settings{}
	maps.Copy(settings, c.Passes.Settings)
	settings[exactSwitch] = switches.On
	c.Passes.Settings = settings
	if c.BackEnd != nil {
		c.BackEnd = new(*c.BackEnd)
		c.BackEnd.Settings = settings
		c.BackEnd.Width = cmp.Or(b.subgroupLanes(), c.BackEnd.Width)
	}
	return c
}

// subgroupLanes returns the size of the subgroups that a program's workgroups use, if they
// are all alike and are runs of gl_LocalInvocationIndex in every form, and otherwise 0.
func (b *build) subgroupLanes() int {
	var sizes []int
	for _, s := range b.source.Shaders {
		if s.Stage.HasWorkgroups() && usesSubgroups(s) {
			sizes = append(sizes, b.subgroupLanesOf(s))
		}
	}
	sizes = slices.Compact(sizes)
	if len(sizes) != 1 {
		return 0
	}
	return sizes[0]
}

func (b *build) subgroupLanesOf(s *ir.Shader) int {
	const withoutBackEnd = 32
	// With a texture or an image, lowering fills threads by columns.
	isOpaque := func(v ir.Variable) bool {
		return (v.Mode == ir.ModeUniform || v.Mode == ir.ModeImage) && s.Type(v.Type).Units > 0
	}
	if s.WorkgroupSize[1] > 1 && slices.ContainsFunc(s.Vars, isOpaque) {
		return 0
	}
	if i := slices.IndexFunc(b.variants, func(v variant) bool { return v.stage == s.Stage }); i >= 0 {
		return b.variants[i].width
	}
	return withoutBackEnd
}

func usesSubgroups(s *ir.Shader) bool {
	for v := range s.All() {
		if interp.ReadsSubgroup(s.Op(v)) {
			return true
		}
	}
	return s.Subgroups
}
