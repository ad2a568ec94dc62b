package script

import (
	"math"
	"slices"

	"nirlab/internal/machine"
)

var (
	depthModes = map[string]*[4]machine.Channel{
		"luminance": {machine.Red, machine.Red, machine.Red, machine.One},
		"intensity": {machine.Red, machine.Red, machine.Red, machine.Red},
		"alpha":     {machine.Zero, machine.Zero, machine.Zero, machine.Red},
		"red":       {machine.Red, machine.Zero, machine.Zero, machine.One},
	}
	compareFuncs = map[string]machine.Comparison{
		"never": 0, "less": machine.Less, "equal": machine.Equal, "greater": machine.Greater,
		"lequal": machine.Less | machine.Equal, "gequal": machine.Greater | machine.Equal,
		"notequal": machine.Less | machine.Greater, "always": machine.Less | machine.Equal | machine.Greater,
	}
	filters = map[string]machine.Sampler{
		"nearest":                {},
		"linear":                 {MinLinear: true},
		"nearest_mipmap_nearest": {Mipmaps: true},
		"linear_mipmap_nearest":  {Mipmaps: true, MinLinear: true},
		"nearest_mipmap_linear":  {Mipmaps: true, MipLinear: true},
		"linear_mipmap_linear":   {Mipmaps: true, MipLinear: true, MinLinear: true},
	}
	wraps = map[string]machine.Wrap{
		"repeat": machine.Repeat, "clamp_to_edge": machine.ClampToEdge, "clamp_to_border": machine.ClampToBorder,
	}
	channels = map[string]machine.Channel{
		"red": machine.Red, "green": machine.Green, "blue": machine.Blue, "alpha": machine.Alpha,
	}
)

// textureParameter changes the sampler of the texture that was made last.
func (r *runner) textureParameter(l *line) {
	if r.lastTexture == nil {
		l.failf("texparameter comes before any texture")
		return
	}
	l.word() // the target, which is that texture's
	s := &r.lastTexture.Sampler
	levels := len(r.lastTexture.Levels)
	switch name := l.word(); name {
	case "min":
		filter := choice(l, "filter", filters)
		s.MinLinear = filter.MinLinear
		s.Mipmaps = filter.Mipmaps
		s.MipLinear = filter.MipLinear
	case "mag":
		s.MagLinear = choice(l, "filter", filters).MinLinear
	case "wrap_s", "wrap_t", "wrap_r":
		s.Wrap[slices.Index([]string{"wrap_s", "wrap_t", "wrap_r"}, name)] = choice(l, "wrap mode", wraps)
	case "border_color":
		s.Border = machine.FloatTexel(l.floats(4))
	case "lod_bias":
		s.LodBias = l.float()
	case "base_level":
		s.BaseLevel = l.count("level", math.MaxInt32)
	case "max_level":
		s.HiddenLevels = max(levels-1-l.count("level", math.MaxInt32), 0)
	case "compare_func":
		s.Compare = choice(l, "comparison", compareFuncs)
	case "depth_mode":
		// From GLSL 1.30 on a comparison gives one float, whatever the mode.
		s.Swizzle = choice(l, "depth mode", depthModes)
		if r.requirements.GLSL >= 130 {
			s.Swizzle = depthModes["intensity"]
		}
	case "swizzle_r":
		s.Swizzle = &[4]machine.Channel{choice(l, "channel", channels), machine.Green, machine.Blue, machine.Alpha}
	default:
		l.unsupported("texture parameter", name)
	}
}
