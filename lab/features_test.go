package lab

import (
	"testing"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
)

func TestExamplesOfStagesAndTypesDrawWhatTheyShould(t *testing.T) {
	t.Parallel()
	for _, example := range examples.Features() {
		sides, err := NewComparison(example.Experiment, nil)
		if err != nil {
			t.Fatal(err)
		}
		source := example.Experiment.Sources[0]
		for _, compiler := range []*Compiler{sides.Before, sides.After} {
			compiler.Validate = true
			if result := compiler.Test(source, experiment.OnEU); result.Status != experiment.Passed {
				t.Errorf("%s: %+v", source.Name, result)
			}
		}
	}
}
