package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Textures rewrites the lookups that the sampler cannot do as they are.
var Textures = pass.Lowering("lower_tex",
	"Computes in the shader what the sampler cannot: projection, some offsets and gradients, and cube coordinates.",
	lowerTextures)

// NormalizeCubes is that part of Textures, for a pipeline that wants it sooner.
var NormalizeCubes = pass.Lowering("normalize_cubemap_coords",
	"Divides the direction of a cube lookup by its largest magnitude.", normalizeCubes)

// lookup is a texture op under repair.
type lookup struct {
	ir.Builder
	v       ir.Value
	dim     int32
	axes    int // coordinates, not counting an array's layer
	arrayed bool
}

func lookupAt(s *ir.Shader, v ir.Value) lookup {
	in := s.At(v)
	return lookup{s.Before(v), v, in.Get(ir.Dim), ir.DimCoords(in.Get(ir.Dim)), in.Get(ir.Arrayed) != 0}
}

// normalizeCubes leaves the shader to Textures if a cube's gradients have to be turned into a level first.
func normalizeCubes(c *pass.Context) bool {
	s := c.S
	for v := range s.All() {
		if s.CubesNormalized || s.Op(v) == ir.OpTxd && s.At(v).Get(ir.Dim) == ir.DimCube {
			return false
		}
	}
	s.CubesNormalized = rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v).Class() != ir.ClassTex || s.At(v).Get(ir.Dim) != ir.DimCube || s.TexArg(v, ir.TexCoord) == ir.None {
			return false
		}
		l := lookupAt(s, v)
		l.normalizeCube()
		return true
	})
	return s.CubesNormalized
}

func lowerTextures(c *pass.Context) bool {
	s := c.S
	wereNormalized := s.CubesNormalized
	return rewriteEach(s, func(v ir.Value) bool {
		if s.Op(v).Class() != ir.ClassTex {
			return false
		}
		in := *s.At(v)
		valuesBefore := s.NumValues()
		l := lookupAt(s, v)
		l.project()
		if l.needsOffsetAdded(&c.Options) {
			l.addOffset()
		}
		switch {
		case in.Op == ir.OpTxd && l.needsLevel(&c.Options):
			l.gradientsToLevel()
		case (in.Op == ir.OpTex || in.Op == ir.OpTxb) && s.Stage != ir.Fragment:
			l.useBaseLevel()
		case in.Op == ir.OpTxs:
			l.shrinkBaseSize()
		}
		if l.dim == ir.DimCube && l.arg(ir.TexCoord) != ir.None && !wereNormalized {
			l.normalizeCube()
			s.CubesNormalized = true
		}
		return s.NumValues() != valuesBefore
	})
}

func (l *lookup) arg(tag ir.TexSrc) ir.Value { return l.S.TexArg(l.v, tag) }

// take removes a source, and returns it, or None.
func (l *lookup) take(tag ir.TexSrc) ir.Value {
	value := l.arg(tag)
	if value != ir.None {
		l.S.RemoveSrc(l.v, l.S.TaggedSrc(l.v, tag))
	}
	return value
}

func (l *lookup) replace(tag ir.TexSrc, value ir.Value) {
	l.S.SetArg(l.v, l.S.TaggedSrc(l.v, tag), value)
}

// position returns the coordinate without its layer.
func (l *lookup) position() ir.Value { return l.Read(ir.Whole(l.arg(ir.TexCoord)), l.axes) }

// adjustPosition applies an op to the coordinate, but not to its layer.
func (l *lookup) adjustPosition(op ir.Op, operand ir.Value) {
	channels := l.S.Channels(l.arg(ir.TexCoord))
	copy(channels, l.S.Channels(l.ALU(op, l.position(), operand)))
	l.replace(ir.TexCoord, l.Vec(channels...))
}

// baseSize returns the texels along each axis of level 0, as floats. A cube's is one number.
func (l *lookup) baseSize() ir.Value {
	comps, axes := l.axes, l.axes
	if l.dim == ir.DimCube {
		comps, axes = ir.DimCoords(ir.Dim2D), 1
	}
	if l.arrayed {
		comps++
	}
	size := l.Emit(ir.OpTxs, 32, comps, ir.Tagged(ir.TexTexture, l.arg(ir.TexTexture)), ir.Tagged(ir.TexLod, l.Int(0)))
	for _, index := range [...]ir.Index{ir.Dim, ir.Arrayed, ir.Shadow} {
		l.S.At(size).Set(index, l.S.At(l.v).Get(index))
	}
	l.S.At(size).Set(ir.DataKind, int32(ir.Int))
	return l.Swizzled(ir.OpI2F32, axes, ir.Whole(size))
}

func (l *lookup) project() {
	projector := l.take(ir.TexProjector)
	if projector == ir.None {
		return
	}
	inverse := l.ALU(ir.OpFRcp, projector)
	l.adjustPosition(ir.OpFMul, inverse)
	if reference := l.arg(ir.TexComparator); reference != ir.None {
		l.replace(ir.TexComparator, l.ALU(ir.OpFMul, reference, inverse))
	}
}

func (l *lookup) needsOffsetAdded(options *ir.Options) bool {
	switch op := l.S.Op(l.v); {
	case l.arg(ir.TexOffset) == ir.None:
		return false
	case op == ir.OpTxf || l.dim == ir.DimRect:
		return true
	default:
		return op == ir.OpTg4 && options.LowerGatherOffset && !l.offsetFitsHeader()
	}
}

// offsetFitsHeader reports whether the offset is a constant of four bits for each axis.
func (l *lookup) offsetFitsHeader() bool {
	for _, channel := range l.S.Channels(l.arg(ir.TexOffset)) {
		if texels, ok := l.S.ConstChan(l.S.Chase(channel), 0); !ok || ir.Signed(4, texels) != ir.Signed(32, texels) {
			return false
		}
	}
	return true
}

func (l *lookup) addOffset() {
	offset := l.take(ir.TexOffset)
	if l.S.Op(l.v) == ir.OpTxf {
		l.adjustPosition(ir.OpIAdd, offset)
		return
	}
	offset = l.ALU(ir.OpI2F32, offset)
	if l.dim != ir.DimRect {
		offset = l.ALU(ir.OpFMul, offset, l.ALU(ir.OpFRcp, l.baseSize()))
	}
	l.adjustPosition(ir.OpFAdd, offset)
}

func (l *lookup) needsLevel(options *ir.Options) bool {
	return l.dim == ir.DimCube ||
		(options.LowerTxdShadow && l.arg(ir.TexComparator) != ir.None) ||
		(options.LowerTxd3D && (l.dim == ir.Dim3D || l.arrayed))
}

// gradientsToLevel takes the level from the longer gradient, measured in texels.
func (l *lookup) gradientsToLevel() {
	var squares [2]ir.Value
	for i, tag := range [...]ir.TexSrc{ir.TexDdx, ir.TexDdy} {
		gradient := l.take(tag)
		if l.dim == ir.DimCube {
			gradient = l.gradientOnFace(gradient)
		}
		if l.dim != ir.DimRect {
			gradient = l.ALU(ir.OpFMul, gradient, l.baseSize())
		}
		square := ir.OpFMul
		if l.axes > 1 {
			square = ir.OpFDot2 + ir.Op(l.axes-2)
		}
		squares[i] = l.ALU(square, gradient, gradient)
	}
	l.useLevel(l.ALU(ir.OpFMul, l.ALU(ir.OpFLog2, l.ALU(ir.OpFMax, squares[0], squares[1])), l.Float(0.5)))
}

// gradientOnFace differentiates a direction divided by its major axis, and halves that, since a face spans -1 to 1.
func (l *lookup) gradientOnFace(gradient ir.Value) ir.Value {
	direction := l.position()
	magnitude := l.ALU(ir.OpFAbs, direction)
	x := l.Channel(magnitude, 0)
	y := l.Channel(magnitude, 1)
	z := l.Channel(magnitude, 2)
	zLeads := l.ALU(ir.OpFGe, z, l.ALU(ir.OpFMax, x, y))
	yLeads := l.ALU(ir.OpFGe, y, x)
	major := func(v ir.Value) ir.Value {
		return l.ALU(ir.OpBcsel, zLeads, l.Channel(v, 2), l.ALU(ir.OpBcsel, yLeads, l.Channel(v, 1), l.Channel(v, 0)))
	}
	inverse := l.ALU(ir.OpFRcp, major(direction))
	outward := l.ALU(ir.OpFMul, direction, l.ALU(ir.OpFMul, major(gradient), inverse))
	return l.ALU(ir.OpFMul, subtract(&l.Builder, gradient, outward), l.ALU(ir.OpFMul, inverse, l.Float(0.5)))
}

// useBaseLevel serves the stages that have no derivatives.
func (l *lookup) useBaseLevel() {
	level := l.Float(0)
	if bias := l.take(ir.TexBias); bias != ir.None {
		level = bias
	}
	l.useLevel(level)
}

func (l *lookup) useLevel(level ir.Value) {
	l.S.Rewrite(l.v, ir.OpTxl, append(l.S.Srcs(l.v), ir.Tagged(ir.TexLod, level))...)
}

// shrinkBaseSize asks only about level 0, since the sampler answers wrongly for others.
func (l *lookup) shrinkBaseSize() {
	s, level := l.S, l.arg(ir.TexLod)
	if constant, ok := s.ConstScalar(level); level == ir.None || (ok && constant == 0) {
		return
	}
	l.replace(ir.TexLod, l.Int(0))
	base := l.Duplicate(l.v)
	// An unbound texture's size stays 0.
	channels := s.Channels(l.ALU(ir.OpIMin, base, l.ALU(ir.OpIMax, l.ALU(ir.OpUShr, base, level), l.Int(1))))
	if last := len(channels) - 1; l.arrayed {
		channels[last] = ir.Chan(base, last)
	}
	becomeVec(s, l.v, channels)
}

// normalizeCube puts the direction on the unit cube, as the sampler expects.
func (l *lookup) normalizeCube() {
	magnitude := l.ALU(ir.OpFAbs, l.position())
	largest := l.ALU(ir.OpFMax, l.Channel(magnitude, 0), l.Channel(magnitude, 1))
	largest = l.ALU(ir.OpFMax, largest, l.Channel(magnitude, 2))
	l.adjustPosition(ir.OpFMul, l.ALU(ir.OpFRcp, largest))
}
