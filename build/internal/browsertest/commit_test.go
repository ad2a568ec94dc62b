package browsertest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const rootCommit = `commit 1a2b3c
Date:   Tue May 5 2026

    nir/algebraic: Take roots the slow way

--- a/src/compiler/nir/nir_opt_algebraic.py
+++ b/src/compiler/nir/nir_opt_algebraic.py
@@ -1,0 +2,1 @@ optimizations = [
+   ` + rootRule

// pasteHere pastes wherever the focus is.
func (b tab) pasteHere(text string) {
	b.Helper()
	b.run(`const clipboardData = new DataTransfer();
		clipboardData.setData("text/plain", %s);
		const event = new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true});
		document.activeElement.dispatchEvent(event)`, text)
	b.settle()
}

func TestAPastedCommitGivesAReportItsWorstShaderAndALink(t *testing.T) {
	b := visit(t, watchTab, axeScript(t))
	b.pasteHere(rootCommit)
	b.click("#notice button")
	b.awaitReport("Built-in")
	b.wantText("#platform-totals", "Tiger Lake", "Ice Lake", "Skylake", "HURT")
	worst := b.text("#worst button")
	if first := b.text("#changes tbody tr:first-child th"); first != worst {
		t.Errorf("the worst is %s, and the first row %s", worst, first)
	}

	b.click("#worst button")
	b.waitFor("#corpus[hidden]")
	b.settle()
	b.wantText("#files", filepath.Base(worst))
	b.wantText("#step-viewer", "frsq")

	b.click("#share")
	if shared := b.linked(); shared.Experiment.After.Rules != rootCommit || len(shared.Experiment.Sources) != 1 {
		t.Errorf("the link holds %s", shared.JSON())
	}
	b.click("[data-click=close-share]")

	b.run("history.back()")
	b.waitFor("#corpus:not([hidden]) #worst button:focus")
	dir := writeFiles(t, map[string]string{"rules.py": rootCommit})
	b.wantCommandsReport(dir, "compare", "-p", "tgl,icl,skl", "--rules", "rules.py", "-s", "-c")
	b.inspectOnEveryScreen("corpus-platforms")
}

// rootsFolder has shaders 0.frag and so on, each with more roots than the last, up to seven.
func rootsFolder(t *testing.T, shaders int) string {
	files := map[string]string{}
	for i := range shaders {
		root := strings.Repeat("sqrt(", 1+i%7) + "v.x" + strings.Repeat(")", 1+i%7)
		files[fmt.Sprintf("db/%02d.frag", i)] = "varying vec4 v; void main() { gl_FragColor = vec4(" + root + "); }"
	}
	return filepath.Join(writeFiles(t, files), "db")
}

// withRoots has reported on the commit, which went into the source editor by mistake.
func withRoots(t *testing.T, shaders int) tab {
	b := visit(t, watchTab, axeScript(t))
	b.click("[data-click=new]")
	source := b.text(sourceEditor)
	b.click(sourceEditor + " .cm-content")
	b.pasteHere(rootCommit)
	if now := b.text(sourceEditor); now != source {
		t.Errorf("the source has become\n%s", now)
	}
	b.dropPaths(rootsFolder(t, shaders))
	b.awaitReport("db")
	return b
}

func (b tab) column(name string) []string {
	return strings.Split(b.text("#changes tbody ."+name), "\n")
}

func TestTheTableSortsAndFiltersAndBackReturnsToItsRow(t *testing.T) {
	b := withRoots(t, 21)
	b.choose("#changes-measure", "instructions")
	b.click("#changes thead .shader button")
	if names := b.column("shader"); !slices.IsSorted(names) || names[0] != "db/00.frag" || len(names) > 60 {
		t.Errorf("by name, the rows in the document are %v", names)
	}
	b.click("#changes thead .shader button")
	b.wantText("#changes tbody tr:first-child", "db/20.frag")
	b.click("#changes thead .after button")
	b.wantText("#changes tbody tr:first-child", "db/06.frag")
	b.click("#changes thead .after button")
	b.wantText("#changes tbody tr:first-child", "db/00.frag")

	b.choose("#changes-outcome", "helped")
	b.wantText("#changes-count", "0 HURT, 0 helped")
	b.choose("#changes-outcome", "hurt")
	b.choose("#changes-platform", "icl")
	b.click("#changes-filter")
	b.press("13 simd8")
	b.wantText("#changes-count", "1 HURT, 0 helped")
	b.until(`document.querySelector("#changes path.hurt")?.getAttribute("d").split("M").length == 2`)
	b.press(strings.Repeat(kb.Backspace, len("13 simd8")))

	b.do(chromedp.Focus(chromedp.CSS("#changes tbody button[tabindex='0']")))
	b.press(kb.End + kb.ArrowUp)
	row := b.text("#changes tr:focus-within")
	b.press(kb.Enter)
	b.waitFor("#corpus[hidden]")
	b.settle()
	b.wantText("#platform option:checked", "Ice Lake")
	b.run("history.back()")
	b.waitFor("#corpus:not([hidden]) .sheet:not(.stale) tr:focus-within")
	const isInSight = `(({x, y, height}) => document.elementFromPoint(x + 5, y + height / 2))(
		document.activeElement.getBoundingClientRect()).closest("button") == document.activeElement`
	if again := b.text("#changes tr:focus-within"); again != row || !eval[bool](b, isInSight) {
		t.Errorf("the row was %q, and is %q; in sight: %v", row, again, eval[bool](b, isInSight))
	}
}

// changeKept runs a function on every value in the page's database, and returns how many there are.
func (b tab) changeKept(change string) int {
	return eval[int](b, `new Promise(resolve => indexedDB.open("nirlab").onsuccess = ({target}) => {
		const store = target.result.transaction("kept", "readwrite").objectStore("kept");
		let count = 0;
		store.transaction.oncomplete = () => resolve(count);
		store.openCursor().onsuccess = ({target: {result: cursor}}) => {
			if (!cursor) return;
			count++;
			if (cursor.value.text) cursor.update((`+change+`)(cursor.value));
			cursor.continue();
		};
	})`)
}

func TestTheCorpusAndItsBaselineStayUntilForgotten(t *testing.T) {
	b := withRoots(t, 4)
	report := func() string {
		b.awaitReport("db")
		return b.text("#report")
	}
	first := report()
	b.reload()
	if again := report(); again != first {
		t.Errorf("the report was\n%s\nand on the next visit it is\n%s", first, again)
	}
	b.wantText("#corpus-kept", "this browser's copy")

	// A baseline shows that it is used by a false figure.
	b.changeKept(`kept => ({...kept, text: kept.text.replaceAll('"instructions","Value":', '$&900')})`)
	b.reload()
	if again := report(); !strings.Contains(again, "Instructions are helped") {
		t.Errorf("the baselines were not used:\n%s", again)
	}
	b.changeKept(`kept => ({...kept, engine: "assets/engine.000000000000.wasm"})`)
	b.reload()
	if again := report(); again != first {
		t.Errorf("another build's baselines were used:\n%s", again)
	}

	b.click("[data-click=corpus][data-target=shader]")
	b.press("k", chromedp.ModifierCtrl)
	b.waitFor("#palette input:focus")
	b.press("forget baselines" + kb.Enter)
	b.until(`document.querySelector("#notice").innerText.includes("forgotten")`)
	if left := b.changeKept("kept => kept"); left != 0 {
		t.Errorf("%d entries are left", left)
	}
}

func TestASharedReportCanBeRead(t *testing.T) {
	author := withRoots(t, 7)
	author.choose("#layout", "0")
	author.click("#share")
	link := author.text("#link")
	for name, address := range map[string]string{"page": link, "embed": strings.Replace(link, "#", "embed.html#", 1)} {
		reader := newTab(t, axeScript(t))
		reader.do(chromedp.Navigate(address))
		reader.waitFor("#record")
		reader.wantText("#record", "Tiger Lake", "Instructions are HURT.")
		reader.wantText("#record summary", "instructions HURT: ")
		if height := eval[int](reader, `document.querySelector("#record .scroll").clientHeight`); height < 400 {
			t.Errorf("in the %s, the report has %d pixels", name, height)
		}
		reader.audit("shared-report-" + name)
		reader.screenshot("shared-report-" + name)
	}
}

func TestLogsAreKnownByTheirContent(t *testing.T) {
	const record = "a.shader_test - FS SIMD8 shader: %d inst, 0 loops\n"
	const table = "Database;Pipeline hash;Executable name;Instructions\na.foz;01;fragment;%d\n"
	dir := writeFiles(t, map[string]string{
		"shader.log":  "/*\n" + fmt.Sprintf(record, 1) + "*/\n" + loopShader,
		"before.frag": "error: in\n#version 460\n" + fmt.Sprintf(record, 10),
		"after":       fmt.Sprintf(record, 9),
		"before.txt":  fmt.Sprintf(table, 10),
		"after.txt":   fmt.Sprintf(table, 11),
	})
	b := visit(t, axeScript(t))
	b.dropPaths(filepath.Join(dir, "shader.log"))
	b.until(`document.querySelector("#files").innerText.includes("shader.log")`)

	b.dropPaths(filepath.Join(dir, "after"))
	b.waitFor("#other-log")
	b.audit("one-log")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#other-log input"), []string{filepath.Join(dir, "before.frag")}))
	b.awaitReport("before.frag")
	b.wantText("#verdict", "1 helped, 0 HURT")
	if eval[bool](b, `document.querySelector("#rules").checkVisibility()`) {
		t.Error("the rules show beside two logs")
	}

	b.dropPaths(filepath.Join(dir, "after.txt"), filepath.Join(dir, "before.txt"))
	b.awaitReport("before.txt")
	b.wantText("#verdict", "0 helped, 1 HURT")
	b.inspectOnEveryScreen("logs")
}
