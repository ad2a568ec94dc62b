package script

import (
	"math"

	"nirlab/internal/machine"
)

// format says what a texture keeps of a colour.
type format struct{ unorm8, redOnly, integer bool }

var (
	rgba8   = format{unorm8: true}
	formats = map[string]format{
		"GL_RGBA": rgba8, "GL_RGBA8": rgba8, "GL_COMPRESSED_RGBA": rgba8,
		"GL_RGBA16F": {}, "GL_RGBA32F": {}, "GL_R11F_G11F_B10F": {},
		"GL_R32F": {redOnly: true}, "GL_R32I": {redOnly: true, integer: true},
	}
)

func (f format) keep(color machine.Texel) machine.Texel {
	switch {
	case f.unorm8:
		return machine.RoundToUnorm8(color)
	case f.redOnly && f.integer:
		return machine.Texel{color[0], 0, 0, 1}
	case f.redOnly:
		return rgb(math.Float32frombits(color[0]), 0, 0)
	}
	return color
}

func rgb(r, g, b float32) machine.Texel { return machine.FloatTexel([4]float32{r, g, b, 1}) }
