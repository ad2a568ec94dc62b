package spv

import (
	"strings"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// imageOperands lists the optional operands in the order of their bits, as far as any has a meaning here.
var imageOperands = [][]ir.TexSrc{
	{ir.TexBias},
	{ir.TexLod},
	{ir.TexDdx, ir.TexDdy}, // Grad
	{ir.TexOffset},         // ConstOffset
	{ir.TexOffset},         // Offset
	{gatherOffsets},        // ConstOffsets
	{ir.TexSample},
	{minLod},
}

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

func (s *texSources) has(tag ir.TexSrc) bool { return s[tag] != nil }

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
	case op == "ImageSparseTexelsResident":
		t.define(t.Op(ir.OpINe, t.integer(2), emit.Int(0)))
	case strings.HasPrefix(op, "Image") && isLookup(op):
		t.sample()
	default:
		return false
	}
	return true
}

func isLookup(op string) bool {
	return strings.Contains(op, "Sample") || strings.HasSuffix(op, "Fetch") || strings.HasSuffix(op, "Gather")
}

func (t *translator) imageAt(at int, kind types.Kind) *pointer {
	p := t.pointer(at)
	image := p.typ.glsl
	t.expect(image.Kind == kind && image.Form == types.Combined, "an image of the kind that the instruction takes")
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
			at++
			switch tag {
			case gatherOffsets:
				sources[tag] = t.value(at).value
				t.expect(fits(types.ArrayOf(types.Vector(types.Int, 2), ir.MaxComps), sources[tag]), "four offsets")
			case ir.TexOffset, ir.TexDdx, ir.TexDdy:
				sources[tag] = t.numbers(t.words(at), image.Axes())
			default:
				sources[tag] = t.numbers(t.words(at), 1)
			}
		}
	}
	return sources
}

// query asks GLSL's function about an image.
func (t *translator) query() {
	p := t.pointer(2)
	args := []object{{typ: p.typ}}
	family := "texture"
	if p.typ.glsl.Kind == types.Image {
		family = "image"
	}
	name := strings.TrimPrefix(string(t.in.Op), "ImageQuery")
	switch name {
	case "SizeLod":
		name = "Size"
		args = append(args, objectOf(types.IntType, t.Value(t.integer(3))))
	case "Lod":
		t.imageAt(2, types.Sampler)
		axes := p.typ.glsl.Axes()
		name = "QueryLod"
		args = append(args, objectOf(types.Vector(types.Float, axes), t.numbers(t.words(3), axes)))
	case "Levels":
		name = "QueryLevels"
	}
	call := t.resolve("i:"+family+name, args)
	call.Ref = t.deref(p)
	call.Access = p.root.access
	t.defineResult(call)
}

// texelAddress returns the first sources of an op on a storage image.
func (t *translator) texelAddress(p *pointer, coordinate, sample emit.Vec) []ir.Value {
	t.expect(p.typ.glsl.Kind == types.Image, "a storage image")
	image := t.deref(&pointer{root: p.root, path: p.path})
	size := min(builtin.Coordinates(p.typ.glsl), 3) // the faces and layers of a cube array share one coordinate
	position := t.Def(t.numbers(coordinate, size)[0])
	return []ir.Value{image, position, t.Def(sample)}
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
	p := t.pointer(2)
	size := t.typ(0).glsl.Rows
	if p.typ.glsl.Form == types.Subpass {
		texel := builtin.LoadSubpass(&t.Emitter, t.deref(p), p.typ.glsl, t.sampleAt(p, 4))
		t.define(texel.Resize(size))
		return
	}
	address := t.texelAddress(p, t.words(3), t.sampleAt(p, 4))
	v := t.B.Intrinsic(ir.OpImageLoad, 32, ir.MaxComps, address...)
	t.describeImage(v, p)
	t.addTexelAccess(v, 4)
	t.define(t.Result(v).Resize(size))
}

func (t *translator) writeImage() {
	p := t.pointer(0)
	texel := t.numbers(t.words(2).Resize(ir.MaxComps), ir.MaxComps)[0]
	address := t.texelAddress(p, t.words(1), t.sampleAt(p, 3))
	v := t.B.Intrinsic(ir.OpImageStore, 0, 0, append(address, t.Def(texel))...)
	t.describeImage(v, p)
	t.addTexelAccess(v, 3)
}

// addTexelAccess reads the operands that stand for Coherent and Volatile in Vulkan's memory model.
func (t *translator) addTexelAccess(v ir.Value, at int) {
	in := t.s.At(v)
	in.Set(ir.Access, in.Get(ir.Access)|t.accessOperand(at, texelAvailable|texelVisible, texelVolatile))
}
