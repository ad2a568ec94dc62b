package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/internal/ir"
)

// Without a pixel interpolator, a thread finds the barycentrics at an offset by itself. Divided by w they
// are planes over the window, as is 1/w, and it is given those planes.
//
//	i = (i₀ + iₓ·δx + i_y·δy) / (q₀ + qₓ·δx + q_y·δy)     where δ = pixel + ½ + offset - origin

// layOutPositionPlanes adds those of each mode that is interpolated at an offset.
func (s *selector) layOutPositionPlanes() {
	if !s.evaluatesPlanes() {
		return
	}
	var isUsed [eu.BarycentricModes]bool
	for v := range s.ir.All() {
		if s.ir.Op(v) == ir.OpLoadBarycentricAtOffset {
			isUsed[barycentricMode(s.ir.At(v))] = true
		}
	}
	for mode := range eu.BarycentricModes {
		if isUsed[mode] {
			s.addField(eu.PositionPlanes, mode, 0, 1)
		}
	}
}

func (s *selector) evaluatesPlanes() bool {
	return s.Hardware.Pixels.PositionPlanes && s.uses.ops[ir.OpLoadBarycentricAtOffset]
}

// evaluatePlanes selects a load of the barycentrics at an offset.
func (s *selector) evaluatePlanes(v ir.Value) {
	const centre = 0.5
	b := s.b
	mode := barycentricMode(s.ir.At(v))
	planes := s.program.Field(eu.PositionPlanes, mode, 0, eu.F)
	var offset, delta [2]eu.Reg
	for axis := range offset {
		offset[axis] = b.Value(eu.Add, eu.F, s.scalar(ir.Chan(s.ir.Arg(v, 0), axis), ir.Float), eu.ImmF(centre))
	}
	for axis := range delta {
		delta[axis] = b.Value(eu.Add, eu.F, s.pixel(axis), planes.Component(eu.OriginDword+axis).Neg())
		b.Emit(eu.Add, delta[axis], delta[axis], offset[axis])
	}
	at := func(plane int) eu.Reg {
		constant := b.Value(eu.Mov, eu.F, planes.Component(plane+eu.ValueAtOrigin))
		slope := b.Value(eu.Mov, eu.F, planes.Component(plane+eu.SlopeInX))
		b.Emit(eu.Mad, eu.Arch(eu.ARFAccumulator, eu.F), constant, slope, delta[0])
		return b.Value(eu.Mac, eu.F, planes.Component(plane+eu.SlopeInY), delta[1])
	}

	dst := s.dest(v, ir.Float)
	if mode == eu.LinearPixel {
		i, j := at(eu.FirstBarycentricDword), at(eu.SecondBarycentricDword)
		b.Mov(dst, i)
		b.Mov(b.Nth(dst, 1), j)
		return
	}
	inverseW := at(eu.InverseWDword)
	i, j := at(eu.FirstBarycentricDword), at(eu.SecondBarycentricDword)
	w := b.Value(eu.Rcp, eu.F, inverseW)
	b.Emit(eu.Mul, dst, i, w)
	b.Emit(eu.Mul, b.Nth(dst, 1), j, w)
}

// pixel returns the x or the y of each channel's pixel, as a float.
func (s *selector) pixel(axis int) eu.Reg { return s.fragment.coord[axis] }
