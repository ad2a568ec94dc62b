package relink

import (
	"encoding/binary"
	"fmt"
	"slices"
)

// The opcodes that have operands, are rewritten, or bound a range of like ones.
const (
	unreachable  = 0x00
	nop          = 0x01
	block        = 0x02
	loop         = 0x03
	ifThen       = 0x04
	end          = 0x0b
	br           = 0x0c
	brIf         = 0x0d
	brTable      = 0x0e
	ret          = 0x0f
	call         = 0x10
	callIndirect = 0x11
	localGet     = 0x20
	localSet     = 0x21
	globalGet    = 0x23
	globalSet    = 0x24
	firstLoad    = 0x28
	lastLoad     = 0x35
	firstStore   = 0x36
	lastStore    = 0x3e
	memorySize   = 0x3f
	memoryGrow   = 0x40
	i32Const     = 0x41
	i64Const     = 0x42
	f32Const     = 0x43
	f64Const     = 0x44
	i32Eqz       = 0x45
	i32Add       = 0x6a
	i32Sub       = 0x6b
	i64Add       = 0x7c
	i32WrapI64   = 0xa7
	i64ExtendU   = 0xad
	lastNumeric  = 0xc4
	prefixed     = 0xfc
)

// What follows the opcode prefixed, where there are more operands.
const (
	memoryCopy = 10
	memoryFill = 11
)

// noResult is the type of a block that leaves no value.
const noResult = 0x40

type instruction struct {
	op byte
	// n is the first operand, or for a load or store its offset.
	n int64
	// raw is the other operands, as they are encoded.
	raw []byte
	// depths is a brTable's targets, the default last.
	depths []int64
}

func (i instruction) is(op byte, n int64) bool { return i.op == op && i.n == n }
func (i instruction) opens() bool              { return i.op == block || i.op == loop || i.op == ifThen }
func (i instruction) loads() bool              { return i.op >= firstLoad && i.op <= lastLoad }
func (i instruction) stores() bool             { return i.op >= firstStore && i.op <= lastStore }
func (i instruction) accessesMemory() bool     { return i.loads() || i.stores() }

func (i instruction) hasIndex() bool {
	return i.opens() || i.op == br || i.op == brIf || i.op == call || i.op == callIndirect ||
		i.op >= localGet && i.op <= globalSet || i.op == memorySize || i.op == memoryGrow || i.op == prefixed
}

// reader panics past its end, which Module reports.
type reader struct{ rest []byte }

func (r *reader) bytes(count int64) (taken []byte) {
	taken, r.rest = r.rest[:count:count], r.rest[count:]
	return taken
}

func (r *reader) byte() byte     { return r.bytes(1)[0] }
func (r *reader) vector() []byte { return r.bytes(r.unsigned()) }

func (r *reader) unsigned() int64 {
	value, size := binary.Uvarint(r.rest)
	r.rest = r.rest[size:]
	return int64(value)
}

// signed reads LEB128, which has two's complement where package binary has zigzag.
func (r *reader) signed() (value int64) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		if b < 0x80 {
			return value | int64(int8(b<<1)>>1)<<shift
		}
		value |= int64(b&0x7f) << shift
	}
}

func appendSigned(out []byte, value int64) []byte {
	for ; value < -0x40 || value >= 0x40; value >>= 7 {
		out = append(out, byte(value)|0x80)
	}
	return append(out, byte(value)&0x7f)
}

func appendVector(out, content []byte) []byte {
	return append(binary.AppendUvarint(out, uint64(len(content))), content...)
}

func (r *reader) instruction() instruction {
	i := instruction{op: r.byte()}
	switch {
	case i.hasIndex():
		i.n = r.unsigned()
		if i.is(prefixed, memoryCopy) {
			i.raw = r.bytes(2)
		} else if i.is(prefixed, memoryFill) || i.op == callIndirect {
			i.raw = r.bytes(1)
		}
	case i.accessesMemory():
		i.raw = r.bytes(1)
		i.n = r.unsigned()
	case i.op == i32Const || i.op == i64Const:
		i.n = r.signed()
	case i.op == f32Const:
		i.raw = r.bytes(4)
	case i.op == f64Const:
		i.raw = r.bytes(8)
	case i.op == brTable:
		for range r.unsigned() + 1 {
			i.depths = append(i.depths, r.unsigned())
		}
	case i.op > lastNumeric:
		panic(fmt.Sprintf("it has the opcode %#x", i.op))
	}
	return i
}

func (i instruction) appendTo(out []byte) []byte {
	out = append(out, i.op)
	switch {
	case i.hasIndex():
		out = binary.AppendUvarint(out, uint64(i.n))
	case i.accessesMemory():
		return binary.AppendUvarint(append(out, i.raw...), uint64(i.n))
	case i.op == i32Const || i.op == i64Const:
		out = appendSigned(out, i.n)
	case i.op == brTable:
		out = binary.AppendUvarint(out, uint64(len(i.depths)-1))
		for _, depth := range i.depths {
			out = binary.AppendUvarint(out, uint64(depth))
		}
	}
	return append(out, i.raw...)
}

// decodeFunction leaves the declarations of the locals encoded.
func decodeFunction(body []byte) (locals []byte, code []instruction) {
	r := reader{body}
	for range r.unsigned() {
		r.unsigned()
		r.byte()
	}
	locals = body[:len(body)-len(r.rest)]
	for len(r.rest) > 0 {
		code = append(code, r.instruction())
	}
	return locals, code
}

func encodeFunction(locals []byte, code []instruction) []byte {
	out := slices.Clone(locals)
	for _, i := range code {
		out = i.appendTo(out)
	}
	return out
}
