// Package compact finds the instructions that have an 8-byte encoding. In that
// form each group of fields is an index into a small table in the hardware, so
// an instruction compacts only if all of its groups are common ones.
package compact

import (
	"slices"

	"nirlab/intelsim/internal/eu"
)

// Bytes of an instruction.
const (
	FullSize    = 16
	compactSize = 8
)

type encoder struct {
	*tables
	program *eu.Program
}

// Run marks the instructions that compact, and returns the program's size
// without and with compaction.
func Run(p *eu.Program) (full, compacted int) {
	e := encoder{tableSets[p.Hardware.Compaction], p}
	for at := range p.Insts {
		in := &p.Insts[at]
		if !in.IsEncoded() {
			continue
		}
		full += FullSize
		in.Compacted = e.compacts(in)
		if in.Compacted {
			compacted += compactSize
		} else {
			compacted += FullSize
		}
	}
	// The next program starts on a full instruction.
	return full, compacted + compacted%FullSize
}

func (e *encoder) compacts(in *eu.Inst) bool {
	switch {
	case in.Op == eu.Send || in.NumSrc == 0 || in.Op.Is(eu.ControlFlow):
		return false
	case in.Op == eu.Cmp && in.Dst.IsNull() && e.nullCompareSwitches:
		// Such a comparison must ask for a thread switch, which no row does.
		return false
	case in.Op.Is(eu.Math) && e.wholeMath:
		return false
	case !in.Op.Is(eu.ThreeSource):
		return e.twoSource(in)
	case e.threeShapes != nil:
		return e.threeSource(in)
	}
	return e.threeSourceAlign16 && e.program.Hardware.Regions.Align16 && e.align16Compacts(in)
}

func when(condition bool, c control) control {
	if condition {
		return c
	}
	return 0
}

func (e *encoder) control(in *eu.Inst) control {
	c := control(in.ExecSize)*simd1 | control(in.Group)*from1
	c |= when(in.NoMask, noMask) | when(in.Saturate, saturate) | when(in.Swizzle[0] != 0, align16)
	c |= when(in.Pred != eu.PredNone, predicated) | when(in.Pred > eu.PredNormal, grouped) | when(in.Invert, inverted)
	// What is left out here has a field of its own in the compact form.
	if e.flagInControl {
		c |= control(in.FlagSub) * f01
	}
	if e.conditionInControl {
		c |= control(in.Cond)*cond1 | when(in.UsesAccumulator(), accWrite)
	}
	return c
}

var files = [...]kind{eu.GRF: grf, eu.ARF: arf, eu.MRF: mrf, eu.Imm: imm}

func kindOf(r eu.Reg) kind {
	if r.File == eu.None {
		return none
	}
	return files[r.File] | kind(r.Type)
}

func (e *encoder) offsetsOf(dst eu.Reg, sources []eu.Reg) offsets {
	o := offsets{uint8(e.program.SubRegOf(&dst))}
	for i, src := range sources {
		if src.File != eu.Imm {
			o[i+1] = uint8(e.program.SubRegOf(&src))
		}
	}
	return o
}

func modifiersOf(r eu.Reg) uint8 {
	return uint8(when(r.Negate, control(neg)) | when(r.Abs, control(abs)))
}

func (e *encoder) twoSource(in *eu.Inst) bool {
	dst := in.Dst
	sources := [2]eu.Reg(in.Src[:2])
	if in.Op.Is(eu.Math) && in.NumSrc == 1 {
		sources[1] = eu.Null(sources[0].Type)
	}
	if sources[0].File == eu.Imm && !e.typedImmediates {
		dst, sources[0] = respelled(in)
	}
	for i, src := range sources {
		if !e.sourceFits(in, i, src) {
			return false
		}
	}
	k := kinds{kindOf(dst), kindOf(sources[0]), kindOf(sources[1])}
	if dst.Stride > 1 {
		k[0] |= strided
	}
	o := e.offsetsOf(dst, sources[:])
	if sources[1].IsScalar() && slices.Contains(e.scalarOffsets, o[2]) {
		o[2] = 0
	}
	return dst.Stride <= 2 && slices.Contains(e.kinds, k) && slices.Contains(e.controls, e.control(in)) &&
		slices.Contains(e.offsets, o)
}

// respelled returns the operands of a move of an immediate, in types that the tables have.
func respelled(in *eu.Inst) (dst, src eu.Reg) {
	dst = in.Dst
	src = in.Src[0]
	switch {
	case dst.Type == eu.F && src.Type == eu.F && src.IsZero():
		return dst, src.As(eu.VF)
	case dst.Type == eu.D && src.Type == eu.D && in.Cond == eu.CondNone:
		return dst.As(eu.UD), src.As(eu.UD)
	}
	return dst, src
}

func (e *encoder) sourceFits(in *eu.Inst, i int, src eu.Reg) bool {
	switch {
	case src.File == eu.None:
		return true
	case src.File == eu.Imm:
		return e.immediateFits(src)
	case src.IsIndirect() || in.Swizzle[i] != 0:
		return false
	}
	hw := e.program.HardwareRegion(in, src)
	if e.unitContiguous && src.File == eu.GRF && hw.IsContiguous() {
		hw = hw.Region(1, 1, 0)
	}
	return slices.Contains(e.regions[i], region{modifiersOf(src), hw.VStride, hw.Width, hw.Stride})
}

// immediateFits reports whether an immediate survives in 13 bits, sign-extended
// whatever its type; or from Xe on, in the 12 bits that matter most to its type.
func (e *encoder) immediateFits(r eu.Reg) bool {
	const oldBits, xeBits, wordBits, floatBits = 13, 12, 16, 32
	fitsSigned := func(n int64, bits int) bool { return n>>(bits-1) == 0 || n>>(bits-1) == -1 }
	switch bits := r.Bits(); {
	case r.Type.IsLong():
		return false
	case !e.typedImmediates:
		if r.Type == eu.W || r.Type == eu.UW {
			bits |= bits << wordBits
		}
		return fitsSigned(int64(int32(bits)), oldBits)
	case r.Type == eu.F:
		return bits%(1<<(floatBits-xeBits)) == 0
	case r.Type == eu.D || r.Type == eu.W:
		return fitsSigned(r.Int(), xeBits)
	default:
		return bits>>xeBits == 0
	}
}
