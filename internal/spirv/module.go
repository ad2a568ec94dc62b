// Package spirv reads SPIR-V modules, and writes and reads the listing in which
// they travel through nirlab. A listing is text, so an editor shows it and a
// snapshot stores it like any other source. The package links no compiler.
package spirv

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"nirlab/internal/limits"
)

const (
	magic         = 0x07230203
	wordBytes     = 4
	headerWords   = 5
	firstVersion  = 0x00010000
	latestVersion = 0x00010600
	opcodeBits    = 16
	opcodeMask    = 1<<opcodeBits - 1
)

// Module is a module's header and instructions.
type Module struct {
	Version, Generator, Bound uint32
	Instructions              []Instruction
}

// Instruction is an op with its operands, result type and result included.
type Instruction struct {
	Op       Op
	Operands []uint32
	Offset   int32 // in words, from the start of the module
	Line     int32 // in the listing that it was read from, if any
}

// EntryPoint names a shader in a module.
type EntryPoint struct {
	Model Model
	Name  string
}

// Stage is a module as a pipeline uses it.
type Stage struct {
	Module *Module
	// Entry picks an entry point. The zero value stands for all of them.
	Entry EntryPoint
	// Specialization gives values to specialization constants, by their SpecId.
	Specialization map[uint32]uint64
	// PatchVertices is the size of a tessellation control shader's input patch, or 0 if only the draw tells.
	PatchVertices uint32
}

// ErrTooLarge is a module past the limit on a source's size.
var ErrTooLarge = fmt.Errorf("the module is larger than the limit of %d MiB", limits.SourceBytes>>20)

// PipelineWords bounds the modules of a pipeline together.
const PipelineWords = 2 * limits.SourceBytes / wordBytes

// ErrPipelineTooLarge is a pipeline past that.
var ErrPipelineTooLarge = fmt.Errorf("the pipeline's modules are larger than the limit of %d MiB",
	PipelineWords*wordBytes>>20)

// ErrTooManyInstructions is a module or a pipeline past the limit. An instruction
// of one word takes 48 bytes here, so the limits on words do not bound memory well.
var ErrTooManyInstructions = fmt.Errorf("there are more SPIR-V instructions than the limit of %d", limits.Instructions)

// Damaged describes a fault at a word of a module.
func Damaged(offset int32, format string, args ...any) error {
	return fmt.Errorf("the SPIR-V module is damaged at word %d: %s", offset, fmt.Sprintf(format, args...))
}

// IsBinary reports whether data starts as a module does, in either byte order.
func IsBinary[T string | []byte](data T) bool {
	if len(data) < wordBytes {
		return false
	}
	first := binary.LittleEndian.Uint32([]byte(data[:wordBytes]))
	return first == magic || bits.ReverseBytes32(first) == magic
}

// Decode reads a module's file.
func Decode(data []byte) (*Module, error) {
	words := make([]uint32, len(data)/wordBytes)
	if len(data)%wordBytes != 0 && IsBinary(data) {
		return nil, Damaged(int32(len(words)), "the file ends in the middle of a word")
	}
	var order binary.ByteOrder = binary.LittleEndian
	if len(words) > 0 && binary.BigEndian.Uint32(data) == magic {
		order = binary.BigEndian
	}
	for i := range words {
		words[i] = order.Uint32(data[i*wordBytes:])
	}
	return FromWords(words)
}

// FromWords splits a module into instructions, which keep the words.
func FromWords(words []uint32) (*Module, error) {
	switch {
	case len(words) > limits.SourceBytes/wordBytes:
		return nil, ErrTooLarge
	case len(words) == 0 || words[0] != magic:
		return nil, Damaged(0, "it does not start with the magic number %#08x", magic)
	case len(words) < headerWords:
		return nil, Damaged(int32(len(words)), "it ends in the middle of its header")
	case words[1] < firstVersion || words[1] > latestVersion:
		return nil, Damaged(1, "its version is %d.%d, and nirlab reads 1.0 to 1.6", words[1]>>16, uint8(words[1]>>8))
	}
	m := &Module{Version: words[1], Generator: words[2], Bound: words[3]}
	for at := headerWords; at < len(words); {
		op := OpOf(words[at] & opcodeMask)
		length := int(words[at] >> opcodeBits)
		switch {
		case length == 0:
			return nil, Damaged(int32(at), "an instruction has a word count of 0")
		case length > len(words)-at:
			return nil,
				Damaged(int32(at), "Op%s has %d words, and the module ends after %d of them", op, length, len(words)-at)
		case len(m.Instructions) == limits.Instructions:
			return nil, ErrTooManyInstructions
		}
		operands := words[at+1 : at+length]
		m.Instructions = append(m.Instructions, Instruction{Op: op, Operands: operands, Offset: int32(at)})
		at += length
	}
	return m, nil
}

var errNoTerminator = errors.New("a string has no terminating NUL")

// Text reads the literal string at an operand, and returns the position after it.
func (in *Instruction) Text(at int) (text string, next int, err error) {
	var data []byte
	for next = at; next < len(in.Operands); next++ {
		data = binary.LittleEndian.AppendUint32(data, in.Operands[next])
		if end := bytes.IndexByte(data[len(data)-wordBytes:], 0); end >= 0 {
			return string(data[:len(data)-wordBytes+end]), next + 1, nil
		}
	}
	return "", next, errNoTerminator
}

// AppendText adds the words of a literal string.
func AppendText(words []uint32, text string) []uint32 {
	data := append([]byte(text), make([]byte, wordBytes-len(text)%wordBytes)...)
	for word := range slices.Chunk(data, wordBytes) {
		words = append(words, binary.LittleEndian.Uint32(word))
	}
	return words
}

// EntryPoint reads an OpEntryPoint.
func (in *Instruction) EntryPoint() (EntryPoint, bool) {
	if in.Op != "EntryPoint" {
		return EntryPoint{}, false
	}
	name, _, err := in.Text(2)
	if err != nil {
		return EntryPoint{}, false
	}
	return EntryPoint{modelOf(in.Operands[0]), name}, true
}

// EntryPoints lists the module's shaders.
func (m *Module) EntryPoints() (list []EntryPoint) {
	for i := range m.Instructions {
		if entry, ok := m.Instructions[i].EntryPoint(); ok {
			list = append(list, entry)
		}
	}
	return list
}
