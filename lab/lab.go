// Package lab runs experiments. It is the one place that joins the front ends,
// the passes and the back end.
package lab

import (
	"sync"

	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
)

// Compiler is one side of an experiment, ready for any number of sources, at the same time too.
type Compiler struct {
	// Validate checks the IR after every pass, and each machine program.
	Validate bool
	// Cache, if set, serves Measure.
	Cache *Cache

	target     *pipeline.Target
	keys       cacheKeys
	ruleChecks []func() experiment.RuleCheck
	// firingChecks has a func() experiment.RuleCheck for each firingKey.
	firingChecks sync.Map
}

// NewCompiler returns an error for an unknown platform, switch or value.
func NewCompiler(platform string, config experiment.Config) (*Compiler, error) {
	target, err := pipeline.NewTarget(platform, config)
	if err != nil {
		return nil, err
	}
	return &Compiler{target: target, keys: cacheKeysOf(target, config.Rules), ruleChecks: ruleChecksOf(target.Rules)}, nil
}

// RuleDiagnostics names the user's rules that are skipped, and why.
func (c *Compiler) RuleDiagnostics() []experiment.Diagnostic { return c.target.RuleDiagnostics }

// Comparison is both sides of an experiment.
type Comparison struct {
	Title         string // the platform's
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
	return &Comparison{before.target.Title, before, after, e}, nil
}
