package builtin

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/lang"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// addImages adds the functions of one type of image.
func addImages(g group, t *types.Type) {
	texel := Param{Type: types.Vector(t.Texel, 4)}
	word := Param{Type: types.Vector(t.Texel, 1)}
	params := func(role Role, data ...Param) []Param {
		return slices.Concat([]Param{{t, role}}, imageAddress(t), data)
	}
	g.with(lang.Images).overload("imageLoad", texel.Type, params(ReadImage), image(ir.OpImageLoad, 0))
	g.with(lang.Images).overload("imageStore", types.VoidType, params(WriteImage, texel), image(ir.OpImageStore, 0))
	onlyImage := []Param{{t, Opaque}}
	sizes := g.with(lang.Since(430, 310, "ARB_shader_image_size"))
	sizes.overload("imageSize", sizeType(t), onlyImage, image(ir.OpImageSize, 0))
	if t.Dim == types.DimMultisample {
		g.with(sampleQueries).overload("imageSamples", types.IntType, onlyImage, image(ir.OpImageSamples, 0))
	}
	if t.Texel == types.Float {
		floats := g.with(lang.Since(450, 320, "ARB_ES3_1_compatibility", "OES_shader_image_atomic"))
		exchange := image(ir.OpImageAtomic, ir.AtomicExchange)
		floats.overload("imageAtomicExchange", word.Type, params(UpdateImage, word), exchange)
		update := func(feature lang.Feature, name string, operation int32) {
			g.with(feature).overload(name, word.Type, params(UpdateImage, word), image(ir.OpImageAtomic, operation))
		}
		update(floatAdditions, "imageAtomicAdd", ir.AtomicFAdd)
		update(floatAtomics2, "imageAtomicMin", ir.AtomicFMin)
		update(floatAtomics2, "imageAtomicMax", ir.AtomicFMax)
		return
	}
	updates := g.with(lang.Since(420, 320, "ARB_shader_image_load_store", "OES_shader_image_atomic"))
	for _, a := range atomics {
		operation := a.unsigned
		if t.Texel == types.Int {
			operation = a.signed
		}
		updates.overload("imageAtomic"+a.name, word.Type, params(UpdateImage, word), image(ir.OpImageAtomic, operation))
	}
	updates.overload("imageAtomicCompSwap", word.Type, params(UpdateImage, word, word), image(ir.OpImageAtomicSwap, 0))
}

// imageAddress returns the parameters that pick a texel. The faces and layers
// of a cube array share one coordinate.
func imageAddress(t *types.Type) []Param {
	address := []Param{{Type: types.Vector(types.Int, min(Coordinates(t), 3))}}
	if t.Dim == types.DimMultisample {
		address = append(address, Param{Type: types.IntType})
	}
	return address
}

func image(op ir.Op, operation int32) Expansion {
	return func(c *Call) emit.Value {
		t := c.Overload.Params[0].Type
		args := c.Args[1:]
		if len(args) > 0 && t.Dim != types.DimMultisample { // the op takes a sample for every image
			args = slices.Insert(slices.Clone(args), 1, c.Value(emit.Int(0)))
		}
		v := c.intrinsic(op, args...)
		in := c.B.S.At(v)
		DescribeTexture(in, t)
		in.Set(ir.Access, c.Access)
		if op.Has(ir.Atomic) {
			in.Set(ir.Atomic, operation)
		}
		if !op.Is(ir.HasResult) {
			return nil
		}
		return c.Value(c.Result(v))
	}
}
