package script

import (
	"math"

	"nirlab/internal/machine"
)

var (
	// palette is the colours of piglit's textures: red, green, blue and white, then their mixes and black.
	palette = []machine.Texel{
		rgb(1, 0, 0), rgb(0, 1, 0), rgb(0, 0, 1), white,
		rgb(1, 1, 0), rgb(1, 0, 1), rgb(0, 1, 1), rgb(0, 0, 0),
	}
	white = rgb(1, 1, 1)

	flat   = machine.Shape{Axes: 2}
	shapes = map[string]machine.Shape{
		"1D": {Axes: 1}, "2D": flat, "3D": {Axes: 3},
		"1DArray": {Axes: 1, Arrayed: true}, "2DArray": {Axes: 2, Arrayed: true},
	}
)

// pattern gives each texel its colour.
type pattern func(x, y, z int) machine.Texel

func solid(color machine.Texel) pattern { return func(int, int, int) machine.Texel { return color } }

// tiles repeats two rows of two colours.
func tiles(tile [3]int, colors [4][4]float32) pattern {
	return func(x, y, _ int) machine.Texel { return machine.FloatTexel(colors[y/tile[1]%2*2+x/tile[0]%2]) }
}

func paint(size [3]int, color pattern) machine.Level {
	level := machine.NewLevel(size[0], size[1], size[2])
	for i := range level.Texels {
		level.Texels[i] = color(i%size[0], i/size[0]%size[1], i/size[0]/size[1])
	}
	return level
}

func levelBytes(size [3]int) int {
	return size[0] * size[1] * size[2] * len(machine.Texel{}) * machine.WordBytes
}

// makeTexture puts a texture of one level on a unit.
func (r *runner) makeTexture(
	unit int, shape machine.Shape, f machine.Format, size [3]int, color pattern,
) *machine.Texture {
	r.spend(levelBytes(size))
	shape.Integer = f.IsInteger()
	level := paint(size, func(x, y, z int) machine.Texel { return f.Keep(color(x, y, z)) })
	texture := &machine.Texture{Shape: shape, Format: f, Levels: []machine.Level{level}}
	r.resources.Textures[unit] = texture
	r.lastTexture = texture
	return texture
}

func readUnit(l *line) int { return l.count("unit", maxBinding) }

// textureSize reads the extents that a shape has. The others are 1.
func textureSize(l *line, shape machine.Shape) [3]int {
	size := [3]int{1, 1, 1}
	room := maxTexels
	extents := shape.Axes
	if shape.Arrayed {
		extents++
	}
	for axis := range extents {
		size[axis] = max(l.count("texture size", room), 1)
		room /= size[axis]
	}
	return size
}

// baseLevelSize reads a level, which must be the first, and its size.
func baseLevelSize(l *line) [3]int {
	if level := l.word(); level != "0" {
		l.unsupported("texture level", level)
	}
	return textureSize(l, flat)
}

// rgbwTexture makes a texture of red, green, blue and white quarters.
func (r *runner) rgbwTexture(l *line) {
	unit := readUnit(l)
	size := textureSize(l, flat)
	f := rgba8
	if l.more() {
		f = choice(l, "format", formats)
	}
	half := func(at, axis int) int { return min(at/max(size[axis]/2, 1), 1) }
	r.makeTexture(unit, flat, f, size, func(x, y, _ int) machine.Texel { return palette[2*half(y, 1)+half(x, 0)] })
}

// paletteTexture returns the command that makes a texture with a texel for each of the palette's first colours.
func paletteTexture(shape machine.Shape, size [3]int) command {
	return func(r *runner, l *line) {
		r.makeTexture(readUnit(l), shape, rgba8, size, func(x, y, z int) machine.Texel {
			return palette[x+size[0]*(y+size[1]*z)]
		})
	}
}

// layeredTexture returns the command that makes an array whose layers take turns through some colours.
func layeredTexture(axes int, colors []machine.Texel) command {
	return func(r *runner, l *line) {
		shape := machine.Shape{Axes: axes, Arrayed: true}
		r.makeTexture(readUnit(l), shape, rgba8, textureSize(l, shape), func(x, y, z int) machine.Texel {
			return colors[[...]int{x, y, z}[axes]%len(colors)]
		})
	}
}

// miptreeTexture makes an 8x8 texture whose levels are red, green, blue and white.
func (r *runner) miptreeTexture(l *line) {
	const side = 8
	texture := r.makeTexture(readUnit(l), flat, rgba8, [3]int{side, side, 1}, solid(palette[0]))
	texture.Sampler.Mipmaps = true
	for i := 1; side>>i > 0; i++ {
		texture.Levels = append(texture.Levels, paint([3]int{side >> i, side >> i, 1}, solid(palette[i])))
	}
}

// checkerboardTexture makes a texture of four squares in two colours.
func (r *runner) checkerboardTexture(l *line) {
	unit := readUnit(l)
	size := baseLevelSize(l)
	first, second := l.floats(4), l.floats(4)
	square := [3]int{max(size[0]/2, 1), max(size[1]/2, 1)}
	r.makeTexture(unit, flat, rgba8, size, tiles(square, [4][4]float32{first, second, second, first}))
}

// quadsTexture makes a texture of tiles in four colours.
func (r *runner) quadsTexture(l *line) {
	unit := readUnit(l)
	size := baseLevelSize(l)
	tile := textureSize(l, flat)
	colors := [4][4]float32{l.floats(4), l.floats(4), l.floats(4), l.floats(4)}
	r.makeTexture(unit, flat, rgba8, size, tiles(tile, colors))
}

// integerTexture makes a texture whose red is x and whose green is y, given its blue and its alpha.
func (r *runner) integerTexture(l *line) {
	unit := readUnit(l)
	size := textureSize(l, flat)
	blue := l.bits()
	alpha := l.bits()
	name := l.word()
	if !formats[name].IsInteger() {
		l.unsupported("format", name)
	}
	r.makeTexture(unit, flat, formats[name], size, func(x, y, _ int) machine.Texel {
		return machine.Texel{uint32(x), uint32(y), blue, alpha}
	})
}

// textureStorage makes a blank texture, given its shape, format, number of levels and size.
func (r *runner) textureStorage(l *line) {
	const mostLevels = 16
	unit := readUnit(l)
	shape := choice(l, "texture target", shapes)
	f := choice(l, "format", formats)
	levels := l.count("number of levels", mostLevels)
	size := textureSize(l, shape)
	texture := r.makeTexture(unit, shape, f, size, solid(machine.Texel{}))
	for len(texture.Levels) < levels {
		for axis := range shape.Axes {
			size[axis] = max(size[axis]/2, 1)
		}
		r.spend(levelBytes(size))
		texture.Levels = append(texture.Levels, machine.NewLevel(size[0], size[1], size[2]))
	}
}

// shadowTexture returns the command that makes a depth texture, rising from 0 to 1 along x.
func shadowTexture(shape machine.Shape) command {
	return func(r *runner, l *line) {
		unit := readUnit(l)
		size := textureSize(l, shape)
		texture := r.makeTexture(unit, shape, machine.Format{}, size, func(x, _, _ int) machine.Texel {
			return machine.Texel{math.Float32bits(float32(x) / float32(max(size[0]-1, 1)))}
		})
		texture.Sampler = machine.Sampler{Compare: machine.Greater, Swizzle: depthModes["luminance"]}
	}
}

// madeTexture reads the unit of a texture that the script has made.
func (r *runner) madeTexture(l *line) (int, *machine.Texture) {
	unit := readUnit(l)
	texture := r.resources.Textures[unit]
	if texture == nil {
		l.failf("the script has put no texture on unit %d", unit)
	}
	return unit, texture
}

func (r *runner) imageTexture(l *line) {
	unit, texture := r.madeTexture(l)
	format := choice(l, "format", formats)
	if l.err == nil {
		r.resources.Images[unit] = texture.AsImage(format)
	}
}
