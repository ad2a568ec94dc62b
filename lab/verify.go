package lab

import (
	"slices"
	"sync"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
	"nirlab/passes"
	"nirlab/verifier"
)

// VerifyOptions say how to look for a miscompile.
type VerifyOptions struct {
	Seed   uint64
	Inputs int // conclusive ones to find; 0 for between 8 and 64, by what they cost
	// Width, if not 0, runs that SIMD width rather than those that the back end would keep.
	Width int
	// MiscompilesOnly leaves out the differences that inexact transformations may make.
	MiscompilesOnly bool
	// Base is the compiler before the change, which decides what code has to be exercised. It is
	// nil for the defaults. If it is configured alike, or for another target, all the code has to be.
	Base *Compiler
}

// Verify runs a source unoptimized, optimized and on the EU, and blames a pass for any difference.
// It also says what of each shader the runs did not exercise.
func (c *Compiler) Verify(source experiment.Source, options VerifyOptions) experiment.Verification {
	result := c.search(source, options)
	result.Name = source.Name
	result.Target = c.platform.Target()
	result.RuleCount = c.RuleCount()
	var stagesRun []experiment.Stage
	for _, shader := range result.Shaders {
		stage := experiment.Stage{Name: abbreviationOf(shader.Stage), Variants: []experiment.Variant{}}
		stagesRun = append(stagesRun, stage)
	}
	result.Coverage = coverageOfCompile(source, stagesRun, result.Diagnostics)
	return result
}

// abbreviationOf turns a stage's name in the IR into that in a log.
func abbreviationOf(name string) string {
	for stage := range ir.Stage(ir.StageCount) {
		if stage.String() == name {
			return stage.Abbrev()
		}
	}
	return name
}

func (c *Compiler) search(source experiment.Source, options VerifyOptions) (result experiment.Verification) {
	fail := func(err error) { result.Diagnostics = append(result.Diagnostics, compile.Diagnose(source.Name, err)) }
	defer c.side.Recover(source, fail)

	program, diagnostics := c.side.Parse(source)
	result.Diagnostics = diagnostics
	if program == nil {
		return result
	}
	compiler := verifyCompiler(c.side, options.Width, c.Validate)
	compiler.Check = c.checkFiring
	base := compile.UsualSide(c.side.Target)
	if options.Base != nil {
		base = options.Base.side
	}
	hasSameTarget := base.Platform == c.side.Platform && base.Driver == c.side.Driver && base.Release == c.side.Release
	if hasSameTarget && !base.IsConfiguredLike(c.side) {
		compiler.Base = new(verifyCompiler(base, options.Width, false))
	}
	search := verifier.Options{Seed: options.Seed, Inputs: options.Inputs, MiscompilesOnly: options.MiscompilesOnly}
	result, err := verifier.Run(program, compiler, search)
	result.Diagnostics = diagnostics
	if err != nil {
		fail(err)
	}
	return result
}

func verifyCompiler(side *compile.Side, width int, validate bool) verifier.Compiler {
	compiler := verifier.Compiler{Passes: side.Passes(passes.Config{Validate: validate})}
	if !side.Estimated {
		config := side.BackEnd(backend.Config{Width: width, Validate: validate})
		compiler.BackEnd = &verifier.BackEnd{Backend: side.Backend, Config: config}
	}
	return compiler
}

// firingKey is one of the user's rules at some bit sizes.
type firingKey struct {
	rule  passes.Rule
	sizes string
}

// checkFiring hunts for a counterexample to a rule at the bit sizes at which it fired, once for
// all sources. That it is wrong at others is for `nirlab check` to say.
func (c *Compiler) checkFiring(r passes.Rewrite) experiment.RuleCheck {
	rules := c.side.Rules
	check := func() experiment.RuleCheck {
		return ruleCheckOf(rules.CheckAt(slices.Index(rules.List(), r.Rule), r.Sizes))
	}
	hunt, _ := c.firingChecks.LoadOrStore(firingKey{r.Rule, string(r.Sizes)}, sync.OnceValue(check))
	return hunt.(func() experiment.RuleCheck)()
}
