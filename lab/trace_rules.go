package lab

import (
	"slices"

	"nirlab/lab/experiment"
	"nirlab/passes"
)

// firingLog keeps the first few places at which each rule fired.
type firingLog map[passes.Rule][]experiment.Firing

func (log firingLog) add(rule passes.Rule, firing experiment.Firing) {
	const mostPlaces = 12
	if places := log[rule]; len(places) < mostPlaces && !slices.Contains(places, firing) {
		log[rule] = append(places, firing)
	}
}

func (log firingLog) reports(all []passes.RuleReport) []experiment.RuleReport {
	reports := make([]experiment.RuleReport, len(all))
	for i, r := range all {
		reports[i] = experiment.RuleReport{
			Rule:    experiment.Rule{Text: r.Rule.Text, Stage: r.Rule.Stage},
			Added:   r.Rule.Topic == "",
			Fired:   r.Fired,
			Firings: log[r.Rule],
			Miss:    r.Miss,
		}
		switch {
		case !reports[i].Added:
		case r.Rule.InBase:
			reports[i].BaseLine = r.Rule.Line
		default:
			reports[i].Line = r.Rule.Line
		}
	}
	return reports
}
