// Package fossil reads Fossilize archives: the pipelines that a Vulkan
// application created, with their SPIR-V modules.
package fossil

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"nirlab/internal/limits"
)

const (
	magic        = "\x81FOSSILIZEDB\x00\x00\x00"
	headerBytes  = len(magic) + 1 // a version follows
	firstVersion = 5
	lastVersion  = 6

	tagModule, tagGraphics, tagCompute, tagRayTracing = 4, 6, 7, 9
	// lastKnownTag ends those of samplers, layouts, render passes and other entries that hold no shader.
	lastKnownTag = 10

	readAhead = 64 << 10
)

// Archive is what could be read of a file.
type Archive struct {
	Pipelines []Pipeline // in the file's order
	// Others are the entries that may hold shaders and give no program.
	Others []Other
	// Warning says what was left out, if anything was.
	Warning string

	file    *io.SectionReader
	modules map[uint64]entry // by hash
}

// Pipeline is a graphics or compute pipeline. Its entry and modules are unpacked by Stages.
type Pipeline struct {
	Hash    uint64
	entry   entry
	archive *Archive
}

// Other is an entry that is not compiled, and why.
type Other struct {
	Hash  uint64
	Cause string
}

// ErrTooManyEntries is an archive with more entries than the caller has room for.
var ErrTooManyEntries = errors.New("the archive has too many entries")

// IsArchive reports whether data starts as an archive does.
func IsArchive(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Entries counts what the archive keeps in memory.
func (a *Archive) Entries() int { return len(a.Pipelines) + len(a.Others) + len(a.modules) }

// Read indexes an archive, which goes on reading from the file. Captures often end in
// mid-entry, so a damaged tail is a warning.
func Read(file *io.SectionReader, mostEntries int) (*Archive, error) {
	reader := bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), readAhead)
	if err := readHeader(reader); err != nil {
		return nil, err
	}
	a := &Archive{file: file, modules: map[uint64]entry{}}
	type key struct{ tag, hash uint64 }
	seen := map[key]bool{}
	var pipelines []entry
	room := int64(limits.CorpusBytes)
	for offset := int64(headerBytes); offset < file.Size(); {
		e, err := readEntry(reader, offset)
		if err != nil {
			a.Warning = fmt.Sprintf("%v, so only what comes before it is read", err)
			break
		}
		offset += entryHeaderBytes + int64(e.storedSize)
		room -= int64(e.size)
		if room < 0 {
			return nil, fmt.Errorf("the archive unpacks to more than the limit of %d MiB", limits.CorpusBytes>>20)
		}
		if e.tag == tagModule {
			a.modules[e.hash] = e
		} else if e.mayBePipeline() && !seen[key{e.tag, e.hash}] {
			seen[key{e.tag, e.hash}] = true
			pipelines = append(pipelines, e)
		}
		if len(a.modules)+len(pipelines) > mostEntries {
			return nil, ErrTooManyEntries
		}
	}
	a.sortOut(pipelines)
	return a, nil
}

func readHeader(reader io.Reader) error {
	header := make([]byte, headerBytes)
	if _, err := io.ReadFull(reader, header); err != nil || !IsArchive(header) {
		return errors.New("this is no Fossilize archive: it does not start with FOSSILIZEDB and a version")
	}
	if version := header[len(magic)]; version < firstVersion || version > lastVersion {
		return fmt.Errorf("the archive has version %d, and nirlab reads %d to %d", version, firstVersion, lastVersion)
	}
	return nil
}

func (e entry) mayBePipeline() bool {
	return e.tag == tagGraphics || e.tag == tagCompute || e.tag == tagRayTracing || e.tag > lastKnownTag
}

// sortOut tells the pipelines that can be compiled from the others, and finds the modules that none of them has.
func (a *Archive) sortOut(pipelines []entry) {
	unused := map[uint64]bool{}
	for hash := range a.modules {
		unused[hash] = true
	}
	for _, e := range pipelines {
		payload, err := e.unpack(a.file)
		modules := modulesNamedIn(payload)
		for _, hash := range modules {
			delete(unused, hash)
		}
		switch {
		case e.tag == tagRayTracing:
			a.Others = append(a.Others, Other{e.hash, "nirlab does not compile ray-tracing pipelines"})
		case e.tag > lastKnownTag:
			a.Others = append(a.Others, Other{e.hash, "nirlab does not know this kind of entry"})
		case err == nil && len(modules) == 0 && e.hasNoStage(payload):
			const cause = "the pipeline has no shader of its own: it is a library of state, or it links libraries"
			a.Others = append(a.Others, Other{e.hash, cause})
		default: // one that is damaged says so when it is read
			a.Pipelines = append(a.Pipelines, Pipeline{e.hash, e, a})
		}
	}
	for _, hash := range slices.Sorted(maps.Keys(unused)) {
		a.Others = append(a.Others, Other{hash, "no pipeline that could be read has this module"})
	}
}
