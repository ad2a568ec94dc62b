// Package relink rewrites a WebAssembly module of Go's linker into one that does the same, but
// runs faster and compresses better. It relies on the shape of Go's output, and refuses any other.
package relink

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// The sections that are read or rewritten.
const (
	customSection = 0
	codeSection   = 10
	dataSection   = 11
)

const headerBytes = 8

// KnownRelease is the release of Go whose output and runtime the rewriting was checked against.
const KnownRelease = "go1.26"

// Module returns a module of the KnownRelease rewritten, without its custom sections.
// The input must have its name section, so link it without -s.
func Module(module []byte) (relinked []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the module is not as Go's linker is known to write it: %v", cause)
		}
	}()
	sections := map[byte][]byte{}
	var order []byte
	var names []byte
	for r := (reader{module[headerBytes:]}); len(r.rest) > 0; {
		id, content := r.byte(), r.vector()
		if id != customSection {
			sections[id] = content
			order = append(order, id)
		} else if custom := (reader{content}); string(custom.vector()) == "name" {
			names = custom.rest
		}
	}
	if names == nil {
		return nil, errors.New("the module has no name section")
	}
	sections[codeSection] = rewriteCode(sections[codeSection], functionNames(names))
	sections[dataSection] = rewriteData(sections[dataSection])

	relinked = append(relinked, module[:headerBytes]...)
	for _, id := range order {
		relinked = appendVector(append(relinked, id), sections[id])
	}
	return relinked, nil
}

func functionNames(section []byte) map[int64]string {
	r := reader{section}
	r.byte() // Go names only functions
	r = reader{r.vector()}
	names := map[int64]string{}
	for range r.unsigned() {
		index := r.unsigned()
		names[index] = string(r.vector())
	}
	return names
}

func rewriteCode(section []byte, names map[int64]string) []byte {
	r := reader{section}
	count := r.unsigned()
	out := binary.AppendUvarint(nil, uint64(count))
	for range count {
		locals, code := decodeFunction(r.vector())
		if f, hasTable := cut(code, names); hasTable {
			code = shorten(f.structured())
		}
		out = appendVector(out, encodeFunction(locals, code))
	}
	return out
}
