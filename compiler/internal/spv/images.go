package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// imageOperands lists the optional operands in the order of their bits, as far as any has a meaning here.
var imageOperands = [][]ir.TexSrc{{ir.TexBias}, {ir.TexLod}, {ir.TexDdx, ir.TexDdy}, {ir.TexOffset}, {ir.TexOffset}, {gatherOffsets}, {ir.TexSample}, {minLod}}

// The operands that are no source in the IR.
const (
	gatherOffsets = ir.TexDdy + 1 + iota // one for each texel of a gather
	minLod
)

// The bits of the other optional operands that matter.
const (
	texelAvailable = 0x100
	texelVisible   = 0x200
	texelVolatile  = 0x800
	varyingOffsets = 0x10000
)

// texSources holds the sources of a lookup by tag. Those that it lacks are nil.
type texSources [minLod + 1]emit.Value

// image translates an instruction on an image, and reports whether it is one.
func (t *translator) image() bool {
	switch op := string(t.in.Op); {
	case op == "SampledImage" || op == "Image": // a unit stands for a texture with its sampler
		t.bind(t.object(2))
	case op == "ImageRead":
		t.readImage()
	case op == "ImageWrite":
		t.writeImage()
	case strings.HasPrefix(op, "ImageQuery"):
		t.query()
	case strings.HasPrefix(op, "ImageSample") || op == "ImageFetch" || op == "ImageGather" || op == "ImageDrefGather":
		t.sample()
	default:
		return false
	}
	return true
}

func (t *translator) imageAt(at int, kind types.Kind) *pointer {
	p := t.pointer(at)
	t.expect(p.typ.glsl.Kind == kind && p.typ.glsl.Form == types.Combined, "an image of the kind that the instruction takes")
	return p
}

// numbers returns the first components of an operand, which may have more.
func (t *translator) numbers(v emit.Vec, count int) emit.Value {
	t.expect(v.Size() >= count && !v.IsBool(), "an operand with enough components for the image")
	return t.Value(v.Resize(count))
}

func (t *translator) optionalOperands(image *types.Type, at int) (sources texSources) {
	if !t.has(at) {
		return sources
	}
	mask := t.word(at)
	if mask >= varyingOffsets {
		t.unsupported("the image operands %#x", mask&^(varyingOffsets-1))
	}
	for bit, tags := range imageOperands {
		if mask>>bit&1 == 0 {
			continue
		}
		for _, tag := range tags {
			switch at++; tag {
			case gatherOffsets:
				sources[tag] = t.value(at).value
				t.expect(fits(types.ArrayOf(types.Vector(types.Int, 2), ir.MaxComps), sources[tag]), "four offsets")
			case ir.TexOffset, ir.TexDdx, ir.TexDdy:
				sources[tag] = t.numbers(t.vec(at), image.Axes())
			default:
				sources[tag] = t.numbers(t.vec(at), 1)
			}
		}
	}
	return sources
}

func (t *translator) sample() {
	p, name := t.imageAt(2, types.Sampler), string(t.in.Op)
	image, compares, gathers := p.typ.glsl, strings.Contains(name, "Dref"), strings.HasSuffix(name, "Gather")
	optional := 4
	if compares || gathers {
		optional++
	}
	sources := t.optionalOperands(image, optional)
	size := builtin.Coordinates(image)
	sources[ir.TexCoord] = t.numbers(t.vec(3), size)
	if strings.Contains(name, "Proj") {
		t.expect(t.vec(3).Size() > size, "a component to divide by")
		sources[ir.TexProjector] = t.Value(t.vec(3).At(size))
	}
	component := uint32(0)
	if compares {
		sources[ir.TexComparator] = t.numbers(t.vec(4), 1)
	} else if gathers {
		component = t.constant(4)
		t.expect(component < ir.MaxComps, "a component from 0 to 3")
	}
	op := t.lookupOp(image, &sources)
	if sources[minLod] != nil {
		op = t.clampLevel(op, p, &sources)
	}
	if offsets := sources[gatherOffsets]; offsets != nil {
		// The texel at an offset is the last of the four that a gather there returns.
		t.define(emit.Generate(len(offsets), func(i int) emit.Vec {
			sources[ir.TexOffset] = offsets[i : i+1]
			return t.lookUpTexture(op, p, &sources, component).At(3)
		}))
		return
	}
	t.define(t.lookUpTexture(op, p, &sources, component))
}

// lookupOp picks the op that the sources ask for, and supplies a level that is left out.
func (t *translator) lookupOp(image *types.Type, sources *texSources) ir.Op {
	has := func(tag ir.TexSrc) bool { return sources[tag] != nil }
	fetches, gathers := t.in.Op == "ImageFetch", strings.HasSuffix(string(t.in.Op), "Gather")
	levels := len(sources[ir.TexBias]) + len(sources[ir.TexLod]) + len(sources[ir.TexDdx]) + len(sources[ir.TexSample])
	if gathers && levels > 0 {
		t.unsupported("a gather with a level or a bias")
	}
	t.expect(levels <= 1 && (!fetches || !has(ir.TexBias) && !has(ir.TexDdx)) &&
		has(ir.TexSample) == (image.Dim == types.DimMultisample) && (gathers || !has(gatherOffsets)) &&
		(fetches || image.Dim != types.DimMultisample && image.Dim != types.DimBuffer) &&
		(image.Dim != types.DimCube || !fetches && !has(ir.TexOffset) && !has(gatherOffsets)) &&
		(!gathers || image.Axes() == 2 || image.Dim == types.DimCube) && (!has(ir.TexProjector) || !image.Arrayed),
		"image operands that go with the instruction and the image")
	switch {
	case gathers:
		return ir.OpTg4
	case has(ir.TexSample):
		return ir.OpTxfMs
	case has(ir.TexDdx):
		return ir.OpTxd
	case has(ir.TexBias):
		t.expect(t.s.Stage == ir.Fragment, "a bias only in a fragment shader")
		return ir.OpTxb
	case !fetches && !has(ir.TexLod) && t.s.Stage == ir.Fragment:
		return ir.OpTex
	case !has(ir.TexLod):
		sources[ir.TexLod] = t.Value(emit.Int(0))
	}
	if fetches {
		return ir.OpTxf
	}
	return ir.OpTxl
}

// clampLevel asks for the level that a lookup would use, and turns it into one at no less than its MinLod.
func (t *translator) clampLevel(op ir.Op, p *pointer, sources *texSources) ir.Op {
	if op != ir.OpTex && op != ir.OpTxb || sources[ir.TexProjector] != nil {
		t.unsupported("MinLod, other than on a lookup with an implicit level")
	}
	coordinate := t.Def(sources[ir.TexCoord][0].Resize(p.typ.glsl.Axes()))
	query := t.B.Emit(ir.OpLod, 32, 2, ir.Tagged(ir.TexTexture, t.deref(p)), ir.Tagged(ir.TexCoord, coordinate))
	builtin.DescribeTexture(t.s.At(query), p.typ.glsl)
	t.s.At(query).Set(ir.DataKind, int32(ir.Float))
	level := t.Result(query).At(1)
	if op == ir.OpTxb {
		level = t.Add(level, sources[ir.TexBias][0])
	}
	sources[ir.TexBias], sources[ir.TexLod] = nil, t.Value(t.Op(ir.OpFMax, level, sources[minLod][0]))
	return ir.OpTxl
}

func (t *translator) lookUpTexture(op ir.Op, p *pointer, sources *texSources, component uint32) emit.Vec {
	srcs := []ir.Src{ir.Tagged(ir.TexTexture, t.deref(p))}
	for tag, value := range sources[:gatherOffsets] {
		if value != nil {
			srcs = append(srcs, ir.Tagged(ir.TexSrc(tag), t.Def(value[0])))
		}
	}
	result := t.typ(0).glsl
	t.expect(result.Cols == 1 && result.IsNumeric(), "a result of numbers")
	v := t.B.Emit(op, 32, result.Rows, srcs...)
	in := t.s.At(v)
	builtin.DescribeTexture(in, p.typ.glsl)
	in.Set(ir.DataKind, int32(builtin.ScalarOf(result.Kind).Kind))
	in.Set(ir.Component, int32(component))
	if sources[ir.TexComparator] != nil {
		in.Set(ir.Shadow, 1)
	}
	return t.Result(v)
}

// query asks GLSL's function about an image.
func (t *translator) query() {
	p := t.pointer(2)
	family, args := "texture", []object{{typ: p.typ}}
	if p.typ.glsl.Kind == types.Image {
		family = "image"
	}
	name := strings.TrimPrefix(string(t.in.Op), "ImageQuery")
	switch name {
	case "SizeLod":
		name, args = "Size", append(args, t.value(3))
	case "Lod":
		t.imageAt(2, types.Sampler)
		axes := p.typ.glsl.Axes()
		name, args = "QueryLod", append(args, object{typ: &typeInfo{glsl: types.Vector(types.Float, axes)}, value: t.numbers(t.vec(3), axes)})
	case "Levels":
		name = "QueryLevels"
	}
	call := t.resolve("i:"+family+name, args)
	call.Ref, call.Access = t.deref(p), p.root.access
	t.define(call.Overload.Expand(call)...)
}

// texelAddress returns the first sources of an op on a storage image.
func (t *translator) texelAddress(p *pointer, coordinate, sample emit.Vec) []ir.Value {
	t.expect(p.typ.glsl.Kind == types.Image, "a storage image")
	image := pointer{root: p.root, path: p.path}
	// The faces and layers of a cube array share one coordinate.
	return []ir.Value{t.deref(&image), t.Def(t.numbers(coordinate, min(builtin.Coordinates(p.typ.glsl), 3))[0]), t.Def(sample)}
}

func (t *translator) describeImage(v ir.Value, p *pointer) {
	builtin.DescribeTexture(t.s.At(v), p.typ.glsl)
	t.s.At(v).Set(ir.Access, p.root.access)
}

func (t *translator) sampleAt(p *pointer, at int) emit.Vec {
	sources := t.optionalOperands(p.typ.glsl, at)
	if sources[ir.TexLod] != nil {
		t.unsupported("a level of a storage image")
	}
	if sample := sources[ir.TexSample]; sample != nil {
		return sample[0]
	}
	return emit.Int(0)
}

func (t *translator) readImage() {
	p, size := t.pointer(2), t.typ(0).glsl.Rows
	if p.typ.glsl.Form == types.Subpass {
		t.define(builtin.LoadSubpass(&t.Emitter, t.deref(p), p.typ.glsl, t.sampleAt(p, 4)).Resize(size))
		return
	}
	v := t.B.Intrinsic(ir.OpImageLoad, 32, ir.MaxComps, t.texelAddress(p, t.vec(3), t.sampleAt(p, 4))...)
	t.describeImage(v, p)
	t.addTexelAccess(v, 4)
	t.define(t.Result(v).Resize(size))
}

func (t *translator) writeImage() {
	p := t.pointer(0)
	texel := t.numbers(t.vec(2).Resize(ir.MaxComps), ir.MaxComps)[0]
	address := t.texelAddress(p, t.vec(1), t.sampleAt(p, 3))
	v := t.B.Intrinsic(ir.OpImageStore, 0, 0, append(address, t.Def(texel))...)
	t.describeImage(v, p)
	t.addTexelAccess(v, 3)
}

// addTexelAccess reads the operands that stand for Coherent and Volatile in Vulkan's memory model.
func (t *translator) addTexelAccess(v ir.Value, at int) {
	in := t.s.At(v)
	in.Set(ir.Access, in.Get(ir.Access)|t.accessOperand(at, texelAvailable|texelVisible, texelVolatile))
}
