// Package lab runs experiments. It is the one place that joins the front ends, the passes and the back ends.
// The work flows one way:
//
//	read     An experiment.Experiment holds sources, and the settings, pipeline and rules of two sides.
//	compile  A Compiler is one side. Measure gives a source's figures, and Trace its history too.
//	         Verify, Test and Draw run what it compiles.
//	compare  A Comparison measures both sides, and package report tabulates what changed.
//	record   A snapshot holds an experiment with its results, for a link, a file or a server.
package lab

import (
	"sync"

	"nirlab/compiler"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
)

// Compiler is one side of an experiment, ready for any number of sources, at the same time too.
type Compiler struct {
	// Validate checks the IR after every pass, and each machine program.
	Validate bool
	// Cache, if set, serves Measure.
	Cache *Cache

	platform   experiment.Platform
	side       *compile.Side
	keys       cacheKeys
	ruleChecks []func() experiment.RuleCheck
	// firingChecks has a func() experiment.RuleCheck for each firingKey.
	firingChecks *sync.Map
}

// NewCompiler returns an error for an unknown platform, switch or value.
func NewCompiler(platform string, config experiment.Config) (*Compiler, error) {
	chosen, err := platforms().Choose(platform, config.Set)
	if err != nil {
		return nil, err
	}
	side, err := compile.NewSide(targetOf(chosen), config, acceptedSwitches(chosen))
	if err != nil {
		return nil, err
	}
	return &Compiler{
		platform:     chosen,
		side:         side,
		keys:         cacheKeysOf(side, config),
		ruleChecks:   ruleChecksOf(side.Rules),
		firingChecks: new(sync.Map),
	}, nil
}

// Platform describes the target.
func (c *Compiler) Platform() experiment.Platform { return c.platform }

// RuleDiagnostics names the user's rules that are skipped, and why.
func (c *Compiler) RuleDiagnostics() []experiment.Diagnostic { return c.side.RuleDiagnostics }

// IdleSwitches lists those that the side has set in vain, since its pipeline lacks their passes.
func (c *Compiler) IdleSwitches() (names []string) {
	for _, sw := range c.platform.Switches() {
		if c.side.Settings.Value(sw) != sw.Default && c.side.Lacks(sw.Name) {
			names = append(names, sw.Name)
		}
	}
	return names
}

// Comparison is both sides of an experiment.
type Comparison struct {
	Title         string // names the targets
	Before, After *Compiler

	experiment experiment.Experiment
}

// NewComparison prepares both sides, with a cache that may be nil.
func NewComparison(e experiment.Experiment, cache *Cache) (*Comparison, error) {
	before, err := NewCompiler(e.Platform, e.Before)
	if err != nil {
		return nil, err
	}
	after, err := NewCompiler(e.Platform, e.After)
	if err != nil {
		return nil, err
	}
	before.Cache, after.Cache = cache, cache
	return &Comparison{experiment.Describe(before.platform, after.platform), before, after, e}, nil
}

// CheckDefines returns an error unless each line is NAME or NAME=VALUE, as a source's defines must be.
func CheckDefines(defines string) error { return compiler.CheckDefines(defines) }
