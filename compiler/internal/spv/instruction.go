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
	t.B.Flags = t.floatFlags()
	switch op := t.in.Op; op {
	case "Line", "NoLine", "Nop", "AssumeTrueKHR", "ExtInstWithForwardRefsKHR": // the last is non-semantic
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
		translated := t.access() || t.compute() || t.image() || t.synchronize() || t.subgroup() || t.primitive()
		if !translated {
			t.unknown("the instruction Op%s, at word %d", op, t.in.Offset)
		}
	}
	t.B.Flags = 0
}

func (t *translator) drop(op ir.Op) {
	t.expect(t.s.Stage == ir.Fragment, "a fragment shader")
	t.B.Intrinsic(op, 0, 0)
}
