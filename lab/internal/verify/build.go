package verify

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"nirlab/intelsim"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
	"nirlab/internal/switches"
	"nirlab/passes"
)

const exactSwitch = "exact"

// Compiler is the compiler under test.
type Compiler struct {
	Passes  passes.Config
	BackEnd *intelsim.Config // nil on a platform without one
	// IsWrong reports whether the rule checker has a counterexample to one of the user's rules.
	IsWrong func(passes.Rule) bool
}

func (c Compiler) isExact() bool { return c.Passes.Settings[exactSwitch] == switches.On }

// build is a program as one compiler makes it.
type build struct {
	Compiler
	source, optimized *ir.Program
	variants          []variant
	// suspects has the first rewrite by each of the user's rules that is marked inexact, and is wrong beyond that.
	suspects []passes.Rewrite
}

// variant is one stage at one SIMD width.
type variant struct {
	stage    ir.Stage
	width    int
	executor machine.Executor
}

func newBuild(source *ir.Program, compiler Compiler) (*build, error) {
	b := &build{Compiler: compiler, source: source, optimized: source.Clone()}
	config := b.Passes
	if config.Rules != nil {
		config.OnRewrite = b.noteSuspect
	}
	if err := passes.Optimize(b.optimized, config); err != nil || b.BackEnd == nil {
		return b, err
	}
	for _, shader := range b.optimized.Shaders {
		variants, err := intelsim.Compile(shader, *b.BackEnd)
		if err != nil && !errors.Is(err, intelsim.ErrVec4) {
			return nil, err
		}
		for _, v := range variants {
			b.variants = append(b.variants, variant{shader.Stage, v.Width, v.Executor()})
		}
	}
	return b, nil
}

func (b *build) noteSuspect(r passes.Rewrite) {
	if r.Rule.Topic == "" && r.Rule.Inexact && !b.isSuspect(r.Rule) && b.IsWrong(r.Rule) {
		b.suspects = append(b.suspects, r)
	}
}

func (b *build) isSuspect(rule passes.Rule) bool {
	return slices.ContainsFunc(b.suspects, func(r passes.Rewrite) bool { return r.Rule == rule })
}

// exact returns the build's compiler with exact=on, and with subgroups of the same size.
func (b *build) exact() Compiler {
	c, settings := b.Compiler, switches.Settings{}
	maps.Copy(settings, c.Passes.Settings)
	settings[exactSwitch] = switches.On
	if c.Passes.Settings = settings; c.BackEnd != nil {
		c.BackEnd = new(*c.BackEnd)
		c.BackEnd.Settings, c.BackEnd.Width = settings, cmp.Or(b.subgroupLanes(), c.BackEnd.Width)
	}
	return c
}

// subgroupLanes returns the size of the subgroups that a compute shader uses, if
// they are runs of gl_LocalInvocationIndex in every form, and otherwise 0.
func (b *build) subgroupLanes() int {
	const withoutBackEnd = 32
	s := b.source.Stage(ir.Compute)
	if s == nil || !s.Subgroups {
		return 0
	}
	// With a texture or an image, lowering fills threads by columns.
	isOpaque := func(v ir.Variable) bool {
		return (v.Mode == ir.ModeUniform || v.Mode == ir.ModeImage) && s.Type(v.Type).Units > 0
	}
	if s.WorkgroupSize[1] > 1 && slices.ContainsFunc(s.Vars, isOpaque) {
		return 0
	}
	if i := slices.IndexFunc(b.variants, func(v variant) bool { return v.stage == ir.Compute }); i >= 0 {
		return b.variants[i].width
	}
	return withoutBackEnd
}
