package execute

import (
	"encoding/binary"
	"errors"
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/fp"
)

const maxChannels = 32

// A thread keeps all of its register files in one array: the architecture
// registers, the general ones, and then the message registers.
const (
	archSize = 2 * platform.MaxRegisterBytes // of each architecture register; there are two accumulators
	grfBase  = int(eu.ARFNotification+1) * archSize
)

func (e *executor) grfSize() int { return e.Hardware.Registers.General * e.RegSize() }
func (e *executor) mrfSize() int { return e.Hardware.Registers.Message * e.RegSize() }

// poison fills whatever has not been written, so that reading it shows.
const poison = 0xcdcdcdcd

type registers []byte

func (r registers) dword(at int) uint32        { return binary.LittleEndian.Uint32(r[at:]) }
func (r registers) setDword(at int, v uint32)  { binary.LittleEndian.PutUint32(r[at:], v) }
func (r registers) setFloat(at int, f float32) { r.setDword(at, math.Float32bits(f)) }

func (r registers) load(at, size int) uint32 {
	switch size {
	case 1:
		return uint32(r[at])
	case 2:
		return uint32(binary.LittleEndian.Uint16(r[at:]))
	}
	return r.dword(at)
}

func (r registers) store(at, size int, v uint32) {
	switch size {
	case 1:
		r[at] = byte(v)
	case 2:
		binary.LittleEndian.PutUint16(r[at:], uint16(v))
	default:
		r.setDword(at, v)
	}
}

// grfAt and archAt return the place of a register's dword.
func (e *executor) grfAt(nr, dword int) int { return grfBase + nr*e.RegSize() + dword*eu.DwordSize }
func archAt(nr int32, dword int) int        { return int(nr)*archSize + dword*eu.DwordSize }

// operand is a register operand with its place in a thread's registers.
type operand struct {
	eu.Reg
	base    int
	swizzle eu.Swizzle
	// The general registers that it touches, unless it is indirect.
	firstReg, endReg int
}

func (e *executor) locate(r eu.Reg, size int, swizzle eu.Swizzle) (operand, error) {
	var base, room int
	switch {
	case r.File == eu.None, r.File == eu.Imm, r.IsNull():
		return operand{Reg: r}, nil
	case r.Indirect:
		return operand{Reg: r, base: r.Start()}, nil
	case r.File == eu.GRF:
		base = grfBase
		room = e.grfSize()
	case r.File == eu.MRF:
		base = grfBase + e.grfSize()
		room = e.mrfSize()
	case r.File == eu.ARF:
		base = archAt(r.Nr, 0)
		room = archSize
	default:
		return operand{}, errors.New("an operand has no hardware register")
	}
	// The gap after a strided region's last element may lie past the end.
	end := r.Start() + size
	if r.Width == 0 {
		end -= max(r.ByteStride()-r.Type.Size(), 0)
	}
	if r.Start() < 0 || end > room {
		return operand{}, errors.New("an operand lies outside its register file")
	}
	o := operand{Reg: r, base: base + r.Start(), swizzle: swizzle}
	if r.File == eu.GRF {
		o.firstReg = int(e.RegOf(&r))
		o.endReg = e.RegsFor(end)
	}
	return o, nil
}

// span is the channels of an instruction that run together.
type span struct{ first, end int }

// fetch reads the bits of a source's elements.
func (t *thread) fetch(o *operand, channels span, out *[maxChannels]uint32) {
	size := o.Type.Size()
	switch {
	case o.File == eu.Imm:
		for c := channels.first; c < channels.end; c++ {
			out[c] = immediateElement(o.Reg, c)
		}
	case o.Indirect:
		for c := channels.first; c < channels.end; c++ {
			word := c
			if o.IsScalar() {
				word = 0
			}
			address := int(t.regs.load(archAt(eu.ARFAddress, 0)+2*word, 2))
			out[c] = t.regs.load(grfBase+(o.base+address)%t.grfSize(), size)
		}
	case o.Width == 0 && o.swizzle == 0:
		for c, stride := channels.first, o.ByteStride(); c < channels.end; c++ {
			out[c] = t.regs.load(o.base+c*stride, size)
		}
	default:
		for c := channels.first; c < channels.end; c++ {
			out[c] = t.regs.load(o.base+o.ChannelOffset(o.swizzle.Element(c)), size)
		}
	}
}

// immediateElement returns channel c of an immediate, a vector's widened to a word.
func immediateElement(r eu.Reg, c int) uint32 {
	bits := uint32(r.Bits())
	switch r.Type {
	case eu.UV:
		return bits >> (c % 8 * 4) & 0xf
	case eu.V:
		return uint32(int32(bits>>(c%8*4)) << 28 >> 28)
	}
	return bits
}

// extend returns the value of an integer element.
func extend(bits uint32, t eu.Type) int64 {
	unused := 64 - 8*t.Size()
	if t.IsSigned() {
		return int64(bits) << unused >> unused
	}
	return int64(uint64(bits) << unused >> unused)
}

// readInts reads a source of an integer instruction, with its modifiers.
func (t *thread) readInts(s *step, i int, channels span) *[maxChannels]int64 {
	o := &s.src[i]
	out := &t.ints[i]
	t.fetch(o, channels, &t.bits)
	for c := channels.first; c < channels.end; c++ {
		out[c] = extend(t.bits[c], o.Type)
	}
	complement := s.Op.Is(eu.Logic) && t.Hardware.ALU.LogicalNegate
	for c := channels.first; c < channels.end && o.HasModifiers(); c++ {
		n := out[c]
		if o.Abs {
			n = max(n, -n)
		}
		if o.Negate && complement {
			n = ^n
		} else if o.Negate {
			n = -n
		}
		out[c] = n
		if o.Type.Size() == eu.DwordSize {
			out[c] = extend(uint32(n), o.Type)
		}
	}
	return out
}

// readFloats reads a source of a float instruction, with its modifiers.
func (t *thread) readFloats(s *step, i int, channels span) *[maxChannels]float32 {
	const sign = 1 << 31
	o := &s.src[i]
	out := &t.floats[i]
	t.fetch(o, channels, &t.bits)
	var cleared, flipped uint32
	if o.Abs {
		cleared = sign
	}
	if o.Negate {
		flipped = sign
	}
	for c := channels.first; c < channels.end; c++ {
		bits := t.bits[c]
		switch o.Type {
		case eu.F:
		case eu.HF:
			bits = fp.Bits(float32(fp.Decode(16, uint64(bits))))
		default:
			bits = math.Float32bits(float32(extend(bits, o.Type)))
		}
		out[c] = math.Float32frombits(bits&^cleared ^ flipped)
	}
	return out
}
