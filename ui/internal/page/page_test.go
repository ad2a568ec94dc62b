package page

import (
	"strings"
	"testing"

	"nirlab/lab"
	"nirlab/ui/internal/state"
	"nirlab/ui/internal/view"
)

func TestFirstVisitShowsACaseStudy(t *testing.T) {
	b := visit(t, nil)
	b.want("Turn shift pairs into masks", "algebraic.shift_pairs off → on",
		"CS SIMD16", "23 → 11 −52.2%", "− before:", "+ after:")
	if !strings.Contains(b.shown[state.AssemblyViewer], "send") {
		t.Errorf("the assembly is %s", b.shown[state.AssemblyViewer])
	}
	if len(b.storage) != 0 {
		t.Errorf("looking stored %v", b.storage)
	}
}

func TestSwapAndReset(t *testing.T) {
	b := visit(t, nil)
	b.click("Swap")
	b.want("algebraic.shift_pairs on → off", "11 → 23 +109.1%")
	b.click("Reset")
	b.want("The sides are the same", "no difference")
}

func TestErrorsLeadToTheirPlace(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.SourceEditor, strings.Replace(fragmentShader, "v * v", "v * w", 1))
	b.want("No result", "There is no compiled program")
	if strings.Count(b.annotations[state.SourceEditor], `"line":4,"column":27`) != 1 {
		t.Errorf("the editor got %s", b.annotations[state.SourceEditor])
	}
	b.click("Line 4:27")
	if want := (state.Cursor{Editor: state.SourceEditor, Line: 4, Column: 27}); b.cursor != want {
		t.Errorf("the cursor is at %v", b.cursor)
	}
}

func TestABadSettingIsExplained(t *testing.T) {
	b := visit(t, nil)
	b.do(state.SetAfter, "loop_unroll.partial", "-3")
	b.want("loop_unroll.partial takes an integer")
}

func TestASwitchThatAPlatformLacksWaitsForItsReturn(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", "shl/table-24")
	b.do(state.SetPlatform, "", "agx")
	b.want("occupancy estimate", "halfregs", "has no assembly", "The sides are the same")
	b.do(state.SetPlatform, "", "icl")
	b.want("fs_algebraic.fold_shl off → on")
}

func TestAStageWithoutFiguresSaysWhy(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", "invert/saturate")
	b.do(state.SetPlatform, "", "hsw")
	b.want("vec4", "FS SIMD8")
}

func TestEveryViewOfEveryExample(t *testing.T) {
	b := visit(t, nil)
	for _, d := range b.page.state.Documents {
		b.do(state.OpenDocument, "", d.ID)
		for _, tab := range []string{"IR", "Both", "Steps", "By pass", "Pressure", "Image", "Assembly"} {
			b.click(tab)
			b.want("Up to date")
			b.wantNo("Working…")
			b.wantNo("Try again")
		}
	}
}

func TestAllPlatforms(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", "shl/table-24")
	b.click("Platforms")
	if got := strings.Count(b.html, "data-platform="); got != len(lab.Platforms().Names())-1 { // all but agx
		t.Errorf("%d platforms", got)
	}
	b.wantNo("Working…")
	_, dg2, _ := strings.Cut(b.html, `data-platform="dg2"`)
	dg2, _, _ = strings.Cut(dg2, "</tbody>")
	_, icl, _ := strings.Cut(b.html, `data-platform="icl"`)
	if strings.Contains(dg2, "→") || !strings.Contains(icl, "→") {
		t.Error("folding should change Ice Lake, and not DG2")
	}
}

func TestSidesThatNeverPart(t *testing.T) {
	b := visit(t, nil)
	b.click("Reset")
	b.click("Steps")
	b.click("Where the sides part")
	b.want("never part")
}

func TestSidesPartInTheBackEnd(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", "shl/table-24")
	b.click("Steps")
	b.click("Where the sides part")
	chosen := b.page.state.Chosen()
	ir, _ := b.page.state.Steps(chosen)
	if chosen.Step <= len(ir) || !strings.Contains(b.shown[state.StepViewer], `"eu"`) {
		t.Errorf("they part at %+v, of %d IR steps", chosen, len(ir))
	}
}

func TestABuiltInRuleSwitchesOffAndOn(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenDocument, "", "shifts/mask-5")
	b.click("Reset")
	b.click("Built-in")
	var rule, removal string
	for _, report := range b.page.state.Outcomes()[1].Rules {
		if strings.HasPrefix(report.Text, "(('ushr', ('ishl'") {
			rule, removal = report.Text, state.Removal(report.Rule)
		}
	}
	b.want(rule + " fired 1×")
	b.do(state.SetBuiltIn, removal, "off")
	b.want("− before:")
	b.wantNo(rule + " fired")
	b.do(state.SetBuiltIn, removal, "on")
	b.want("no difference")
	if got := b.texts[state.RulesEditor]; got != "" {
		t.Errorf("the rules are left as %q", got)
	}
}

func TestCommandLineQuotesAFileName(t *testing.T) {
	b := visit(t, nil)
	b.click("New")
	b.do(state.OpenFile, "-it's <b>$(mine).frag", fragmentShader)
	b.do(state.SetAfter, "cse", "off")
	b.do(state.Edit, state.RulesEditor, "(('fadd', a, 2.0), a),")
	b.click("Command line")
	b.click("Copy")
	const file = `'./-it'\''s <b>$(mine).frag'`
	want := "nirlab compare -p tgl --after cse=off --rules rules.py " + file + " --table --ignore-loops"
	if b.clipboard != want {
		t.Errorf("got  %s\nwant %s", b.clipboard, want)
	}
	if strings.Contains(b.html, "<b>") {
		t.Error("the name became markup")
	}
}

func TestRulesAreCheckedWithoutAShader(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.SourceEditor, "")
	b.do(state.Edit, state.RulesEditor, "(('iadd', a, 0), a),\n(('iadd', a, 7), a),")
	b.want("Line 1 Check: no counterexample", "Line 2 Check: wrong")
}

func TestARuleMovesToAnotherStage(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.SourceEditor, fragmentShader)
	b.do(state.Edit, state.RulesEditor, "(('ffma', a, a, 1.0), a),")
	b.want("did not fire")
	b.do(state.SetRuleStage, "1", "late")
	b.want("fired 4×", "FS line 4")
}

func TestThePartsThatAreLeftOutAreUnchanged(t *testing.T) {
	b := visit(t, nil)
	for _, step := range [][3]string{
		{string(state.Edit), state.SourceEditor, fragmentShader}, {string(state.SetAfter), "gcm", "off"},
		{string(state.SwapSides)},
		{string(state.SetPlatform), "", "agx"}, {string(state.Search), string(state.SwitchesTab), "loop"},
		{string(state.ShowPipeline), string(state.StepsTab)}, {string(state.ShowPipeline), string(state.SwitchesTab)},
		{string(state.OpenDocument), "", "unroll/hash-64"}, {string(state.ResetSides)},
	} {
		b.do(state.Action(step[0]), step[1], step[2])
		if b.html != new(view.Screen).Draw(b.page.state) {
			t.Fatalf("after %q, the page is not as one drawn afresh", step)
		}
	}
}

func TestEachSideHasItsOwnChip(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "a.frag", fragmentShader)
	b.do(state.ResetSides, "", "")
	b.do(state.SetBefore, "platform", "skl")
	b.click("Command line")
	b.want("skl → tgl", "--before platform=skl", " → ")
	if shared := b.share(); shared.Heading() != "a.frag on skl → tgl" || shared.Results.Changes() == nil {
		t.Errorf("the snapshot is %s", shared.JSON())
	}

	b.do(state.SetAfter, "platform", "agx")
	b.click("All")
	b.want("halfregs", "sends", "FS SIMD8 LOST", "FS GAINED", "cse_ defs")
	b.click("All")
	b.do(state.SetPlatform, "", "icl")
	b.want("The sides are the same", "-p icl a.frag")
}
