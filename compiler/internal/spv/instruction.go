package spv

import (
	"cmp"

	"nirlab/internal/ir"
	"nirlab/internal/spirv"
)

// read makes an instruction the current one.
func (t *translator) read(in *spirv.Instruction) {
	t.in = in
	switch {
	case in.Op == "NoLine":
		t.sourceLine = 0
	case in.Op == "Line" && t.word(0) == t.sourceFile: // in another file, the line that led there stays
		t.sourceLine = max(int32(t.word(1)), 0)
	}
	t.B.Line = cmp.Or(t.sourceLine, in.Line)
	t.checkLength()
}

// instruction translates one that neither starts nor ends a block.
func (t *translator) instruction() {
	t.B.Flags = 0
	if t.isExact() {
		t.B.Flags = ir.Exact
	}
	switch op := t.in.Op; op {
	case "Line", "NoLine", "Nop", "ExtInstWithForwardRefsKHR": // the last is only for non-semantic sets
	case "Phi":
		t.define(t.load(t.phiVariable())...)
	case "Undef":
		t.defineZero()
	case "FunctionCall":
		t.call()
	case "ExtInst":
		t.extended()
	case "DemoteToHelperInvocation":
		t.drop(ir.OpDemote)
	default:
		if name, ok := functionOps[op]; ok {
			t.callBuiltin(name, t.values(2)...)
			break
		}
		// Each family translates the instruction if it is one of its own.
		translated := t.access() || t.compute() || t.image() || t.synchronize() || t.subgroup()
		if !translated {
			t.unknown("the instruction Op%s, at word %d", op, t.in.Offset)
		}
	}
	t.B.Flags = 0
}

// isExact reports whether the module forbids any liberty with the current instruction's floats.
func (t *translator) isExact() bool {
	if !t.has(1) {
		return false
	}
	result := whole(t.word(1))
	if t.decorated(result, decorNoContraction) {
		return true
	}
	if liberties, given := t.decoration(result, decorFPFastMathMode); given {
		return !allowsEveryLiberty(liberties)
	}
	return t.exactByDefault
}

// allowsEveryLiberty reads a mask of FP Fast Math Mode. The IR has one flag for them all.
func allowsEveryLiberty(mask uint32) bool {
	const (
		ignoresSpecials = 0x7     // NotNaN, NotInf, NSZ
		reciprocal      = 0x8     // AllowRecip
		fast            = 0x10    // all of them, in older modules
		rearranges      = 0x70000 // AllowContract, AllowReassoc, AllowTransform
		every           = ignoresSpecials | reciprocal | rearranges
	)
	return mask&fast != 0 || mask&every == every
}

func (t *translator) drop(op ir.Op) {
	t.expect(t.s.Stage == ir.Fragment, "a fragment shader")
	t.B.Intrinsic(op, 0, 0)
}
