package fossil

import (
	"bufio"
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
	tagDigits, hashDigits = 24, 16
	entryHeaderBytes      = tagDigits + hashDigits + 16

	formatRaw, formatZlib = 1, 2

	// A word of a module takes at most five bytes in an entry.
	mostEntryBytes = 2 * limits.SourceBytes
)

// entry is the header of an entry, and where it is in the file.
type entry struct {
	offset                             int64
	tag, hash                          uint64
	storedSize, format, checksum, size uint32
}

// readEntry reads the header at an offset, where the reader is, and passes over the payload.
func readEntry(reader *bufio.Reader, offset int64) (entry, error) {
	cutShort := func() error { return fmt.Errorf("the archive is cut short in the entry at byte %d", offset) }
	header, err := reader.Peek(entryHeaderBytes)
	if err != nil {
		return entry{}, cutShort()
	}
	field := func(i int) uint32 { return binary.LittleEndian.Uint32(header[tagDigits+hashDigits+4*i:]) }
	e := entry{offset: offset, storedSize: field(0), format: field(1), checksum: field(2), size: field(3)}
	var tagErr, hashErr error
	e.tag, tagErr = strconv.ParseUint(string(header[:tagDigits]), 16, 64)
	e.hash, hashErr = strconv.ParseUint(string(header[tagDigits:][:hashDigits]), 16, 64)
	if tagErr != nil || hashErr != nil {
		return entry{}, e.damaged(errors.New("its tag and hash are not hexadecimal"))
	}
	if _, err := reader.Discard(entryHeaderBytes + int(e.storedSize)); err != nil {
		return entry{}, cutShort()
	}
	return e, nil
}

func (e entry) damaged(cause error) error {
	return fmt.Errorf("the archive's entry at byte %d is damaged: %w", e.offset, cause)
}

func (e entry) unpack(file io.ReaderAt) ([]byte, error) {
	if max(e.size, e.storedSize) > mostEntryBytes {
		return nil,
			fmt.Errorf("the archive's entry at byte %d is larger than the limit of %d MiB", e.offset,
				mostEntryBytes>>20)
	}
	stored := make([]byte, e.storedSize)
	section := io.NewSectionReader(file, e.offset+entryHeaderBytes, int64(e.storedSize))
	if _, err := io.ReadFull(section, stored); err != nil {
		return nil, e.damaged(err)
	}
	switch {
	case e.checksum != 0 && crc32.ChecksumIEEE(stored) != e.checksum: // 0 stands for none
		return nil, e.damaged(errors.New("its checksum is wrong"))
	case e.format == formatRaw:
		return stored, nil
	case e.format != formatZlib:
		return nil, e.damaged(fmt.Errorf("its format is %d, neither raw nor zlib", e.format))
	}
	reader, err := zlib.NewReader(bytes.NewReader(stored))
	if err != nil {
		return nil, e.damaged(err)
	}
	payload := make([]byte, e.size)
	if _, err := io.ReadFull(reader, payload); err != nil {
		return nil, e.damaged(err)
	}
	return payload, nil
}
