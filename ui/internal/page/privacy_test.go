package page

import (
	"bytes"
	"regexp"
	"strings"
	"testing"

	"nirlab/lab/snapshot"
	"nirlab/ui/internal/state"
)

const secret = "trade_secret"

var privateFolder = pickedFiles{
	"game/sky.vert": "#version 330\n#include \"noise.h\"\nin vec4 v;\n" +
		"void main() { gl_Position = vec4(sqrt(" + secret + "(v.x))); }\n",
	"game/noise.h":  "float " + secret + "(float x) { return x * x + 3.0; }\n",
	"game/sea.vert": "// " + secret + "\n" + rootShader(2),
}

var twoLogs = pickedFiles{
	"before.txt": "a.shader_test - FS SIMD8 shader: 10 inst\n",
	"after.txt":  "a.shader_test - FS SIMD8 shader: 9 inst\n",
}

var contentsList = regexp.MustCompile(`(?s)<ul id="share-contents">.*?</ul>`)

// listed returns what the share dialog says will leave the browser.
func (b *browser) listed() string { return (&browser{html: contentsList.FindString(b.html)}).text() }

func withPrivateProgram(t *testing.T) *browser {
	b := visit(t, nil)
	b.do(state.Edit, state.RulesEditor, slowRule)
	b.pick(state.PickShaders, privateFolder, "game")
	b.drain()
	b.openRow("game/sky.vert")
	b.drain()
	return b
}

func TestACorpusFileIsSharedOnlyWhenChosen(t *testing.T) {
	for name, prepare := range map[string]func(*browser){
		"as opened": func(*browser) {},
		"edited":    func(b *browser) { b.do(state.Edit, state.SourceEditor, "// mine\n"+b.texts[state.SourceEditor]) },
		"reloaded":  func(b *browser) { b.reload(); b.settle() },
		"as IR":     func(b *browser) { b.click("Steps"); b.click("Edit this IR") },
		"from the bin": func(b *browser) {
			b.click("Remove")
			b.click("Bin (1)")
			b.click("Bring back")
		},
	} {
		b := withPrivateProgram(t)
		prepare(b)
		b.click("Share…")
		shared := b.linked()
		holdsFile := shared.Experiment.Sources != nil || bytes.Contains(shared.JSON(), []byte("sky"))
		if holdsFile || !strings.Contains(b.listed(), "No shader.") {
			t.Errorf("%s: the dialog lists %q, and the link has %s", name, b.listed(), shared.JSON())
		}
		b.do(state.SetShared, string(state.SourcePart), "on")
		sources := b.linked().Experiment.Sources
		if len(sources) != 1 || !strings.Contains(b.listed(), "The whole text of "+sources[0].Name) {
			t.Errorf("%s: chosen, the dialog lists %q, and the link has %v", name, b.listed(), sources)
		}
	}
}

func TestTheDialogNamesIncludedFilesAndTypedText(t *testing.T) {
	b := withPrivateProgram(t)
	b.do(state.Search, string(state.SwitchesTab), "my search")
	b.click("Share…")
	b.do(state.SetShared, string(state.SourcePart), "on")
	b.do(state.SetShared, string(state.ReportPart), "on")
	wants := []string{
		"sky.vert", "noise.h", "The rules of the side after, 1 line", "my search", "It was made from game",
	}
	for _, want := range wants {
		if !strings.Contains(b.listed(), want) {
			t.Errorf("the list lacks %q: %s", want, b.listed())
		}
	}
}

func TestNoExportHoldsAnUnchosenFile(t *testing.T) {
	b := withPrivateProgram(t)
	b.click("Corpus")
	b.click("Share…")
	b.click("Publish")
	exports := []string{b.posted}
	b.click("Markdown")
	b.click("Copy")
	exports = append(exports, b.clipboard)
	b.click("Files")
	for _, label := range []string{"JSON file", "Static HTML", "SVG card"} {
		b.click(label)
		exports = append(exports, b.file.Name+b.file.Content)
	}
	for _, export := range exports {
		if strings.Contains(export, secret) || !strings.Contains(export, "total ") {
			t.Errorf("this export has the file, or lacks the report:\n%s", export)
		}
	}
}

func TestSharedLogsAreTheirReportAlone(t *testing.T) {
	author := visit(t, nil)
	author.do(state.OpenFile, "unrelated.vert", vertexShader)
	author.do(state.Edit, state.RulesEditor, slowRule)
	author.pick(state.PickLogs, twoLogs, "after.txt", "before.txt")
	author.drain()
	author.click("Copy report")
	shared := author.share()
	e := shared.Experiment
	if e.Sources != nil || e.After.Rules != "" || shared.Results.Corpus.Report != author.clipboard {
		t.Fatalf("the link has %s", shared.JSON())
	}

	reader := visit(t, nil)
	reader.follow(shared)
	reader.click("Command line")
	reader.want("before.txt → after.txt", "10 -> 9",
		"The figures are those of the two logs", "nirlab report before.txt after.txt")
	if again := reader.share(); !bytes.Equal(again.JSON(), shared.JSON()) {
		t.Errorf("passed on, it is %s", again.JSON())
	}
}

func TestForwardingKeepsTheAuthorsRecord(t *testing.T) {
	received := fusing(t)
	received.Engine = "0.0.9"
	received.Title = "Their title"
	received.Results.After[0].Measures[0].Value = 4321
	received.Results.Corpus = &snapshot.Corpus{BuiltIn: true, Programs: 3, Report: "Their report"}
	received.View = map[string]string{"corpus": "on"}
	b := visit(t, nil)
	b.follow(received)
	b.drain()
	forwarded := b.share()
	forwarded.View = received.View
	if !bytes.Equal(forwarded.JSON(), received.JSON()) {
		t.Errorf("got\n%s\nwant\n%s", forwarded.JSON(), received.JSON())
	}

	b.click("Share…")
	b.do(state.SetShared, string(state.ReceivedPart), "off")
	today := b.linked()
	if today.Engine == "0.0.9" || !strings.Contains(today.Results.Corpus.Report, "total instructions") {
		t.Errorf("with today's results, it is %s", today.JSON())
	}
	b.click("Close")
	b.do(state.SetAfter, "gcm", "off")
	b.click("Open it as it was shared")
	b.want("Their report")
}

func TestTitlesAndShortLinksAreKept(t *testing.T) {
	const link = siteURL + "s/mehx374oabxhwruzxdbmzw6n"
	b := visit(t, nil)
	b.click("New")
	b.click("Share…")
	b.do(state.SetTitle, "", "Why sinking hurts")
	b.click("Publish")
	b.click("Close")
	b.do(state.Published, b.digest, link)
	b.want("Published as " + link)
	b.do(state.Edit, state.SourceEditor, vertexShader)
	b.reload()
	b.settle()
	b.click("Share…")
	b.want(link + " Why sinking hurts")
	if title := b.linked().Title; title != "Why sinking hurts" {
		t.Errorf("the title is %q", title)
	}
}
