package page

import (
	"maps"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

const siteURL = "https://nirlab.example.com/"

// sharer is a Sharer that notes what it is asked.
type sharer struct {
	embed          map[string]any
	posted, digest string
	file           state.File
	left           bool
}

func (s *sharer) Locate()                         {}
func (s *sharer) Publish(digest, snapshot string) { s.digest, s.posted = digest, snapshot }
func (s *sharer) Download(name, content string)   { s.file = state.File{Name: name, Content: content} }
func (s *sharer) LeaveLink()                      { s.left = true }

func (s *sharer) Surroundings() string {
	return protocol.JSON(map[string]any{"site": state.Site{URL: siteURL}, "embed": s.embed})
}

// fusing returns the command line's snapshot of a small experiment.
func fusing(t *testing.T) *snapshot.Snapshot {
	sides, err := lab.NewComparison(experiment.Experiment{
		Sources: []experiment.Source{{Name: "square.frag", Text: fragmentShader}}, Platform: "skl",
		Before: experiment.Config{Set: map[string]string{"peephole_ffma": "off"}},
	}, nil)
	if err != nil {
		t.Fatal(err)
	}
	shared, _ := sides.Snapshot()
	return shared
}

func (b *browser) follow(shared *snapshot.Snapshot) { b.do(state.OpenLink, "", shared.Link("")) }

var fullLink = regexp.MustCompile(regexp.QuoteMeta(siteURL) + `#z=[\w-]+`)

// linked returns the snapshot of the first full link on the page.
func (b *browser) linked() *snapshot.Snapshot {
	b.Helper()
	shared, err := snapshot.ParseLink(fullLink.FindString(b.html))
	if err != nil {
		b.Fatalf("%v:\n%s", err, b.text())
	}
	return shared
}

func (b *browser) share() *snapshot.Snapshot {
	b.Helper()
	b.click("Share…")
	defer b.click("Close")
	return b.linked()
}

func TestLinkRestoresEverything(t *testing.T) {
	author := visit(t, nil)
	author.do(state.ShowDetail, string(state.StepTab), "")
	author.do(state.OpenFile, "square.frag", fragmentShader)
	author.do(state.ResetSides, "", "")
	author.click("Dismiss")
	author.do(state.SetPlatform, "", "icl")
	author.do(state.SetAfter, "peephole_ffma", "off")
	author.do(state.Edit, state.RulesEditor, "(('fadd', a, 1.0), ('fadd', a, 2.0)),")
	author.do(state.SetRulesSide, "", "before")
	place := protocol.Place{Side: protocol.Before, Stage: "FS", Variant: "SIMD16", Step: 3}
	author.do(state.ShowStep, state.StepTarget(place, 0), "")
	author.do(state.SetMode, string(state.OnlyChanges), "")
	author.do(state.SetLoose, "", "off")
	author.do(state.ShowIdleSteps, "", "on")
	author.do(state.Search, string(state.StepsTab), "e")
	author.do(state.SetUniform, "gain", "2")
	shared := author.share()

	reader := visit(t, nil)
	reader.follow(shared)
	reader.want("square.frag on icl", "Run again, it gives the statistics")
	workbench := func(b *browser) string { return strings.Split(b.html, "<main")[1] }
	sameStep := reader.shown[state.StepViewer] == author.shown[state.StepViewer]
	if workbench(reader) != workbench(author) || !maps.Equal(reader.texts, author.texts) || !sameStep {
		t.Errorf("the reader sees\n%s\nand the author\n%s", reader.text(), author.text())
	}
	if again := reader.share(); !reflect.DeepEqual(again, shared) {
		t.Errorf("shared again, it is\n%s\nwant\n%s", again.JSON(), shared.JSON())
	}
}

func TestPageRecordsWhatTheCommandDoes(t *testing.T) {
	want := fusing(t)
	b := visit(t, nil)
	b.do(state.OpenFile, "square.frag", fragmentShader)
	b.click("Reset")
	b.do(state.SetPlatform, "", "skl")
	b.do(state.SetBefore, "peephole_ffma", "off")
	got := b.share()
	got.View = nil
	if string(got.JSON()) != string(want.JSON()) {
		t.Errorf("got\n%s\nwant\n%s", got.JSON(), want.JSON())
	}
}

func TestRecordShowsFirstAndDriftIsNamed(t *testing.T) {
	shared := fusing(t)
	shared.Engine = "0.0.9"
	shared.Results.After[0].Measures[0].Value = 4321
	shared.Experiment.After.Set["gone"], shared.Experiment.Before.Set["cse"] = "on", "twice"
	b := newBrowser(t, nil)
	b.start(state.OpenLink, "", shared.Link(""))
	b.want("4321", "recorded by nirlab 0.0.9. Running it again…")

	for range 2 { // once for the document that was open at first
		b.request = ""
		b.page.handle(noEngine, "", "offline")
	}
	b.want("4321", "could not be loaded: offline")
	b.click("Try again")
	b.want("differ from those that nirlab 0.0.9 recorded", "after: FS SIMD8 instructions 4321 → ",
		"runs without them: cse=twice, gone=on")

	b = visit(t, b.storage)
	b.want("differ from those", "cse=twice, gone=on")
	b.do(state.Edit, state.SourceEditor, vertexShader)
	b.want("You have changed this experiment")
	b.wantNo("4321")
}

func TestSnapshotOverwritesNothing(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "square.frag", vertexShader)
	own, count := b.page.state.Open, len(b.page.state.Documents)
	shared := fusing(t)
	b.follow(shared)
	b.follow(shared)
	if len(b.page.state.Documents) != count+1 || own.Source != vertexShader || b.left {
		t.Errorf("following a link twice made %d documents, or changed another, or left the link",
			len(b.page.state.Documents)-count)
	}
	settings := b.page.state.Open.Settings
	if len(settings[0]) != 3 || !maps.Equal(settings[1], map[string]string{"mesa": "26.1", "driver": "gl"}) {
		t.Errorf("the defaults of one platform would pass to the next: %v", settings)
	}
	edited := b.page.state.Open
	b.do(state.Edit, state.SourceEditor, "// mine")
	if !b.left {
		t.Error("a reload would open the link in front of the edit")
	}
	b.follow(shared)
	if edited.Source != "// mine" || b.texts[state.SourceEditor] != fragmentShader {
		t.Errorf("the edit is now %q, and the link opens %q", edited.Source, b.texts[state.SourceEditor])
	}
}

func TestRulesOfBothSidesSurvive(t *testing.T) {
	shared := fusing(t)
	shared.Experiment.Before.Rules, shared.Experiment.After.Rules = "(('iadd', a, 0), a),", "(('imul', a, 1), a),"
	b := visit(t, nil)
	b.follow(shared)
	b.want("The before side has rules of its own", "(('iadd', a, 0), a),")
	if got := b.share().Experiment; !reflect.DeepEqual(got, shared.Experiment) {
		t.Errorf("got %v", got)
	}
	b.click("Edit them")
	b.want("The after side has rules of its own", "it gives the statistics")
	got := b.share().Experiment
	if b.texts[state.RulesEditor] != shared.Experiment.Before.Rules || !reflect.DeepEqual(got, shared.Experiment) {
		t.Errorf("with %q in the editor, got %v", b.texts[state.RulesEditor], got)
	}
	b.click("Swap")
	if got := b.share().Experiment; !reflect.DeepEqual(got.After, shared.Experiment.Before) {
		t.Errorf("swapped, after is %v", got.After)
	}
}

func TestFirstFormatOpensAsAFileAndStaysText(t *testing.T) {
	fixture, err := os.ReadFile("../../../lab/snapshot/testdata/version-1.json")
	if err != nil {
		t.Fatal(err)
	}
	b := visit(t, nil)
	b.do(state.OpenFile, "saved.JSON", "\ufeff"+string(fixture))
	b.click("Share…")
	b.click("Embed")
	b.click("Read the report")
	b.want("Fusing <b>helps</b>", "<i>cycles", "total <s>sends")
	if markup := regexp.MustCompile(`<(b|i|u|s|img|script)\b`).FindString(b.html); markup != "" {
		t.Errorf("the page has the element %s", markup)
	}
}

func TestBadSnapshotsAreRefused(t *testing.T) {
	link := fusing(t).Link("")
	b := visit(t, nil)
	open := b.page.state.Open
	b.do(state.OpenLink, "", link[:len(link)/2])
	b.want("The link was not opened: the link is cut off")
	b.do(state.OpenFile, "new.json", `{"version": 3}`)
	b.want("new.json was not opened: the snapshot has format version 3")
	if b.page.state.Open != open {
		t.Error("another document is open")
	}
}

func TestShortLinkAndItsFallback(t *testing.T) {
	b := visit(t, nil)
	b.click("Share…")
	b.want("publishes all that is listed above for good")
	b.wantNo("this machine")
	if b.posted != "" {
		t.Error("it was published unasked")
	}
	b.click("Publish")
	b.do(state.NotPublished, b.digest, "too many snapshots")
	b.want("There is no short link: too many snapshots")
	if full := b.linked(); string(full.JSON()) != b.posted {
		t.Errorf("the full link has\n%s\nand the post\n%s", full.JSON(), b.posted)
	}

	b.click("Publish")
	id := "mehx374oabxhwruzxdbmzw6n"
	b.do(state.Published, b.digest, siteURL+"s/"+id)
	b.click("Markdown")
	b.click("Copy")
	if !strings.Contains(b.clipboard, siteURL+"s/"+id) || !strings.Contains(b.clipboard, "nirlab compare") {
		t.Errorf("the Markdown is\n%s", b.clipboard)
	}
	b.click("Embed")
	b.want("&amp;s=" + id)
	b.do(state.SetTitle, "", "Another")
	b.wantNo("&amp;s=" + id)

	b.click("Link")
	b.page.handle(located, "", `{"url": "http://127.0.0.1:8080/", "loopback": true, "static": true}`)
	b.want("point at this machine", "does not store snapshots", "http://127.0.0.1:8080/#z=")
}

func TestFiles(t *testing.T) {
	b := visit(t, nil)
	b.follow(fusing(t))
	b.click("Share…")
	b.click("Files")
	for label, want := range map[string]state.File{
		"JSON file":   {Name: "square.json", Content: `{"version":2`},
		"Static HTML": {Name: "square.html", Content: "<!doctype"},
		"SVG card":    {Name: "square.svg", Content: "<svg"},
	} {
		b.click(label)
		if b.file.Name != want.Name || !strings.HasPrefix(b.file.Content, want.Content) {
			t.Errorf("%s gives %s: %.40s", label, b.file.Name, b.file.Content)
		}
	}
}

func TestEmbedStartsTheEngineOnlyWhenNeeded(t *testing.T) {
	unrecorded := fusing(t)
	unrecorded.Results = snapshot.Results{}
	for _, test := range []struct {
		panes  string
		shared *snapshot.Snapshot
		starts bool
	}{{"", fusing(t), false}, {"source, IR", fusing(t), true}, {"", unrecorded, true}, {"source", unrecorded, false}} {
		b := newFrame(t, nil, map[string]any{"panes": test.panes})
		b.follow(test.shared)
		if started := b.asked != nil; started != test.starts {
			t.Errorf("with the panes %q, the engine was asked %v", test.panes, b.asked)
		}
	}
	b := newFrame(t, nil, map[string]any{"panes": "statistics asm"})
	b.follow(fusing(t))
	b.want("no such pane: asm")
	b.click("Run it again")
	b.want("Run again, it gives the statistics")
}

func TestEmbedCarriesEdits(t *testing.T) {
	b := newFrame(t, nil, map[string]any{"editable": true})
	b.follow(fusing(t))
	b.start(state.OpenFile, "other.vert", vertexShader)
	b.start(state.PickShaders, "", `["folder"]`)
	if b.texts[state.SourceEditor] != fragmentShader || b.page.state.Corpus.Shown {
		t.Error("the embed took dropped files")
	}
	edited := strings.Replace(fragmentShader, "1.0", "v.x", 1)
	b.start(state.Edit, state.SourceEditor, edited)
	early := b.linked()
	hasEdit := early.Experiment.Sources[0].Text == edited
	if !hasEdit || early.Experiment.Before.Set["peephole_ffma"] != "off" || early.Results.Before != nil {
		t.Errorf("before the engine has answered, the link has %s", early.JSON())
	}
	b.settle()
	if late := b.linked(); len(late.Results.Before) == 0 {
		t.Errorf("the link has no results: %s", late.JSON())
	}
	reader := visit(t, nil)
	reader.follow(early)
	reader.wantNo("recorded")
}

func TestCorpusReportIsRecordedAndRunAgain(t *testing.T) {
	author := visit(t, nil)
	author.do(state.UseBuiltInCorpus, "", "")
	author.drain()
	shared := author.share()
	corpus := shared.Results.Corpus
	if corpus == nil || !corpus.BuiltIn || !strings.Contains(corpus.Report, "total instructions") {
		t.Fatalf("the record is %+v", corpus)
	}

	reader := visit(t, nil)
	reader.follow(shared)
	reader.drain()
	reader.want("of the built-in corpus is the same as today's")
	shared.Results.Corpus.Report = "Another report"
	reader.follow(shared)
	reader.drain()
	reader.want("Another report", "differs from today's")

	shared.Results.Corpus.BuiltIn = false
	reader = visit(t, nil)
	reader.follow(shared)
	reader.want("Another report", "which the snapshot does not include")
	reader.click("Share…")
	reader.want("No shader.", "holds no file")
}
