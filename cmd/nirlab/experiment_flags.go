package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/internal/switches"
	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

// experimentFlags describe the two sides of an experiment.
type experimentFlags struct {
	before, after sideFlags
	both          []string
	basePath      string // of both sides
	caseStudy     string
}

func (f *experimentFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.both, "set", nil, "set the target or a switch for both sides, as `NAME=VALUE`")
	flags.StringArrayVar(&f.before.set, "before", nil,
		"set the target or a switch for the side before, as `NAME=VALUE`")
	flags.StringArrayVar(&f.after.set, "after", nil, "set the target or a switch for the side after, as `NAME=VALUE`")
	flags.StringVar(&f.basePath, "base", "",
		"on both sides, replace the built-in rules with those of `FILE`, a whole nir_opt_algebraic.py")
	flags.StringVar(&f.before.basePath, "before-base", "", "take `FILE` as the base of the side before")
	flags.StringVar(&f.after.basePath, "after-base", "", "take `FILE` as the base of the side after")
	flags.StringVar(&f.after.rulesPath, "rules", "",
		"apply the rewrite rules, or the patch to the base, in `FILE` to the side after")
	flags.StringVar(&f.before.rulesPath, "before-rules", "", "apply the rewrite rules in `FILE` to the side before")
	flags.StringVar(&f.after.pipelinePath, "pipeline", "",
		"run the passes of the side after in the order that `FILE` gives")
	flags.StringVar(&f.before.pipelinePath, "before-pipeline", "",
		"run the passes of the side before in the order that `FILE` gives")
	flags.StringVar(&f.caseStudy, "case", "",
		"take the switches and the platform from the case study `NAME`: "+strings.Join(caseNames(), ", "))
}

func caseNames() (names []string) {
	for _, example := range examples.All() {
		names = append(names, example.Case)
	}
	return slices.Compact(names)
}

// experiment applies the flags to e. Single switches win over a case study's.
func (f *experimentFlags) experiment(cmd *cobra.Command, e experiment.Experiment) (experiment.Experiment, error) {
	if f.caseStudy != "" {
		all := examples.All()
		i := slices.IndexFunc(all, func(example examples.Example) bool { return example.Case == f.caseStudy })
		if i < 0 {
			return e, fmt.Errorf("the case must be one of %s, not %q", strings.Join(caseNames(), ", "), f.caseStudy)
		}
		study := all[i].Experiment
		e.Platform = study.Platform
		e.Before = study.Before
		e.After = study.After
	}
	if f.basePath != "" { // it may be standard input, which can be read only once
		if err := readInto(cmd, &e.Before.Base, f.basePath, "rule"); err != nil {
			return e, err
		}
		e.After.Base = e.Before.Base
	}
	err := errors.Join(f.before.configure(cmd, &e.Before, f.both), f.after.configure(cmd, &e.After, f.both))
	if f.basePath != "" && f.before.basePath == "" && f.after.basePath == "" && e.Before.Rules == "" {
		e.Before.Base = e.After.Base // which may have lost its patch
	}
	f.before.basePath = cmp.Or(f.before.basePath, f.basePath)
	f.after.basePath = cmp.Or(f.after.basePath, f.basePath)
	return e, err
}

// on puts an experiment on a platform. A case study keeps to its own release only where that is modelled.
func (f *experimentFlags) on(platform string, e experiment.Experiment) experiment.Experiment {
	e.Platform = platform
	if f.caseStudy == "" {
		return e
	}
	for config, flags := range map[*experiment.Config]sideFlags{&e.Before: f.before, &e.After: f.after} {
		given, _ := switches.Parse(slices.Concat(f.both, flags.set)) // they have been read before
		_, notModelled := lab.Platforms().Choose(platform, config.Set)
		if notModelled != nil && given[experiment.ReleaseSetting] == "" {
			config.Set = maps.Clone(config.Set)
			delete(config.Set, experiment.ReleaseSetting)
		}
	}
	return e
}

// allPlatforms lists those on which both sides are modelled, the newest first, as commit messages have them.
// If there is none, it lists one, which then gets the error.
func (f *experimentFlags) allPlatforms(e experiment.Experiment) []string {
	var names []string
	for _, name := range slices.Backward(lab.Platforms().Names()) {
		moved := f.on(name, e)
		_, beforeErr := lab.Platforms().Choose(name, moved.Before.Set)
		_, afterErr := lab.Platforms().Choose(name, moved.After.Set)
		if beforeErr == nil && afterErr == nil {
			names = append(names, name)
		}
	}
	if names == nil {
		return []string{e.Platform}
	}
	return names
}

func (f *experimentFlags) reportRules(cmd *cobra.Command, sides *lab.Comparison) error {
	before := f.before.placeRules(sides.Before.RuleDiagnostics())
	after := slices.DeleteFunc(f.after.placeRules(sides.After.RuleDiagnostics()), func(d experiment.Diagnostic) bool {
		return slices.Contains(before, d) // it is about the base
	})
	if !printDiagnostics(cmd, append(before, after...)) {
		return errFailed
	}
	return nil
}

// comparison is lab.NewComparison, with a fault in a base or a pipeline placed in its file.
func (f *experimentFlags) comparison(
	cmd *cobra.Command, e experiment.Experiment, cache *lab.Cache,
) (*lab.Comparison, error) {
	sides, err := lab.NewComparison(e, cache)
	if err == nil {
		return sides, nil
	}
	if _, err := lab.NewCompiler(e.Platform, e.Before); err != nil {
		return nil, f.before.placeFault(cmd, err)
	}
	return nil, f.after.placeFault(cmd, err)
}
