package page

import (
	"encoding/binary"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/internal/spirv/spirvtest"
	"nirlab/ui/internal/state"
)

func TestFilesOpenAsPeopleSaveThem(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(fragmentShader, ""), "\x00") + "\x00"
	for name, content := range map[string]string{
		"plain.frag":   fragmentShader,
		"WINDOWS.FRAG": "\uFEFF" + strings.ReplaceAll(fragmentShader, "\n", "\r\n"),
		"wide.glsl":    utf16,
	} {
		b := visit(t, nil)
		b.do(state.OpenFile, name, content)
		b.want("FS SIMD8")
		if got := b.texts[state.SourceEditor]; got != fragmentShader {
			t.Errorf("%s opens as %q", name, got)
		}
	}
}

func TestFilesThatCannotOpenChangeNothing(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "a.png", "\x89PNG\r\n\x1a\n\x00\x00")
	b.want("a.png was not opened: ", "CS SIMD16")
	b.do(state.OpenFile, "a.zip", "PK\x03\x04")
	b.want("a.zip was not opened: ", "CS SIMD16")
	b.do(state.OpenFile, "big.frag", strings.Repeat(" ", limits.SourceBytes+1))
	b.want("big.frag was not opened: ", "limit of 4 MiB", "CS SIMD16")
}

func TestAModuleOpensAtItsFirstEntryPoint(t *testing.T) {
	module := spirvtest.File(t, spirvtest.Fragment(`OpEntryPoint 4 1 "other" 7 8`, "OpReturn"), binary.LittleEndian)
	b := visit(t, nil)
	b.do(state.OpenFile, "two.spv", string(module))
	b.want("first of the 2 programs in two.spv", "FS SIMD8")
}

func TestADroppedShaderJoinsTheOpenExperiment(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.RulesEditor, slowRule)
	b.do(state.SetPlatform, "", "icl")
	b.do(state.SetAfter, "gcm", "off")
	b.do(state.SetDefines, "", "FAST")
	b.do(state.OpenFile, "root.vert", rootShader(2))
	b.click("Command line")
	b.want("fired 2×", "-p icl", "--after gcm=off", "--rules rules.py root.vert -D FAST")
}

func TestAnEditedRulesFileReplacesItsEarlierSelf(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "rules.py", "# first\n")
	b.reload()
	b.do(state.OpenFile, "rules.py", "# second\n")
	b.do(state.OpenFile, "rules.py", "# third\n")
	if got := b.texts[state.RulesEditor]; got != "# third\n" {
		t.Errorf("the rules are %q", got)
	}
	b.click("Undo")
	if got := b.texts[state.RulesEditor]; got != "# second\n" {
		t.Errorf("undone, the rules are %q", got)
	}
}

func TestDroppedRulesCanGoAheadOfTypedOnes(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.RulesEditor, "# mine")
	b.do(state.OpenFile, "a.py", "# a")
	b.do(state.AddRules, "b.py", "# b")
	b.click("Keep both")
	if got := b.texts[state.RulesEditor]; got != "# a\n# b\n# mine" {
		t.Errorf("the rules are %q", got)
	}
}

func TestDefinesReachTheSourceAndTheCorpus(t *testing.T) {
	const shader = "#version 330\nvoid main() { gl_Position = vec4(SCALE); }\n"
	b := visit(t, nil)
	b.do(state.OpenFile, "scaled.vert", shader)
	b.wantNo("VS SIMD8")
	b.do(state.SetDefines, "", "\n SCALE=2.0 \n")
	b.want("VS SIMD8")
	b.pick(state.PickShaders, pickedFiles{"db/scaled.vert": shader}, "db")
	b.drain()
	b.want("1 shader compiled, 0 failed")
}
