package sources

import (
	"fmt"
	"io"

	"nirlab/internal/limits"
)

const (
	// mostFiles bounds all that is listed: programs, their headers, and what is skipped.
	mostFiles = 5 * limits.CorpusFiles
	// mostDirectoryBytes bounds the lists of names in zip files, which take six times as much in memory.
	mostDirectoryBytes = 32 << 20
	// mostEntries bounds the indexes of Fossilize archives.
	mostEntries = 1_000_000
	// mostNestedBytes bounds the archives that are unpacked from zip files. The heap grows to twice what it holds.
	mostNestedBytes = limits.CorpusBytes / 2
	// longestName bounds a name in a zip file, which starts with the names of the zip files around it.
	longestName = 1024
	// mostZipNesting also stops the zip file that holds itself.
	mostZipNesting = 4
)

var (
	errTooMany  = fmt.Errorf("there are more shaders than the limit of %d files", limits.CorpusFiles)
	errUnpacked = fmt.Errorf("the archive unpacks to more than the limit of %d MiB", limits.CorpusBytes>>20)
	errHeld     = fmt.Errorf("the archives are larger together than the limit of %d MiB: pick fewer at once",
		mostNestedBytes>>20)
	errNested = fmt.Errorf(
		"the archives in zip files are larger than the limit of %d MiB: unpack the zip file first",
		mostNestedBytes>>20)
	errLongName    = fmt.Errorf("a name in the zip file is longer than the limit of %d bytes", longestName)
	errManyNames   = fmt.Errorf("the zip files list more names than the limit of %d MiB", mostDirectoryBytes>>20)
	errManyEntries = fmt.Errorf("the Fossilize archives have more modules and pipelines than the limit of %d",
		mostEntries)
	errNestedTooFar = fmt.Errorf("zip files nest deeper than the limit of %d", mostZipNesting)
)

// budget counts the memory that a list of programs keeps. All its archives share
// one, so that many small archives cannot take more than a large one.
type budget struct {
	heldBytes      int64
	nestedBytes    int64 // a part of those
	directoryBytes int
	entries        int
}

// hold makes room for the contents of an archive.
func (b *budget) hold(size int64) error {
	if b.heldBytes+size > limits.CorpusBytes {
		return errHeld
	}
	b.heldBytes += size
	return nil
}

// holdNested makes room for an archive in a zip file.
func (b *budget) holdNested(size int64) error {
	if b.nestedBytes+size > mostNestedBytes {
		return errNested
	}
	b.nestedBytes += size
	return b.hold(size)
}

// meter counts the bytes of a zip file's directory as they are read, since the
// count in the file may be false. With no budget it only reads.
type meter struct {
	io.ReaderAt
	room *budget
}

func (m *meter) ReadAt(data []byte, offset int64) (int, error) {
	count, err := m.ReaderAt.ReadAt(data, offset)
	if m.room == nil {
		return count, err
	}
	m.room.directoryBytes += count
	if m.room.directoryBytes > mostDirectoryBytes {
		return 0, errManyNames
	}
	return count, err
}
