package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/internal/ir"
)

// A uniform is either pushed, so that the thread starts with it in a register, or pulled by a message.
// ir.PushUsage says which are pushed, unless a pass has asked it already.

// pushRanges returns as many runs as the driver pushes, cut to fit the bytes of room.
func (s *Shader) pushRanges(room int32) (ranges []eu.PushRange) {
	wanted := s.ir.Push.Ranges[:]
	if !s.ir.Push.Chosen {
		wanted = s.uses.uniforms.Rank()
	}
	left := min(room, int32(s.Driver.Uniforms.PushBytes))
	for _, run := range wanted[:min(s.Driver.Uniforms.PushRanges, len(wanted))] {
		size := min(int32(roundUp(int(run.Size), eu.PushChunk)), left)
		if size > 0 {
			left -= size
			ranges = append(ranges, eu.PushRange{Block: run.Unit, Offset: run.Offset, Size: size})
		}
	}
	return ranges
}

// pushed returns the push constant at a byte of a block, or no operand.
func (s *selector) pushed(block int32, offset uint32) eu.Reg {
	start := int32(0)
	for _, r := range s.program.Push {
		if within := offset - uint32(r.Offset); r.Block == block && within < uint32(r.Size) {
			return eu.Reg{File: eu.Uniform, Type: eu.F, Offset: start + int32(within)}
		}
		start += r.Size
	}
	return eu.Reg{}
}

func (s *selector) loadUniform(v ir.Value) {
	request := s.surface(eu.SpaceUniform, s.ir.Arg(v, 0))
	if s.isBlockLoad(v) {
		s.loadBlock(v, s.addressed(request, v, 1))
		return
	}
	offset, known := s.constantIn(s.ir.Arg(v, 1), 0)
	base := s.ir.At(v).Get(ir.Base)
	s.narrowTo(v)
	if !known {
		s.pullVarying(v, request, s.offsetBy(s.arg(v, 1, ir.Uint), base))
		return
	}
	s.uniformsAt(v, request, offset+uint32(base))
}

// loadPushed reads the push data. What the thread has no room for is pulled after all.
func (s *selector) loadPushed(v ir.Value) {
	unit, offset, exists := s.ir.Push.Place(s.ir.At(v).Get(ir.Base))
	if !exists {
		s.fail("load_push_data_intel reads outside the %d bytes that are pushed", s.ir.Push.Size())
	}
	request := message.Request{Message: eu.Message{Space: eu.SpaceUniform, Surface: uint16(unit)}}
	s.uniformsAt(v, request, uint32(offset))
}

// uniformsAt gives v the uniforms at a constant offset.
func (s *selector) uniformsAt(v ir.Value, request message.Request, offset uint32) {
	kind := s.uniformKind(v)
	t := typeOf(kind, s.ir.Bits(v))
	if unit := min(t.Size(), eu.DwordSize); int(offset)%unit != 0 {
		s.fail("a uniform's offset must be a multiple of %d, not %d", unit, offset)
	}
	request.Kind = eu.BlockLoad
	block := uniformBlock{selector: s, request: request}
	block.mayBePushed = request.Args[message.Surface] == 0 && (!s.ir.Push.Chosen || s.ir.Op(v) != ir.OpLoadUbo)
	s.moveComponents(v, kind, func(c int) eu.Reg {
		address := offset + uint32(c*t.Size())
		if int(address)%t.Size() != 0 { // a quadword, whose halves may lie in different registers
			low := block.at(address)
			return s.packed(low, block.at(address+eu.DwordSize)).As(t)
		}
		return block.at(address).As(t)
	})
}

// uniformKind returns the kind that a uniform is moved as: a float, as in Mesa, if there is one of its size.
func (s *selector) uniformKind(v ir.Value) ir.Kind {
	if s.ir.Bits(v) == 16 && !s.program.HasType(eu.HF) {
		return ir.Uint
	}
	return ir.Float
}

// uniformBlock reads a block at constant addresses.
type uniformBlock struct {
	*selector
	request message.Request
	line    eu.Reg // the last that was pulled

	mayBePushed bool
}

// at returns the scalar at an address, which is pushed or else pulled with its cache line.
func (u *uniformBlock) at(address uint32) eu.Reg {
	if r := u.pushed(int32(u.request.Surface), address); u.mayBePushed && r.File != eu.None {
		return r
	}
	cacheLine := u.Release.Selection.PullBytes
	if start := int32(address &^ (cacheLine - 1)); u.line.File == eu.None || start != u.request.Offset {
		wide := u.b.Unmasked(int(cacheLine / eu.DwordSize))
		u.line = wide.Temp(eu.UD)
		u.request.Offset = start
		u.request.Emit(wide, u.line, 1)
	}
	return u.line.Plus(int(address % cacheLine)).Strided(0)
}

// pullVarying loads four dwords at a time for each channel, whatever the load needs. Only the sampler can do that
// at any byte, so the data port reads what may not be aligned a dword at a time. Unused messages die later.
func (s *selector) pullVarying(v ir.Value, request message.Request, address eu.Reg) {
	t := typeOf(ir.Uint, s.ir.Bits(v))
	request.Kind = eu.Load
	request.Size = eu.DwordSize
	request.Components = maxDwords
	switch {
	case s.Driver.Uniforms.SamplerPull:
		request.Kind = eu.Sample
		request.Sample = eu.Ld
		request.Coords = 1
	case t.Size() < eu.DwordSize:
		request.Scattered = true
		request.Components = 1
	}
	each := int(request.Components)
	var dwords []eu.Reg
	skipped, end := 0, s.ir.Comps(v)
	if s.Release.Selection.Values.TrimmedLoads && t.Size() >= eu.DwordSize {
		skipped, end = s.readSpan(v)
		s.dest(v, ir.Uint) // numbered before the responses, as in Mesa
	}
	for len(dwords)*eu.DwordSize < (end-skipped)*t.Size() {
		request.Set(message.Address, s.offsetBy(address, int32(skipped*t.Size()+len(dwords)*eu.DwordSize)), 1)
		response := s.b.Vector(eu.F, each)
		request.Emit(s.b, response, each)
		for n := range each {
			dwords = append(dwords, s.b.Nth(response, n))
		}
	}
	kind := ir.Uint
	if t == eu.UD {
		kind = ir.Float
	}
	s.moveComponents(v, kind, func(c int) eu.Reg {
		at := (c - skipped) * t.Size()
		first := dwords[at/eu.DwordSize]
		switch {
		case t.IsLong():
			return s.packed(first, dwords[at/eu.DwordSize+1])
		case t == eu.UD:
			return first
		}
		return first.Subscript(t, at%eu.DwordSize/t.Size())
	})
}
