package sources

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"nirlab/internal/limits"
	"nirlab/internal/spirv/spirvtest"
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
	files, err := pickOne("x.zip", data.Bytes())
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

func names(files []File) (list []string) {
	for _, file := range files {
		list = append(list, file.Name)
	}
	return list
}

func TestEntryPointsForOneStageAreProgramsOfTheirOwn(t *testing.T) {
	data := spirvtest.File(t, spirvtest.Fragment(`OpEntryPoint 4 1 "other" 7 8`, "OpReturn"), binary.BigEndian)
	files, err := Open("A.SPV", data)
	if err != nil || !slices.Equal(names(files), []string{"A.SPV/main", "A.SPV/other"}) {
		t.Fatal(names(files), err)
	}
	if text, err := files[1].Text(); !strings.Contains(text, `entry Fragment "other"`) {
		t.Error(text, err)
	}
}

func pickOne(name string, data []byte) ([]File, error) {
	return Picked([]string{name}, func(string) ([]byte, error) { return data, nil })
}

func TestZipLimitsJustInsideAndOutside(t *testing.T) {
	archive := func(files int, size uint64) []byte {
		var data bytes.Buffer
		writer := zip.NewWriter(&data)
		for i := range files {
			header := &zip.FileHeader{Name: fmt.Sprint(i, ".frag"), UncompressedSize64: size}
			if _, err := writer.CreateRaw(header); err != nil {
				t.Fatal(err)
			}
		}
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		return data.Bytes()
	}
	for extra, wantError := range []bool{false, true} {
		manyFiles := archive(limits.CorpusFiles+extra, 0)
		oneLargeFile := archive(1, uint64(limits.CorpusBytes+extra))
		for _, data := range [][]byte{manyFiles, oneLargeFile} {
			files, err := pickOne("a.zip", data)
			if len(files) == 1 && wantError {
				_, err = files[0].Text()
			}
			if (err != nil) != wantError || err != nil && !strings.Contains(err.Error(), "the limit of") {
				t.Errorf("%d past a limit: %v", extra, err)
			}
		}
	}
}
