package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// floatControls has the IR's bit for each execution mode that is about the floats of one size.
var floatControls = map[uint32]int32{
	4459: ir.FloatDenormPreserve,
	4460: ir.FloatDenormFlush,
	4461: ir.FloatSignedZeroInfNaNPreserve,
	4462: ir.FloatRoundToEven,
	4463: ir.FloatRoundToZero,
}

const modeFPFastMathDefault = 6028

// floatMode applies an execution mode of either version of the float controls, and reports whether it is one.
func (t *translator) floatMode(mode uint32) bool {
	switch control := floatControls[mode]; {
	case control != 0:
		size := t.word(2)
		t.expect(size == 16 || size == 32 || size == 64, "floats of 16, 32 or 64 bits")
		t.s.FloatControls.Add(uint8(size), control)
		t.Controls = t.s.FloatControls
		if control == ir.FloatSignedZeroInfNaNPreserve {
			t.restraints[uint8(size)] |= ir.Preserves
		}
	case mode != modeFPFastMathDefault:
		return false
	case t.types[t.word(2)] != nil: // otherwise it is for floats that nirlab lacks
		t.restraints[t.typ(2).glsl.Bits] = restraintsOf(t.constant(3))
	}
	return true
}

// floatFlags returns what the module forbids with the current instruction's floats.
func (t *translator) floatFlags() (flags ir.Flags) {
	if !t.has(1) {
		return 0
	}
	result := whole(t.word(1))
	if t.decorated(result, decorNoContraction) {
		flags = ir.Exact
	}
	if t.decorated(result, decorRelaxedPrecision) && !strings.HasPrefix(string(t.in.Op), "Image") {
		flags |= ir.Mediump // of an image, it is about the texel, and not the work on coordinates
	}
	if liberties, given := t.decoration(result, decorFPFastMathMode); given {
		return flags | restraintsOf(liberties)
	}
	if len(t.restraints) > 0 {
		flags |= t.usualRestraints()
	}
	return flags
}

// usualRestraints joins those for the sizes of the floats that the instruction gives and takes.
func (t *translator) usualRestraints() (flags ir.Flags) {
	add := func(typ *typeInfo) {
		if typ != nil && typ.glsl.Kind == types.Float {
			flags |= t.restraints[typ.glsl.Bits]
		}
	}
	add(t.types[t.word(0)])
	first := 2
	if t.in.Op == "ExtInst" {
		first = 4
	}
	if t.has(first) {
		add(t.locals[t.word(first)].typ)
	}
	return flags
}

// restraintsOf reads a mask of FP Fast Math Mode. The IR has one flag for all the liberties with rounding.
func restraintsOf(liberties uint32) (flags ir.Flags) {
	const (
		notNaN, notInf, noSignedZero = 0x1, 0x2, 0x4
		fast                         = 0x10          // all of them, in older modules
		roundsOtherwise              = 0x8 | 0x70000 // AllowRecip, AllowContract, AllowReassoc, AllowTransform
	)
	without := func(wanted uint32, flag ir.Flags) {
		if liberties&fast == 0 && liberties&wanted != wanted {
			flags |= flag
		}
	}
	without(notNaN, ir.PreserveNaN)
	without(notInf, ir.PreserveInf)
	without(noSignedZero, ir.PreserveSignedZero)
	without(roundsOtherwise, ir.Exact)
	return flags
}
