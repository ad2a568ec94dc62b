package main

import (
	"fmt"
	"strings"

	"nirlab/lab"
	"nirlab/lab/examples"
)

// repeat runs a snapshot again, and says so if its figures have changed.
func (c *comparison) repeat(path string) error {
	recorded, err := readSnapshot(c.cmd, path)
	if err != nil {
		return err
	}
	sides, err := lab.NewComparison(recorded.Experiment, nil)
	if err != nil {
		return failure{fmt.Errorf("the snapshot cannot be run again: %w", err)}
	}
	today, _ := sides.Snapshot() // the comparison gives the diagnostics
	if drift := recorded.Results.Drift(today.Results); drift != nil {
		c.cmd.PrintErrf("nirlab %s recorded other figures than nirlab %s gives:\n  %s\n", recorded.Engine, today.Engine, strings.Join(drift, "\n  "))
	}
	e, err := c.sides.experiment(c.cmd, recorded.Experiment)
	if err != nil {
		return err
	}
	if corpus := recorded.Results.Corpus; corpus != nil && corpus.BuiltIn {
		e.Sources = examples.Corpus()
	} else if corpus != nil {
		c.cmd.PrintErrln("The snapshot's report is of a corpus that it does not include.")
	}
	return c.compare(e, nil)
}
