package machine

import (
	"math"

	"nirlab/internal/limits"
)

// Texel is the bits of four channels: floats, or integers in an integer texture.
type Texel = [4]uint32

// FloatTexel returns the texel of four floats.
func FloatTexel(channels [4]float32) (texel Texel) {
	for i, channel := range channels {
		texel[i] = math.Float32bits(channel)
	}
	return texel
}

// Shape is how a texture is addressed. Like a surface's state in hardware, it
// belongs to what is bound, not to the instruction that reads it.
type Shape struct {
	Axes    int  // coordinates before the layer: 1, 2 or 3, and 3 for a cube
	Cube    bool // the coordinates are a direction
	Rect    bool // the coordinates count texels
	Arrayed bool // a layer follows the coordinates
	Integer bool // the channels are integers
}

// Level is one mipmap level. The layers of an array follow its last axis.
type Level struct {
	Size   [3]int // 1 along an axis that the texture lacks
	Texels []Texel
}

// NewLevel returns a level of zeros.
func NewLevel(width, height, depth int) Level {
	return Level{Size: [3]int{width, height, depth}, Texels: make([]Texel, width*height*depth)}
}

// At returns the texel at a position, or nil outside the level.
func (l *Level) At(position [3]int32) *Texel {
	index := 0
	for axis := len(position) - 1; axis >= 0; axis-- {
		if position[axis] < 0 || int(position[axis]) >= l.Size[axis] {
			return nil
		}
		index = index*l.Size[axis] + int(position[axis])
	}
	return &l.Texels[index]
}

// Texture is what a sampler or an image is bound to. One without Levels is
// seeded: its texels are a function of Seed and of every argument of a lookup.
type Texture struct {
	Shape
	Levels  []Level
	Sampler Sampler
	Format  Format

	view Format // in which an image reads and writes the bits of each texel, if that is not Format

	Seed    Seed
	Written map[[3]int32]Texel // what shaders stored in a seeded image
}

// What a seeded texture answers when it is asked about itself.
const (
	seededLevels  = 6
	seededSamples = 4
	seededLayers  = 4
)

var seededSize = [3]int{64, 32, 16}

// Size returns the extent of each axis at a level, then the number of layers.
// The fourth channel is the number of levels.
func (t *Texture) Size(level int32) (size Texel) {
	axes := t.Axes
	if t.Cube {
		axes = 2
	}
	extent, layers := seededSize, seededLayers
	size[3] = seededLevels
	if levels := t.visibleLevels(); len(levels) > 0 {
		extent = levels[0].Size
		layers = extent[min(axes, 2)]
		size[3] = uint32(len(levels))
	} else if t.Cube {
		extent[1] = extent[0]
	}
	for axis := range axes {
		size[axis] = uint32(max(extent[axis]>>uint32(level), 1))
	}
	if t.Arrayed {
		size[axes] = uint32(layers)
	}
	return size
}

// Samples returns the number of samples in a texel.
func (t *Texture) Samples() uint32 {
	if t.Levels == nil {
		return seededSamples
	}
	return 1
}

// Fetch returns the texel at an integer position, whose unused axes are
// ignored. level is the sample's number in a multisampled texture. Outside a
// texture that has levels, the texel is 0.
func (t *Texture) Fetch(position [3]int32, level int32) Texel {
	position = t.Trim(position)
	if t.Levels == nil {
		if texel, ok := t.Written[position]; ok {
			return texel
		}
		return t.Format.Keep(t.seededTexel(position, level))
	}
	if levels := t.visibleLevels(); level >= 0 && int(level) < len(levels) {
		if texel := levels[level].At(position); texel != nil {
			return t.viewed(*texel)
		}
	}
	return Texel{}
}

func (t *Texture) viewed(texel Texel) Texel {
	if t.view == (Format{}) {
		return texel
	}
	return t.view.unpack(t.Format.pack(texel))
}

// AsImage returns the texture's first level as an image of some format. If the
// two formats differ in size, loads give 0 and stores do nothing (OpenGL 4.6, 8.26).
func (t *Texture) AsImage(format Format) *Texture {
	image := &Texture{Shape: t.Shape, Levels: t.Levels[:1], Format: t.Format}
	image.Integer = format.IsInteger()
	if format.TexelBits() != t.Format.TexelBits() {
		image.Levels = []Level{{}}
	} else if format != t.Format {
		image.view = format
	}
	return image
}

// Store writes a texel of an image. Outside a texture that has levels, it does nothing.
func (t *Texture) Store(position [3]int32, texel Texel) {
	position = t.Trim(position)
	if t.view == (Format{}) {
		texel = t.Format.Keep(texel)
	} else {
		texel = t.Format.unpack(t.view.pack(texel))
	}
	if t.Levels == nil {
		if t.Written == nil {
			t.Written = map[[3]int32]Texel{}
		}
		limits.Enforce(len(t.Written), limits.SeededTexels, "texels of images")
		t.Written[position] = texel
	} else if target := t.Levels[0].At(position); target != nil {
		*target = texel
	}
}

// Trim zeroes the axes of a position that the texture lacks.
func (t *Texture) Trim(position [3]int32) [3]int32 {
	used := t.Axes
	if t.Arrayed {
		used++
	}
	clear(position[min(used, len(position)):])
	return position
}

// visibleLevels returns the levels from the sampler's base level to its last.
func (t *Texture) visibleLevels() []Level {
	if t.Levels == nil {
		return nil
	}
	base := min(t.Sampler.BaseLevel, len(t.Levels)-1)
	return t.Levels[base:max(len(t.Levels)-t.Sampler.HiddenLevels, base+1)]
}
