package sources

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

func TestZipsFromWindowsOpen(t *testing.T) {
	data := folder{
		`pack\`:                 "",
		"pack\\gr\x81n\\a.frag": shader + `#include "..\café.h"`,
		"pack\\caf\x82.h":       "// CAFE",
		`..\..\b.frag`:          shader,
	}.zip(t)
	picked, _ := pickOne("a.zip", []byte(data))
	folder{"a.zip": data}.enter(t)
	for _, files := range [][]File{picked, Finder{}.List([]string{"a.zip"})} {
		wantList(t, files, "a.zip/", "b.frag", "pack/grün/a.frag +CAFE")
	}
}

func TestCodePage437(t *testing.T) {
	for code := range 256 {
		want := strings.ReplaceAll("\u00a0"+string(charmap.CodePage437.DecodeByte(byte(code))), `\`, "/")
		if got := nameOf(&zip.File{FileHeader: zip.FileHeader{Name: string([]byte{0xff, byte(code)})}}); got != want {
			t.Errorf("byte %d is %q, not %q", code, got, want)
		}
	}
}

// rawZip stores entries whose headers say whatever a test needs. The comment of each is its contents.
func rawZip(tb testing.TB, headers ...zip.FileHeader) []byte {
	tb.Helper()
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, header := range headers {
		header.CompressedSize64 = uint64(len(header.Comment))
		header.UncompressedSize64 = max(header.UncompressedSize64, header.CompressedSize64)
		entry, err := writer.CreateRaw(&header)
		if err != nil {
			tb.Fatal(err)
		}
		if _, err := io.WriteString(entry, header.Comment); err != nil {
			tb.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		tb.Fatal(err)
	}
	return data.Bytes()
}

func TestOddEntriesAreNamedWithTheirCause(t *testing.T) {
	linked := zip.FileHeader{Name: "d.frag", Comment: "d.txt"}
	linked.SetMode(fs.ModeSymlink)
	files, _ := pickOne("a.zip", rawZip(t,
		zip.FileHeader{Name: "a.frag", Flags: 1},
		zip.FileHeader{Name: "b.frag", Method: 9},
		zip.FileHeader{Name: "c.frag"}, zip.FileHeader{Name: "./c.frag"},
		linked, zip.FileHeader{Name: "d.txt", Comment: "#include \"d.h\"\n"}, zip.FileHeader{Name: "d.h", Comment: "D"},
		zip.FileHeader{Name: "e.foz", UncompressedSize64: mostNestedBytes + 1}))
	wantList(t, files, "a.zip/",
		"a.frag failed: the file is encrypted: unpack the zip file first",
		"b.frag failed: the file is compressed by a method other than Deflate: unpack the zip file first",
		"c.frag skipped: a later entry of the zip file has the same name", "c.frag", "d.frag +D",
		"e.foz failed: "+errNested.Error())
}

func TestArchivesShareTheirLimits(t *testing.T) {
	nested := folder{"a.frag": shader}.zip(t)
	for range mostZipNesting {
		nested = folder{"a.zip": nested}.zip(t)
	}
	half := string(rawZip(t, zip.FileHeader{Name: "a.png", UncompressedSize64: limits.CorpusBytes / 2}))
	for want, data := range map[error]string{
		errNestedTooFar: nested,
		errUnpacked:     folder{"a.zip": half, "b.zip": half}.zip(t),
		errLongName:     folder{strings.Repeat("a/", longestName): ""}.zip(t),
	} {
		files, _ := pickOne("a.zip", []byte(data))
		if _, err := files[len(files)-1].Text(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestADirectoryIsCountedAsItIsRead(t *testing.T) {
	l := newFinder().newListing()
	l.room.directoryBytes = mostDirectoryBytes - 1
	folder{"a.zip": folder{"a.frag": shader}.zip(t)}.enter(t)
	file, err := l.fileOnDisk("a.zip")
	if err != nil {
		t.Fatal(err)
	}
	if err := l.addZip(file); !errors.Is(err, errManyNames) {
		t.Error(err)
	}
}

func TestAssemblyIsSplitLikeABinary(t *testing.T) {
	files, err := Open("a.spvasm", []byte("OpEntryPoint Fragment %a \"a\" %x\n%y\nOpEntryPoint Fragment %b \"b\"\n"))
	if err != nil || len(files) != 2 || files[1].Name != "a.spvasm/b" {
		t.Fatal(names(files), err)
	}
	if text, err := files[1].Text(); text != "\n\nOpEntryPoint Fragment %b \"b\"\n" || !spirv.IsAssembly(text) {
		t.Errorf("%q, %v", text, err)
	}
}
