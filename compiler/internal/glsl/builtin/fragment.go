package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/internal/ir"
)

func addFragment(g group) {
	add := func(g group, suffix string, dx, dy ir.Op) {
		g.add("dFdx"+suffix, alu(dx), "F(F)")
		g.add("dFdy"+suffix, alu(dy), "F(F)")
		g.add("fwidth"+suffix, unary(func(c *Call, x vec) vec { return c.Add(c.Abs(c.Op(dx, x)), c.Abs(c.Op(dy, x))) }), "F(F)")
	}
	add(g.with(lang.Since(110, 300, "OES_standard_derivatives")), "", ir.OpFDdx, ir.OpFDdy)
	control := g.with(lang.Since(450, lang.Never, "ARB_derivative_control"))
	add(control, "Fine", ir.OpFDdxFine, ir.OpFDdyFine)
	add(control, "Coarse", ir.OpFDdxCoarse, ir.OpFDdyCoarse)

	g.pure = false
	g.with(lang.Demote).add("demote", demote, "void()") // a statement in GLSL
	g.with(lang.Demote).add("helperInvocationEXT", isHelper, "bool()")

	g = g.with(lang.SampleInterpolated)
	g.add("interpolateAtCentroid", onReference(ir.OpInterpDerefAtCentroid), "F(input F)")
	g.add("interpolateAtSample", onReference(ir.OpInterpDerefAtSample), "F(input F, int)")
	g.add("interpolateAtOffset", onReference(ir.OpInterpDerefAtOffset), "F(input F, vec2)")
}

// demote is the IR's discard, after which a pixel still serves its quad's derivatives.
func demote(c *Call) emit.Value {
	c.StoreVector(demotedFlag(c), emit.Bool(true))
	c.B.Intrinsic(ir.OpDiscard, 0, 0)
	return nil
}

// isHelper needs the flag, since the IR tells only whether a pixel started as a helper.
func isHelper(c *Call) emit.Value {
	return c.Value(c.Op(ir.OpIOr, c.Result(c.B.Intrinsic(ir.OpLoadHelperInvocation, 1, 1)), c.LoadVector(demotedFlag(c))))
}

func demotedFlag(c *Call) ir.Value {
	if c.Demoted == nil {
		flag := ir.Variable{Name: "demoted", Mode: ir.ModeGlobal, Type: c.B.S.VectorType(ir.Bool1, 1), Init: []uint32{0}}
		c.Demoted = new(c.B.S.AddVar(flag))
	}
	return c.B.DerefVar(*c.Demoted)
}
