package main

import (
	"errors"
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
}

func compareCommand() *cobra.Command {
	var c comparison
	c.cmd = &cobra.Command{
		Use:   "compare [flags] [PATH...]",
		Short: "Compile shaders before and after a change, and report",
		Long:  "Compile shaders before and after a change, and report. With no path, it takes the built-in corpus.\nGiven a snapshot, as a .json file or a full link, it runs that again.",
		RunE:  func(_ *cobra.Command, paths []string) error { return c.run(paths) },
	}
	c.cmd.Flags().StringSliceVarP(&c.platforms, "platform", "p", nil, "a `LIST` of platforms, such as dg2,tgl,icl (default tgl, or the case study's)")
	c.cmd.Flags().IntVar(&c.timings, "time", 0, "also compare compile times, over `N` runs of each side")
	c.sides.add(c.cmd)
	c.layout.add(c.cmd)
	addWorkersFlag(c.cmd, &c.workers)
	return c.cmd
}

func (c *comparison) run(paths []string) error {
	if len(paths) == 1 && isSnapshot(paths[0]) {
		return c.repeat(paths[0])
	}
	e, err := c.sides.experiment(c.cmd, experiment.Experiment{Platform: defaultPlatform})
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
	if c.platforms == nil {
		c.platforms = []string{e.Platform}
	}
	var pairs []*lab.Comparison
	cache := lab.NewCache(compareCacheBytes)
	for _, e.Platform = range c.platforms {
		pair, err := lab.NewComparison(e, cache)
		if err != nil {
			return err
		}
		pairs = append(pairs, pair)
	}
	if err := c.layout.check(); err != nil {
		return err
	}
	rulesErr := c.sides.reportRules(c.cmd, pairs[0])
	sources, logs, compileErr := c.compile(paths, e.Sources, pairs)
	reports := make([]*report.Report, len(pairs))
	for i, pair := range pairs {
		if reports[i], err = report.Compare(logs[i][0], logs[i][1], c.layout.options); err != nil && compileErr != nil {
			return compileErr
		} else if err != nil {
			return err
		}
		reports[i].Platform = pair.Title
		if c.timings > 0 {
			reports[i].CompileTime = timeBothSides(pair, sources, c.timings)
		}
	}
	if err := c.layout.print(c.cmd, reports...); err != nil {
		return err
	}
	return errors.Join(rulesErr, compileErr)
}

// compile takes each source through every side and platform in turn, while its front end's output is cached.
// It keeps the sources only if they are to be timed.
func (c *comparison) compile(paths []string, corpus []experiment.Source, pairs []*lab.Comparison) (kept []experiment.Source, logs [][2]report.Log, err error) {
	type result struct {
		source experiment.Source
		sides  []lab.Statistics
	}
	work := func(source experiment.Source) result {
		r := result{source: source}
		for _, pair := range pairs {
			r.sides = append(r.sides, pair.Before.Measure(source), pair.After.Measure(source))
		}
		return r
	}
	logs = make([][2]report.Log, len(pairs))
	collect := func(r result) bool {
		for i, side := range r.sides {
			log := &logs[i/2][i%2]
			log.Records = append(log.Records, side.Records...)
		}
		if c.timings > 0 {
			kept = append(kept, r.source)
		}
		return printDiagnostics(c.cmd, lab.Diagnostics(r.sides...))
	}
	if len(paths) == 0 {
		err = inOrder(len(corpus), c.workers, func(i int) result { return work(corpus[i]) }, collect)
	} else {
		_, err = forEachSource(c.cmd, paths, c.workers, work, collect)
	}
	return kept, logs, err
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
