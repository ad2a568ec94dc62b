package browsertest

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"nirlab/lab/snapshot"
)

// firstRelease holds what the first release's command, server and page wrote. Its files never change.
const firstRelease = "testdata/first-release"

func storedByFirstRelease(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join(firstRelease, name))
	must(t, err)
	return string(data)
}

// wantWhole checks that the page has all of a snapshot, runs it as Mesa 22.3, and passes on its record.
func (b tab) wantWhole(stored *snapshot.Snapshot) {
	b.Helper()
	b.wantText("#about", stored.Title, "nirlab "+stored.Engine)
	b.wantText(sourceEditor, strings.Split(stored.Experiment.Sources[0].Text, "\n")[1])
	b.wantText(rulesEditor, strings.TrimSpace(stored.Experiment.Before.Rules))
	if release := eval[string](b, `document.querySelector("#release").value`); release != "22.3" {
		b.Errorf("%s has Mesa %q", stored.Title, release)
	}
	b.share()
	forwarded := b.linked()
	b.click("[data-click=close-share]")
	forwarded.View = stored.View
	if !bytes.Equal(forwarded.JSON(), stored.JSON()) {
		b.Errorf("it is passed on as\n%s\nand was\n%s", forwarded.JSON(), stored.JSON())
	}
}

func TestLinksAndFilesOfTheFirstReleaseOpen(t *testing.T) {
	b := visit(t)
	for _, name := range []string{"command.link", "corpus.link"} {
		link := strings.TrimSpace(storedByFirstRelease(t, name))
		stored, err := snapshot.ParseLink(link)
		must(t, err)
		_, fragment, _ := strings.Cut(link, "#")
		b.run("location.hash = %s", "#"+fragment)
		b.until(`document.querySelector("#about").innerText.includes(%s)`, stored.Title)
		b.settle()
		b.wantWhole(stored)
	}
	b.wantText("#corpus", "The recorded report")
	b.click("[data-click=corpus][data-target=shader]")
	b.click("#recorded-corpus [data-click=record]")
	b.wantText("#record", "total instructions in shared programs")

	stored, err := snapshot.Parse([]byte(storedByFirstRelease(t, "agx.json")))
	must(t, err)
	file, err := filepath.Abs(filepath.Join(firstRelease, "agx.json"))
	must(t, err)
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.until(`document.querySelector("#about").innerText.includes(%s)`, stored.Title)
	b.settle()
	b.wantWhole(stored)

	output, err := product.Output(product.command, "compare", "--table", file)
	if err != nil || !strings.Contains(output, "FS") {
		t.Errorf("the command gives %v:\n%s", err, output)
	}
}

func TestAServersFolderOfTheFirstReleaseOpens(t *testing.T) {
	const id = "rykjypxnnay33rmn2ggb66ws"
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(filepath.Join(firstRelease, "served"))))
	data := storedByFirstRelease(t, "served/"+id+".json")
	stored, err := snapshot.Parse([]byte(data))
	must(t, err)
	base := started(t, serveCommand(t, folder))

	expect(t, http.StatusOK, http.MethodGet, base+"s/"+id+".svg", nil)
	if again := publish(t, base, stored); again != id {
		t.Errorf("published again, it is %s", again)
	}
	b := newTab(t)
	b.open(base + "s/" + id)
	b.wantText("#differences", "peephole_ffma")
	b.wantText("#about", stored.Title)
	b.share()
	b.wantText("#published", "s/"+id)
	b.click("#tab-markdown")
	b.wantText("#markdown", "-p icl", strings.TrimSpace(stored.Experiment.Sources[0].Text))
}

func TestWorkSavedByTheFirstReleaseOpens(t *testing.T) {
	restore := "if (!localStorage.length) Object.assign(localStorage, " + storedByFirstRelease(t, "storage.json") + ")"
	b := visit(t, restore)
	b.waitFor("#app.dark")
	b.wantText(sourceEditor, "v * v + 1.0")
	b.wantText(rulesEditor, "frsq")
	b.wantText("#differences", "peephole_ffma", "before only")
	b.typeLine(rulesEditor, "# since")
	b.wantReachable(b.address(), "# since", "frsq", "// my note", "tile[")

	b.choose("#document", "own/1798682863525/store-4")
	received, err := snapshot.ParseLink(storedByFirstRelease(t, "command.link"))
	must(t, err)
	b.wantWhole(received)
}
