package page

import (
	"strings"
	"testing"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

const (
	baseName = "nir_opt_algebraic.py"
	baseText = `import nir_algebraic
a = 'a'
optimizations = [
   (('fcos', a), a, '!options->lower_fpow'),
]
for op in ['fsin']:
   optimizations += [
      ((op, a), ('fmul', a, 3.0)),
   ]
print(nir_algebraic.AlgebraicPass("nir_opt_algebraic", optimizations).render())
`
	// loopPatch adds a rule that a line of the base makes.
	loopPatch = `diff --git a/nir_opt_algebraic.py b/nir_opt_algebraic.py
--- a/nir_opt_algebraic.py
+++ b/nir_opt_algebraic.py
@@ -5,3 +5,3 @@
 ]
-for op in ['fsin']:
+for op in ['fsin', 'fsqrt']:
    optimizations += [
`
	waveShader = "#version 330\nin float v;\nout float c;\nvoid main() { c = sin(v) + sqrt(v); }\n"
)

var otherBase = strings.Replace(baseText, "3.0", "5.0", 1)

func withBase(t *testing.T, storage map[string]string) *browser {
	b := visit(t, storage)
	b.do(state.OpenFile, "wave.frag", waveShader)
	b.do(state.OpenFile, baseName, baseText)
	return b
}

// wantBase checks both sides, and how many bases the storage holds, in any entry.
func (b *browser) wantBase(text string, stored int) {
	b.Helper()
	if e := b.page.state.Experiment(); e.Before.Base != text || e.After.Base != text {
		b.Errorf("the bases are %q and %q", e.Before.Base, e.After.Base)
	}
	copies := 0
	for _, value := range b.storage {
		copies += strings.Count(value, "AlgebraicPass")
	}
	if copies != stored {
		b.Errorf("the storage has %d bases, not %d", copies, stored)
	}
}

func TestTheBaseIsRememberedReplacedAndRemoved(t *testing.T) {
	b := withBase(t, nil)
	b.want("2 rules, 1 idle, 0 refused")
	b.click("New")
	b.reload()
	b.settle()
	b.wantBase(baseText, 1)

	b.do(state.PickBase, "rules.py", slowRule)
	b.want("rules.py was not opened: a base is a whole")
	b.do(state.PickBase, "newer.py", otherBase)
	b.wantBase(otherBase, 1)
	b.click("Undo")
	b.wantBase(baseText, 1)
	b.do(state.RemoveBase, "", "")
	b.wantBase("", 0)
	b.click("Undo")
	b.reload()
	b.wantBase(baseText, 1)

	b.do(state.PickBase, baseName, "oops\n"+baseText)
	b.want("The base cannot run. Line 1: ")
}

func TestWhatIsDroppedOnABaseIsTheRules(t *testing.T) {
	b := withBase(t, nil)
	b.do(state.OpenFile, "commit.txt", loopPatch)
	b.want("Line 8 of the base early (('fsqrt', a), ('fmul', a, 3.0)) fired 1×")
	b.do(state.OpenFile, baseName, baseText)
	b.want("is the base already")
	b.do(state.OpenFile, baseName, otherBase)
	b.wantBase(baseText, 2)
	b.want("5.0)) fired 1×")
	b.click("Make it the base")
	b.wantBase(otherBase, 1)
	if b.texts[state.RulesEditor] != loopPatch {
		t.Errorf("the rules are %q", b.texts[state.RulesEditor])
	}

	together := visit(t, nil)
	together.do(state.Edit, state.RulesEditor, "# earlier")
	together.do(state.OpenFile, baseName, baseText)
	together.do(state.AddRules, "series.mbox", loopPatch)
	if together.texts[state.RulesEditor] != loopPatch {
		t.Errorf("dropped with the base, the rules are %q", together.texts[state.RulesEditor])
	}
}

func TestTheListOfRulesIsTheBases(t *testing.T) {
	b := withBase(t, nil)
	b.do(state.OpenFile, "a.patch", loopPatch)
	b.click("Base")
	b.want("('fmul', a, 3.0)) fired 1× FS line 4 early, line 8 of the base", "Idle: !options->lower_fpow")
	b.do(state.SetBuiltIn, "-optimizations.append((('fsin', a), ('fmul', a, 3.0)))", "off")
	b.wantNo("fired 1× FS line 4 early")
	b.do(state.Search, string(state.BuiltInRulesTab), "idle")
	b.want(" 1 rule ")
	b.click("Rules")
	b.want("('fsqrt', a), ('fmul', a, 3.0)) fired 1×")
	b.wantNo("error")
}

func TestALinkHasItsAuthorsBase(t *testing.T) {
	author := withBase(t, nil)
	author.click("Share…")
	author.want("The whole base of both sides, 10 lines")
	shared := author.linked()
	plain := visit(t, nil).share()

	b := visit(t, nil)
	b.do(state.OpenFile, baseName, otherBase)
	b.follow(plain)
	b.wantBase("", 1)
	b.follow(shared)
	b.reload()
	b.settle()
	b.wantBase(baseText, 2)
	b.want("of this experiment alone", "Run again, it gives the statistics")
	if got := b.share(); got.Experiment.After.Base != baseText {
		t.Errorf("passed on, the base is %q", got.Experiment.After.Base)
	}
	b.click("Use my base")
	b.wantBase(otherBase, 2)
	b.click("Undo")
	b.wantBase(baseText, 2)
	b.do(state.Discard, "", "")
	b.do(state.Forget, "", "")
	b.wantBase(otherBase, 1)

	embed := newFrame(t, b.storage, map[string]any{"Panes": "statistics ir"})
	embed.follow(shared)
	embed.wantBase(baseText, 1)
	embed.want("Run again, it gives the statistics")
}

func TestTabsKeepTheBasesThatTheyUse(t *testing.T) {
	storage := map[string]string{}
	first := withBase(t, storage)
	shared := first.share()
	second := visit(t, storage)
	second.do(state.PickBase, "newer.py", otherBase)
	first.do(storageChanged, "", "")
	first.want("Another tab has made newer.py your base")
	first.wantBase(baseText, 1)
	first.click("Keep this tab&#39;s")
	first.wantBase(baseText, 1)

	// One tab removes a text just as the other begins to use it.
	second.follow(shared)
	for key, value := range storage {
		if value == baseText {
			delete(storage, key)
		}
	}
	second.do(storageChanged, "", "")
	first.do(state.RemoveBase, "", "")
	second.reload()
	second.wantBase(baseText, 1)
}

func TestAWorkerIsSentABaseOnce(t *testing.T) {
	b := withBase(t, nil)
	for _, want := range []int{0, 1} {
		b.start(state.SetExtension, "", ".frag")
		if got := strings.Count(b.request, "AlgebraicPass"); got != want {
			t.Errorf("the request has the base %d times, not %d", got, want)
		}
		b.page.handle(engineDied, "", "a test")
	}
	b.do(state.Retry, "", "")
	b.want("FS SIMD8")
}

func TestCommandsAndFiringsWithABase(t *testing.T) {
	shell, b := newTerminal(t), withBase(t, nil)
	b.do(state.OpenFile, "a.patch", loopPatch)
	b.click("Command line")
	b.checkTableCommands(shell)
	b.pick(state.PickShaders, pickedFiles{"db/wave.frag": waveShader, "db/plain.frag": fragmentShader}, "db")
	b.checkReportCommands(shell)
	b.want("Added rules (1) fired 1 time in 1 shader line 8 of the base", "db/wave.frag FS 1×",
		"In the corpus: fired 1 time in 1 shader.")
	b.do(state.OpenProgram, protocol.JSON(protocol.Program{Name: "db/wave.frag", Stage: "FS"}), "")
	b.drain()
	b.wantBase(baseText, 1)
}
