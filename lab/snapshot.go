package lab

import (
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// Snapshot runs the experiment's first source, and records it with every switch
// spelled out. A source with errors has a snapshot too, since it may be the bug to report.
func (c *Comparison) Snapshot() (*snapshot.Snapshot, []experiment.Diagnostic) {
	e, platform := c.experiment, describe(c.Before.target.Platform)
	e.Before, e.After = platform.SpellOut(e.Before), platform.SpellOut(e.After)
	var before, after Statistics
	if len(e.Sources) > 0 {
		before, after = c.Before.Measure(e.Sources[0]), c.After.Measure(e.Sources[0])
	}
	results := snapshot.Results{Before: snapshot.FiguresOf(before.Stages), After: snapshot.FiguresOf(after.Stages)}
	return &snapshot.Snapshot{Version: snapshot.Version, Engine: version.Engine(), Experiment: e, Results: results}, Diagnostics(before, after)
}
