package page

import (
	"strings"
	"testing"

	"nirlab/ui/internal/state"
)

// withOrderTab opens a shader that peephole_ffma helps, and returns the order that the editor shows.
func withOrderTab(t *testing.T) (b *browser, usual string) {
	b = visit(t, nil)
	b.do(state.OpenFile, "square.frag", fragmentShader)
	b.click("Reset")
	b.click("Order of passes")
	usual = b.texts[state.PipelineEditor]
	if !strings.Contains(usual, "  peephole_ffma\n") || !strings.Contains(usual, "back_end scalar {") {
		t.Fatalf("the editor shows\n%s", usual)
	}
	return b, usual
}

func TestAnotherOrderRunsIsKeptAndIsLinked(t *testing.T) {
	b, usual := withOrderTab(t)
	edited := strings.Replace(usual, "  peephole_ffma\n", "  dce\n", 1)
	b.do(state.Edit, state.PipelineEditor, edited)
	b.want("− before:")

	reader := visit(t, nil)
	reader.follow(b.share())
	b.reload()
	for _, tab := range []*browser{b, reader} {
		tab.settle()
		tab.click("What differs")
		tab.want("Your order of the passes after", "− before:")
		if tab.texts[state.PipelineEditor] != edited {
			t.Errorf("the editor shows\n%s", tab.texts[state.PipelineEditor])
		}
	}

	b.click("Order of passes")
	b.click("Usual order")
	b.want("no difference")
	if b.texts[state.PipelineEditor] != usual {
		t.Errorf("the editor is left with\n%s", b.texts[state.PipelineEditor])
	}
}

func TestEachSideHasItsOwnOrder(t *testing.T) {
	b, usual := withOrderTab(t)
	b.do(state.ShowSide, "before", "")
	b.do(state.Edit, state.PipelineEditor, strings.Replace(usual, "  peephole_ffma\n", "  dce\n", 1))
	b.click("What differs")
	b.want("Your order of the passes before")
	b.click("Swap")
	b.want("Your order of the passes after")
	if b.texts[state.PipelineEditor] != usual {
		t.Errorf("the side before has\n%s", b.texts[state.PipelineEditor])
	}
}

func TestAnOrderThatCannotWorkIsMarked(t *testing.T) {
	b, _ := withOrderTab(t)
	b.do(state.Edit, state.PipelineEditor, "phase prepare {\n  cse\n}")
	b.want("cse needs a single function: run inline_functions first")
	b.wantNo("Try again")
	if !strings.Contains(b.annotations[state.PipelineEditor], `"line":2,"column":3`) {
		t.Errorf("the editor got %s", b.annotations[state.PipelineEditor])
	}
	b.click("Line 2:3")
	if want := (state.Cursor{Editor: state.PipelineEditor, Line: 2, Column: 3}); b.cursor != want {
		t.Errorf("the cursor is at %v", b.cursor)
	}
}

func TestACompilerOptionIsASwitch(t *testing.T) {
	b, _ := withOrderTab(t)
	b.click("What differs")
	b.do(state.SetAfter, "options.lower_ffma32", "on")
	b.want("options.lower_ffma32 off → on", "− before:")
}
