package sources

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"unicode/utf8"

	"nirlab/internal/limits"
)

const zipMagic = "PK\x03\x04"

// codePage437 has the characters from byte 128 on. The library that has it adds every other code page to the download.
const codePage437 = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐" +
	"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0"

// zipTree is the files in a zip file.
type zipTree struct{ index[*zip.File] }

// addZip adds the files in a zip file. They may include each other.
func (l *listing) addZip(archive given) error {
	if archive.nesting == mostZipNesting {
		return errNestedTooFar
	}
	entries, err := l.readDirectory(archive.at)
	if err != nil {
		return err
	}
	tree := &zipTree{newIndex[*zip.File]()}
	for _, entry := range entries {
		name := nameOf(entry)
		if len(archive.name)+len(printable(name)) > longestName {
			return errLongName
		}
		if !strings.HasSuffix(name, "/") {
			tree.add(rooted(name), entry)
		}
	}
	for _, entry := range entries {
		if l.isFull() {
			break
		}
		at := rooted(nameOf(entry))
		name := archive.name + printable(at)
		switch last := tree.files[at]; {
		case last == nil: // a folder
		case last != entry && kindOf(at) != unrelated:
			l.skip(name, "a later entry of the zip file has the same name")
		case isLink(entry) && extension(at) == "":
			l.skip(name, "it is a link in a zip file, and a linked folder is not followed there")
		case last == entry:
			l.addFound(given{name: name, at: place{tree, at}, root: place{tree, "/"}, nesting: archive.nesting + 1})
		}
	}
	return nil
}

func (l *listing) readDirectory(at place) ([]*zip.File, error) {
	contents, err := at.tree.openArchive(at.path, &l.room)
	if err != nil {
		return nil, err
	}
	metered := &meter{contents, &l.room}
	archive, err := zip.NewReader(metered, contents.Size())
	metered.room = nil
	// No entry is written to a disk, so its path can do no harm.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, err
	}
	for _, entry := range archive.File {
		if entry.UncompressedSize64 > uint64(limits.CorpusBytes-l.unpackedBytes) {
			return nil, errUnpacked
		}
		l.unpackedBytes += int(entry.UncompressedSize64)
	}
	return archive.File, nil
}

// nameOf returns an entry's name in UTF-8, with slashes. A name that is not UTF-8 is in the
// format's own code page, 437. Another code page gives odd letters, but keeps names apart.
func nameOf(entry *zip.File) string {
	name := entry.Name
	if !utf8.ValidString(name) {
		upperHalf := []rune(codePage437)
		letters := make([]rune, len(name))
		for i := range letters {
			letters[i] = rune(name[i])
			if name[i] >= utf8.RuneSelf {
				letters[i] = upperHalf[name[i]-utf8.RuneSelf]
			}
		}
		name = string(letters)
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func isLink(entry *zip.File) bool { return entry.Mode()&fs.ModeSymlink != 0 }

// follow returns the entry at a path, or the one that a link there leads to.
func (z *zipTree) follow(at string) (*zip.File, error) {
	const mostLinks, longestPath = 8, 4096
	for range mostLinks {
		entry, err := z.get(at)
		if err != nil || !isLink(entry) || entry.UncompressedSize64 > longestPath {
			return entry, err
		}
		target, err := unpack(entry)
		if err != nil {
			return nil, err
		}
		at = path.Join(path.Dir(at), string(target))
	}
	return nil, errors.New("too many levels of symbolic links")
}

func (z *zipTree) open(at string) (io.ReadCloser, error) {
	entry, err := z.follow(at)
	if err != nil {
		return nil, err
	}
	return openEntry(entry)
}

func (z *zipTree) openArchive(at string, room *budget) (*io.SectionReader, error) {
	entry, err := z.follow(at)
	if err != nil {
		return nil, err
	}
	if err := room.holdNested(int64(entry.UncompressedSize64)); err != nil {
		return nil, err
	}
	data, err := unpack(entry)
	return inMemory(data), err
}

func inMemory(data []byte) *io.SectionReader {
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
}

func openEntry(entry *zip.File) (io.ReadCloser, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("the file is encrypted: unpack the zip file first")
	}
	reader, err := entry.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("the file is compressed by a method other than Deflate: unpack the zip file first")
	}
	return reader, err
}

// unpack takes as much memory as the entry declares. The reader fails on an entry that is longer.
func unpack(entry *zip.File) ([]byte, error) {
	reader, err := openEntry(entry)
	if err != nil {
		return nil, err
	}
	data := make([]byte, entry.UncompressedSize64)
	_, err = io.ReadFull(reader, data)
	if err == nil {
		_, err = io.Copy(io.Discard, reader) // the checksum is tested at the end
	}
	return data, errors.Join(err, reader.Close())
}
