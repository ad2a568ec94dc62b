package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

const log2DwordSize = 2

func (s *selector) loadScratch(v ir.Value) {
	dst := s.dest(v, ir.Uint)
	for c := range s.ir.Comps(v) {
		request := s.scratch(eu.Load, s.arg(v, 0, ir.Uint), c)
		request.Emit(s.b, s.b.Nth(dst, c), 1)
		s.program.Fills += s.fieldGroups()
	}
}

func (s *selector) storeScratch(v ir.Value) {
	for c := range s.ir.SrcComps(v, 0) {
		if s.ir.At(v).Get(ir.WriteMask)>>c&1 != 0 {
			request := s.scratch(eu.Store, s.arg(v, 1, ir.Uint), c)
			request.Set(message.Data, s.b.Nth(s.arg(v, 0, ir.Uint), c), 1)
			request.Emit(s.b, eu.Reg{}, 0)
			s.program.Spills += s.fieldGroups()
		}
	}
}

// scratch returns the request for one dword of private memory. The channels'
// dwords are interleaved, so that equal addresses share a cache line.
func (s *selector) scratch(kind eu.Kind, base eu.Reg, component int) message.Request {
	s.require(!s.Hardware.HasMRFs(), "private arrays in scratch memory")
	var request message.Request
	request.Message = eu.Message{Kind: kind, Space: eu.SpaceScratch, Components: 1, Size: eu.DwordSize}
	address := s.offsetBy(base, int32(component)*eu.DwordSize).As(eu.D)
	if s.Hardware.HasLSC() {
		request.Set(message.Surface, message.ScratchSurface(s.b), 1)
		request.Set(message.Address, s.interleavedBytes(address), 1)
	} else {
		request.Scattered, request.DwordUnits = true, true
		request.Set(message.Address, s.interleavedDwords(address), 1)
	}
	return request
}

func (s *selector) interleavedDwords(address eu.Reg) eu.Reg {
	result := s.b.Value(eu.Shl, eu.UD, address, eu.ImmUD(s.log2Width()-log2DwordSize))
	s.b.Emit(eu.Or, result, result, s.lanes)
	return result
}

// interleavedBytes puts the channel between an address's dword and its byte.
func (s *selector) interleavedBytes(address eu.Reg) eu.Reg {
	const byteMask = eu.DwordSize - 1
	dword := s.b.Value(eu.And, eu.UD, address, eu.ImmUD(^uint32(byteMask)))
	s.b.Emit(eu.Shl, dword, dword, eu.ImmUD(s.log2Width()))
	channel := s.b.Value(eu.Shl, eu.UD, s.lanes, eu.ImmUD(log2DwordSize))
	result := s.b.Value(eu.And, eu.UD, address, eu.ImmUD(byteMask))
	s.b.Emit(eu.Or, result, result, dword)
	s.b.Emit(eu.Or, result, result, channel)
	return result
}
