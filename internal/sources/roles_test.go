package sources

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/include"
)

const (
	body   = "void main() {}\n"
	shader = "#version 120\n" + body
	toy    = "void mainImage(out vec4 color, vec2 at) { color = vec4(shade(at)); }\n"
)

// folder has the text of each file.
type folder map[string]string

func (f folder) zip(tb testing.TB) string {
	tb.Helper()
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		entry, err := writer.Create(name)
		if err != nil {
			tb.Fatal(err)
		}
		if _, err := entry.Write([]byte(f[name])); err != nil {
			tb.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		tb.Fatal(err)
	}
	return data.String()
}

// enter writes the files into a new working directory.
func (f folder) enter(tb testing.TB) {
	tb.Helper()
	tb.Chdir(tb.TempDir())
	for name, text := range f {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			tb.Fatal(err)
		}
	}
}

// describe gives a line for each file: its name, and the last words of the files
// that it includes or else what became of it.
func describe(files []File, prefix string) string {
	var lines []string
	for _, file := range files {
		line := strings.TrimPrefix(file.Name, prefix)
		text, err := file.Text()
		switch {
		case file.Skipped != "":
			line += " skipped: " + file.Skipped
		case err != nil:
			line += " failed: " + err.Error()
		}
		_, parts := include.Split(text)
		for _, name := range include.Names(text) {
			words := strings.Fields(parts[name].Text)
			line += " +" + words[len(words)-1]
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func wantList(t *testing.T, files []File, prefix string, want ...string) {
	t.Helper()
	if got := describe(files, prefix); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s\nwant\n%s", got, strings.Join(want, "\n"))
	}
}

// wantEverywhere checks a folder on a disk, as a zip file, and as a browser hands it over.
func wantEverywhere(t *testing.T, f folder, want ...string) {
	t.Helper()
	inTop := folder{}
	for name, text := range f {
		inTop["top/"+name] = text
	}
	read := func(name string) ([]byte, error) { return []byte(inTop[name]), nil }
	picked, err := Picked(slices.Collect(maps.Keys(inTop)), read)
	if err != nil {
		t.Fatal(err)
	}
	wantList(t, picked, "top/", want...)
	inTop["top.zip"] = f.zip(t)
	inTop.enter(t)
	wantList(t, Finder{}.List([]string{"top"}), "top/", want...)
	wantList(t, Finder{}.List([]string{"top.zip"}), "top.zip/", want...)
}

var pack = folder{
	"shaders/final.fsh":          "#version 120\n#include \"/program/final.glsl\"\n// FINAL",
	"shaders/world-1/final.fsh":  "#include \"/final.fsh\"\n",
	"shaders/world-1/tone.glsl":  "// WRONG",
	"shaders/world-1/final.vsh":  "#version 120\n#include \"/shaders.settings\"\n" + body,
	"shaders/program/final.glsl": "#include \"/tone.glsl\"\n#include \"../tone.glsl\"\n" + body + "// PROGRAM",
	"shaders/program/tone.glsl":  "// WRONG",
	"shaders/tone.glsl":          "// TONE",
	"shaders/shaders.settings":   "// SETTINGS",
}

const unusedHeader = " skipped: it has no main, and no shader here includes it"

func TestAPackIncludesFromItsRoot(t *testing.T) {
	wantEverywhere(t, pack,
		"shaders/final.fsh +PROGRAM +TONE",
		"shaders/program/tone.glsl"+unusedHeader,
		"shaders/world-1/final.fsh +FINAL +PROGRAM +TONE",
		"shaders/world-1/final.vsh +SETTINGS",
		"shaders/world-1/tone.glsl"+unusedHeader)
	t.Chdir("top/shaders/world-1")
	wantList(t, Finder{}.List([]string{"final.vsh", "final.fsh"}), "", "final.vsh +SETTINGS",
		"final.fsh +FINAL +PROGRAM +TONE")
}

func TestRolesFollowFromWhatIncludesWhat(t *testing.T) {
	wantEverywhere(t, folder{
		"a.glsl":           "#version 330\n#include \"a.inc\"\n",
		"a.inc":            body + "// A",
		"b.slang":          "#include \"include/b.h\"\n#pragma include_optional \"c.h\"\n",
		"include/b.h":      "#version 450\n" + body + "// B",
		"c.h":              "// C",
		"both.glsl":        shader + "// BOTH",
		"both.vsh":         "#define VSH\n#include \"both.glsl\"\n",
		"light.frag":       "// LIGHT",
		"lit.frag":         shader + "#include \"light.frag\"\n",
		"toy.glsl":         toy + "// TOY",
		"toy-2.glsl":       "#define TWO\n#include \"toy.glsl\"\n",
		"commented.glsl":   "// " + body,
		"empty.frag":       "",
		"missing.fsh":      "#include \"/missing.glsl\"\n",
		"loop-a.glsl":      "#include \"loop-b.glsl\"\n",
		"loop-b.glsl":      "#include \"loop-a.glsl\"\n",
		"other/Program.cs": "class P { static void Main() {} }",
		"other/main.h":     body,
	},
		"a.glsl +A", "b.slang +B +C", "both.vsh +BOTH", "commented.glsl"+unusedHeader, "empty.frag", "lit.frag +LIGHT",
		"loop-a.glsl"+unusedHeader, "loop-b.glsl"+unusedHeader, "missing.fsh", "toy-2.glsl +TOY", "toy.glsl")
}

func TestWhatLooksLikeAShaderIsListed(t *testing.T) {
	f := folder{
		"a.rgen": shader, "b.mesh": "v 0 0 0", "c.hlsl": "", "d.slang": body, "e.tar.gz": "",
		"f.zip": folder{"a.png": ""}.zip(t),
	}
	want := []string{
		"a.rgen skipped: nirlab does not compile ray-tracing shaders",
		"c.hlsl skipped: nirlab does not read HLSL or Cg: compile it to SPIR-V",
		"d.slang skipped: it has no #version, so it is taken for the Slang language: compile that to SPIR-V",
		"e.tar.gz skipped: nirlab does not open this kind of archive: unpack it, or make a zip file",
		"f.zip skipped: the archive holds no shader",
	}
	for extension := range strings.FieldsSeq("FSH cs csh fs gsh mesh slang spvasm task vs vsh") {
		f["g."+extension] = shader
		want = append(want, "g."+extension)
	}
	f["h.zip"] = folder{"i.zip": folder{"j.frag": shader}.zip(t)}.zip(t)
	wantEverywhere(t, f, append(want, "h.zip/i.zip/j.frag")...)
}

func TestShadertoysCommonTab(t *testing.T) {
	const shade = "float shade(vec2 at) { return at.x; } // "
	wantEverywhere(t, folder{
		"tabs/Common.glsl":      shade + "COMMON",
		"tabs/Image.glsl":       toy,
		"tabs/Buffer A.glsl":    "void mainImage(out vec4 color, vec2 at) {}",
		"flat/common.frag":      shade + "FLAT",
		"flat/needs.glsl":       toy,
		"flat/has-its-own.glsl": shade + "\n" + toy,
		"flat/includes-it.glsl": "#include \"common.frag\"\n" + toy,
		"flat/lake_common.glsl": shade + "LAKE",
		"flat/lake_image.glsl":  toy,
		"flat/not-a-toy.frag":   "void main() { shade(vec2(0)); }",
	},
		"flat/has-its-own.glsl", "flat/includes-it.glsl +FLAT", "flat/lake_image.glsl +LAKE", "flat/needs.glsl +FLAT",
		"flat/not-a-toy.frag",
		"tabs/Buffer A.glsl +COMMON", "tabs/Image.glsl +COMMON")
	wantList(t, Finder{}.List([]string{"top/tabs/Image.glsl"}), "top/", "tabs/Image.glsl +COMMON")
}

func TestANamedFileIsNeverPassedOver(t *testing.T) {
	folder{
		"a.frag": shader + "#include \"a.h\"\n", "a.h": "// A", "unused.glsl": "", "b.txt": shader,
		"c.jar": folder{"d.vsh": shader}.zip(t), "e.zip": folder{"README": ""}.zip(t),
	}.enter(t)
	wantList(t, Finder{}.List(strings.Fields("a.frag a.h unused.glsl b.txt c.jar e.zip")), "",
		"a.frag +A", "a.h skipped: it is compiled only as a part of the shaders that include it",
		"unused.glsl", "b.txt", "c.jar/d.vsh", "e.zip failed: "+errNoShader.Error())
}

func TestIncludeFoldersComeAfterTheShadersOwn(t *testing.T) {
	const text = "#include <a.h>\n#include \"b.h\"\n#include \"/c.txt\"\n"
	f := folder{
		"src/a.frag": text, "src/a.h": "// NEAR",
		"one/a.h": "// FAR", "one/b.h": "// ONE",
		"two/b.h": "// TWO", "two/c.txt": "// C",
	}
	f.enter(t)
	finder := Finder{IncludeFolders: []string{"one", "two"}, Input: strings.NewReader(text)}
	wantList(t, finder.List([]string{"src", "-"}), "", "src/a.frag +NEAR +ONE +C", "- +FAR +ONE +C")
	picked, _ := Picked(slices.Collect(maps.Keys(f)), os.ReadFile, "one", "two")
	wantList(t, picked, "", "src/a.frag +NEAR +ONE +C")
}
