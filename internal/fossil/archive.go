// Package fossil reads Fossilize archives: the pipelines that a Vulkan
// application created, with their SPIR-V modules.
package fossil

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"

	"nirlab/internal/limits"
)

const (
	magic        = "\x81FOSSILIZEDB\x00\x00\x00"
	headerBytes  = len(magic) + 1 // a version follows
	firstVersion = 5
	lastVersion  = 6

	tagDigits, hashDigits = 24, 16
	entryHeaderBytes      = tagDigits + hashDigits + 16

	formatRaw, formatZlib = 1, 2

	tagModule, tagGraphics, tagCompute = 4, 6, 7

	// A word of a module takes at most five bytes in an entry.
	mostEntryBytes = 2 * limits.SourceBytes
)

// Archive is what could be read of a file.
type Archive struct {
	Pipelines []Pipeline // in the file's order
	// Warning says what was left out, if anything was.
	Warning string

	modules map[string]entry // by hash
}

// Pipeline is a graphics or compute pipeline. Its entry and modules are unpacked by Stages.
type Pipeline struct {
	Hash    string
	entry   entry
	archive *Archive
}

type entry struct {
	offset                 int
	tag                    uint64
	hash                   string
	format, checksum, size uint32
	stored                 []byte
}

// IsArchive reports whether data starts as an archive does.
func IsArchive(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Read indexes an archive, which keeps data. Captures often end in
// mid-entry, so a damaged tail is a warning.
func Read(data []byte) (*Archive, error) {
	if !IsArchive(data) || len(data) < headerBytes {
		return nil, errors.New("this is no Fossilize archive: it does not start with FOSSILIZEDB and a version")
	}
	if version := data[len(magic)]; version < firstVersion || version > lastVersion {
		return nil, fmt.Errorf("the archive has version %d, and nirlab reads %d to %d", version, firstVersion, lastVersion)
	}
	a := &Archive{modules: map[string]entry{}}
	seen, room := map[string]bool{}, int64(limits.CorpusBytes)
	for offset := headerBytes; offset < len(data); {
		e, err := readEntry(data, offset)
		if err != nil {
			a.Warning = fmt.Sprintf("%v, so only what comes before it is read", err)
			break
		}
		offset += entryHeaderBytes + len(e.stored)
		if room -= int64(e.size); room < 0 {
			return nil, fmt.Errorf("the archive unpacks to more than the limit of %d MiB", limits.CorpusBytes>>20)
		}
		if e.tag == tagModule {
			a.modules[e.hash] = e
		} else if (e.tag == tagGraphics || e.tag == tagCompute) && !seen[e.hash] {
			a.Pipelines, seen[e.hash] = append(a.Pipelines, Pipeline{e.hash, e, a}), true
		}
	}
	return a, nil
}

func readEntry(data []byte, offset int) (entry, error) {
	rest := data[offset:]
	cutShort := func() error { return fmt.Errorf("the archive is cut short in the entry at byte %d", offset) }
	if len(rest) < entryHeaderBytes {
		return entry{}, cutShort()
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(rest[tagDigits+hashDigits+4*i:]) }
	e := entry{offset: offset, hash: string(rest[tagDigits : tagDigits+hashDigits]), format: field(1), checksum: field(2), size: field(3)}
	var tagErr error
	e.tag, tagErr = strconv.ParseUint(string(rest[:tagDigits]), 16, 64)
	if _, hashErr := strconv.ParseUint(e.hash, 16, 64); tagErr != nil || hashErr != nil {
		return entry{}, e.damaged(errors.New("its tag and hash are not hexadecimal"))
	}
	if uint64(field(0)) > uint64(len(rest)-entryHeaderBytes) {
		return entry{}, cutShort()
	}
	e.stored = rest[entryHeaderBytes:][:field(0)]
	return e, nil
}

func (e entry) damaged(cause error) error {
	return fmt.Errorf("the archive's entry at byte %d is damaged: %w", e.offset, cause)
}

func (e entry) unpack() ([]byte, error) {
	switch {
	case e.size > mostEntryBytes:
		return nil, fmt.Errorf("the archive's entry at byte %d is larger than the limit of %d MiB", e.offset, mostEntryBytes>>20)
	case e.checksum != 0 && crc32.ChecksumIEEE(e.stored) != e.checksum: // 0 stands for none
		return nil, e.damaged(errors.New("its checksum is wrong"))
	case e.format == formatRaw:
		return e.stored, nil
	case e.format != formatZlib:
		return nil, e.damaged(fmt.Errorf("its format is %d, neither raw nor zlib", e.format))
	}
	reader, err := zlib.NewReader(bytes.NewReader(e.stored))
	if err != nil {
		return nil, e.damaged(err)
	}
	payload := make([]byte, e.size)
	if _, err := io.ReadFull(reader, payload); err != nil {
		return nil, e.damaged(err)
	}
	return payload, nil
}
