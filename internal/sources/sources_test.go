package sources

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"nirlab/internal/limits"
)

func TestArchiveListsItsShadersInOrder(t *testing.T) {
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	err := writer.AddFS(fstest.MapFS{
		"a/b.frag":            {Data: []byte("\xef\xbb\xbfhi")},
		"a b/C.VERT":          {Data: []byte("\xff\xfeh\x00i\x00")},
		"__MACOSX/a/._b.frag": {},
		"README":              {},
	})
	if err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	files, err := unzip("x.zip", data.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Name)
		if text, err := file.Text(); text != "hi" {
			t.Errorf("%s reads as %q, %v", file.Name, text, err)
		}
	}
	if want := []string{"x.zip/a b/C.VERT", "x.zip/a/b.frag"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
}

func TestSourceSizeLimit(t *testing.T) {
	for extra, wantError := range []bool{false, true} {
		_, err := Stream("-", strings.NewReader(strings.Repeat(" ", limits.SourceBytes+extra))).Text()
		if (err != nil) != wantError {
			t.Errorf("%d bytes past the limit: %v", extra, err)
		}
	}
}
