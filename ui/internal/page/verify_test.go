package page

import (
	"testing"

	"nirlab/ui/internal/state"
)

func TestTheVerifyTabSaysWhatWasNotChecked(t *testing.T) {
	const sealed = `#version 330
uniform uint key; uniform float x; out float color;
void main() { color = 0.0; if (key * key == 2u) color = x * 3.0; }`
	b := visit(t, nil)
	b.do(state.NewDocument, "", "")
	b.do(state.Edit, state.SourceEditor, sealed)
	b.do(state.Edit, state.RulesEditor, "(('fmul', a, 3.0), ('ffma', a, 2.0, a)),")
	b.click("Verify")
	b.want("No verdict: no shader was checked.", "0 shaders checked, 1 unchecked",
		"without effect on any result (line 3)")

	b.do(state.Edit, state.RulesEditor, "(('fmul', a, 3.0), ('fadd', a, a)),")
	b.want("A rule that fires is wrong.", "the replacement gives")
}
