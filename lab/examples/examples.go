// Package examples holds the five case studies: real changes to Mesa's
// compiler, each as a switch and some shaders that show its effect. It also
// holds an example of each stage and type, and the built-in corpus.
package examples

import (
	"embed"
	"path"

	"nirlab/lab/experiment"
)

// Example is one shader of a case study, ready to run.
type Example struct {
	// Case names the study: unroll, shifts, sink, shl or invert.
	Case string
	// Title says what the study's change does.
	Title string
	// Summary says what the change does to this shader, and why.
	Summary    string
	Experiment experiment.Experiment
}

type settings = map[string]string

type shader struct{ file, summary string }

//go:embed cases
var files embed.FS

// studiedRelease is the Mesa in which the summaries hold. Other releases have other defaults, so a study sets
// its switch on both sides.
const studiedRelease = "22.3"

var studies = []struct {
	name, title, platform  string
	setting, before, after string
	shaders                []shader
}{
	{
		name: "shifts", title: "Turn shift pairs into masks", platform: "tgl",
		setting: "algebraic.shift_pairs", before: "off", after: "on",
		shaders: []shader{
			{"store-16", "Once (a >> 2) << 2 is a mask, the sixteen addresses are seen to be neighbours, " +
				"so their stores merge in fours and sends fall."},
			{"store-4", "Once (a >> 2) << 2 is a mask, the four addresses are seen to be neighbours, " +
				"and their stores merge into one send."},
			{"mask-5", "Shifting left and back by five only clears the top bits, " +
				"so one AND does the work of two shifts."},
		},
	},
	{
		name: "unroll", title: "Unroll long, cheap loops", platform: "tgl",
		setting: "loop_unroll.alternate", before: "off", after: "on",
		shaders: []shader{
			{"orbit-48", "Judged by cost alone, this loop of 48 trips unrolls: instructions rise, " +
				"and without control flow SIMD32 is gained."},
			{"hash-64", "64 trips are over the usual limit of 32, but the body is cheap: judged by cost alone, " +
				"the loop unrolls."},
			{"hash-32", "32 trips are within the usual limit, so the loop unrolls on both sides and nothing changes."},
			{"hash-1024", "1,024 trips cost too much under either heuristic, so the loop stays and nothing changes."},
		},
	},
	{
		name: "sink", title: "Sink ALU with constant sources", platform: "agx",
		setting: "sink.const_alu", before: "off", after: "on",
		shaders: []shader{
			{"taps-8", "Each scaled texel moves down to its use instead of staying live beside the original, " +
				"so registers fall far enough for more threads."},
			{"taps-4", "Each scaled texel moves down to its use, so registers fall; " +
				"the shader already had every thread."},
		},
	},
	{
		name: "shl", title: "Fold a SHL of two constants", platform: "icl",
		setting: "fs_algebraic.fold_shl", before: "off", after: "on",
		shaders: []shader{
			{"table-64", "The array lives in scratch memory, where each address is shifted; " +
				"for 64 constant addresses the back end now does that while compiling."},
			{"table-24", "The array lives in scratch memory, where each address is shifted; " +
				"for 24 constant addresses the back end now does that while compiling."},
		},
	},
	{
		name: "invert", title: "Invert comparisons less often", platform: "tgl",
		setting: "algebraic.invert", before: "always", after: "used_once",
		shaders: []shader{
			{"at-least", "Rewriting !(x >= y) as x < y costs a second comparison, and makes both false for a NaN: " +
				"the Image tab shows black before and green after."},
			{"saturate", "The clamp drops out, and rewriting !(x > 0) as x <= 0 " +
				"then makes both tests false for a NaN: the Image tab shows black before and green after."},
		},
	},
}

// All returns the examples of the case studies, those of one study together.
func All() []Example {
	var all []Example
	for _, study := range studies {
		for _, shader := range study.shaders {
			all = append(all, Example{
				Case:    study.name,
				Title:   study.title,
				Summary: shader.summary,
				Experiment: experiment.Experiment{
					Sources:  sourcesOf(files, path.Join("cases", study.name), shader.file),
					Platform: study.platform,
					Before:   sideWith(study.setting, study.before),
					After:    sideWith(study.setting, study.after),
				},
			})
		}
	}
	return all
}

func sideWith(setting, value string) experiment.Config {
	return experiment.Config{Set: settings{experiment.ReleaseSetting: studiedRelease, setting: value}}
}
