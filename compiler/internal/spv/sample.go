package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// sample translates a filtered lookup, a fetch or a gather.
func (t *translator) sample() {
	p := t.imageAt(2, types.Sampler)
	image := p.typ.glsl
	name := string(t.in.Op)
	compares := strings.Contains(name, "Dref")
	gathers := strings.HasSuffix(name, "Gather")
	optional := 4
	if compares || gathers {
		optional++
	}
	sources := t.optionalOperands(image, optional)
	size := builtin.Coordinates(image)
	sources[ir.TexCoord] = t.numbers(t.words(3), size)
	if strings.Contains(name, "Proj") {
		t.expect(t.words(3).Size() > size, "a component to divide by")
		sources[ir.TexProjector] = t.Value(t.words(3).At(size))
	}
	component := uint32(0)
	if compares {
		sources[ir.TexComparator] = t.numbers(t.words(4), 1)
	} else if gathers {
		component = t.constant(4)
		t.expect(component < ir.MaxComps, "a component from 0 to 3")
	}
	op := t.lookupOp(image, &sources)
	if op == ir.OpTxfMs && sources.has(ir.TexOffset) { // which the IR's op lacks
		t.addOffset(&sources)
	}
	if sources[minLod] != nil {
		op = t.clampLevel(op, p, &sources)
	}
	var texel, resident emit.Vec
	if sources.has(gatherOffsets) {
		texel, resident = t.gatherAtOffsets(p, &sources, component)
	} else {
		texel, resident = t.lookUpTexture(op, p, &sources, component)
	}
	if t.isSparse() {
		t.define(resident, texel)
	} else {
		t.define(texel)
	}
}

// addOffset moves an integer coordinate, but not its layer.
func (t *translator) addOffset(sources *texSources) {
	position, offset := sources[ir.TexCoord][0], sources[ir.TexOffset][0]
	sources[ir.TexOffset] = nil
	sources[ir.TexCoord] = t.Value(emit.Generate(position.Size(), func(axis int) emit.Vec {
		if axis >= offset.Size() {
			return position.At(axis)
		}
		return t.Op(ir.OpIAdd, position.At(axis), offset.At(axis))
	}))
}

// isSparse reports whether the result is a struct of a residency code and the texel.
func (t *translator) isSparse() bool { return strings.HasPrefix(string(t.in.Op), "ImageSparse") }

// gatherAtOffsets takes the texel at each offset as the last of the four that a gather there returns.
func (t *translator) gatherAtOffsets(p *pointer, sources *texSources, component uint32) (texels, resident emit.Vec) {
	offsets := sources[gatherOffsets]
	resident = emit.Int(1)
	texels = emit.Generate(len(offsets), func(i int) emit.Vec {
		sources[ir.TexOffset] = offsets[i : i+1]
		four, areResident := t.lookUpTexture(ir.OpTg4, p, sources, component)
		if t.isSparse() {
			resident = t.Op(ir.OpIAnd, resident, areResident)
		}
		return four.At(3)
	})
	return texels, resident
}

// lookupOp picks the op that the sources ask for, and supplies a level that is left out.
func (t *translator) lookupOp(image *types.Type, sources *texSources) ir.Op {
	fetches := strings.HasSuffix(string(t.in.Op), "Fetch")
	gathers := strings.HasSuffix(string(t.in.Op), "Gather")
	if gathers && sources.levels() > 0 {
		t.unsupported("a gather with a level or a bias")
	}
	t.expect(sources.suit(image, fetches, gathers), "image operands that go with the instruction and the image")
	switch {
	case gathers:
		return ir.OpTg4
	case sources.has(ir.TexSample):
		return ir.OpTxfMs
	case sources.has(ir.TexDdx):
		return ir.OpTxd
	case sources.has(ir.TexBias):
		t.expect(t.s.Stage == ir.Fragment, "a bias only in a fragment shader")
		return ir.OpTxb
	case !fetches && !sources.has(ir.TexLod) && t.s.Stage == ir.Fragment:
		return ir.OpTex
	case !sources.has(ir.TexLod):
		sources[ir.TexLod] = t.Value(emit.Int(0))
	}
	if fetches {
		return ir.OpTxf
	}
	return ir.OpTxl
}

// levels counts the sources that choose a level or a sample.
func (s *texSources) levels() int {
	return len(s[ir.TexBias]) + len(s[ir.TexLod]) + len(s[ir.TexDdx]) + len(s[ir.TexSample])
}

// suit reports whether the sources go with an image, and with a fetch, a gather or else a filtered lookup.
func (s *texSources) suit(image *types.Type, fetches, gathers bool) bool {
	isCube := image.Dim == types.DimCube
	isMultisample := image.Dim == types.DimMultisample
	switch {
	case s.levels() > 1,
		s.has(ir.TexSample) != isMultisample,
		s.has(gatherOffsets) && !gathers,
		s.has(ir.TexProjector) && image.Arrayed,
		isCube && (s.has(ir.TexOffset) || s.has(gatherOffsets)):
		return false
	case fetches:
		return !isCube && !s.has(ir.TexBias) && !s.has(ir.TexDdx)
	case isMultisample || image.Dim == types.DimBuffer: // these can only be fetched from
		return false
	}
	return !gathers || isCube || image.Axes() == 2
}

// clampLevel asks for the level that a lookup would use, and turns it into one at no less than its MinLod.
func (t *translator) clampLevel(op ir.Op, p *pointer, sources *texSources) ir.Op {
	if op != ir.OpTex && op != ir.OpTxb || sources[ir.TexProjector] != nil {
		t.unsupported("MinLod, other than on a lookup with an implicit level")
	}
	coordinate := t.Def(sources[ir.TexCoord][0].Resize(p.typ.glsl.Axes()))
	texture := t.deref(p)
	query := t.B.Emit(ir.OpLod, 32, 2, ir.Tagged(ir.TexTexture, texture), ir.Tagged(ir.TexCoord, coordinate))
	builtin.DescribeTexture(t.s.At(query), p.typ.glsl)
	t.s.At(query).Set(ir.DataKind, int32(ir.Float))
	level := t.Result(query).At(1)
	if op == ir.OpTxb {
		level = t.Add(level, sources[ir.TexBias][0])
	}
	sources[ir.TexBias] = nil
	sources[ir.TexLod] = t.Value(t.Op(ir.OpFMax, level, sources[minLod][0]))
	return ir.OpTxl
}

func (t *translator) lookUpTexture(op ir.Op, p *pointer, sources *texSources, component uint32) (_, resident emit.Vec) {
	srcs := []ir.Src{ir.Tagged(ir.TexTexture, t.deref(p))}
	for tag, value := range sources[:gatherOffsets] {
		if value != nil {
			srcs = append(srcs, ir.Tagged(ir.TexSrc(tag), t.Def(value[0])))
		}
	}
	result := t.typ(0).glsl
	comps := result.Rows
	if t.isSparse() {
		t.expect(result.Kind == types.Struct && result.Parts() == 2, "a result of a residency code and a texel")
		result = result.Part(1)
		comps = ir.SparseComps
	}
	t.expect(result.Cols == 1 && result.IsNumeric(), "a result of numbers")
	v := t.B.Emit(op, 32, comps, srcs...)
	in := t.s.At(v)
	builtin.DescribeTexture(in, p.typ.glsl)
	in.Set(ir.DataKind, int32(builtin.ScalarOf(result.Kind).Kind))
	in.Set(ir.Component, int32(component))
	if sources[ir.TexComparator] != nil {
		in.Set(ir.Shadow, 1)
	}
	if !t.isSparse() {
		return t.Result(v), resident
	}
	return t.Result(t.B.Read(ir.Whole(v), result.Rows)), t.Result(t.B.Channel(v, ir.MaxComps))
}
