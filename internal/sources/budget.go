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
	mostEntries = 2_000_000
	// mostZipNesting also stops the zip file that holds itself.
	mostZipNesting = 4
)

var (
	errTooMany      = fmt.Errorf("there are more shaders than the limit of %d files", limits.CorpusFiles)
	errUnpacked     = fmt.Errorf("the archive unpacks to more than the limit of %d MiB", limits.CorpusBytes>>20)
	errHeld         = fmt.Errorf("with the other archives that are held in memory, this one passes the limit of %d MiB", limits.CorpusBytes>>20)
	errManyNames    = fmt.Errorf("the zip files list more names than the limit of %d MiB", mostDirectoryBytes>>20)
	errManyEntries  = fmt.Errorf("the Fossilize archives have more modules and pipelines than the limit of %d", mostEntries)
	errNestedTooFar = fmt.Errorf("zip files nest deeper than the limit of %d", mostZipNesting)
)

// budget counts the memory that a list of programs keeps. All its archives share
// one, so that many small archives cannot take more than a large one.
type budget struct {
	heldBytes      int64
	directoryBytes int
	entries        int
}

// hold makes room for the contents of an archive.
func (b *budget) hold(size int64) error {
	if size > limits.CorpusBytes {
		return tooLarge(limits.CorpusBytes)
	}
	if b.heldBytes+size > limits.CorpusBytes {
		return errHeld
	}
	b.heldBytes += size
	return nil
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
