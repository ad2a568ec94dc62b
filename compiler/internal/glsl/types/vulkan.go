package types

import (
	"strings"

	"nirlab/compiler/internal/glsl/lang"
)

// Form tells apart the types of the kind Sampler.
type Form uint8

// The forms. All but the first are Vulkan's.
const (
	Combined     Form = iota // a texture with its sampler
	Texture                  // a texture alone
	SamplerState             // a sampler alone
	Subpass                  // an input attachment
)

func vulkanOpaques() (list []Builtin) {
	add := func(t Type) { list = append(list, Builtin{&t, lang.Vulkan, lang.Nowhere}) }
	for _, b := range Opaques() {
		if t := *b.Type; t.Kind == Sampler && !t.Shadow && t.Dim != DimExternal {
			t.Name = strings.Replace(t.Name, "sampler", "texture", 1)
			t.Form = Texture
			add(t)
		}
	}
	for _, name := range []string{"sampler", "samplerShadow"} {
		add(Type{Kind: Sampler, Form: SamplerState, Name: name, Dim: Dim2D, Texel: Float})
	}
	for _, texel := range []Kind{Float, Int, Uint} {
		name := prefixes[texel] + "subpassInput"
		add(Type{Kind: Sampler, Form: Subpass, Name: name, Dim: Dim2D, Texel: texel})
		add(Type{Kind: Sampler, Form: Subpass, Name: name + "MS", Dim: DimMultisample, Texel: texel})
	}
	return list
}

// WithSampler returns the combined type for a Texture.
func (t *Type) WithSampler() *Type { return Named(strings.Replace(t.Name, "texture", "sampler", 1)) }
