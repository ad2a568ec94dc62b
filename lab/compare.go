package lab

import (
	"fmt"
	"slices"

	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

// Report compares the records of the two sides, and says what they leave out of the
// sources and of the rules. As with report.CompareTables, there is always a report.
func (c *Comparison) Report(
	before, after *report.Table, coverage experiment.Coverage, options report.Options,
) (*report.Report, error) {
	for _, measure := range c.After.side.Backend.Measures() {
		if measure.HigherIsBetter {
			options.HigherIsBetter = append(slices.Clip(options.HigherIsBetter), measure.Name)
		}
	}
	r, err := report.CompareTables(before, after, options)
	r.Platform = experiment.DescribeChips(c.Before.platform, c.After.platform)
	r.Release = experiment.DescribeReleases(c.Before.platform, c.After.platform)
	r.Target = c.Title
	r.Differences, r.OnBothSides = c.differences()
	r.Coverage = &coverage
	r.Caveats = slices.Concat(r.Caveats,
		rulesCaveat(c.Before, experiment.SideBefore), rulesCaveat(c.After, experiment.SideAfter),
		switchesCaveat(c.Before, experiment.SideBefore), switchesCaveat(c.After, experiment.SideAfter))
	return r, err
}

// rulesCaveat keeps a report from standing for rules that were not applied.
func rulesCaveat(compiler *Compiler, side string) []report.Caveat {
	caveat := report.Caveat{What: "Parts of the rules " + side + " that were not applied as written"}
	for _, d := range compiler.RuleDiagnostics() {
		switch {
		case d.Line == 0:
			caveat.Add(d.Text)
		case d.File == experiment.InBase:
			caveat.Add(fmt.Sprintf("line %d of the base", d.Line))
		default:
			caveat.Add(fmt.Sprint("line ", d.Line))
		}
	}
	if caveat.Count == 0 {
		return nil
	}
	return []report.Caveat{caveat}
}

// switchesCaveat does the same for switches.
func switchesCaveat(compiler *Compiler, side string) []report.Caveat {
	idle := compiler.IdleSwitches()
	if idle == nil {
		return nil
	}
	what := fmt.Sprintf("Switches %s of passes that Mesa %s does not run", side, compiler.platform.Release)
	return []report.Caveat{{What: what, Count: len(idle), Examples: idle}}
}
