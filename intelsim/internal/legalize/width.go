package legalize

import (
	"math/bits"

	"nirlab/intelsim/internal/eu"
)

// An instruction with more channels than the chip can run at once is issued once for each group of them.
//
//	math intdiv(16) v2 v0 v1   =>  math intdiv(8) v2 v0 v1 {1Q}; math intdiv(8) v2+1 v0+1 v1+1 {2Q}

// Execution sizes that restrictions come down to.
const (
	quad   = 4
	simd8  = 8
	simd16 = 16
)

// Widths splits each ALU instruction that has more channels than the platform
// can run at once.
func Widths(p *eu.Program) bool {
	isTooWide := func(in *eu.Inst) bool { return maxWidth(p, in) < int(in.ExecSize) }
	return p.Rewrite(isTooWide, func(b eu.Builder, _ int, in *eu.Inst) { split(b, in, maxWidth(p, in)) })
}

func maxWidth(p *eu.Program, in *eu.Inst) int {
	switch {
	case in.Op == eu.IntDiv, in.Op == eu.IntRem: // [Mesa]
		return simd8
	case in.Op == eu.MulHigh: // integers have one accumulator [Mesa]
		return p.DwordsPerReg()
	case in.Op.Is(eu.Math) && p.Hardware.Math.SIMD16 && in.Dst.Type != eu.HF:
		return 2 * p.DwordsPerReg()
	case in.Op.Is(eu.Math):
		return p.DwordsPerReg()
	case in.Op.IsDerivative():
		return wideIf(!p.Hardware.Regions.NarrowAlign16)
	case in.Op == eu.LoadPayload && p.Release.Optimizer.Lowerings.SplitsPayloads:
		return payloadWidth(p, in)
	case in.Op == eu.MovIndirect:
		return min(p.Hardware.Regions.IndirectChannels, movedChannels(p, in))
	case in.Op == eu.PackHalf, in.Op == eu.SelectEnabled, in.Op == eu.Relocation: // by choice [Mesa]
		return min(simd16, movedChannels(p, in))
	case in.Op.Is(eu.Virtual | eu.ControlFlow), in.Op == eu.Send, in.Op == eu.Pln, in.NumSrc == 0:
		return int(in.ExecSize)
	}
	return min(opcodeWidth(p, in), regionWidth(p, in))
}

// payloadWidth keeps each value of a payload within two registers, if they are all alike.
func payloadWidth(p *eu.Program, in *eu.Inst) int {
	isAlike := in.Header == 0 && int(in.Written) == int(in.NumSrc)*in.Dst.Span(int(in.ExecSize))
	if !isAlike || in.Dst.Stride == 0 {
		return int(in.ExecSize)
	}
	return 2 * p.RegSize() / in.Dst.ByteStride()
}

// movedChannels returns how many channels the moves can have that a virtual opcode becomes.
func movedChannels(p *eu.Program, in *eu.Inst) int {
	regs := 2
	if p.Hardware.Regions.RigidHalves && in.Dst.ByteStride() > eu.DwordSize {
		regs = 1
	}
	pitch := max(in.Dst.ByteStride(), eu.DwordSize)
	for i := range int(in.NumSrc) {
		if in.ReadsPerChannel(i) {
			pitch = max(pitch, in.Src[i].ByteStride())
		}
	}
	return regs * p.RegSize() / pitch
}

func wideIf(wide bool) int {
	if wide {
		return simd16
	}
	return simd8
}

// opcodeWidth applies the limits of particular operations and types.
func opcodeWidth(p *eu.Program, in *eu.Inst) int {
	errata, regions := &p.Hardware.Errata, &p.Hardware.Regions
	threeSources := in.Op.Is(eu.ThreeSource)
	isFreeConversion := in.Op == eu.Mov && p.Release.Optimizer.Lowerings.WideConversions
	switch {
	case regions.NarrowAlign16 && threeSources && in.Dst.Type.IsLong():
		return quad
	case errata.SplitCompare && in.Op == eu.Cmp && !in.Dst.IsNull(),
		errata.SplitInsert && (in.Op == eu.Bfi1 || in.Op == eu.Bfi2),
		regions.NarrowAlign16 && threeSources,
		mixesFloatSizes(in) && p.DwordsPerReg() == simd8 && !isFreeConversion:
		return simd8
	case regions.NarrowCondition && in.Cond != eu.CondNone,
		threeSources && in.Cond != eu.CondNone && p.DwordsPerReg() == simd8, // [via Mesa: BDW PRM]
		regions.RigidHalves && !in.NoMask:
		return simd16
	}
	return int(in.ExecSize)
}

// mixesFloatSizes reports whether halves become floats, or floats packed halves. Mesa applies the limit
// on every chip. [via Mesa: SKL PRM, "Special Restrictions for Handling Mixed Mode
// Float Operations"]
func mixesFloatSizes(in *eu.Inst) bool {
	reads := func(t eu.Type) bool { return in.Src[0].Type == t || in.Src[1].Type == t || in.Src[2].Type == t }
	widens := in.Op == eu.F16To32 || in.Dst.Type == eu.F && reads(eu.HF)
	narrows := in.Op == eu.F32To16 && in.Dst.Type.Size() == 2 || in.Dst.Type == eu.HF && reads(eu.F)
	return widens || narrows && in.Dst.Stride == 1
}

// regionWidth keeps every operand within two registers. [via Mesa: PRM, regions, "Region Alignment Rules"]
func regionWidth(p *eu.Program, in *eu.Inst) int {
	const maxRegs = 2
	written := p.RegsFor(int(in.Written))
	regs := written
	for i := range in.NumSrc {
		regs = max(regs, p.RegsFor(in.Src[i].Span(int(in.ExecSize))))
	}
	width := int(in.ExecSize)
	if regs > maxRegs {
		width = powerOfTwoBelow(width / ((regs + maxRegs - 1) / maxRegs))
	}
	if p.Hardware.Regions.RigidHalves && written > 1 {
		perReg := int(in.ExecSize) / written
		misplacesMask := perReg != secondHalfChannel(p, in) && !in.NoMask
		if hasShortSource(p, in) || misplacesMask {
			width = min(width, powerOfTwoBelow(perReg))
		}
	}
	return width
}

// secondHalfChannel returns where in the mask rigid hardware starts the second half of an instruction.
func secondHalfChannel(p *eu.Program, in *eu.Inst) int {
	switch computesLong := in.ExecType().IsLong(); {
	case p.Hardware.Regions.PairedDoubles && (computesLong || in.Dst.Type.IsLong()):
		return 0
	case computesLong:
		return quad
	}
	return simd8
}

func powerOfTwoBelow(n int) int { return 1 << (bits.Len(uint(n)) - 1) }

// hasShortSource reports whether a vector source covers less than the destination,
// other than packed words that become dwords.
func hasShortSource(p *eu.Program, in *eu.Inst) bool {
	for _, src := range in.Src[:in.NumSrc] {
		widensWords := src.Type.Size() == 2 && src.Stride == 1 && in.Dst.Type.Size() == 4 && in.Dst.Stride == 1
		staysPut := src.IsScalar() && (!src.Type.IsLong() || !p.Hardware.Regions.PairedDoubles)
		if src.Span(int(in.ExecSize)) < int(in.Written) && !staysPut && !widensWords {
			return true
		}
	}
	return false
}

// stridedTemp returns a new register with the given stride. Writes to it may be
// partial, so it starts out declared dead.
func stridedTemp(b eu.Builder, t eu.Type, stride int) eu.Reg {
	temp := b.Vector(t, max(stride, 1))
	if stride != 1 || b.ExecSize*t.Size() < b.Program.RegSize() {
		b.Undef(temp)
	}
	return temp.Strided(max(stride, 1))
}
