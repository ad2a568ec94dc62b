package browsertest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nirlab/internal/testenv"
)

// typeLine types a line at the start of an editor.
func (b tab) typeLine(editor, text string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(editor + " .cm-content")))
	b.press(kb.Home, chromedp.ModifierCtrl)
	b.press(text + kb.Enter)
	b.settle()
}

func (b tab) undoIn(editor string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(editor + " .cm-content")))
	b.press("z", chromedp.ModifierCtrl)
	b.settle()
}

func (b tab) doubleClick(selector string) {
	b.Helper()
	x, y := b.centre(selector)
	b.do(chromedp.MouseClickXY(x, y))
	b.settle()
	b.do(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
	b.settle()
}

func (b tab) address() string { return eval[string](b, "location.href") }

// allWork returns the start of each text that the menu and the bin lead to, in a new tab.
func (b tab) allWork(url string) string {
	fresh := b.sibling(url)
	var seen strings.Builder
	look := func() { seen.WriteString(fresh.text("#inputs .cm-content")) }
	for _, id := range eval[[]string](fresh, `[...document.querySelectorAll("#document option")]
		.filter(option => option.value.startsWith("own/") || option.text.includes("(edited)"))
		.map(option => option.value)`) {
		fresh.choose("#document", id)
		look()
	}
	if fresh.count("#show-bin") > 0 {
		fresh.click("#show-bin")
	}
	for fresh.count("[data-click=bring-back]") > 0 {
		fresh.click("[data-click=bring-back]")
		look()
	}
	return seen.String()
}

func (b tab) wantReachable(url string, texts ...string) {
	b.Helper()
	work := b.allWork(url)
	for _, text := range texts {
		if !strings.Contains(work, text) {
			b.Errorf("%q is lost", text)
		}
	}
}

func writeFiles(t *testing.T, files map[string]string) (folder string) {
	folder = t.TempDir()
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	must(t, os.CopyFS(folder, tree))
	return folder
}

func TestASecondTabOverwritesNothing(t *testing.T) {
	first := visit(t, axeScript(t))
	home := first.address()
	second := first.sibling(home)
	second.choose("#document", "shl/table-24")
	second.typeLine(sourceEditor, "// newer work")
	first.choose("#document", "shl/table-24")
	first.until(`document.querySelector("#source-editor").innerText.includes("newer work") ||
		document.querySelector("#outdated")`)

	second.typeLine(sourceEditor, "// only in the second")
	first.waitFor("#outdated")
	first.audit("outdated")
	first.screenshot("outdated")
	first.typeLine(sourceEditor, "// only in the first")
	first.wantText("#notice", "Both versions are kept")
	for b, want := range map[tab]string{first: "only in the first", second: "only in the second"} {
		b.reload()
		b.wantText(sourceEditor, want)
	}
}

func TestOneLinkInTwoTabsKeepsBothEdits(t *testing.T) {
	home := staticHost(t).URL + subPath
	link := linkByCommand(t, loopShader).Link(home)
	first := newTab(t)
	first.open(link)
	second := first.sibling(link)
	first.typeLine(sourceEditor, "// first edit")
	second.typeLine(sourceEditor, "// second edit")
	first.typeLine(rulesEditor, "# third edit")
	first.wantReachable(home, "first edit", "second edit", "third edit")
}

func TestADoubleClickOnRemoveLosesNothing(t *testing.T) {
	b := visit(t, axeScript(t))
	b.typeLine(sourceEditor, "// in the case study")
	b.click("[data-click=new]")
	b.typeLine(sourceEditor, "// in my shader")
	b.doubleClick("[data-click=discard]")
	b.wantText(sourceEditor, "in the case study")
	b.click("[data-click=discard]")
	b.reload()
	b.click("#show-bin")
	b.inspectOnEveryScreen("bin")
	b.wantReachable(b.address(), "in the case study", "in my shader")
}

func TestUndoSurvivesTheStageMenusAndAnotherDocument(t *testing.T) {
	b := visit(t)
	b.click("[data-click=new]")
	own := eval[string](b, `document.querySelector("#document").value`)
	b.paste(sourceEditor, loopShader)
	b.paste(rulesEditor, rootRule)
	b.choose("#stage", ".frag")
	b.choose("[data-change=rule-stage]", "late")
	b.wantText(rulesEditor, "late_optimizations")
	b.choose("#document", "shl/table-24")
	b.choose("#document", own)

	b.undoIn(rulesEditor)
	if got := strings.TrimSpace(b.text(rulesEditor + " .cm-content")); got != strings.TrimSpace(rootRule) {
		t.Errorf("undone once, the rules are %q", got)
	}
	b.undoIn(rulesEditor)
	if b.count("#rule-report") > 0 {
		t.Errorf("undone twice, the rules are %q", b.text(rulesEditor))
	}
	b.undoIn(sourceEditor)
	b.wantText(sourceEditor, "uniform float gain")
}

func TestDroppedFilesJoinTheOpenExperiment(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"a.frag":   loopShader,
		"b.frag":   loopShader,
		"rules.py": "(('fsqrt', a), a),\n",
	})
	in := func(name string) string { return filepath.Join(folder, name) }
	b := visit(t, watchTab)
	b.click("[data-click=new]")
	b.toggle("gcm", "after")
	b.dropPaths(in("rules.py"))
	b.waitFor("#rule-report")
	must(t, os.WriteFile(in("rules.py"), []byte(rootRule), 0o644))
	b.dropPaths(in("rules.py"))
	b.waitFor("[data-click=remedy]")

	b.dropPaths(in("a.frag"), in("b.frag"))
	b.awaitReport("a.frag")
	b.wantCommandsReport(folder, "compare", "--after", "gcm=off", "--rules", "rules.py", "a.frag", "b.frag")
	b.dropPaths(in("a.frag"))
	b.waitFor("#corpus[hidden]")
	b.settle()
	b.wantText("#differences", "gcm")
	b.wantText("#rule-report", "fired")
}

func TestRunAgainTakesAReplacedZip(t *testing.T) {
	archive := filepath.Join(t.TempDir(), "db.zip")
	writeZip(t, archive, fstest.MapFS{"a.frag": {Data: []byte(loopShader)}})
	dropped, picked := visit(t), visit(t)
	dropped.dropPaths(archive)
	picked.click("[data-click=corpus][data-target=corpus]")
	picked.do(chromedp.SetUploadFiles(chromedp.CSS("#pick-zip"), []string{archive}))
	for _, b := range []tab{dropped, picked} {
		b.awaitReport("db.zip")
		b.wantText("#corpus-status", "1 file")
	}

	writeZip(t, archive, fstest.MapFS{"a.frag": {Data: []byte(loopShader)}, "b.frag": {Data: []byte(loopShader)}})
	for _, b := range []tab{dropped, picked} {
		b.click("#corpus-run")
		b.awaitReport("db.zip")
	}
	dropped.wantText("#corpus-status", "2 files")
	// A picker gives the page no way to the new file.
	picked.wantText("#corpus", "There is no report", "pick it again")
}

func TestRandomWorkInTwoTabsIsKeptAndStaysPrivate(t *testing.T) {
	folder := writeFiles(t, map[string]string{"dropped.frag": loopShader, "rules.py": rootRule})
	archive := privateZip(t)
	first := visit(t)
	home := first.address()
	tabs := []tab{first, first.sibling(home)}
	var typed []string
	word := func() string {
		typed = append(typed, fmt.Sprintf("w%dw", len(typed)))
		return typed[len(typed)-1]
	}
	clickIfThere := func(selector string) func(tab) {
		return func(b tab) {
			if b.count(selector) > 0 {
				b.click(selector)
			}
		}
	}
	moves := []func(tab){
		func(b tab) { b.typeLine(sourceEditor, "// "+word()) },
		func(b tab) { b.typeLine(sourceEditor, "// "+word()) },
		func(b tab) { b.typeLine(rulesEditor, "# "+word()) },
		func(b tab) { b.choose("#document", "shl/table-24") },
		func(b tab) { b.dropPaths(filepath.Join(folder, "dropped.frag")) },
		func(b tab) { b.dropPaths(filepath.Join(folder, "rules.py")) },
		func(b tab) { b.openPrivateShader(archive) },
		clickIfThere("[data-click=discard]"),
		clickIfThere("[data-click=remedy]"),
		clickIfThere("[data-click=catch-up]"),
		tab.reload,
		func(b tab) {
			b.share()
			b.wantListedAndPrivate(b.linked())
			b.click("[data-click=close-share]")
		},
	}
	const rounds = 3
	random := rand.New(rand.NewPCG(14, 0))
	for range rounds / testenv.OneIn(rounds) {
		for _, move := range random.Perm(len(moves)) {
			b := tabs[random.IntN(len(tabs))]
			moves[move](b)
			b.settle()
		}
	}
	first.wantReachable(home, typed...)
}
