package main

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

// compareCacheBytes bounds what the two sides and the platforms share.
const compareCacheBytes = 32 << 20

type comparison struct {
	cmd       *cobra.Command
	sides     experimentFlags
	layout    reportFlags
	platforms []string
	workers   int
	timings   int
	table     bool
	byPass    bool
}

func compareCommand() *cobra.Command {
	var c comparison
	c.cmd = &cobra.Command{
		Use:   "compare [flags] [PATH...]",
		Short: "Compile shaders before and after a change, and report",
		Long: `Compile shaders before and after a change, and report. With no path, it takes the built-in corpus.
Given a snapshot, as a .json file or a link, it runs that again.`,
		RunE: func(_ *cobra.Command, paths []string) error { return c.run(paths) },
	}
	c.cmd.Flags().StringSliceVarP(&c.platforms, "platform", "p", nil,
		"a `LIST` of platforms with commas, or all (default "+experiment.DefaultPlatform+", or the case study's)")
	c.cmd.Flags().IntVar(&c.timings, "time", 0, "also compare compile times, over `N` runs of each side")
	c.cmd.Flags().BoolVar(&c.table, "table", false, "first print every figure of each source, as the page does")
	c.cmd.Flags().BoolVar(&c.byPass, "by-pass", false,
		"also say what each pass did (default true between two releases, in the full layout without -s)")
	c.sides.add(c.cmd)
	c.layout.add(c.cmd)
	c.cmd.MarkFlagsMutuallyExclusive("table", "json")
	addWorkersFlag(c.cmd, &c.workers)
	return c.cmd
}

func (c *comparison) run(paths []string) error {
	if len(paths) == 1 && isSnapshot(paths[0]) {
		return c.repeat(paths[0])
	}
	e, err := c.sides.experiment(c.cmd, experiment.Experiment{Platform: experiment.DefaultPlatform})
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		e.Sources = examples.Corpus()
	}
	return c.compare(e, paths)
}

// compare takes the files at paths, or else the experiment's own sources.
func (c *comparison) compare(e experiment.Experiment, paths []string) (err error) {
	if c.timings < 0 || c.timings == 1 {
		return errors.New("--time needs at least 2 runs")
	}
	if c.table && c.layout.format == "json" {
		return errors.New("--table is text, and cannot go with the format json")
	}
	if err := checkWorkers(c.workers); err != nil {
		return err
	}
	pairs, err := c.pairs(e)
	if err != nil {
		return err
	}
	if err := c.layout.check(); err != nil {
		return err
	}
	rulesErr := c.sides.reportRules(c.cmd, pairs[0])
	sources, outcomes, compileErr := c.compile(paths, e.Sources, pairs)
	reports, err := c.reports(pairs, outcomes)
	if err != nil {
		return err
	}
	for i, pair := range pairs {
		if c.timings > 0 && reports[i].NoVerdict == "" {
			reports[i].CompileTime = timeBothSides(pair, sources, c.timings)
		}
	}
	return errors.Join(c.layout.print(c.cmd, reports...), rulesErr, compileErr)
}

// pairs prepares the sides on each platform.
func (c *comparison) pairs(e experiment.Experiment) (pairs []*lab.Comparison, err error) {
	platforms := c.platforms
	switch {
	case len(platforms) == 0:
		platforms = []string{e.Platform}
	case slices.Equal(platforms, []string{"all"}):
		platforms = c.sides.allPlatforms(e)
	}
	cache := lab.NewCache(compareCacheBytes)
	for _, platform := range platforms {
		pair, err := c.sides.comparison(c.cmd, c.sides.on(platform, e), cache)
		if err != nil {
			return nil, err
		}
		pairs = append(pairs, pair)
	}
	return pairs, nil
}

// goesByPass reports whether to say what each pass did. Between two releases, that is the question.
func (c *comparison) goesByPass(pair *lab.Comparison) bool {
	if c.cmd.Flags().Changed("by-pass") {
		return c.byPass
	}
	isInFull := c.layout.format == "full" && !c.layout.asJSON && !c.layout.options.SummaryOnly
	return isInFull && pair.Before.Platform().Release != pair.After.Platform().Release
}

// outcome is what became of the sources on one platform.
type outcome struct {
	before, after report.Table
	coverage      experiment.Coverage
	firings       lab.Firings
	passes        experiment.PassTables
}

// compile takes each source through every side and platform in turn, while its front end's output is cached.
// It keeps the sources only if they are to be timed.
func (c *comparison) compile(
	paths []string, corpus []experiment.Source, pairs []*lab.Comparison,
) (kept []experiment.Source, outcomes []outcome, err error) {
	type result struct {
		source experiment.Source
		sides  []lab.Statistics     // before and after, for each platform
		steps  [][]experiment.Stage // likewise, where they are wanted
	}
	work := func(source experiment.Source) result {
		r := result{source: source}
		for _, pair := range pairs {
			r.sides = append(r.sides, pair.Before.Measure(source), pair.After.Measure(source))
			var before, after []experiment.Stage
			if c.goesByPass(pair) {
				before = pair.Before.Trace(source).Outcome.Stages
				after = pair.After.Trace(source).Outcome.Stages
			}
			r.steps = append(r.steps, before, after)
		}
		return r
	}
	outcomes = make([]outcome, len(pairs))
	collect := func(r result) bool {
		for i := range outcomes {
			before, after := r.sides[2*i], r.sides[2*i+1]
			outcomes[i].before.Add(before.Records...)
			outcomes[i].after.Add(after.Records...)
			outcomes[i].coverage.Add(lab.CoverageOf(before, after))
			outcomes[i].firings.Add(before.Firings, after.Firings)
			outcomes[i].passes.Add(r.steps[2*i], r.steps[2*i+1])
			if c.table {
				c.printTable(pairs[i], before, after)
			}
		}
		if c.timings > 0 {
			kept = append(kept, r.source)
		}
		return printDiagnostics(c.cmd, lab.Diagnostics(r.sides...))
	}
	if len(paths) == 0 {
		workOn := func(i int) result { return work(withDefines(c.cmd, corpus[i])) }
		err = inOrder(len(corpus), c.workers, workOn, collect)
		return kept, outcomes, err
	}
	unread, err := forEachSource(c.cmd, paths, c.workers, work, collect)
	for i := range outcomes {
		outcomes[i].coverage.Add(unread)
	}
	return kept, outcomes, err
}

func (c *comparison) printTable(pair *lab.Comparison, before, after lab.Statistics) {
	if table := pair.Results(before, after).Text(); table != "" {
		// The report follows, and finds out if the output cannot be written.
		_ = printText(c.cmd, before.Name+" on "+pair.Title+"\n"+table+"\n")
	}
}

// reports has one for each platform. A stage or measure that only some platforms
// lack is told in their reports; one that all lack is wrong usage.
func (c *comparison) reports(pairs []*lab.Comparison, outcomes []outcome) ([]*report.Report, error) {
	var reports []*report.Report
	var usageErr error
	mayBeRight := false
	for i, pair := range pairs {
		outcome := &outcomes[i]
		r, err := pair.Report(&outcome.before, &outcome.after, outcome.coverage, c.layout.options)
		r.Rules = pair.AddedRules(outcome.firings)
		r.Passes = outcome.passes
		usageErr = cmp.Or(usageErr, err)
		// The shaders that failed may have been the ones asked for.
		mayBeRight = mayBeRight || err == nil || len(outcome.coverage.Failed) > 0
		reports = append(reports, r)
	}
	if !mayBeRight {
		return nil, usageErr
	}
	return reports, nil
}

// timeBothSides alternates the sides on one thread, with no cache, so that drift falls on both.
func timeBothSides(pair *lab.Comparison, sources []experiment.Source, runs int) string {
	var seconds [2][]float64
	for range runs {
		for side, compiler := range []lab.Compiler{*pair.Before, *pair.After} {
			compiler.Cache = nil
			start := time.Now()
			for _, source := range sources {
				compiler.Measure(source)
			}
			seconds[side] = append(seconds[side], time.Since(start).Seconds())
		}
	}
	return report.CompareTimes(seconds[0], seconds[1])
}
