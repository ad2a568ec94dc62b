package execute

import (
	"encoding/binary"
	"errors"
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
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

func (r registers) load(at, size int) uint64 {
	switch size {
	case 4:
		return uint64(r.dword(at))
	case 2:
		return uint64(binary.LittleEndian.Uint16(r[at:]))
	case 1:
		return uint64(r[at])
	}
	return binary.LittleEndian.Uint64(r[at:])
}

func (r registers) store(at, size int, v uint64) {
	switch size {
	case 4:
		r.setDword(at, uint32(v))
	case 2:
		binary.LittleEndian.PutUint16(r[at:], uint16(v))
	case 1:
		r[at] = byte(v)
	default:
		binary.LittleEndian.PutUint64(r[at:], v)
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
	// The units of the scoreboard that it touches, if they are watched.
	firstUnit, endUnit int
}

// watch makes so many bytes of a thread's registers the operand's units.
func (o *operand) watch(first, size int) {
	o.firstUnit = first / unitSize
	o.endUnit = (first + size + unitSize - 1) / unitSize
}

// isWatched reports whether it takes an annotation to wait for a register. The hardware still watches the flags.
func isWatched(r *eu.Reg) bool {
	return r.File == eu.GRF || r.IsArch(eu.ARFAddress) || r.IsArch(eu.ARFAccumulator) || r.IsArch(eu.ARFScalar)
}

// implicit is the operands that an instruction may read without naming them.
type implicit struct {
	address, accumulators operand
	wholeRegisters        []operand // where a send can gather them
}

func (e *executor) locateImplicit() {
	whole := func(r eu.Reg, size int) operand {
		o, _ := e.locate(r, size, 0) // they lie within their files
		return o
	}
	e.address = whole(eu.Arch(eu.ARFAddress, eu.UW), unitSize)
	e.accumulators = whole(eu.Arch(eu.ARFAccumulator, eu.UD), 2*e.RegSize())
	for nr := 0; nr < int(e.RegCount()) && e.Hardware.Sends.Gathers; nr++ {
		e.wholeRegisters = append(e.wholeRegisters, whole(e.GRF(nr, eu.UD), e.RegSize()))
	}
}

func (e *executor) locate(r eu.Reg, size int, swizzle eu.Swizzle) (operand, error) {
	var base, room int
	switch {
	case r.File == eu.None, r.File == eu.Imm, r.IsNull():
		return operand{Reg: r}, nil
	case r.IsIndirect():
		o := operand{Reg: r, base: r.Start()}
		first, end := r.Reach()
		o.watch(grfBase+first, min(end, e.grfSize())-first)
		return o, nil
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
	if isWatched(&r) && size > 0 {
		o.watch(o.base, end-r.Start())
	}
	return o, nil
}
