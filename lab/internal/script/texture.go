package script

import (
	"math"
	"slices"

	"nirlab/internal/machine"
)

var (
	red   = machine.FloatTexel([4]float32{1, 0, 0, 1})
	green = machine.FloatTexel([4]float32{0, 1, 0, 1})
	blue  = machine.FloatTexel([4]float32{0, 0, 1, 1})
	white = machine.FloatTexel([4]float32{1, 1, 1, 1})

	flat = machine.Shape{Axes: 2}

	// isUnorm8 lists the formats that textures can have.
	isUnorm8 = map[string]bool{"GL_RGBA": true, "GL_RGBA8": true, "GL_RGBA16F": false, "GL_RGBA32F": false}
)

// paint returns a level whose texels are a function of their position.
func paint(size [3]int, color func(x, y int) machine.Texel) machine.Level {
	level := machine.NewLevel(size[0], size[1], size[2])
	for i := range level.Texels {
		level.Texels[i] = color(i%size[0], i/size[0]%size[1])
	}
	return level
}

// textureSize reads that many extents. The others are 1.
func textureSize(l *line, extents int) [3]int {
	size := [3]int{1, 1, 1}
	room := maxTexels
	for axis := range extents {
		size[axis] = max(l.count("texture size", room), 1)
		room /= size[axis]
	}
	return size
}

func (r *runner) bindTexture(unit int, texture *machine.Texture) {
	r.resources.Textures[unit], r.lastTexture = texture, texture
}

// rgbwTexture makes a texture of red, green, blue and white quarters.
func (r *runner) rgbwTexture(l *line) {
	if l.accept("1D") || l.accept("1DArray") || l.accept("2DArray") || l.accept("3D") {
		l.unsupported("texture", "rgbw, other than 2D")
	}
	unit, size := l.count("unit", maxBinding), textureSize(l, 2)
	texture := &machine.Texture{Shape: flat, Unorm8: !l.more() || choice(l, "format", isUnorm8)}
	texture.Levels = []machine.Level{paint(size, func(x, y int) machine.Texel {
		return [2][2]machine.Texel{{red, green}, {blue, white}}[min(y/max(size[1]/2, 1), 1)][min(x/max(size[0]/2, 1), 1)]
	})}
	r.bindTexture(unit, texture)
}

// miptreeTexture makes an 8x8 texture whose levels are red, green, blue and white.
func (r *runner) miptreeTexture(l *line) {
	texture := &machine.Texture{Shape: flat, Unorm8: true, Sampler: machine.Sampler{Mipmaps: true}}
	for i, color := range []machine.Texel{red, green, blue, white} {
		texture.Levels = append(texture.Levels, paint([3]int{8 >> i, 8 >> i, 1}, func(int, int) machine.Texel { return color }))
	}
	r.bindTexture(l.count("unit", maxBinding), texture)
}

// checkerboardTexture makes a texture of four squares in two colours.
func (r *runner) checkerboardTexture(l *line) {
	unit := l.count("unit", maxBinding)
	if level := l.word(); level != "0" {
		l.unsupported("checkerboard level", level)
	}
	size := textureSize(l, 2)
	colors := [2]machine.Texel{machine.FloatTexel(l.floats(4)), machine.FloatTexel(l.floats(4))}
	level := paint(size, func(x, y int) machine.Texel {
		return machine.RoundToUnorm8(colors[(x/max(size[0]/2, 1)^y/max(size[1]/2, 1))&1])
	})
	r.bindTexture(unit, &machine.Texture{Shape: flat, Unorm8: true, Levels: []machine.Level{level}})
}

// shadowTexture returns the command that makes a depth texture, rising from 0 to 1 along x.
func shadowTexture(shape machine.Shape) command {
	return func(r *runner, l *line) {
		unit, extents := l.count("unit", maxBinding), shape.Axes
		if shape.Arrayed {
			extents++
		}
		size := textureSize(l, extents)
		level := paint(size, func(x, _ int) machine.Texel {
			return machine.Texel{math.Float32bits(float32(x) / float32(max(size[0]-1, 1)))}
		})
		sampler := machine.Sampler{Compare: machine.Greater, Swizzle: depthModes["luminance"]}
		r.bindTexture(unit, &machine.Texture{Shape: shape, Levels: []machine.Level{level}, Sampler: sampler})
	}
}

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
	repeats  = map[string]bool{"repeat": true, "clamp_to_edge": false}
	channels = map[string]machine.Channel{"red": machine.Red, "green": machine.Green, "blue": machine.Blue, "alpha": machine.Alpha}
)

// textureParameter changes the sampler of the texture that was made last.
func (r *runner) textureParameter(l *line) {
	if r.lastTexture == nil {
		l.failf("texparameter comes before any texture")
		return
	}
	l.word() // the target, which is that texture's
	s, levels := &r.lastTexture.Sampler, len(r.lastTexture.Levels)
	switch name := l.word(); name {
	case "min":
		filter := choice(l, "filter", filters)
		s.MinLinear, s.Mipmaps, s.MipLinear = filter.MinLinear, filter.Mipmaps, filter.MipLinear
	case "mag":
		s.MagLinear = choice(l, "filter", filters).MinLinear
	case "wrap_s", "wrap_t", "wrap_r":
		s.Repeat[slices.Index([]string{"wrap_s", "wrap_t", "wrap_r"}, name)] = choice(l, "wrap mode", repeats)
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
		if s.Swizzle = choice(l, "depth mode", depthModes); r.requirements.GLSL >= 130 {
			s.Swizzle = depthModes["intensity"]
		}
	case "swizzle_r":
		s.Swizzle = &[4]machine.Channel{choice(l, "channel", channels), machine.Green, machine.Blue, machine.Alpha}
	default:
		l.unsupported("texture parameter", name)
	}
}

// madeTexture reads the unit of a texture that the script has made.
func (r *runner) madeTexture(l *line) (int, *machine.Texture) {
	unit := l.count("unit", maxBinding)
	texture := r.resources.Textures[unit]
	if texture == nil {
		l.failf("the script has put no texture on unit %d", unit)
	}
	return unit, texture
}

func (r *runner) imageTexture(l *line) {
	unit, texture := r.madeTexture(l)
	choice(l, "format", isUnorm8)
	r.resources.Images[unit] = texture
}

// textureFramebuffer makes a texture the target of draws, clears and probes.
func (r *runner) textureFramebuffer(l *line) {
	_, texture := r.madeTexture(l)
	if l.more() {
		l.unsupported("second colour attachment", l.word())
	}
	if l.err == nil {
		r.setTarget(&texture.Levels[0], texture.Unorm8)
	}
}
