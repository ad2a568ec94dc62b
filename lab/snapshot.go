package lab

import (
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/pipeline"
	"nirlab/lab/snapshot"
)

// Platform describes one platform of the catalogue.
func Platform(name string) (experiment.Platform, error) {
	p, err := pipeline.PlatformNamed(name)
	if err != nil {
		return experiment.Platform{}, err
	}
	return describe(p), nil
}

// Snapshot runs an experiment's first source, and records it with every switch
// spelled out. A source with errors has a snapshot too, since it may be the bug to report.
func Snapshot(e experiment.Experiment) (*snapshot.Snapshot, []experiment.Diagnostic, error) {
	sides, err := NewComparison(e, nil)
	if err != nil {
		return nil, nil, err
	}
	platform := describe(sides.Before.target.Platform)
	e.Before, e.After = platform.SpellOut(e.Before), platform.SpellOut(e.After)
	var before, after Statistics
	if len(e.Sources) > 0 {
		before, after = sides.Before.Measure(e.Sources[0]), sides.After.Measure(e.Sources[0])
	}
	results := snapshot.Results{Before: snapshot.FiguresOf(before.Stages), After: snapshot.FiguresOf(after.Stages)}
	return &snapshot.Snapshot{Version: snapshot.Version, Engine: version.Engine(), Experiment: e, Results: results}, Diagnostics(before, after), nil
}
