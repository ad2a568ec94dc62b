package lab

import (
	"slices"
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/report"
)

// Each case study must show its change's effect on at least eight files of the built-in corpus.
func TestBuiltInCorpusShowsTheCases(t *testing.T) {
	helps := map[string][]string{
		"unroll": {"loops"}, "shifts": {"sends", "instructions"}, "sink": {"halfregs"}, "shl": {"instructions"}, "invert": {"instructions"},
	}
	cache := NewCache(64 << 20)
	for _, example := range examples.All() {
		measures := helps[example.Case]
		if delete(helps, example.Case); measures == nil {
			continue
		}
		sides, err := NewComparison(example.Experiment, cache)
		if err != nil {
			t.Fatal(err)
		}
		sides.Before.Validate, sides.After.Validate = true, true
		var before, after report.Log
		for _, source := range examples.Corpus() {
			b, a := sides.Before.Measure(source), sides.After.Measure(source)
			if diagnostics := Diagnostics(b, a); diagnostics != nil {
				t.Error(diagnostics)
			}
			before.Records, after.Records = append(before.Records, b.Records...), append(after.Records, a.Records...)
		}
		r, err := report.Compare(before, after, report.Options{Measures: measures})
		if err != nil {
			t.Fatal(err)
		}
		for _, measure := range r.Measures {
			var files []string
			for _, change := range measure.Helped {
				files = append(files, change.Name)
			}
			if slices.Sort(files); len(slices.Compact(files)) < 8 || measure.Total.After >= measure.Total.Before {
				t.Errorf("%s: %s goes %s, and is helped in %q", example.Case, measure.Name, measure.Total, files)
			}
		}
	}
	if len(helps) > 0 {
		t.Errorf("no example for %v", helps)
	}
}
