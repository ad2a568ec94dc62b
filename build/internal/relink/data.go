package relink

import (
	"bytes"
	"encoding/binary"
	"math"
)

// rewriteData makes one segment of all. The linker leaves out each run of zeros, which
// takes 100,000 segments, and their addresses compress far worse than the zeros do.
func rewriteData(section []byte) []byte {
	r := reader{section}
	var memory []byte
	start := int64(math.MaxInt64)
	for range r.unsigned() {
		r.byte() // the memory's index
		address := r.instruction().n
		r.byte() // the end of the address
		content := r.vector()
		memory = append(memory, make([]byte, max(0, int(address)+len(content)-len(memory)))...)
		copy(memory[address:], content)
		start = min(start, address)
	}
	dropLineTables(memory)
	const segments, memoryIndex = 1, 0
	out := instruction{op: i32Const, n: start}.appendTo([]byte{segments, memoryIndex})
	return appendVector(append(out, end), memory[start:])
}

// tablesMagic starts the runtime's tables of functions. Go changes it whenever their layout changes.
var tablesMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// tablesHeader follows the magic. Its offsets count from there.
type tablesHeader struct {
	Functions                uint64
	_                        [5]uint64
	ValuesAt, FunctionListAt uint64
}

// functionRecord describes a function. SP, File and Line are offsets of tables of values by
// program counter, or 0 for none. The offsets of OtherTables more follow the record.
type functionRecord struct {
	Start          [4]uint32
	SP, File, Line uint32
	OtherTables    uint32
	End            [3]uint32
}

// Among the other tables, one is for preemption by signal, which WebAssembly lacks, and one for stack traces.
const preemptionTable, liveArgumentsTable = 0, 3

// dropLineTables clears what only stack traces need: the Go file and line of each
// program counter. Traces still name their functions, and the native command gives the lines.
func dropLineTables(memory []byte) {
	start := bytes.Index(memory, tablesMagic)
	if start < 0 {
		panic("it has no tables of functions")
	}
	tables := memory[start:]
	header := decode[tablesHeader](tables[len(tablesMagic):])
	values, list := tables[header.ValuesAt:header.FunctionListAt], tables[header.FunctionListAt:]
	original := bytes.Clone(values)
	clear(values)
	keep := func(at uint32) {
		if at != 0 {
			copy(values[at:], firstTable(original[at:]))
		}
	}
	for i := range header.Functions {
		entry := decode[struct{ Start, RecordAt uint32 }](list[8*i:])
		record := decode[functionRecord](list[entry.RecordAt:])
		record.File, record.Line = 0, 0
		size, _ := binary.Encode(list[entry.RecordAt:], binary.LittleEndian, record) // where it came from
		keep(record.SP)
		for other := range record.OtherTables {
			offset := list[entry.RecordAt+uint32(size)+4*other:][:4]
			if other == preemptionTable || other == liveArgumentsTable {
				clear(offset)
			} else {
				keep(decode[uint32](offset))
			}
		}
	}
}

// firstTable returns the pairs of a change of value and a distance, up to a later change of 0.
func firstTable(values []byte) []byte {
	r := reader{values}
	for first := true; r.unsigned() != 0 || first; first = false {
		r.unsigned()
	}
	return values[:len(values)-len(r.rest)]
}

func decode[T any](data []byte) (value T) {
	if _, err := binary.Decode(data, binary.LittleEndian, &value); err != nil {
		panic(err)
	}
	return value
}
