package lab

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/local"
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

// Snapshot runs the experiment's first source, and records it with every switch
// spelled out. A source with errors has a snapshot too, since it may be the bug to report.
func (c *Comparison) Snapshot() (*snapshot.Snapshot, []experiment.Diagnostic) {
	e := c.experiment
	e.Before = c.Before.platform.SpellOut(e.Before)
	e.After = c.After.platform.SpellOut(e.After)
	recorded := &snapshot.Snapshot{Version: snapshot.Version, Engine: version.Engine(), Experiment: e}
	if len(e.Sources) == 0 {
		return recorded, nil
	}
	before := c.Before.Measure(e.Sources[0])
	after := c.After.Measure(e.Sources[0])
	recorded.Results = c.Results(before, after)
	return recorded, Diagnostics(before, after)
}

// Results records what the sides gave for one source: the figures, what they leave out, and why.
func (c *Comparison) Results(before, after Statistics) snapshot.Results {
	beforeBase, afterBase := c.experiment.BaseFiles()
	beforeRules := experiment.PlaceRules(c.Before.RuleDiagnostics(), beforeBase, experiment.BeforeRulesFile)
	afterRules := experiment.PlaceRules(c.After.RuleDiagnostics(), afterBase, experiment.AfterRulesFile)
	isRepeated := func(d experiment.Diagnostic) bool { return slices.Contains(beforeRules, d) } // about the base
	return snapshot.Results{
		Before:   snapshot.FiguresOf(before.Stages),
		After:    snapshot.FiguresOf(after.Stages),
		Coverage: new(CoverageOf(before, after)),
		Messages: slices.Concat(
			messages(beforeRules),
			messages(slices.DeleteFunc(afterRules, isRepeated)),
			messages(Diagnostics(before, after)),
		),
	}
}

// messages spells out the first diagnostics about a file, and counts the rest.
func messages(diagnostics []experiment.Diagnostic) []string {
	const most = 20
	var list []string
	for _, d := range diagnostics[:min(most, len(diagnostics))] {
		// A snapshot repeats a bug as well as the link in its message does.
		d.Text, _, _ = strings.Cut(d.Text, local.Site+"#")
		list = append(list, d.Error())
	}
	if len(diagnostics) > most {
		list = append(list, fmt.Sprintf("and %d more", len(diagnostics)-most))
	}
	return list
}
