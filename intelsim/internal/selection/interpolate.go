package selection

import (
	"math"

	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/message"
	"nirlab/intelsim/internal/platform"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// A fragment input is a plane: a constant, and a slope for each of the barycentric coordinates i and j. The
// payload has those in turns, a register of each, which is how PLN reads them. The IR wants a vector.
//
//	interleaved: i0-7 j0-7 i8-15 j8-15       as a vector: i0-7 i8-15 j0-7 j8-15

// The pixel interpolator takes offsets as four signed bits, in sixteenths of a pixel. [Mesa]
const (
	offsetScale = 16
	offsetBits  = 4
	offsetMask  = 1<<offsetBits - 1
	maxOffset   = 7
)

// barycentricMode returns the delivered coordinates that a load reads. With one
// sample, the centroid and the sample are the pixel's centre.
func barycentricMode(load *ir.Instr) eu.BarycentricMode {
	if load.Get(ir.InterpMode) == ir.InterpNoPerspective {
		return eu.LinearPixel
	}
	return eu.PerspectivePixel
}

func isDeliveredBarycentric(op ir.Op) bool {
	return op == ir.OpLoadBarycentricPixel || op == ir.OpLoadBarycentricCentroid ||
		op == ir.OpLoadBarycentricSample || op == ir.OpLoadBarycentricAtSample
}

// fetchBarycentrics turns the delivered coordinates into vectors of i and j.
func (s *selector) fetchBarycentrics() {
	for mode := range eu.BarycentricModes {
		if s.uses.barycentrics[mode] {
			s.fragment.barycentrics[mode] = s.deinterleave(s.barycentricFields(mode))
		}
	}
}

// fields gives, for each group of channels, registers of i and j in turn.
type fields func(group int) eu.Reg

func (s *selector) barycentricFields(mode eu.BarycentricMode) fields {
	return func(group int) eu.Reg { return s.program.Field(eu.Barycentric, mode, group*eu.FieldWidth, eu.F) }
}

// maxBarycentricRegs is the registers of i and j in the widest thread, at 8 channels to a register.
const maxBarycentricRegs = 2 * widestDispatch / 8

// interleavedRegister returns the n-th register of coordinate c, which is 0 for i and 1 for j.
func (s *selector) interleavedRegister(field fields, c, n int) eu.Reg {
	perField := eu.FieldWidth / s.program.DwordsPerReg()
	return s.program.PlusRegs(field(n/perField), n%perField*2+c)
}

// deinterleave gathers i and j into a vector.
func (s *selector) deinterleave(field fields) eu.Reg {
	perCoordinate := s.program.Width / s.program.DwordsPerReg()
	if perCoordinate == 1 && s.Hardware.Pixels.QuadsInHeader { // the two registers are that vector already
		return field(0)
	}
	var regs [maxBarycentricRegs]eu.Reg
	for i := range 2 * perCoordinate {
		regs[i] = s.interleavedRegister(field, i/perCoordinate, i%perCoordinate)
	}
	vector := s.b.Vector(eu.F, 2)
	s.b.WholeReg().LoadPayload(vector, 0, regs[:2*perCoordinate]...)
	return vector
}

// interleaved returns barycentric coordinates in the layout that PLN reads.
func (s *selector) interleaved(v ir.Value) eu.Reg {
	perReg := s.program.DwordsPerReg()
	register := func(c, n int) eu.Reg { return s.scalar(ir.Chan(v, c), ir.Float).FromChannel(n * perReg) }
	if isDeliveredBarycentric(s.ir.Op(v)) {
		field := s.barycentricFields(barycentricMode(s.ir.At(v)))
		first := field(0)
		if s.Hardware.ALU.Planes != platform.EvenPLN || s.program.RegOf(&first)%2 == 0 {
			return first
		}
		register = func(c, n int) eu.Reg { return s.interleavedRegister(field, c, n) }
	}
	var regs [maxBarycentricRegs]eu.Reg
	count := 2 * s.program.Width / perReg
	for i := range count {
		regs[i] = register(i%2, i/2)
	}
	result := s.b.Vector(eu.F, 2)
	s.b.WholeReg().LoadPayload(result, count, regs[:count]...)
	return result
}

// plane returns an element of the plane of the c-th component that a load reads.
func (s *selector) plane(load *ir.Instr, c, element int) eu.Reg {
	component := s.inputSlots[load.Get(ir.Base)]*ir.MaxComps + int(load.Get(ir.Component)) + c
	return eu.Reg{File: eu.Attr, Type: eu.F}.Plus(s.program.PlaneElement(component, element))
}

func (s *selector) interpolationIntrinsic(v ir.Value) bool {
	switch in := s.ir.At(v); {
	case in.Op == ir.OpLoadInput:
		s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.plane(in, c, eu.PlaneConstant) })
	case in.Op == ir.OpLoadFsInputInterpDeltas:
		elements := [...]int{eu.PlaneConstant, eu.PlaneJ, eu.PlaneI}
		s.moveComponents(v, ir.Float, func(c int) eu.Reg { return s.plane(in, 0, elements[c]) })
	case in.Op == ir.OpLoadInterpolatedInput && s.Hardware.ALU.Planes != platform.NoPLN:
		at := s.interleaved(s.ir.Arg(v, 0))
		dst := s.dest(v, ir.Float)
		for c := range s.ir.Comps(v) {
			s.b.Emit(eu.Pln, s.b.Nth(dst, c), s.plane(in, c, 0), at)
		}
	case isDeliveredBarycentric(in.Op):
		s.gatherVector(v, s.fragment.barycentrics[barycentricMode(in)])
	case in.Op == ir.OpLoadBarycentricAtOffset && s.evaluatesPlanes():
		s.evaluatePlanes(v)
	case in.Op == ir.OpLoadBarycentricAtOffset:
		s.interpolateAtOffset(v)
	default:
		return false
	}
	return true
}

func (s *selector) interpolateAtOffset(v ir.Value) {
	s.require(s.Hardware.Pixels.Interpolator, "interpolateAtOffset")
	offset := s.ir.Arg(v, 0)
	var request message.Request
	request.Kind = eu.Interpolate
	request.Linear = barycentricMode(s.ir.At(v)) == eu.LinearPixel
	for c := range 2 {
		bits, known := s.constantIn(offset, c)
		if !known {
			request.PerChannel, request.Offset = true, 0
			break
		}
		request.Offset |= machine.SnapOffset(math.Float32frombits(bits)) & offsetMask << (c * offsetBits)
	}
	var responses [widestDispatch / eu.FieldWidth]eu.Reg
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		if request.PerChannel {
			request.Set(message.Address, s.snappedOffsets(b, offset), 2)
		}
		responses[g] = b.Vector(eu.F, 2)
		request.Emit(b, responses[g], 2)
	}
	dst := s.dest(v, ir.Float)
	vector := s.deinterleave(func(group int) eu.Reg { return responses[group] })
	s.copyValue(dst, vector, v)
}

// snappedOffsets returns each channel's x and y offset, in the interpolator's steps.
func (s *selector) snappedOffsets(b eu.Builder, offset ir.Value) eu.Reg {
	offsets := b.Vector(eu.D, 2)
	for c := range 2 {
		inPixels := s.scalar(ir.Chan(offset, c), ir.Float).FromChannel(b.Group)
		scaled := b.Value(eu.Mul, eu.F, inPixels, eu.ImmF(offsetScale))
		steps := b.Value(eu.Mov, eu.D, scaled)
		b.Emit(eu.Sel, b.Nth(offsets, c), steps, eu.ImmD(maxOffset)).Cond = eu.CondL
	}
	return offsets
}
