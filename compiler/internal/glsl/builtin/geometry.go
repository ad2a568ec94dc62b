package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

func addGeometry(g group) {
	g.add("length", unary((*Call).length), "t(T)")
	g.add("distance", binary(func(c *Call, x, y vec) vec { return c.Abs(c.Sub(x, y)) }), "t(t, t)")
	g.add("distance", binary(func(c *Call, x, y vec) vec { return c.length(c.Sub(x, y)) }), "vector t(T, T)")
	g.add("dot", binary((*Call).Dot), "t(T, T)")
	three := Param{Type: g.component.Shaped(1, 3)}
	g.overload("cross", three.Type, []Param{three, three}, binary((*Call).cross))
	g.add("normalize", alu(ir.OpFSign), "t(t)")
	g.add("normalize", unary((*Call).normalize), "vector T(T)")
	g.add("faceforward", ternary((*Call).faceforward), "T(T, T, T)")
	g.add("reflect", binary((*Call).reflect), "T(T, T)")
	g.add("refract", ternary((*Call).refract), "T(T, T, t)")
	if g.component.IsSized() {
		g.add("refract", ternary((*Call).refract), "T(T, T, float)")
	}
}

// addNoise adds Mesa's noise, which is zero, as GLSL 4.40 made the rule.
func addNoise(g group) {
	noise := func(c *Call) emit.Value { return c.Value(zero.Resize(c.Overload.Result.Rows)) }
	g = g.with(lang.Desktop)
	g.pure = false
	g.add("noise1", noise, "float(F)")
	g.add("noise2", noise, "vec2(F)")
	g.add("noise3", noise, "vec3(F)")
	g.add("noise4", noise, "vec4(F)")
}

func (c *Call) length(x vec) vec { return c.sqrt(c.Dot(x, x)) }

func (c *Call) normalize(x vec) vec { return c.Mul(x, c.Op(ir.OpFRsq, c.Dot(x, x))) }

func (c *Call) cross(a, b vec) vec {
	const x, y, z = 0, 1, 2
	forward := c.Mul(a.Swizzle(y, z, x), b.Swizzle(z, x, y))
	backward := c.Mul(a.Swizzle(z, x, y), b.Swizzle(y, z, x))
	return c.Sub(forward, backward)
}

func (c *Call) faceforward(n, incident, reference vec) vec {
	isFacing := c.Op(ir.OpFLt, c.Dot(reference, incident), c.number(0))
	return c.Choose(isFacing, func() vec { return n }, func() vec { return c.Neg(n) })
}

// reflect is I - 2 * dot(N, I) * N.
func (c *Call) reflect(incident, n vec) vec {
	alongNormal := c.Mul(c.Dot(n, incident), n)
	return c.Sub(incident, c.Mul(c.number(2), alongNormal))
}

// refract is eta * I - (eta * dot(N, I) + sqrt(k)) * N, where k is 1 - eta² * (1 - dot(N, I)²).
// A negative k means total reflection, and gives zero.
func (c *Call) refract(incident, n, eta vec) vec {
	eta = c.Resized(eta, types.Float, n.BitSize())
	cosine := c.Dot(n, incident)
	sineSquared := c.Sub(c.number(1), c.Mul(cosine, cosine))
	k := c.Sub(c.number(1), c.Mul(eta, c.Mul(eta, sineSquared)))
	reflected := func() vec { return c.number(0).Resize(n.Size()) }
	refracted := func() vec {
		scaled := c.Mul(eta, incident)
		bend := c.Add(c.Mul(eta, cosine), c.sqrt(k))
		return c.Sub(scaled, c.Mul(bend, n))
	}
	return c.Choose(c.Op(ir.OpFLt, k, c.number(0)), reflected, refracted)
}
