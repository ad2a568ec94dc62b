package lab

import (
	"os"
	"path"
	"strings"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/sources"
	"nirlab/internal/testenv"
	"nirlab/lab/experiment"
)

// eachProgram visits the programs in a folder of the corpus.
func eachProgram(t *testing.T, folder string, visit func(sources.File, experiment.Source)) {
	t.Helper()
	files, err := sources.Find(testenv.Corpus(t, folder))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if file.Skipped != "" {
			continue
		}
		text, err := file.Text()
		if err != nil {
			t.Fatal(file.Name, err)
		}
		visit(file, experiment.Source{Name: file.Name, Text: text})
	}
}

func TestVulkanSamplesCompileOrNameWhatIsLacking(t *testing.T) {
	t.Parallel()
	compiler := validatingCompiler(t, "tgl", nil)
	all, compiled := map[bool]int{}, map[bool]int{} // by whether they are SPIR-V
	eachProgram(t, "vulkan", func(_ sources.File, source experiment.Source) {
		isModule := strings.HasSuffix(source.Name, ".spv")
		all[isModule]++
		if list := compiler.Measure(source).Diagnostics; !diag.HasErrors(list) {
			compiled[isModule]++
		} else if len(list) != 1 || !list[0].Unsupported {
			t.Error(list)
		}
	})
	t.Logf("%d of %d GLSL files and %d of %d modules compile", compiled[false], all[false], compiled[true], all[true])
	for isModule, count := range all {
		if 100*compiled[isModule] < 96*count {
			t.Error("that is less than 96%")
		}
	}
}

func TestEveryPipelineOfTheFossilsCompiles(t *testing.T) {
	t.Parallel()
	compiler := validatingCompiler(t, "tgl", nil)
	archives := map[string]bool{}
	eachProgram(t, "fossils", func(file sources.File, source experiment.Source) {
		isFirst := !archives[path.Dir(file.Name)]
		archives[path.Dir(file.Name)] = true
		isCut := isFirst && strings.Contains(file.Name, "texture3d")
		if strings.Contains(file.Warning, "cut short") != isCut {
			t.Errorf("%s has the warning %q", file.Name, file.Warning)
		}
		if list := compiler.Measure(source).Diagnostics; diag.HasErrors(list) {
			t.Error(list)
		}
	})
	if len(archives) != 40 {
		t.Errorf("%d archives were read", len(archives))
	}
}

func TestSubgroupOperationsAtEveryWidth(t *testing.T) {
	text, err := os.ReadFile("testdata/subgroups.shader_test")
	if err != nil {
		t.Fatal(err)
	}
	for _, platform := range []string{"ivb", "hsw", "bdw", "icl", "tgl", "dg2"} {
		compiler := validatingCompiler(t, platform, nil)
		// The size of the workgroup decides the width.
		for _, size := range []string{"8", "32", "1024"} {
			for _, on := range forms {
				source := experiment.Source{Name: "subgroups", Text: strings.ReplaceAll(string(text), "SIZE", size)}
				if result := compiler.Test(source, on); result.Status != experiment.Passed {
					t.Errorf("%s, %s invocations, on %s: %v", platform, size, on, result.Diagnostics)
				}
			}
		}
	}
}

func TestShadertoyDrawsAsPasted(t *testing.T) {
	const pasted = "void mainImage(out vec4 c, in vec2 p) { c = vec4(p / iResolution.xy, iTime, 0.0); }"
	traced := validatingCompiler(t, "tgl", nil).Trace(experiment.Source{Text: pasted})
	drawing, err := traced.Draw(map[string]string{"iTime": "1"})
	if err != nil || drawing == nil {
		t.Fatal(drawing, err)
	}
	if topLeft := [4]byte(drawing.Pixels); topLeft != [4]byte{2, 253, 255, 255} {
		t.Errorf("the top left pixel is %v", topLeft)
	}
}

func TestNonUniformDescriptorsVerify(t *testing.T) {
	const source = `#version 450
		#extension GL_EXT_nonuniform_qualifier : require
		layout(local_size_x = 16) in;
		layout(set = 0, binding = 0) uniform isampler2D pictures[];
		layout(set = 1, binding = 0) buffer Results { ivec4 texels[16]; } results[4];
		void main() {
			uint i = gl_LocalInvocationIndex;
			results[nonuniformEXT(i / 4u)].texels[i] = texelFetch(pictures[nonuniformEXT(i % 3u)], ivec2(0), 0);
		}`
	compiler := validatingCompiler(t, "tgl", nil)
	result := compiler.Verify(experiment.Source{Name: "a.comp", Text: source}, VerifyOptions{Inputs: 2})
	if result.Conclusive == 0 || result.Differences != nil || result.Diagnostics != nil {
		t.Errorf("%+v", result)
	}
}
