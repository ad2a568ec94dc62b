package emit

import "nirlab/intelsim/internal/eu"

// A derivative is one ADD, whose regions or swizzles give each channel two pixels of its quad.
//
//	ddx_fine g4 g2   =>  add g4 g2.1<2,2,0> -g2<2,2,0>

// differences gives, for each derivative, the pixel of the quad that each
// channel subtracts, and the one that it subtracts from.
var differences = [...][2][quad]int{
	eu.DdxCoarse: {{0, 0, 0, 0}, {1, 1, 1, 1}},
	eu.DdxFine:   {{0, 0, 2, 2}, {1, 1, 3, 3}},
	eu.DdyCoarse: {{0, 0, 0, 0}, {2, 2, 2, 2}},
	eu.DdyFine:   {{0, 1, 0, 1}, {2, 3, 2, 3}},
}

func (e *emitter) derivative(b eu.Builder, in *eu.Inst) {
	regions := &e.program.Hardware.Regions
	src := in.Src[0]
	pixels := differences[in.Op]
	far := src.FromChannel(pixels[1][0])
	switch {
	case src.IsScalar():
		like(in, b.Emit(eu.Add, in.Dst, src.Neg(), src))
	case regions.RigidHalves || regions.Align16 && in.Op == eu.DdyFine && src.Type == eu.F:
		add := like(in, b.Emit(eu.Add, in.Dst, src.Neg(), src))
		for i, p := range pixels {
			add.Swizzle[i] = eu.MakeSwizzle(p[0], p[1], p[2], p[3])
		}
	case in.Op == eu.DdyFine:
		// No Align1 region repeats each pair once, so every quad takes an instruction.
		for q := range b.ExecSize / quad {
			row := func(r eu.Reg) eu.Reg { return r.FromChannel(q*quad).Region(0, 2, 1) }
			like(in, b.Slice(quad, q).Emit(eu.Add, in.Dst.FromChannel(q*quad), row(src).Neg(), row(far)))
		}
	case in.Op == eu.DdyCoarse:
		like(in, b.Emit(eu.Add, in.Dst, src.Region(quad, quad, 0).Neg(), far.Region(quad, quad, 0)))
	default:
		width := quad
		if in.Op == eu.DdxFine {
			width = 2
		}
		like(in, b.Emit(eu.Add, in.Dst, far.Region(width, width, 0), src.Region(width, width, 0).Neg()))
	}
}
