package browsertest

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"nirlab/lab/snapshot"
)

const secret = "trade_secret"

func writeZip(t *testing.T, path string, files fs.FS) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	must(t, errors.Join(writer.AddFS(files), writer.Close(), os.WriteFile(path, archive.Bytes(), 0o644)))
}

// privateZip has a shader with an error, which every report links to.
func privateZip(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "game.zip")
	writeZip(t, path, fstest.MapFS{
		"sky.frag":  {Data: []byte("#version 330\n// " + secret + "\nvoid main() { oops; }\n")},
		"fine.frag": {Data: []byte(loopShader)},
	})
	return path
}

func (b tab) openPrivateShader(archive string) {
	b.Helper()
	b.dropPaths(archive)
	b.waitFor("#corpus:not([hidden])")
	b.awaitReport("game.zip")
	b.click("#failures [data-click=open-program]")
	b.waitFor("#corpus[hidden]")
	b.settle()
}

func (b tab) linked() *snapshot.Snapshot {
	b.Helper()
	shared, err := snapshot.ParseLink(b.text("#link"))
	must(b.T, err)
	return shared
}

func (b tab) wantListedAndPrivate(shared *snapshot.Snapshot) {
	b.Helper()
	if bytes.Contains(shared.JSON(), []byte(secret)) {
		b.Errorf("the link holds a file of the corpus: %s", shared.JSON())
	}
	for _, source := range shared.Experiment.Sources {
		b.wantText("#share-contents", source.Name)
	}
}

func TestACorpusShaderIsSharedOnlyWhenChosen(t *testing.T) {
	b := visit(t, axeScript(t))
	b.openPrivateShader(privateZip(t))
	b.share()
	b.wantListedAndPrivate(b.linked())
	b.wantText("#share-contents", "No shader")
	b.audit("share-corpus-file")
	b.screenshot("share-corpus-file")
	b.click("#share-source")
	b.wantText("#share-contents", "The whole text of sky.frag")
	if sources := b.linked().Experiment.Sources; len(sources) != 1 || !strings.Contains(sources[0].Text, secret) {
		t.Errorf("chosen, the sources are %v", sources)
	}
}

func TestTwoLogsAreSharedAsTheirReport(t *testing.T) {
	folder := writeFiles(t, map[string]string{
		"before": "\x1b[1ma.shader_test\x1b[0m - FS SIMD8 shader: \x1b[32m10\x1b[0m inst\n",
		"after":  "./a.shader_test - FS SIMD8 shader: 9 inst\n",
	})
	author := visit(t)
	author.dropPaths(filepath.Join(folder, "before"), filepath.Join(folder, "after"))
	author.awaitReport("before")
	author.share()
	if sources := author.linked().Experiment.Sources; sources != nil {
		t.Errorf("the link has %v", sources)
	}
	reader := newTab(t, axeScript(t))
	reader.open(author.text("#link"))
	reader.wantText("#record", "10 -> 9", "those of the two logs")
	reader.inspectOnEveryScreen("shared-logs")
}

func TestForwardingKeepsTheRecordTheTitleAndTheShortLink(t *testing.T) {
	received := linkByCommand(t, loopShader, "--title", "Their title")
	received.Engine = "0.0.9"
	received.Results.Corpus = &snapshot.Corpus{Programs: 9, Report: "Their report"}
	b := newTab(t)
	b.open(received.Link(serveByCommand(t)))
	b.share()
	got := b.linked()
	hasTheirReport := got.Results.Corpus != nil && got.Results.Corpus.Report == "Their report"
	if got.Engine != "0.0.9" || got.Title != "Their title" || !hasTheirReport {
		t.Errorf("forwarded, it is %s", got.JSON())
	}

	b.do(chromedp.Focus(chromedp.CSS("#share-title")))
	b.press("a", chromedp.ModifierCtrl)
	b.press("My title")
	b.click("[data-click=publish]")
	b.waitFor("#published")
	short := b.text("#link")
	b.screenshot("share-published")
	b.click("[data-click=close-share]")
	b.typeLine(sourceEditor, "// changed")
	b.reload()
	b.share()
	b.wantText("#published", short)
	if title := b.linked().Title; title != "My title" {
		t.Errorf("the title is %q", title)
	}
}
