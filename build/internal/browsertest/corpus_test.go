package browsertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"nirlab/internal/testenv"
)

const (
	rootRule = "(('fsqrt', a), ('fmul', a, ('frsq', a))),\n"
	// watchTab keeps what is copied, and the longest time for which the page's thread was held.
	watchTab = `navigator.clipboard.writeText = async text => { window.copied = text };
		window.longestTask = 0;
		new PerformanceObserver(list => {
			for (const task of list.getEntries()) longestTask = Math.max(longestTask, task.duration);
		}).observe({type: "longtask"})`
)

// dropPaths drags files or folders from the disk onto the page.
func (b tab) dropPaths(paths ...string) {
	b.Helper()
	data := &input.DragData{Items: []*input.DragDataItem{}, Files: paths, DragOperationsMask: 1}
	for _, step := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		event := input.DispatchDragEventParams{Type: step, X: 200, Y: 300, Data: data}
		_, err := chromedp.Call(b.ctx, input.DispatchDragEvent, event)
		must(b.T, err)
	}
}

// awaitReport waits for the report on a corpus. Only a run that makes no progress counts as hung.
func (b tab) awaitReport(corpus string) {
	b.Helper()
	b.until(`document.querySelector("#corpus-input")?.selectedOptions[0].text.includes(%s)`, corpus)
	const progress = `(document.querySelector("#corpus[data-running] .tools")?.textContent ?? "")`
	for seen := eval[string](b, progress); seen != ""; seen = eval[string](b, progress) {
		b.until(progress+" != %s", seen)
		time.Sleep(200 * time.Millisecond)
	}
	b.settle()
}

func (b tab) wantCommandsReport(dir string, args ...string) {
	b.Helper()
	b.click("[data-click=copy-report]")
	command := exec.Command(product.command, args...)
	command.Dir = dir
	want, err := command.Output()
	if got := eval[string](b, "window.copied"); len(want) == 0 || got != string(want) {
		b.Errorf("the page copied\n%s\nbut nirlab %s prints (%v)\n%s", got, args, err, want)
	}
}

func TestAZipOfShaderDBGivesTheCommandsReport(t *testing.T) {
	dir := writeFiles(t, map[string]string{"rules.py": rootRule})
	writeZip(t, filepath.Join(dir, "shader-db.zip"), os.DirFS(testenv.Corpus(t, "shader-db")))

	b := visit(t, watchTab)
	b.click("[data-click=new]")
	b.run("longestTask = 0")
	start := time.Now()
	b.dropPaths(filepath.Join(dir, "shader-db.zip"))
	b.waitFor("#corpus progress[value]")
	b.click("#tab-order")
	if b.count("#tab-order[aria-selected=true]") != 1 || b.count("#corpus[data-running]") != 1 {
		t.Error("the page did not answer a click while the corpus ran")
	}
	b.awaitReport("shader-db.zip")
	b.wantText("#corpus", "in 772 files", "No changes.")
	t.Logf("the first run took %v", time.Since(start))

	start = time.Now()
	b.paste(rulesEditor, rootRule)
	b.awaitReport("shader-db.zip")
	t.Logf("the run after the edit took %v; the page's longest task %.0f ms",
		time.Since(start), eval[float64](b, "longestTask"))
	b.wantText("#verdict", "Cycles are HURT.")
	b.wantCommandsReport(dir, "compare", "--rules", "rules.py", "shader-db.zip")
}

func TestAFolderWithABadShaderAndTwoLogs(t *testing.T) {
	dir := t.TempDir()
	const line = "a.shader_test - FS SIMD8 shader: %d inst, 0 loops\n"
	must(t, os.CopyFS(dir, fstest.MapFS{
		"db/deep/loop.frag": {Data: []byte(strings.Replace(loopShader, "in vec2 uv;", `#include "../inputs.h"`, 1))},
		"db/inputs.h":       {Data: []byte("in vec2 uv;\n")},
		"db/bad.frag":       {Data: []byte("#version 330\nvoid main() { oops; }\n")},
		"rules.py":          {Data: []byte(rootRule)},
		"before":            {Data: fmt.Appendf(nil, line, 10)},
		"after":             {Data: fmt.Appendf(nil, line, 9)},
	}))
	b := visit(t, watchTab)
	b.click("[data-click=new]")
	b.paste(rulesEditor, rootRule)
	b.dropPaths(filepath.Join(dir, "db"))
	b.awaitReport("db")
	b.wantText("#failures", "db/bad.frag", "line 2")
	b.wantCommandsReport(dir, "compare", "--rules", "rules.py", "db")

	b.click("#changes tbody tr")
	b.waitFor("#corpus[hidden]")
	b.settle()
	b.wantText("#step-viewer", "rsq")

	b.dropPaths(filepath.Join(dir, "after"), filepath.Join(dir, "before"))
	b.awaitReport("before")
	b.wantText("#verdict", "1 helped, 0 HURT")
	b.wantCommandsReport(dir, "report", "before", "after")

	b.do(chromedp.SetUploadFiles(chromedp.CSS("#pick-folder"), []string{filepath.Join(dir, "db")}))
	b.awaitReport("db")
	b.wantCommandsReport(dir, "compare", "--rules", "rules.py", "db")
}

func TestTheCorpusViewIsAccessibleAndFits(t *testing.T) {
	b := visit(t, axeScript(t))
	b.choose("#document", "corpus")
	b.awaitReport("Built-in")
	b.wantText("#verdict", "Sends are helped.")
	b.inspectOnEveryScreen("corpus")
}

func TestDefinesAndIncludeFoldersAreTyped(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"db/a.frag":            strings.Replace(loopShader, "in vec2 uv;", "#include <inputs.h>", 1),
		"db/far/away/inputs.h": "in TYPE uv;\n",
		"db/rays.rgen":         "#version 460\nvoid main() {}\n",
	})
	b := visit(t, watchTab, axeScript(t))
	b.click("[data-click=new]")
	b.dropPaths(filepath.Join(folder, "db"))
	b.awaitReport("db")
	b.wantText("#corpus", "There is no report", "0 shaders compiled, 1 failed, 1 skipped")
	for field, text := range map[string]string{"#corpus-defines": "TYPE=vec2", "#include-folders": "db/far/away"} {
		b.click("details:has(" + field + ") summary")
		b.click(field)
		b.press(text)
	}
	b.settle()
	b.awaitReport("db")
	b.wantText("#verdict", "1 shader compiled, 0 failed, 1 skipped")
	b.wantCommandsReport(folder, "compare", "-D", "TYPE=vec2", "-I", "db/far/away", "db")
	b.click("[data-click=command]")
	b.inspectOnEveryScreen("corpus-left-out")
}
