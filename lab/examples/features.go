package examples

import (
	"embed"
	"maps"
	"path"

	"nirlab/lab/experiment"
)

//go:embed stages types
var featureFiles embed.FS

var featureTitles = map[string]string{"stages": "Stages", "types": "Types"}

var features = []struct {
	folder, file, platform string
	before                 settings
	summary                string
}{
	{
		folder: "stages", file: "geometry", platform: "tgl",
		summary: "A geometry shader shrinks each triangle. Its loop unrolls, so the number of vertices is known, " +
			"and each is one write to the URB.",
	},
	{
		folder: "stages", file: "tessellation", platform: "tgl", before: settings{"platform": "skl"},
		summary: "Tessellation bends a square into a disc. Skylake's control shader runs one patch to a thread, " +
			"and Tiger Lake's eight.",
	},
	{
		folder: "stages", file: "mesh", platform: "dg2",
		summary: "A task shader launches four meshes of two triangles, with a colour for each. One is culled. " +
			"Only DG2 has these stages.",
	},
	{
		folder: "types", file: "int8", platform: "tgl", before: settings{"platform": "icl"},
		summary: "Bytes wrap around, and a dot product weighs them. Tiger Lake has an instruction for that, " +
			"and Ice Lake has not.",
	},
	{
		folder: "types", file: "int16", platform: "tgl",
		summary: "Rings come from 16-bit products that wrap around. Look for the types W and UW in the assembly.",
	},
	{
		folder: "types", file: "int64", platform: "tgl", before: settings{"platform": "skl"},
		summary: "A 64-bit hash. Skylake has the type UQ; Tiger Lake works on the two halves.",
	},
	{
		folder: "types", file: "half", platform: "tgl",
		summary: "A sphere is lit in 16-bit floats. Look for the type HF in the assembly.",
	},
	{
		folder: "types", file: "double", platform: "tgl", before: settings{"platform": "skl"},
		summary: "Doubles keep a fraction that floats would lose. Skylake has them in hardware; " +
			"Tiger Lake computes them with integers.",
	},
}

// Features returns a small program for each stage and each type that the case studies lack.
// Their Case is "stages" or "types". Each has a [test] section.
func Features() []Example {
	var all []Example
	for _, f := range features {
		all = append(all, Example{
			Case:    f.folder,
			Title:   featureTitles[f.folder],
			Summary: f.summary,
			Experiment: experiment.Experiment{
				Sources:  sourcesOf(featureFiles, f.folder, f.file),
				Platform: f.platform,
				Before:   experiment.Config{Set: maps.Clone(f.before)},
			},
		})
	}
	return all
}

func sourcesOf(files embed.FS, folder, file string) []experiment.Source {
	name := file + ".shader_test"
	text, err := files.ReadFile(path.Join(folder, name))
	if err != nil {
		panic(err) // the tables name only embedded files
	}
	return []experiment.Source{{Name: name, Text: string(text)}}
}
