package sources

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestPickedFilesAreReadOnlyWhenNeeded(t *testing.T) {
	tree := fstest.MapFS{
		"db/b/main.frag":   {Data: []byte("#include \"../light.h\"\nvoid main() {}\n")},
		"db/light.h":       {Data: []byte("float brightness;\n")},
		"db/a.vert":        {Data: []byte("void main() {}\n")},
		"db/._a.vert":      {},
		"db/README":        {},
		"db/c.shader_test": {},
		"torn.zip":         {Data: []byte("PK")},
	}
	var read, names []string
	files, err := Picked(slices.Collect(maps.Keys(tree)), func(name string) ([]byte, error) {
		read = append(read, name)
		return tree.ReadFile(name)
	})
	for _, file := range files {
		names = append(names, file.Name)
	}
	want := []string{"db/a.vert", "db/b/main.frag", "db/c.shader_test", "torn.zip"}
	if err != nil || !slices.Equal(names, want) || slices.Contains(read, "db/c.shader_test") {
		t.Fatalf("listed %q and read %q: %v", names, read, err)
	}
	if text, err := files[1].Text(); err != nil || !strings.Contains(text, "brightness") {
		t.Errorf("the included file is missing from %q: %v", text, err)
	}
	if _, err := files[3].Text(); err == nil {
		t.Error("a torn archive gave a program")
	}
	if _, err := Picked([]string{"db/README"}, tree.ReadFile); !errors.Is(err, errNoShader) {
		t.Errorf("a folder with no shader gave %v", err)
	}
}
