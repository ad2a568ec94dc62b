package types

import (
	"sync"

	"nirlab/compiler/internal/glsl/lang"
)

// shape is one of the shapes that samplers and images come in, with the
// dialects that have each variant. A zero Feature marks a missing variant.
type shape struct {
	suffix                        string
	dim                           Dim
	arrayed                       bool
	float, integer, shadow, image lang.Feature
}

func shapes() []shape {
	const never = lang.Never
	var (
		none           lang.Feature
		core           = lang.Since(110, 100)
		desktopInteger = lang.Since(130, never, "EXT_gpu_shader4")
		desktopImage   = lang.Since(420, never, "ARB_shader_image_load_store")
		array1D        = desktopInteger.Or("EXT_texture_array")
		bufferES       = []string{"EXT_texture_buffer", "OES_texture_buffer"}
		buffer         = lang.Since(140, 320, "EXT_gpu_shader4").Or(bufferES...)
		bufferImage    = lang.Since(420, 320, "ARB_shader_image_load_store").Or(bufferES...)
		cubeArrayES    = []string{"EXT_texture_cube_map_array", "OES_texture_cube_map_array"}
		cubeArrayImage = lang.Since(420, 320, "ARB_shader_image_load_store").Or(cubeArrayES...)
		rectInteger    = lang.Since(140, never, "EXT_gpu_shader4")
		ms             = lang.Since(150, 310, "ARB_texture_multisample")
		msArray        = lang.Since(150, 320, "ARB_texture_multisample", "OES_texture_storage_multisample_2d_array")
		external       = lang.Only("OES_EGL_image_external", "OES_EGL_image_external_essl3")
	)
	return []shape{
		{"1D", Dim1D, false, lang.Desktop, desktopInteger, lang.Desktop, desktopImage},
		{"2D", Dim2D, false, core, lang.Integers, lang.Since(110, 300, "EXT_shadow_samplers"), lang.Images},
		{"3D", Dim3D, false, lang.Since(110, 300, "OES_texture_3D"), lang.Integers, none, lang.Images},
		{"Cube", DimCube, false, core, lang.Integers, lang.Integers, lang.Images},
		{"2DRect", DimRect, false, lang.TextureRectangle, rectInteger, lang.TextureRectangle, desktopImage},
		{"1DArray", Dim1D, true, array1D, desktopInteger, array1D, desktopImage},
		{"2DArray", Dim2D, true, lang.TextureArrays, lang.Integers, lang.TextureArrays, lang.Images},
		{"CubeArray", DimCube, true, lang.CubeArrays, lang.CubeArrays, lang.CubeArrays, cubeArrayImage},
		{"Buffer", DimBuffer, false, buffer, buffer, none, bufferImage},
		{"2DMS", DimMultisample, false, ms, ms, none, desktopImage},
		{"2DMSArray", DimMultisample, true, msArray, msArray, none, desktopImage},
		{"ExternalOES", DimExternal, false, external, none, none, none},
	}
}

// Opaques returns the sampler and image types.
var Opaques = sync.OnceValue(func() (list []Builtin) {
	for _, s := range shapes() {
		add := func(name string, kind, texel Kind, shadow bool, feature lang.Feature) {
			if feature == nil {
				return
			}
			reserved := lang.Since(lang.Never, 300)
			switch {
			case kind == Image || s.dim == DimBuffer:
				reserved = lang.GLSL130
			case s.dim == DimExternal || s.dim == DimCube && s.arrayed:
				reserved = lang.Nowhere
			}
			t := &Type{Kind: kind, Name: name, Dim: s.dim, Arrayed: s.arrayed, Shadow: shadow, Texel: texel}
			list = append(list, Builtin{t, feature, reserved})
		}
		add("sampler"+s.suffix, Sampler, Float, false, s.float)
		add("sampler"+s.suffix+"Shadow", Sampler, Float, true, s.shadow)
		add("image"+s.suffix, Image, Float, false, s.image)
		for _, texel := range []Kind{Int, Uint} {
			add(prefixes[texel]+"sampler"+s.suffix, Sampler, texel, false, s.integer)
			add(prefixes[texel]+"image"+s.suffix, Image, texel, false, s.image)
		}
	}
	return list
})

// Axes is how many coordinates address one layer of a sampler or an image.
func (t *Type) Axes() int {
	switch t.Dim {
	case Dim1D, DimBuffer:
		return 1
	case Dim3D, DimCube:
		return 3
	}
	return 2
}
