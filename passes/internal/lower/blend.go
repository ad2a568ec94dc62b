package lower

import (
	"math/bits"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// AdvancedBlend appends the equations of KHR_blend_equation_advanced that the shader
// declares. A uniform picks one by its number, from 1, or none. It needs Returns first.
var AdvancedBlend = pass.Lowering("lower_blend_equation_advanced",
	"Blends with the framebuffer in the shader, for the equations of KHR_blend_equation_advanced.", lowerAdvancedBlend)

// blender emits arithmetic on colours and scalars.
type blender struct{ ir.Builder }

func lowerAdvancedBlend(c *pass.Context) bool {
	s := c.S
	output := slices.IndexFunc(s.Vars, func(v ir.Variable) bool {
		isFirstColour := v.Location == ir.ResultData0 || v.Location == ir.ResultColor
		return v.Mode == ir.ModeOut && v.Component == 0 && isFirstColour
	})
	if s.AdvancedBlend == 0 || output < 0 {
		return false
	}
	b := blender{s.AtEnd(ir.Main)}
	target := b.DerefVar(ir.VarID(output))
	for s.Type(s.DerefType(target)).Shape == ir.ShapeArray {
		target = b.DerefArray(target, b.Int(0))
	}
	written := b.Load(target)
	opaqueBlack := b.Vec(ir.Whole(b.Float(0)), ir.Whole(b.Float(0)), ir.Whole(b.Float(0)), ir.Whole(b.Float(1)))
	channels := s.Channels(opaqueBlack)
	copy(channels, s.Channels(written))
	source := b.Vec(channels...)
	destination := b.Intrinsic(ir.OpLoadOutput, 32, ir.MaxComps)
	s.At(destination).Set(ir.Base, ir.ResultData0)
	mode := b.Load(b.DerefVar(stateUniform(s, "gl_AdvancedBlendModeMESA", ir.Uint32, 1)))
	result := b.branch(b.ALU(ir.OpINe, mode, b.Int(0)),
		func() ir.Value { return b.composite(mode, source, destination) },
		func() ir.Value { return source })
	b.Store(target, b.Read(ir.Whole(result), s.Comps(written)))
	s.AdvancedBlend = 0
	return true
}

// composite weighs the parts of a pixel that both colours cover, or only one.
func (b *blender) composite(mode, source, destination ir.Value) ir.Value {
	d, alphaD := b.unpremultiply(destination)
	s, alphaS := b.unpremultiply(source)
	blended := b.dispatch(mode, uint32(b.S.AdvancedBlend), s, d)
	both := b.mul(alphaS, alphaD)
	onlyS := b.mul(alphaS, b.rest(alphaD))
	onlyD := b.mul(alphaD, b.rest(alphaS))
	colour := b.add(b.add(b.mul(blended, both), b.mul(s, onlyS)), b.mul(d, onlyD))
	return b.Vec(append(b.S.Channels(colour), ir.Whole(b.add(b.add(both, onlyS), onlyD)))...)
}

func (b *blender) unpremultiply(rgba ir.Value) (colour, alpha ir.Value) {
	rgb := b.Read(ir.Whole(rgba), 3)
	alpha = b.Channel(rgba, 3)
	colour = b.branch(b.ALU(ir.OpFNeu, alpha, b.Float(0)), func() ir.Value {
		return b.pick(b.ALU(ir.OpFEq, rgb, alpha), b.Float(1), b.div(rgb, alpha))
	}, b.black)
	return colour, alpha
}

// dispatch tests for each of the equations in a mask in turn.
func (b *blender) dispatch(mode ir.Value, equations uint32, s, d ir.Value) ir.Value {
	first := bits.TrailingZeros32(equations)
	if first >= len(blendEquations) {
		return b.Undef(32, 3)
	}
	return b.branch(b.ALU(ir.OpIEq, mode, b.Int(int32(first+1))),
		func() ir.Value { return blendEquations[first](b, s, d) },
		func() ir.Value { return b.dispatch(mode, equations&(equations-1), s, d) })
}

// blendEquations are the extension's functions f(Cs, Cd), in its order.
var blendEquations = [...]func(b *blender, s, d ir.Value) ir.Value{
	(*blender).mul,
	func(b *blender, s, d ir.Value) ir.Value { return b.sub(b.add(s, d), b.mul(s, d)) }, // screen
	func(b *blender, s, d ir.Value) ir.Value { return b.light(d, s, d) },                // overlay
	func(b *blender, s, d ir.Value) ir.Value { return b.ALU(ir.OpFMin, s, d) },          // darken
	func(b *blender, s, d ir.Value) ir.Value { return b.ALU(ir.OpFMax, s, d) },          // lighten
	(*blender).colourDodge,
	(*blender).colourBurn,
	func(b *blender, s, d ir.Value) ir.Value { return b.light(s, s, d) }, // hard light
	(*blender).softLight,
	func(b *blender, s, d ir.Value) ir.Value { return b.ALU(ir.OpFAbs, b.sub(d, s)) },               // difference
	func(b *blender, s, d ir.Value) ir.Value { return b.add(s, b.sub(d, b.twice(b.mul(s, d)))) },    // exclusion
	func(b *blender, s, d ir.Value) ir.Value { return b.withLuminosity(b.withSaturation(s, d), d) }, // hue
	func(b *blender, s, d ir.Value) ir.Value { return b.withLuminosity(b.withSaturation(d, s), d) }, // saturation
	(*blender).withLuminosity, // colour
	func(b *blender, s, d ir.Value) ir.Value { return b.withLuminosity(d, s) }, // luminosity
}

// light multiplies where the deciding colour is dark, and screens elsewhere.
func (b *blender) light(deciding, s, d ir.Value) ir.Value {
	return b.pick(b.atMost(deciding, 0.5), b.twice(b.mul(s, d)), b.rest(b.twice(b.mul(b.rest(s), b.rest(d)))))
}

func (b *blender) colourDodge(s, d ir.Value) ir.Value {
	brightened := b.ALU(ir.OpFMin, b.Float(1), b.div(d, b.rest(s)))
	return b.pick(b.atMost(d, 0), b.Float(0), b.pick(b.ALU(ir.OpFGe, s, b.Float(1)), b.Float(1), brightened))
}

func (b *blender) colourBurn(s, d ir.Value) ir.Value {
	darkened := b.rest(b.ALU(ir.OpFMin, b.Float(1), b.div(b.rest(d), s)))
	return b.pick(b.ALU(ir.OpFGe, d, b.Float(1)), b.Float(1), b.pick(b.atMost(s, 0), b.Float(0), darkened))
}

func (b *blender) softLight(s, d ir.Value) ir.Value {
	cubic := b.mul(d, b.add(b.mul(b.sub(b.mul(b.Float(16), d), b.Float(12)), d), b.Float(3)))
	lightening := b.pick(b.atMost(d, 0.25), cubic, b.sub(b.ALU(ir.OpFSqrt, d), d))
	return b.add(d, b.mul(b.sub(b.twice(s), b.Float(1)), b.pick(b.atMost(s, 0.5), b.mul(d, b.rest(d)), lightening)))
}

func (b *blender) withSaturation(colour, model ir.Value) ir.Value {
	spread := func(c ir.Value) ir.Value { return b.sub(b.across(ir.OpFMax, c), b.across(ir.OpFMin, c)) }
	own := spread(colour)
	return b.branch(b.ALU(ir.OpFLt, b.Float(0), own), func() ir.Value {
		return b.div(b.mul(b.sub(colour, b.across(ir.OpFMin, colour)), spread(model)), own)
	}, b.black)
}

// withLuminosity shifts a colour, and then draws it towards grey until it is within range.
func (b *blender) withLuminosity(colour, model ir.Value) ir.Value {
	shifted := b.add(colour, b.sub(b.luminosity(model), b.luminosity(colour)))
	grey := b.luminosity(shifted)
	low := b.across(ir.OpFMin, shifted)
	high := b.across(ir.OpFMax, shifted)
	scaled := func(room, excess ir.Value) ir.Value {
		return b.add(grey, b.div(b.mul(b.sub(shifted, grey), room), excess))
	}
	return b.branch(b.ALU(ir.OpFLt, low, b.Float(0)),
		func() ir.Value { return scaled(grey, b.sub(grey, low)) },
		func() ir.Value {
			return b.branch(b.ALU(ir.OpFLt, b.Float(1), high),
				func() ir.Value { return scaled(b.rest(grey), b.sub(high, grey)) },
				func() ir.Value { return shifted })
		})
}

func (b *blender) luminosity(colour ir.Value) ir.Value {
	return b.ALU(ir.OpFDot3, colour, b.Vec(ir.Whole(b.Float(0.30)), ir.Whole(b.Float(0.59)), ir.Whole(b.Float(0.11))))
}

func (b *blender) across(op ir.Op, colour ir.Value) ir.Value {
	return b.ALU(op, b.ALU(op, b.Channel(colour, 0), b.Channel(colour, 1)), b.Channel(colour, 2))
}

func (b *blender) branch(condition ir.Value, then, otherwise func() ir.Value) ir.Value {
	test := b.If(condition)
	first := then()
	b.Else(test)
	second := otherwise()
	b.Leave(test)
	return b.IfPhi(test, first, second)
}

func (b *blender) black() ir.Value                { return b.Read(ir.Chan(b.Float(0), 0), 3) }
func (b *blender) add(x, y ir.Value) ir.Value     { return b.ALU(ir.OpFAdd, x, y) }
func (b *blender) sub(x, y ir.Value) ir.Value     { return subtract(&b.Builder, x, y) }
func (b *blender) mul(x, y ir.Value) ir.Value     { return b.ALU(ir.OpFMul, x, y) }
func (b *blender) div(x, y ir.Value) ir.Value     { return b.ALU(ir.OpFDiv, x, y) }
func (b *blender) twice(x ir.Value) ir.Value      { return b.mul(b.Float(2), x) }
func (b *blender) rest(x ir.Value) ir.Value       { return b.sub(b.Float(1), x) }
func (b *blender) pick(c, x, y ir.Value) ir.Value { return b.ALU(ir.OpBcsel, c, x, y) }

func (b *blender) atMost(x ir.Value, limit float32) ir.Value {
	return b.ALU(ir.OpFGe, b.Float(limit), x)
}
