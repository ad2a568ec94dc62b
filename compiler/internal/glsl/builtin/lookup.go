package builtin

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

type offsetForm uint8

const (
	noOffset offsetForm = iota
	constantOffset
	anyOffset
	fourOffsets // one for each texel of a gather
)

// lookup is one form of a texture function. Its signature and its expansion
// both follow from it.
type lookup struct {
	sampler    *types.Type
	op         ir.Op
	projected  int // the size of a coordinate whose last component divides the rest, or 0
	offset     offsetForm
	component  bool // a gather names its component
	wideShadow bool // a comparison gives a vec4, as before GLSL 1.30
}

// gatherComponent tags the operand that becomes an index rather than a source.
const gatherComponent ir.TexSrc = -1

// operand is a parameter after the sampler, and the source that it becomes.
type operand struct {
	Param
	tag ir.TexSrc
}

// suffix is the end of a sampling function's name.
func (l lookup) suffix() (suffix string) {
	if l.projected != 0 {
		suffix = "Proj"
	}
	switch l.op {
	case ir.OpTxl:
		suffix += "Lod"
	case ir.OpTxd:
		suffix += "Grad"
	}
	if l.offset != noOffset {
		suffix += "Offset"
	}
	return suffix
}

func (l lookup) isQuery() bool {
	return l.op == ir.OpTxs || l.op == ir.OpQueryLevels || l.op == ir.OpTextureSamples
}

// comparatorInCoordinate returns the component of the coordinate that a shadow
// lookup compares with, if it is not a parameter of its own.
func (l lookup) comparatorInCoordinate() (int, bool) {
	at := max(Coordinates(l.sampler), 2)
	return at, l.sampler.Shadow && at < ir.MaxComps && l.op != ir.OpTg4 && l.op != ir.OpLod
}

// address returns the operands that say which texel is meant.
func (l lookup) address() []operand {
	t := l.sampler
	kind, size := types.Float, Coordinates(t)
	at, packed := l.comparatorInCoordinate()
	switch {
	case l.isQuery():
		return nil
	case l.op == ir.OpTxf || l.op == ir.OpTxfMs:
		kind = types.Int
	case l.op == ir.OpLod:
		size = t.Axes()
	case l.projected != 0:
		size = l.projected
	case packed:
		size = at + 1
	}
	list := []operand{{Param{Type: types.Vector(kind, size)}, ir.TexCoord}}
	if t.Shadow && !packed && l.op != ir.OpLod {
		list = append(list, operand{Param{Type: types.FloatType}, ir.TexComparator})
	}
	return list
}

func (l lookup) operands() []operand {
	list := l.address()
	add := func(t *types.Type, role Role, tag ir.TexSrc) { list = append(list, operand{Param{t, role}, tag}) }
	axes := l.sampler.Axes()
	switch {
	case l.op == ir.OpTxl:
		add(types.FloatType, In, ir.TexLod)
	case l.op == ir.OpTxd:
		add(types.Vector(types.Float, axes), In, ir.TexDdx)
		add(types.Vector(types.Float, axes), In, ir.TexDdy)
	case l.op == ir.OpTxfMs:
		add(types.IntType, In, ir.TexSample)
	case (l.op == ir.OpTxf || l.op == ir.OpTxs) && hasLevels(l.sampler):
		add(types.IntType, In, ir.TexLod)
	}
	switch offset := types.Vector(types.Int, axes); l.offset {
	case constantOffset:
		add(offset, Constant, ir.TexOffset)
	case anyOffset:
		add(offset, In, ir.TexOffset)
	case fourOffsets:
		add(types.ArrayOf(offset, 4), Constant, ir.TexOffset)
	}
	if l.op == ir.OpTxb {
		add(types.FloatType, In, ir.TexBias)
	}
	if l.component {
		add(types.IntType, Component, gatherComponent)
	}
	return list
}

func (l lookup) result() *types.Type {
	switch {
	case l.op == ir.OpTxs:
		return sizeType(l.sampler)
	case l.isQuery():
		return types.IntType
	case l.op == ir.OpLod:
		return types.Vector(types.Float, 2)
	case l.sampler.Shadow && l.op != ir.OpTg4 && !l.wideShadow:
		return types.FloatType
	}
	return types.Vector(l.sampler.Texel, 4)
}

func (l lookup) add(g group, name string) {
	if l.op == ir.OpTxb || l.op == ir.OpLod {
		g.stages &= fragment
	}
	operands := l.operands()
	params := append(make([]Param, 0, 1+len(operands)), Param{l.sampler, Opaque})
	for _, o := range operands {
		params = append(params, o.Param)
	}
	g.overload(name, l.result(), params, func(c *Call) emit.Value {
		if l.offset != fourOffsets {
			return c.Value(l.expand(c, operands, 0))
		}
		// The texel at an offset is the last of the four that a gather there returns.
		return c.Value(emit.Generate(4, func(i int) vec { return l.expand(c, operands, i).At(3) }))
	})
}

// expand inserts the texture instruction, with the given one of its offsets.
func (l lookup) expand(c *Call, operands []operand, offset int) vec {
	srcs := append(make([]ir.Src, 0, 8), ir.Tagged(ir.TexTexture, c.Ref))
	add := func(tag ir.TexSrc, v vec) { srcs = append(srcs, ir.Tagged(tag, c.Def(v))) }
	var component uint32
	for i, o := range operands {
		switch arg := c.arg(i + 1); o.tag {
		case gatherComponent:
			component = arg.Bits(0)
		case ir.TexOffset:
			add(o.tag, c.Args[i+1][offset])
		case ir.TexCoord:
			add(o.tag, arg.Resize(min(arg.Size(), Coordinates(l.sampler))))
			if l.projected != 0 {
				add(ir.TexProjector, arg.At(l.projected-1))
			}
			if at, packed := l.comparatorInCoordinate(); packed {
				add(ir.TexComparator, arg.At(at))
			}
		default:
			add(o.tag, arg)
		}
	}
	op := l.op
	if op == ir.OpTex && c.B.S.Stage != ir.Fragment { // there are no derivatives to choose a level by
		op = ir.OpTxl
		add(ir.TexLod, zero)
	} else if (op == ir.OpTxs || op == ir.OpTxf) && !hasLevels(l.sampler) {
		add(ir.TexLod, zero)
	}
	v := c.B.Emit(op, 32, c.Overload.Result.Rows, srcs...)
	in := c.B.S.At(v)
	DescribeTexture(in, l.sampler)
	in.Set(ir.DataKind, int32(ScalarOf(c.Overload.Result.Kind).Kind))
	in.Set(ir.Component, int32(component))
	if l.sampler.Shadow && !l.isQuery() && op != ir.OpLod {
		in.Set(ir.Shadow, 1)
	}
	return c.Result(v)
}
