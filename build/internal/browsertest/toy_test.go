package browsertest

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"nirlab/build/internal/site"
)

func TestAToyBackEndAppearsEverywhere(t *testing.T) {
	needProduct(t)
	folder := writeFiles(t, map[string]string{"loop.frag": loopShader})
	in := func(name string) string { return filepath.Join(folder, name) }
	toy, err := filepath.Abs("testdata/toy.go")
	must(t, err)
	replace := map[string]string{filepath.Join(product.Root, "lab", "toy.go"): toy}
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	must(t, err)
	must(t, os.WriteFile(in("overlay.json"), overlay, 0o644))
	withToy := product.With("GOFLAGS=" + os.Getenv("GOFLAGS") + " -overlay=" + in("overlay.json"))
	must(t, withToy.Run("go", "build", "-o", in("nirlab"), "./cmd/nirlab"))
	must(t, site.Build(withToy, in("site")))

	for line, want := range map[string]string{
		"run -p toy loop.frag": "loop.frag - FS shader: ",
		"compare -p toy --before cse=off --before dce=off loop.frag": "room helped:",
		"compare -p all --format brief --before dce=off loop.frag":   "Toy chip",
		"passes -p toy --json":        `"widgets"`,
		"show -p toy --asm loop.frag": "widget fsqrt",
		"verify -p toy loop.frag":     "1 shader checked",
	} {
		command := exec.Command(in("nirlab"), strings.Fields(line)...)
		command.Dir = folder
		if output, err := command.Output(); err != nil || !strings.Contains(string(output), want) {
			t.Errorf("%s lacks %q (%v):\n%s", line, want, err, output)
		}
	}

	server := httptest.NewServer(http.FileServer(http.Dir(in("site"))))
	t.Cleanup(server.Close)
	b := newTab(t)
	b.open(server.URL)
	b.paste(sourceEditor, loopShader)
	b.choose("#platform", "toy")
	b.toggle("dce", "before")
	b.wantText("#statistics", "widgets", "room", "The toy runs the IR as it is.")
	b.wantText("#assembly-viewer", "widget ")
	if b.count("#figures [data-measure=room] .helped") != 1 {
		t.Errorf("more room does not count as helped: %s", b.text("#figures"))
	}
	b.click("#tab-platforms")
	b.wantText("#all-platforms", "Toy chip")
	b.choose("#document", "corpus")
	b.awaitReport("Built-in")
	b.wantText("#measures", "widgets", "room")
}
