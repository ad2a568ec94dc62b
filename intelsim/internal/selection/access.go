package selection

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A message moves up to four aligned dwords for each channel. What is narrower, or not aligned, goes one
// value at a time in a scattered message, in the low bytes of a dword. A quadword goes as its two halves.
//
//	load 64x1   =>  send v1 (2 dwords); pack v2UQ v1 v1+1
//	load 16x1   =>  send v1 (scattered, 2 bytes); mov v2UW v1<2>UW

// maxDwords is the most that one message moves for a channel. [Mesa]
const maxDwords = 4

// access is a request for memory at an address.
type access struct {
	message.Request
	address eu.Reg
}

// addressed adds the address in source i, plus the instruction's base.
func (s *selector) addressed(request message.Request, v ir.Value, i int) access {
	address, base := s.addressIn(v, i), s.ir.At(v).Get(ir.Base)
	switch {
	case base != 0 && s.fitsMessage(&request, base):
		request.Offset, base = base, 0
	case !s.ir.Op(v).Has(ir.Base) && address.File == eu.Imm && s.fitsMessage(&request, int32(address.Bits())):
		request.Offset, address = int32(address.Bits()), eu.ImmUD(0)
	}
	a := access{request, s.offsetBy(address, base)}
	a.Set(message.Address, a.address, 1)
	return a
}

// fitsMessage reports whether a request's descriptor has room for bytes to add to each address. A table's
// address is still to be clamped. [via Mesa: BSpec 63997]
func (s *selector) fitsMessage(request *message.Request, bytes int32) bool {
	width := 12
	switch {
	case !s.Hardware.Memory.ImmediateOffsets || request.Space == eu.SpaceConstant:
		return false
	case request.Space == eu.SpaceShared:
		width = 20
	case request.Bindless:
		width = 17
	case request.Args[message.Surface] > 0:
		return false
	}
	return bytes%eu.DwordSize == 0 && -1<<(width-1) <= bytes && bytes < 1<<(width-1)
}

// addressIn returns source i of an access. A constant that is kept once for all channels becomes an immediate.
func (s *selector) addressIn(v ir.Value, i int) eu.Reg {
	address := s.ir.Arg(v, i)
	if known, isKnown := s.ir.ConstScalar(address); isKnown && s.convergent[address] && s.ir.Bits(address) == 32 {
		return eu.ImmUD(uint32(known))
	}
	return s.whole(address, ir.Uint)
}

// offsetBy adds to an address of 32 bits, or to one of 64 what is not negative.
func (s *selector) offsetBy(address eu.Reg, bytes int32) eu.Reg {
	switch {
	case bytes == 0:
		return address
	case address.File == eu.Imm && s.Release.Selection.Values.Convergent:
		return eu.ImmUD(uint32(address.Bits()) + uint32(bytes))
	case !address.Type.IsLong():
		return s.derived(eu.Add, eu.UD, address.As(eu.D), eu.ImmD(bytes))
	case s.Hardware.ALU.Int64:
		return s.b.Value(eu.Add, eu.UQ, address, eu.ImmUD(uint32(bytes)))
	}
	return s.addToHalves(halvesOf(address), eu.ImmUD(uint32(bytes)))
}

// addToHalves returns the sum of a quadword and an unsigned dword, without 64-bit instructions.
func (s *selector) addToHalves(x halves, y eu.Reg) eu.Reg {
	b := s.b
	sum := b.Value(eu.Add, eu.UD, x.low, y)
	carry := b.Temp(eu.D)
	b.Cmp(carry, sum, x.low, eu.CondL)
	return s.packed(sum, b.Value(eu.Add, eu.D, carry.Neg(), x.high.As(eu.D)))
}

// alignment returns the power of two that divides an access's address. Unless v says, it is the element's size.
func (s *Shader) alignment(v ir.Value, element eu.Type) int {
	in := s.ir.At(v)
	if in.Get(ir.AlignMul) == 0 {
		return element.Size()
	}
	return 1 << bits.TrailingZeros32(uint32(in.Get(ir.AlignMul)|in.Get(ir.AlignOffset)))
}

// shape makes a the access to units of a type, which are components or their halves,
// and returns how many one message takes.
func (s *selector) shape(a *access, v ir.Value, kind eu.Kind, unit eu.Type) int {
	a.Kind = kind
	a.Size = uint8(unit.Size())
	a.Scattered = unit.Size() < eu.DwordSize || s.alignment(v, unit) < eu.DwordSize
	if a.Scattered {
		return 1
	}
	return maxDwords
}

// part returns the request for n units, from the given one on.
func (s *selector) part(a *access, first, n int) *message.Request {
	a.Components = uint8(n)
	a.Set(message.Address, s.offsetBy(a.address, int32(first)*int32(a.Size)), 1)
	return &a.Request
}

// receive sends a request for one value, and puts that in dst.
func (s *selector) receive(request *message.Request, dst eu.Reg) {
	if dst.Type.Size() >= eu.DwordSize {
		request.Emit(s.b, dst, 1)
		return
	}
	response := s.b.Temp(eu.UD)
	request.Emit(s.b, response, 1)
	s.b.Mov(dst, response.Subscript(dst.Type, 0))
}

// toDwords returns a value with at least a dword for each channel.
func (s *selector) toDwords(r eu.Reg) eu.Reg {
	if r.Type.Size() < eu.DwordSize {
		return s.b.Value(eu.Mov, eu.UD, r)
	}
	return r
}

// loadUnits has fetch fill a vector of count units, and makes v of them.
func (s *selector) loadUnits(v ir.Value, fetch func(units eu.Reg, count int)) {
	dst := s.dest(v, ir.Uint)
	comps := s.ir.Comps(v)
	if !dst.Type.IsLong() {
		fetch(dst, comps)
		return
	}
	units := s.b.Vector(eu.UD, 2*comps)
	fetch(units, 2*comps)
	for c := range comps {
		s.pack(s.b.Nth(dst, c), s.b.Nth(units, 2*c), s.b.Nth(units, 2*c+1))
	}
}

// storedUnits returns a store's data as a vector of units, with a bit for each that is written.
func (s *selector) storedUnits(v ir.Value) (units eu.Reg, mask uint64) {
	data := s.copied(s.arg(v, 0, ir.Uint))
	written := uint64(s.ir.At(v).Get(ir.WriteMask))
	if !data.Type.IsLong() {
		return data, written
	}
	comps := s.ir.SrcComps(v, 0)
	units = s.b.Vector(eu.UD, 2*comps)
	for n := range 2 * comps {
		s.b.Mov(s.b.Nth(units, n), s.b.Nth(data, n/2).Subscript(eu.UD, n%2))
		mask |= (written >> (n / 2) & 1) << n
	}
	return units, mask
}

func (s *selector) load(v ir.Value, a access) {
	if s.isBlockLoad(v) {
		s.loadBlock(v, a)
		return
	}
	s.loadUnits(v, func(units eu.Reg, count int) {
		most := s.shape(&a, v, eu.Load, units.Type)
		for first := 0; first < count; first += most {
			n := min(most, count-first)
			if request := s.part(&a, first, n); n == 1 {
				s.receive(request, s.b.Nth(units, first))
			} else {
				request.Emit(s.b, s.b.Nth(units, first), n)
			}
		}
	})
}

// store sends each run of adjacent units in the write mask.
func (s *selector) store(v ir.Value, a access) {
	units, mask := s.storedUnits(v)
	most := s.shape(&a, v, eu.Store, units.Type)
	for mask != 0 {
		first := bits.TrailingZeros64(mask)
		n := min(bits.TrailingZeros64(^(mask >> first)), most)
		mask &^= (1<<n - 1) << first
		request := s.part(&a, first, n)
		request.Set(message.Data, s.toDwords(s.b.Nth(units, first)), n)
		request.Emit(s.b, eu.Reg{}, 0)
	}
}
