package ui

import (
	"archive/zip"
	"errors"
	"maps"
	"strings"
	"testing"
	"testing/fstest"

	"nirlab/internal/limits"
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
	"nirlab.document.own/1767225600001/linked": `{"version":1,"name":"linked","extension":".frag","source":"void main() {}","platform":"icl",
		"settings":[{},{"gcm":"off"}],"rules":"","rulesSide":1,"otherRules":"(('iadd', a, 0), a),","origin":{"settings":[{},{"gcm":"off"}],
		"snapshot":{"version":1,"engine":"0.1.0","title":"From a link","results":{"before":null,"after":null},"experiment":{"platform":"icl",
		"sources":[{"name":"linked.frag","text":"void main() {}"}],"before":{"rules":"(('iadd', a, 0), a),"},"after":{"set":{"gcm":"off"}}}}}}`,
}

func TestStoredWorkOpens(t *testing.T) {
	b := visit(t, maps.Clone(storageV1))
	b.want("square.", "FS SIMD8", "peephole_ffma on → off", "Your rules before only", "Skylake", "unroll: hash-64 (edited)")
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
		"nirlab.document.shifts/store-16": `{"version":2}`,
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
	for button, prepare := range map[string]state.Action{"Restore the original": state.Retry, "Remove": state.NewDocument} {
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

func TestAFullStorageIsReported(t *testing.T) {
	b := visit(t, nil)
	b.full = true
	b.do(state.Edit, state.SourceEditor, vertexShader)
	b.want("will not survive a reload", "quota exceeded", "VS SIMD8")
}

func TestFilesOpenAsPeopleSaveThem(t *testing.T) {
	utf16 := "\xff\xfe" + strings.Join(strings.Split(fragmentShader, ""), "\x00") + "\x00"
	for name, content := range map[string]string{
		"plain.frag":   fragmentShader,
		"WINDOWS.FRAG": "\uFEFF" + strings.ReplaceAll(fragmentShader, "\n", "\r\n"),
		"wide.glsl":    utf16,
	} {
		b := visit(t, nil)
		b.do(state.OpenFile, name, content)
		b.want("FS SIMD8")
		if got := b.texts[state.SourceEditor]; got != fragmentShader {
			t.Errorf("%s opens as %q", name, got)
		}
	}
}

func TestFilesThatCannotOpenChangeNothing(t *testing.T) {
	b := visit(t, nil)
	b.do(state.OpenFile, "a.png", "\x89PNG\r\n\x1a\n\x00\x00")
	b.want("a.png was not opened: ", "CS SIMD16")
	b.do(state.OpenFile, "a.zip", "PK")
	b.want("a.zip was not opened: ", "CS SIMD16")
	b.do(state.OpenFile, "big.frag", strings.Repeat(" ", limits.SourceBytes+1))
	b.want("big.frag was not opened: ", "limit of 4 MiB", "CS SIMD16")
}

func TestAnArchiveOpensAtItsFirstProgram(t *testing.T) {
	var archive strings.Builder
	writer := zip.NewWriter(&archive)
	err := writer.AddFS(fstest.MapFS{"a.vert": {Data: []byte(vertexShader)}, "b.frag": {Data: []byte(fragmentShader)}})
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	b := visit(t, nil)
	b.do(state.OpenFile, "two.zip", archive.String())
	b.want("first of the 2 programs in two.zip", "VS SIMD8")
}

func TestARulesFileAddsToTheRules(t *testing.T) {
	b := visit(t, nil)
	b.do(state.Edit, state.RulesEditor, "# mine")
	b.do(state.OpenFile, "more.py", "# theirs\n")
	if got := b.texts[state.RulesEditor]; got != "# mine\n# theirs\n" {
		t.Errorf("the rules are %q", got)
	}
}
