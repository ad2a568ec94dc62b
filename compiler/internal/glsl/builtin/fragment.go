package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/ir"
)

func addFragment(g group) {
	addVariations(g)
	g.pure = false
	g.with(lang.Only("EXT_terminate_invocation")).add("terminateInvocation", dropWith(ir.OpTerminate), "void()")
	g.with(lang.Demote).add("demote", dropWith(ir.OpDemote), "void()")
	g.with(lang.Demote).add("helperInvocationEXT", isHelper, "bool()")
}

// addVariations adds the functions that ask how a value varies across and between pixels.
func addVariations(g group) {
	addDerivatives(g.with(lang.Since(110, 300, "OES_standard_derivatives")), "", ir.OpFDdx, ir.OpFDdy)
	control := g.with(lang.Since(450, lang.Never, "ARB_derivative_control"))
	addDerivatives(control, "Fine", ir.OpFDdxFine, ir.OpFDdyFine)
	addDerivatives(control, "Coarse", ir.OpFDdxCoarse, ir.OpFDdyCoarse)

	g.pure = false
	g = g.with(lang.SampleInterpolated)
	g.add("interpolateAtCentroid", onReference(ir.OpInterpDerefAtCentroid), "T(input T)")
	g.add("interpolateAtSample", onReference(ir.OpInterpDerefAtSample), "T(input T, int)")
	g.add("interpolateAtOffset", onReference(ir.OpInterpDerefAtOffset), "T(input T, vec2)")
}

func addDerivatives(g group, suffix string, dx, dy ir.Op) {
	width := func(c *Call, x vec) vec { return c.Add(c.Abs(c.Op(dx, x)), c.Abs(c.Op(dy, x))) }
	g.add("dFdx"+suffix, alu(dx), "T(T)")
	g.add("dFdy"+suffix, alu(dy), "T(T)")
	g.add("fwidth"+suffix, unary(width), "T(T)")
}

// dropWith expands what is a statement in GLSL.
func dropWith(op ir.Op) Expansion {
	return func(c *Call) emit.Value {
		c.B.Intrinsic(op, 0, 0)
		return nil
	}
}

func isHelper(c *Call) emit.Value {
	return c.Value(c.Result(c.B.Intrinsic(ir.OpIsHelperInvocation, 1, 1)))
}

// vertexWeights loads the share of each of a primitive's vertices in a pixel. The first has what the others leave.
func vertexWeights(mode int32) func(*emit.Emitter) vec {
	return func(e *emit.Emitter) vec {
		load := e.B.Intrinsic(ir.OpLoadBarycentricPixel, 32, 2)
		e.B.S.At(load).Set(ir.InterpMode, mode)
		second, third := e.Result(load).At(0), e.Result(load).At(1)
		weights := [...]vec{e.Op(ir.OpFSub, emit.Float(1), e.Add(second, third)), second, third}
		return emit.Generate(len(weights), func(i int) vec { return weights[i] })
	}
}
