// Package spirvtest makes the files of SPIR-V modules for tests, which keep them as listings.
package spirvtest

import (
	"encoding/binary"
	"testing"

	"nirlab/internal/spirv"
)

// Words assembles the first module of a listing.
func Words(tb testing.TB, listing string) []uint32 {
	tb.Helper()
	const magic, opcodeBits = 0x07230203, 16
	stages, err := spirv.ParseListing(listing)
	if err != nil {
		tb.Fatal(err)
	}
	m := stages[0].Module
	words := []uint32{magic, m.Version, m.Generator, m.Bound, 0}
	for _, in := range m.Instructions {
		opcode, _ := in.Op.Opcode()
		words = append(append(words, uint32(1+len(in.Operands))<<opcodeBits|opcode), in.Operands...)
	}
	return words
}

// File returns the bytes of that module.
func File(tb testing.TB, listing string, order binary.AppendByteOrder) (data []byte) {
	tb.Helper()
	for _, word := range Words(tb, listing) {
		data = order.AppendUint32(data, word)
	}
	return data
}

// Fragment returns the listing of a fragment shader with more declarations, and code that must end its
// first block. Id 1 is main, 2 void, 3 its type, 4 float, 5 int, 6 bool, 7 a float input, 8 a float output, 12 true.
func Fragment(declarations, code string) string {
	return `nirlab-spirv 1
module 0x10000 0 1000000
OpCapability 1
OpMemoryModel 0 1
OpEntryPoint 4 1 "main" 7 8
OpDecorate 7 30 0
OpDecorate 8 30 0
OpTypeVoid 2
OpTypeFunction 3 2
OpTypeFloat 4 32
OpTypeInt 5 32 1
OpTypeBool 6
OpTypePointer 9 1 4
OpTypePointer 10 3 4
OpVariable 9 7 1
OpVariable 10 8 3
OpConstantTrue 6 12
` + declarations + "\nOpFunction 2 1 0 3\nOpLabel 11\n" + code + "\nOpFunctionEnd\n"
}
