package lab_test

import (
	"fmt"
	"log"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
)

func Example() {
	source := experiment.Source{Name: "scale.frag", Text: `#version 330
		in vec4 v; out vec4 color; uniform float gain, bias;
		void main() { color = v * gain + bias; }`}
	sides, err := lab.NewComparison(experiment.Experiment{
		Platform: "skl",
		After:    experiment.Config{Set: map[string]string{"peephole_ffma": "off"}},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	before, after := sides.Before.Measure(source), sides.After.Measure(source)
	logBefore, logAfter := report.Log{Records: before.Records}, report.Log{Records: after.Records}
	changes, err := report.Compare(logBefore, logAfter, report.Options{})
	if err != nil {
		log.Fatal(err)
	}
	instructions := changes.Measures[0]
	for _, hurt := range instructions.Hurt {
		fmt.Println(hurt.Stage, instructions.Name, hurt.After-hurt.Before)
	}
	// Output:
	// FS SIMD8 instructions 4
	// FS SIMD16 instructions 4
}
