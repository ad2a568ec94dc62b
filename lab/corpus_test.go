package lab

import (
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/report"
)

// Each case study must show its change's effect on at least eight files of the built-in corpus.
func TestBuiltInCorpusShowsTheCases(t *testing.T) {
	helps := map[string][]string{
		"unroll": {"loops"},
		"shifts": {"sends", "instructions"},
		"sink":   {"halfregs"},
		"shl":    {"instructions"},
		"invert": {"instructions"},
	}
	cache := NewCache(64 << 20)
	for _, example := range examples.All() {
		measures := helps[example.Case]
		delete(helps, example.Case)
		if measures == nil {
			continue
		}
		sides, err := NewComparison(example.Experiment, cache)
		if err != nil {
			t.Fatal(err)
		}
		sides.Before.Validate = true
		sides.After.Validate = true
		var before, after report.Log
		for _, source := range examples.Corpus() {
			b, a := sides.Before.Measure(source), sides.After.Measure(source)
			if diagnostics := Diagnostics(b, a); diagnostics != nil {
				t.Error(diagnostics)
			}
			before.Records = append(before.Records, b.Records...)
			after.Records = append(after.Records, a.Records...)
		}
		r, err := report.Compare(before, after, report.Options{Measures: measures})
		if err != nil {
			t.Fatal(err)
		}
		for _, measure := range r.Measures {
			if filesIn(measure.Helped) < 8 || measure.Total.After >= measure.Total.Before {
				t.Errorf("%s: %s goes %s, and is helped in %v",
					example.Case, measure.Name, measure.Total, measure.Helped)
			}
		}
	}
	if len(helps) > 0 {
		t.Errorf("no example for %v", helps)
	}
}

// filesIn counts the files that some changed programs come from.
func filesIn(changes []report.Change) int {
	files := map[string]bool{}
	for _, change := range changes {
		files[change.Name] = true
	}
	return len(files)
}
