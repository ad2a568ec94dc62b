package page

import (
	"strings"
	"testing"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// blank starts a new experiment with a source.
func blank(t *testing.T, source string) *browser {
	b := visit(t, nil)
	b.do(state.NewDocument, "", "")
	b.do(state.Edit, state.SourceEditor, source)
	return b
}

func (b *browser) name(naming state.Naming, name string) {
	b.do(state.AskName, string(naming), "")
	b.do(state.GiveName, "", name)
}

func (b *browser) command(search string) {
	b.do(state.OpenPalette, "", "")
	b.do(state.SearchPalette, "", search)
	b.do(state.RunCommand, "", "")
}

func TestAnExperimentHasSeveralFiles(t *testing.T) {
	b := blank(t, "#version 330\n#include \"gain.glsl\"\nin vec4 v;\nout vec4 o;\nvoid main() { o = v * gain; }\n")
	b.want("gain.glsl", "error")
	b.name(state.NamingNewFile, "gain.glsl")
	b.do(state.Edit, state.SourceEditor, "const float gain = GAIN;\n")
	b.want("Line 8")
	b.do(state.ShowFile, "0", "")
	if got := b.annotations[state.SourceEditor]; strings.Contains(got, "GAIN") {
		t.Errorf("another file's error is underlined: %s", got)
	}
	b.click("Line 8")
	if b.texts[state.SourceEditor] != "const float gain = GAIN;\n" || b.cursor.Line != 8 {
		t.Errorf("the error leads to line %d of %q", b.cursor.Line, b.texts[state.SourceEditor])
	}
	b.do(state.SetDefines, "", "GAIN=2.0")
	b.want("FS SIMD8")

	b.name(state.NamingNewFile, "gain.glsl")
	b.want("has a file of that name")
	b.name(state.NamingNewFile, "quad.vert")
	b.do(state.Edit, state.SourceEditor, "#version 330\nin vec4 p;\nout vec4 v;\nvoid main() { gl_Position = v = p; }")
	b.want("VS SIMD8", "FS SIMD8")
	b.do(state.RemoveFile, "", "")
	b.wantNo("VS SIMD8")
	b.click("Undo")

	b.do(state.ShowFile, "0", "")
	b.name(state.NamingFile, "tint.frag")
	b.name(state.NamingExperiment, "Gain <b>")
	b.reload()
	b.settle()
	b.want("Gain <b> (tint)", "tint.frag gain.glsl quad.vert", "VS SIMD8")
}

func TestARenamedExampleIsKept(t *testing.T) {
	b := visit(t, nil)
	b.name(state.NamingFile, "mine.shader_test")
	b.reload()
	b.settle()
	b.want("mine.shader_test")
}

func TestBackReturnsToTheViewAndKeepsEdits(t *testing.T) {
	b := visit(t, nil)
	b.click("Where the sides part")
	step := b.page.state.Chosen()
	b.do(state.NewDocument, "", "")
	b.do(state.Edit, state.SourceEditor, fragmentShader)
	b.do(state.SetMode, string(state.OnlyChanges), "")
	if len(b.history) != 3 {
		t.Fatalf("the history is %q", b.history)
	}
	mine := b.history[2]
	b.back()
	if s := b.page.state; s.Open.Name != "store-16" || s.Detail != state.StepTab || s.Chosen() != step || !s.Across {
		t.Errorf("back at %s, %s, %+v", s.Open.Name, s.Detail, s.Chosen())
	}
	b.do(state.Return, "", mine)
	if b.texts[state.SourceEditor] != fragmentShader || b.page.state.Mode != state.OnlyChanges {
		t.Errorf("forward at %q", b.texts[state.SourceEditor])
	}
}

func TestNewStartsFromTheDefaults(t *testing.T) {
	b := visit(t, nil)
	b.do(state.SetPlatform, "", "snb")
	b.do(state.ShowDetail, string(state.VerifyTab), "")
	b.do(state.NewDocument, "", "")
	b.want("The sides are the same", "No figure changed")
	if s := b.page.state; s.Open.Platform != "tgl" || s.Detail != state.AssemblyTab {
		t.Errorf("it starts on %s, at %s", s.Open.Platform, s.Detail)
	}
}

func TestThePaletteReachesSwitchesViewsAndPickers(t *testing.T) {
	b := blank(t, fragmentShader)
	b.command("after peephole_ffma=off")
	b.want("HURT instructions +", "peephole_ffma on → off")
	b.command("show pressure")
	b.wantNo("No command matches")
	if b.page.state.Detail != state.PressureTab || b.focused != "#tab-pressure" {
		t.Errorf("the view is %s, and the focus on %s", b.page.state.Detail, b.focused)
	}
	b.command("nothing of the sort")
	b.want("No command matches")
	b.do(state.Shortcut, "o", "")
	b.do(state.Shortcut, "M", "source")
	if b.clicked != "#file" || b.page.state.Maximized != "source" || b.page.state.Palette != nil {
		t.Errorf("clicked %s, maximized %q", b.clicked, b.page.state.Maximized)
	}
}

func TestASwitchStaysListedUntilItIsReset(t *testing.T) {
	b := blank(t, fragmentShader)
	b.do(state.SetAfter, "gcm", "off")
	b.do(state.SetAfter, "gcm", "on")
	b.want("gcm on → on")
	b.do(state.ResetSwitch, "gcm", "")
	b.wantNo("gcm on")
}

func TestAValueTellsWhatMadeIt(t *testing.T) {
	b := blank(t, fragmentShader)
	b.do(state.Edit, state.RulesEditor, "(('fmul', a, a), ('fabs', ('fsqrt', a))),")
	b.do(state.ShowDetail, string(state.IRTab), "")
	pick := func(mark, op string) {
		t.Helper()
		head, _, found := strings.Cut(b.shown[state.IRViewer], " = "+op)
		if !found {
			t.Fatalf("there is no %s in %s", op, b.shown[state.IRViewer])
		}
		b.do(state.PickValue, state.IRViewer, mark+head[strings.LastIndexByte(head, '%'):])
	}
	pick("+", "fsqrt")
	b.want(", after: fsqrt from algebraic, step", "by the rule (('fmul', a, a), ('fabs', ('fsqrt', a)))")
	pick("+", "@load_barycentric")
	b.wantNo("by the rule")
	b.do(state.Edit, state.RulesEditor, "")
	b.want("Put the cursor on a value")
}

func TestTheOtherSideShowsTheSamePass(t *testing.T) {
	b := blank(t, fragmentShader)
	b.do(state.SetBefore, "cse", "off")
	s := b.page.state
	place := s.Chosen()
	ir, _ := s.Steps(place)
	for place.Step = range ir {
		if ir[place.Step].Pass == "peephole_ffma" {
			break
		}
	}
	b.do(state.ShowStep, state.StepTarget(place, 0), "")
	b.do(state.ShowSide, protocol.Before.String(), "")
	b.want("peephole_ffma, on the before side")
	if s.Chosen().Step == place.Step {
		t.Error("the pass has one number on both sides, which shows nothing")
	}
}

func TestNeverPartingIsSaidOnlyWhileItHolds(t *testing.T) {
	b := blank(t, fragmentShader)
	b.click("Where the sides part")
	b.want("never part")
	b.do(state.SetAfter, "peephole_ffma", "off")
	b.wantNo("never part")
}

func TestASideThatFailsIsNotLost(t *testing.T) {
	b := blank(t, "#version 430\nlayout(local_size_x = 8) in;\nbuffer B { int x; };\nvoid main() { x = 1; }")
	b.do(state.SetAfter, "platform", "snb")
	b.want("One side fails", "FAILED", "does not support compute")
	b.wantNo("LOST")
}

func TestUniformsOutlastAStoppedDrawing(t *testing.T) {
	b := blank(t, "#version 330\nuniform int turns;\nout vec4 color;\nvoid main() { color = vec4(turns); }")
	b.start(state.ShowDetail, string(state.ImageTab), "")
	for b.asked[len(b.asked)-1] != protocol.Draw {
		b.answer()
	}
	b.page.handle("stop", "", "")
	b.want("Stopped.", "int turns")
}

func TestTickingARuleGivesItALineOfItsOwn(t *testing.T) {
	b := blank(t, fragmentShader)
	const own = "(('fsin', a), a),"
	b.do(state.Edit, state.RulesEditor, own)
	first, second := state.Removal(b.page.state.Catalogue.Rules[0]), state.Removal(b.page.state.Catalogue.Rules[1])
	b.do(state.SetBuiltIn, first, "off")
	b.do(state.SetBuiltIn, second, "off")
	b.do(state.Edit, state.RulesEditor, b.texts[state.RulesEditor]+own)
	b.do(state.SetBuiltIn, first, "on")
	if got, want := b.texts[state.RulesEditor], own+"\n"+second+"\n"+own+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEditingIRKeepsAnEmbedAlive(t *testing.T) {
	b := newFrame(t, nil, map[string]any{"panes": "source statistics ir", "editable": true})
	b.follow(fusing(t))
	b.click("Where the sides part")
	b.click("Edit this IR")
	b.want("Open in nirlab", "FS SIMD8")
	if !strings.HasPrefix(b.texts[state.SourceEditor], "nirlab-ir") {
		t.Errorf("the source is %q", b.texts[state.SourceEditor])
	}
}
