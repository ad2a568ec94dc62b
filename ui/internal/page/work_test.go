package page

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"nirlab/ui/internal/state"
)

// storageV1 is a browser's storage in version 1 of the format. It must always open.
var storageV1 = map[string]string{
	"nirlab.open":  "own/1767225600000/square",
	"nirlab.theme": "dark",
	"nirlab.document.own/1767225600000/square": `{"version":1,"name":"square","extension":".frag",
		"source":"#version 330\nin vec4 v;\nout vec4 color;\nvoid main() { color = v * v + 1.0; }\n","platform":"skl",
		"settings":[null,{"peephole_ffma":"off"}],"rules":"(('fadd', a, 2.0), a),","rulesSide":0}`,
	"nirlab.document.unroll/hash-64": `{"version":1,"name":"hash-64","extension":"","source":"mine","platform":"tgl",
		"settings":[null,null],"rules":"","rulesSide":1}`,
	"nirlab.document.own/1767225600001/linked": `{"version":1,"name":"linked","extension":".frag",
		"source":"void main() {}","platform":"icl","settings":[{},{"gcm":"off"}],"rules":"","rulesSide":1,
		"otherRules":"(('iadd', a, 0), a),","origin":{"settings":[{},{"gcm":"off"}],
		"snapshot":{"version":1,"engine":"0.1.0","title":"From a link","results":{"before":null,"after":null},
		"experiment":{"platform":"icl","sources":[{"name":"linked.frag","text":"void main() {}"}],
		"before":{"rules":"(('iadd', a, 0), a),"},"after":{"set":{"gcm":"off"}}}}}}`,
}

// storageV2 is the same for version 2.
var storageV2 = map[string]string{
	"nirlab.open": "own/1767225600000-01",
	"nirlab.document.1767225600005-aa": `{"version":2,"id":"own/1767225600000-01","name":"sky","extension":".vert",
		"source":"#version 330\nvoid main() { gl_Position = vec4(N); }\n","defines":"N=2","includeFolders":"lib",
		"platform":"skl","settings":[null,{"gcm":"off"}],"rules":"","rulesSide":1,"uniforms":{"gain":"3"},
		"title":"My title","logsTitle":"Two logs",
		"published":[{"link":"https://nirlab.example.com/s/abc","heading":"Earlier","digest":"00"}],"fromCorpus":true}`,
	"nirlab.document.1767225600006-bb": `{"version":2,"id":"unroll/hash-64","name":"hash-64","extension":"",
		"source":"mine","platform":"tgl","settings":[null,null],"rules":"","rulesSide":1,
		"binned":{"why":"before its original was restored","at":1767225600006}}`,
}

func TestWorkOfFormat2Opens(t *testing.T) {
	b := visit(t, maps.Clone(storageV2))
	b.click("Bin (1)")
	b.click("Share…")
	b.want("My title (sky)", "VS SIMD8", "gcm on → off", "a file of your corpus",
		"s/abc Earlier", "hash-64 before its original was restored")
	d := b.page.state.Open
	isWhole := d.IncludeFolders == "lib" && d.Uniforms["gain"] == "3" && d.LogsTitle == "Two logs"
	if !isWhole || !maps.Equal(b.storage, storageV2) {
		t.Errorf("the document is %+v, and the storage %v", d, b.storage)
	}
}

func TestStoredWorkOpens(t *testing.T) {
	b := visit(t, maps.Clone(storageV1))
	b.want("square.", "FS SIMD8", "peephole_ffma on → off", "Your rules before only",
		"Skylake", "unroll: hash-64 (edited)")
	if b.texts[state.SourceEditor] != fragmentShader || !strings.Contains(b.html, `id="app" class="dark"`) {
		t.Errorf("the source is %q, or the theme was lost", b.texts[state.SourceEditor])
	}
	if !maps.Equal(b.storage, storageV1) {
		t.Errorf("a visit changed the storage: %v", b.storage)
	}
	b.do(state.OpenDocument, "", "own/1767225600001/linked")
	b.want("From a link.", "gcm on → off", "The before side has rules of its own")
	b.wantNo("You have changed")
}

func TestUnreadableWorkIsNamedAndKept(t *testing.T) {
	stored := map[string]string{
		"nirlab.document.shifts/store-16": `{"version":3}`,
		"nirlab.document.own/1/cut":       `{"version":1,"na`,
		"nirlab.document.own/2/odd":       `{"version":1,"rulesSide":7}`,
	}
	b := visit(t, maps.Clone(stored))
	b.want("was not opened: own/1/cut, own/2/odd, shifts/store-16", "CS SIMD16")
	if !maps.Equal(b.storage, stored) {
		t.Errorf("the storage is now %v", b.storage)
	}
}

func TestTwoTabsKeepEachOthersWork(t *testing.T) {
	storage := map[string]string{}
	first, second := visit(t, storage), visit(t, storage)
	first.do(state.Edit, state.SourceEditor, vertexShader)
	second.do(state.OpenDocument, "", "shl/table-24")
	second.do(state.Edit, state.SourceEditor, fragmentShader)
	second.do(state.OpenDocument, "", "shifts/store-16")

	third := visit(t, storage)
	third.want("VS SIMD8")
	third.do(state.OpenDocument, "", "shl/table-24")
	third.want("FS SIMD8")
}

func TestDiscardedWorkCanBeBroughtBack(t *testing.T) {
	for button, prepare := range map[string]state.Action{
		"Restore the original": state.Retry,
		"Remove":               state.NewDocument,
	} {
		b := visit(t, nil)
		b.do(prepare, "", "")
		b.do(state.Edit, state.SourceEditor, vertexShader)
		b.click(button)
		for _, page := range []*browser{b, visit(t, maps.Clone(b.storage))} {
			page.want("CS SIMD16")
			page.wantNo("Your shaders")
		}
		b.click("Undo")
		b.want("VS SIMD8")
		visit(t, b.storage).want("VS SIMD8")
	}
}

func TestAFullStorageLosesNothingThatItHeld(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.SourceEditor, vertexShader)
	b.full = true
	b.do(state.Edit, state.SourceEditor, fragmentShader)
	b.do(state.SetMode, string(state.OnlyChanges), "")
	b.want("will not survive a reload", "quota exceeded", "FS SIMD8")
	visit(t, maps.Clone(b.storage)).want("VS SIMD8")

	b.full = false
	b.do(state.SetMode, string(state.WholeDiff), "")
	b.wantNo("will not survive")
	visit(t, b.storage).want("FS SIMD8")
}

func TestTheBinOutlivesTheNoticeAndAReload(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.SourceEditor, "// the study")
	b.click("New")
	b.do(state.Edit, state.SourceEditor, "// my own")
	b.click("Remove")
	b.click("Restore the original")
	b.reload()
	b.click("Bin (2)")
	var texts []string
	for range 2 {
		b.click("Bring back")
		texts = append(texts, b.texts[state.SourceEditor])
	}
	slices.Sort(texts)
	if !slices.Equal(texts, []string{"// my own", "// the study"}) {
		t.Errorf("the bin held %q", texts)
	}
	b.wantNo("Bin (")
}

func TestEmptyingTheBinClearsTheStorage(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "private.vert", vertexShader)
	b.click("Remove")
	b.click("Bin (1)")
	b.click("Empty the bin")
	for key, value := range b.storage {
		if strings.Contains(value, "private") {
			t.Errorf("%s still holds the document", key)
		}
	}
	b.click("Undo")
	visit(t, b.storage).want("Bin (1)")
}

func TestResetCanBeUndone(t *testing.T) {
	b := visit(t, nil)
	b.do(state.SetAfter, "gcm", "off")
	b.click("Reset")
	b.wantNo("gcm on → off")
	b.click("Undo")
	b.want("gcm on → off")
	b.wantNo("Bin (")
}

func TestATabOpensTheLatestCopy(t *testing.T) {
	storage := map[string]string{}
	first, second := visit(t, storage), visit(t, storage)
	first.do(state.OpenDocument, "", "shl/table-24")
	first.do(state.Edit, state.SourceEditor, "// newer")
	second.do(state.OpenDocument, "", "shl/table-24")
	if got := second.texts[state.SourceEditor]; got != "// newer" {
		t.Errorf("the second tab opens %.40q", got)
	}
}

func TestAnOpenCopyChangesOnlyWhenAsked(t *testing.T) {
	storage := map[string]string{}
	first, second := visit(t, storage), visit(t, storage)
	first.do(state.Edit, state.SourceEditor, vertexShader)
	second.page.handle(storageChanged, "", "")
	second.want("Another tab has changed this experiment", "CS SIMD16")
	second.click("Show that version")
	second.want("VS SIMD8")
	second.wantNo("Another tab")
}

func TestTwoTabsThatEditOneExperimentKeepBothVersions(t *testing.T) {
	for name, open := range map[string]func(*browser){
		"a case study": func(*browser) {},
		"a link":       func(b *browser) { b.follow(fusing(t)) },
	} {
		storage := map[string]string{}
		first := visit(t, storage)
		open(first)
		second := visit(t, storage)
		open(second)
		first.do(state.Edit, state.SourceEditor, "// first")
		second.do(state.Edit, state.SourceEditor, "// second")
		second.want("Both versions are kept")
		first.do(state.Edit, state.SourceEditor, "// first again")
		for tab, want := range map[*browser]string{first: "// first again", second: "// second"} {
			tab.reload()
			if tab.texts[state.SourceEditor] != want {
				t.Errorf("%s: after a reload, the tab with %q has %q", name, want, tab.texts[state.SourceEditor])
			}
		}
	}
}

func TestWorkOfFormat1IsStoredAnewOnlyWhenEdited(t *testing.T) {
	b := visit(t, maps.Clone(storageV1))
	b.do(state.Edit, state.RulesEditor, "# edited")
	b.reload()
	b.settle()
	b.want("square.", "peephole_ffma on → off", "Skylake", "unroll: hash-64 (edited)", "From a link (linked)")
	if b.texts[state.RulesEditor] != "# edited" || len(b.storage) != len(storageV1) {
		t.Errorf("the rules are %q, and the storage is %v", b.texts[state.RulesEditor], b.storage)
	}
}
