package selection

import (
	"math"
	"math/bits"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

const log2DwordSize = 2

func (s *selector) loadScratch(v ir.Value) {
	s.loadUnits(v, func(units eu.Reg, count int) {
		for n := range count {
			request := s.scratch(v, eu.Load, units.Type, n)
			s.receive(&request, s.b.Nth(units, n))
			s.program.Fills += s.scratchMessages()
		}
	})
}

func (s *selector) storeScratch(v ir.Value) {
	units, mask := s.storedUnits(v)
	for ; mask != 0; mask &= mask - 1 {
		n := bits.TrailingZeros64(mask)
		request := s.scratch(v, eu.Store, units.Type, n)
		request.Set(message.Data, s.toDwords(s.b.Nth(units, n)), 1)
		request.Emit(s.b, eu.Reg{}, 0)
		s.program.Spills += s.scratchMessages()
	}
}

// scratchMessages returns how many spills or fills an access counts as.
func (s *selector) scratchMessages() int {
	if s.Release.Selection.Messages.ScratchInBytes {
		return 1
	}
	return s.fieldGroups()
}

// scratch returns the request for the n-th unit of an access to private memory. The channels'
// dwords are interleaved, so that equal addresses share a cache line.
func (s *selector) scratch(v ir.Value, kind eu.Kind, unit eu.Type, n int) message.Request {
	s.require(!s.Hardware.HasMRFs(), "private arrays in scratch memory")
	s.require(s.alignment(v, unit) >= unit.Size(), "private values that are not aligned")
	var request message.Request
	request.Message = eu.Message{Kind: kind, Space: eu.SpaceScratch, Components: 1, Size: uint8(unit.Size())}
	if s.Release.Selection.Messages.ScratchInBytes {
		request.Set(message.Address, s.scratchAddress(v, unit, n), 1)
		request.Scattered = unit != eu.UD || !s.Hardware.HasLSC()
		if s.Hardware.HasLSC() {
			request.Set(message.Surface, message.ScratchSurface(s.b), 1)
		}
		return request
	}
	base := s.arg(v, len(s.ir.Srcs(v))-1, ir.Uint)
	address := s.offsetBy(base, int32(n*unit.Size())).As(eu.D)
	if s.Hardware.HasLSC() {
		request.Set(message.Surface, message.ScratchSurface(s.b), 1)
	}
	request.DwordUnits = unit == eu.UD && !s.Hardware.HasLSC()
	request.Scattered = unit != eu.UD || request.DwordUnits
	if request.DwordUnits {
		request.Set(message.Address, s.interleavedDwords(address), 1)
	} else {
		request.Set(message.Address, s.interleavedBytes(address), 1)
	}
	return request
}

// scratchAddress returns the byte that a unit of an access starts at, in each channel.
func (s *selector) scratchAddress(v ir.Value, unit eu.Type, n int) eu.Reg {
	const byteMask = eu.DwordSize - 1
	offset := s.offsetBy(s.addressIn(v, len(s.ir.Srcs(v))-1), int32(n*unit.Size()))
	dword := offset
	if unit != eu.UD {
		dword = s.masked(offset, ^uint32(byteMask))
	}
	address := s.reuse(&s.laneBytes, func() eu.Reg {
		return timesPowerOfTwo(s.b, s.b.Value(eu.Mov, eu.UD, s.laneNumbers()), eu.DwordSize)
	})
	if !dword.IsZero() {
		address = s.b.Value(eu.Add, eu.UD, address, s.timesWidth(dword))
	}
	if unit != eu.UD {
		address = s.b.Value(eu.Add, eu.UD, address, s.masked(offset, byteMask))
	}
	return address
}

func (s *selector) masked(r eu.Reg, mask uint32) eu.Reg {
	if r.File == eu.Imm {
		return eu.ImmUD(uint32(r.Bits()) & mask)
	}
	return s.derived(eu.And, eu.UD, r, eu.ImmUD(mask))
}

// timesWidth multiplies an offset by the thread's channels. A fragment shader's IR serves all widths, so there
// Mesa does not know their number until it selects instructions.
func (s *selector) timesWidth(offset eu.Reg) eu.Reg {
	width := eu.ImmUW(uint16(s.program.Width))
	switch {
	case s.ir.Stage == ir.Fragment && offset.File == eu.Imm && offset.Bits() <= math.MaxUint16:
		channels := s.b.Value(eu.Mov, eu.UD, eu.ImmUD(uint32(s.program.Width)))
		return s.b.Value(eu.Mul, eu.UD, channels, eu.ImmUW(uint16(offset.Bits())))
	case offset.File == eu.Imm:
		return eu.ImmUD(uint32(offset.Bits() * width.Bits()))
	case s.ir.Stage == ir.Fragment:
		return s.b.Value(eu.Mul, eu.UD, offset, width)
	}
	return s.derived(eu.Mul, eu.UD, offset, width)
}

func (s *selector) interleavedDwords(address eu.Reg) eu.Reg {
	result := s.b.Value(eu.Shl, eu.UD, address, eu.ImmUD(s.log2Width()-log2DwordSize))
	s.b.Emit(eu.Or, result, result, s.laneNumbers())
	return result
}

// interleavedBytes puts the channel between an address's dword and its byte.
func (s *selector) interleavedBytes(address eu.Reg) eu.Reg {
	const byteMask = eu.DwordSize - 1
	dword := s.b.Value(eu.And, eu.UD, address, eu.ImmUD(^uint32(byteMask)))
	s.b.Emit(eu.Shl, dword, dword, eu.ImmUD(s.log2Width()))
	channel := s.b.Value(eu.Shl, eu.UD, s.laneNumbers(), eu.ImmUD(log2DwordSize))
	result := s.b.Value(eu.And, eu.UD, address, eu.ImmUD(byteMask))
	s.b.Emit(eu.Or, result, result, dword)
	s.b.Emit(eu.Or, result, result, channel)
	return result
}
