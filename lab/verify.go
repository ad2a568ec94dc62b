package lab

import (
	"slices"

	"nirlab/intelsim"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/lab/internal/verify"
	"nirlab/passes"
)

// VerifyOptions say how to look for a miscompile.
type VerifyOptions struct {
	Seed   uint64
	Inputs int // conclusive ones to find; 0 for between 8 and 64, by what they cost
	// Width, if not 0, runs that SIMD width rather than those that the back end would keep.
	Width int
	// MiscompilesOnly leaves out the differences that inexact transformations may make.
	MiscompilesOnly bool
}

// Verify runs a source unoptimized, optimized and on the EU, and blames a pass for any difference.
func (c *Compiler) Verify(source experiment.Source, options VerifyOptions) (result experiment.Verification) {
	result.Name = source.Name
	fail := func(err error) { result.Diagnostics = append(result.Diagnostics, pipeline.Diagnose(source.Name, err)) }
	defer c.target.Recover(source, fail)

	program, diagnostics := pipeline.Parse(source)
	if result.Diagnostics = diagnostics; program == nil {
		return result
	}
	t := c.target
	compiler := verify.Compiler{Passes: passes.Config{Options: t.Options, Settings: t.Settings, Rules: t.Rules, Validate: c.Validate}}
	compiler.IsWrong = func(rule passes.Rule) bool { return c.CheckRule(slices.Index(t.Rules.List(), rule)).Wrong }
	if t.HasBackEnd {
		compiler.BackEnd = &intelsim.Config{Platform: t.Name, Settings: t.Settings, Width: options.Width, Validate: c.Validate}
	}
	search := verify.Options{Seed: options.Seed, Inputs: options.Inputs, MiscompilesOnly: options.MiscompilesOnly}
	found, err := verify.Run(program, compiler, search)
	result.Conclusive, result.Inconclusive, result.Differences = found.Conclusive, found.Inconclusive, found.Differences
	for _, d := range found.Diagnostics {
		d.File = source.Name
		result.Diagnostics = append(result.Diagnostics, d)
	}
	if err != nil {
		fail(err)
	}
	return result
}
