package engine

import (
	"fmt"
	"slices"
	"strings"

	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

// summaryOf takes the reports of some platforms. The one on two logs has no platform.
func summaryOf(reports []*report.Report, platforms []string) *protocol.Summary {
	summary := &protocol.Summary{Similar: report.Similar(reports)}
	changes := changeCollector{platforms: platforms}
	for i, r := range reports {
		var on chip
		if len(platforms) > 0 {
			on = chip(platforms[i])
		}
		summary.Reports = append(summary.Reports, on.reportOf(r))
		changes.add(on, r)
	}
	summary.Covered = covered(summary.Reports)
	summary.Worst = changes.worst
	summary.Changes = changes.table()
	return summary
}

func covered(reports []protocol.Report) string {
	first := reports[0].Covered
	switch {
	case len(reports) == 1:
		return first
	case !slices.ContainsFunc(reports, func(r protocol.Report) bool { return r.Covered != first }):
		return "On each platform: " + first
	}
	var sentences []string
	for _, r := range reports {
		sentences = append(sentences, r.Title+": "+r.Covered)
	}
	return strings.Join(sentences, " ")
}

// chip is the platform that a report is about.
type chip string

func (on chip) program(key report.Key) protocol.Program {
	return protocol.Program{Name: key.Name, Stage: key.Stage, Platform: string(on)}
}

func (on chip) reportOf(r *report.Report) protocol.Report {
	shown := protocol.Report{
		Platform:  string(on),
		Title:     r.Platform,
		NoVerdict: r.NoVerdict,
		Compared:  r.Compared,
		Lost:      listOf(r.Lost, on.program),
		Gained:    listOf(r.Gained, on.program),
		Unseen:    listOf(r.Unseen, on.program),
		Rules:     on.rulesOf(r.Rules),
		Complete:  r.Complete(),
		Covered:   fmt.Sprintf("Variants: %d compared, %d lost, %d gained.", r.Compared, len(r.Lost), len(r.Gained)),
	}
	if r.Coverage != nil {
		shown.Coverage = *r.Coverage
		shown.Covered = r.Coverage.Summary() + "."
	}
	for _, caveat := range r.Caveats {
		shown.Caveats = append(shown.Caveats, caveat.String())
	}
	for i := range r.Measures {
		shown.Measures = append(shown.Measures, measureOf(&r.Measures[i]))
	}
	return shown
}

// rulesOf puts those that fired first. They share the bound on the length of a list.
func (on chip) rulesOf(rules []report.AddedRule) protocol.List[protocol.AddedRule] {
	const leastShaders = 10
	mostShaders := max(leastShaders, protocol.MostListed/max(1, len(rules)))
	firedFirst := func(a, b report.AddedRule) int { return min(b.Fired, 1) - min(a.Fired, 1) }
	sorted := slices.SortedStableFunc(slices.Values(rules), firedFirst)
	return listOf(sorted, func(r report.AddedRule) protocol.AddedRule {
		shaders := listOf(r.Shaders[:min(len(r.Shaders), mostShaders)], func(site report.Site) protocol.Site {
			return protocol.Site{Program: on.program(report.Key{Name: site.Name, Stage: site.Stage}), Fired: site.Fired}
		})
		shaders.Count = len(r.Shaders)
		return protocol.AddedRule{
			Side: r.Side, Text: r.Text, Line: r.Line, Place: r.Place(), Outcome: r.Outcome(), Idle: r.Idle,
			Shaders: shaders,
		}
	})
}

func measureOf(m *report.Measure) protocol.Measure {
	measure := protocol.Measure{
		Name:     m.Name,
		Total:    m.Total.String(),
		Affected: m.Affected.String(),
		Shift:    shift(m.Total),
	}
	measure.Helped, measure.Hurt = m.Counts()
	if c := m.Confidence; c != nil {
		measure.Verdict = c.Verdict
		measure.ValueInterval = [2]float64{c.Value.Low, c.Value.High}
		measure.RelativeInterval = [2]float64{c.Relative.Low, c.Relative.High}
	}
	return measure
}

// shift is in per cent, unless there was nothing before.
func shift(total report.Pair) string {
	difference := total.After - total.Before
	if total.Before == 0 {
		return fmt.Sprintf("%+.0f", difference)
	}
	return strings.Replace(fmt.Sprintf("%+.2f%%", 100*difference/total.Before), "-", "−", 1)
}

func listOf[From, To any](all []From, convert func(From) To) protocol.List[To] {
	list := protocol.List[To]{Count: len(all)}
	for _, item := range all[:min(len(all), protocol.MostListed)] {
		list.Items = append(list.Items, convert(item))
	}
	return list
}
