package main

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/lab"
	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

// repeat runs a snapshot again, and says so if its figures have changed.
func (c *comparison) repeat(path string) error {
	recorded, err := readSnapshot(c.cmd, path)
	if err != nil {
		return err
	}
	corpus := recorded.Results.Corpus
	lacksItsFiles := corpus != nil && !corpus.BuiltIn
	if lacksItsFiles && len(recorded.Experiment.Sources) == 0 {
		const advice = "the snapshot is a report on files that it does not include; beside them, this repeats it:\n%s"
		return failure{fmt.Errorf(advice, commandOf(recorded))}
	}
	sides, err := lab.NewComparison(recorded.Pinned(), nil)
	if err != nil {
		return failure{fmt.Errorf("the snapshot cannot be run again: %w", err)}
	}
	today, _ := sides.Snapshot() // the comparison gives the diagnostics
	if drift := recorded.Results.Drift(today.Results); drift != nil {
		c.cmd.PrintErrf("nirlab %s recorded other figures than nirlab %s gives:\n  %s\n",
			recorded.Engine, today.Engine, strings.Join(drift, "\n  "))
	}
	e := experimentOf(recorded)
	if corpus != nil && corpus.BuiltIn && len(corpus.Platforms) > 0 && len(c.platforms) == 0 {
		c.platforms = corpus.Platforms
		e.Before = lab.Platforms().Portable(e.Platform, e.Before, c.platforms)
		e.After = lab.Platforms().Portable(e.Platform, e.After, c.platforms)
	}
	e, err = c.sides.experiment(c.cmd, e)
	if err != nil {
		return err
	}
	switch {
	case lacksItsFiles:
		c.cmd.PrintErrln("The snapshot's report is of a corpus that it does not include.")
	case corpus != nil:
		e.Sources = builtInCorpus(corpus.Defines)
	case len(e.Sources) == 0:
		e.Sources = examples.Corpus()
	}
	return c.compare(e, nil)
}

func builtInCorpus(defines string) []experiment.Source {
	sources := slices.Clone(examples.Corpus())
	for i := range sources {
		sources[i].Defines = defines
	}
	return sources
}
