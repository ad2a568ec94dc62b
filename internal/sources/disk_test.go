package sources

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func link(t *testing.T, name, target string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("this system makes no links: ", err)
	}
}

func TestLinkedFoldersAreListedOnce(t *testing.T) {
	folder{"db/real/a.frag": shader, "elsewhere/b.frag": shader, "beside.frag": shader}.enter(t)
	link(t, "db/linked", "../elsewhere")
	link(t, "db/alias", "real")
	link(t, "elsewhere/back", "../db")
	link(t, "db/up", "..")
	link(t, "db/gone", "nothing")
	link(t, "db/c.frag", "../beside.frag")
	wantList(t, Finder{}.List([]string{"db/"}), "db/",
		"alias skipped: it is the same folder as db/real, whose shaders are listed once",
		"c.frag",
		"gone skipped: it is a link that leads nowhere",
		"linked/b.frag",
		"linked/back skipped: it is the same folder as db, whose shaders are listed once",
		"real/a.frag",
		"up skipped: it links to a folder above the one that was given")
}

func TestNamesThatAreNotUTF8OpenAndStayApart(t *testing.T) {
	f := folder{"\xe9/a\n.frag": shader + "#include \"a.h\"\n", "\xe9/a.h": "// A", "\xe8/a.frag": shader}
	t.Chdir(t.TempDir())
	if err := os.Mkdir("\xe9\n", 0o755); err != nil {
		t.Skip("this system takes no such names: ", err)
	}
	f.enter(t)
	want := []string{`\xe8/a.frag`, `\xe9/a\n.frag +A`}
	wantList(t, Finder{}.List([]string{"."}), "./", want...)
	picked, _ := Picked([]string{"\xe9/a\n.frag", "\xe9/a.h", "\xe8/a.frag"}, os.ReadFile)
	wantList(t, picked, "", want...)
}

func TestOutsideItsFolderAShaderIncludesOnlyGLSL(t *testing.T) {
	folder{
		"a/a.frag": "#include \"near.txt\"\n#include \"../far.glsl\"\n#include \"../key.txt\"\n" +
			"#include \"/key.txt\"\n#include \"key.glsl\"\n",
		"a/near.txt": "NEAR", "far.glsl": "FAR", "key.txt": "KEY",
	}.enter(t)
	link(t, "a/key.glsl", "../key.txt")
	wantList(t, Finder{}.List([]string{"a/a.frag"}), "", "a/a.frag +NEAR +FAR")
}

func TestWhatIsSharedStaysInTheShadersProject(t *testing.T) {
	const text = "#include \"../far.glsl\"\n"
	folder{
		"a/a.frag": text, "far.glsl": "", "b/b.frag": "#include \"near.glsl\"\n",
		"clone/.git/HEAD": "", "clone/a/a.frag": text, "clone/far.glsl": "",
		"pack/shaders/a/a.frag": text, "pack/shaders/far.glsl": "",
	}.enter(t)
	link(t, "b/near.glsl", "../far.glsl")
	for _, name := range []string{"a/a.frag", "b/b.frag"} {
		_, _, err := (Finder{}).Shared(name)
		if err == nil || !strings.Contains(err.Error(), "far.glsl, which is outside") {
			t.Errorf("%s: %v", name, err)
		}
	}
	for name, finder := range map[string]Finder{
		"a/a.frag":              {IncludeFolders: []string{"."}},
		"clone/a/a.frag":        {},
		"pack/shaders/a/a.frag": {},
	} {
		if _, included, err := finder.Shared(name); !slices.Equal(included, []string{"../far.glsl"}) {
			t.Errorf("%s: %q, %v", name, included, err)
		}
	}
}
