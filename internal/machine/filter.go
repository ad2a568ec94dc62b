package machine

import (
	"cmp"
	"math"
)

// Sampler is how a texture that has levels is filtered. The zero value reads
// the nearest texel of the base level, and clamps to the edge.
type Sampler struct {
	MinLinear, MagLinear bool
	Mipmaps              bool // choose a level by the level of detail
	MipLinear            bool // and blend the two nearest
	Wrap                 [3]Wrap
	Border               Texel
	LodBias              float32
	BaseLevel            int
	HiddenLevels         int // at the small end
	Compare              Comparison
	Swizzle              *[4]Channel // nil leaves the channels as they are
}

// Wrap is what lies beyond the edge of a texture.
type Wrap uint8

// The ways to wrap.
const (
	ClampToEdge Wrap = iota
	Repeat
	ClampToBorder
)

// Comparison is the set of outcomes that pass, when a reference is compared with a depth.
type Comparison uint8

// The outcomes.
const (
	Less Comparison = 1 << iota
	Equal
	Greater
)

// Passes reports whether the comparison of a with b is in the set.
func (c Comparison) Passes(a, b float32) bool {
	return c&Less != 0 && a < b || c&Equal != 0 && a == b || c&Greater != 0 && a > b
}

// Channel is where a swizzle takes a channel from.
type Channel uint8

// The channels.
const (
	Red Channel = iota
	Green
	Blue
	Alpha
	Zero
	One
)

// filter reads a texture that has levels, as section 8.14 of OpenGL 4.6 describes.
func (t *Texture) filter(point [4]float32, l *Lookup) Texel {
	s := &t.Sampler
	levels := t.visibleLevels()
	if l.Gather {
		return t.gather(&levels[0], point, l)
	}
	lod := l.Lod + s.LodBias
	linear := lod > 0 && s.MinLinear || lod <= 0 && s.MagLinear
	level := t.levelFor(lod)
	lower := int(level)
	if float32(lower) == level {
		return t.filterLevel(&levels[lower], point, l, linear)
	}
	var sum [4]float32
	accumulate(&sum, t.filterLevel(&levels[lower], point, l, linear), float32(lower+1)-level)
	accumulate(&sum, t.filterLevel(&levels[lower+1], point, l, linear), level-float32(lower))
	return FloatTexel(sum)
}

// levelFor returns the level that is read at a level of detail: a fraction, where two are blended.
func (t *Texture) levelFor(lod float32) float32 {
	level := clamp(lod, 0, float32(t.Size(0)[3]-1))
	switch {
	case t.Levels == nil || t.Sampler.MipLinear:
		return level
	case t.Sampler.Mipmaps:
		return float32(math.Ceil(float64(level)+0.5)) - 1
	}
	return 0
}

func (t *Texture) filterLevel(level *Level, point [4]float32, l *Lookup, linear bool) Texel {
	if !linear || t.Integer {
		position, _ := t.footprint(level, point, l, 0)
		return t.read(level, position, l)
	}
	first, fraction := t.footprint(level, point, l, 0.5)
	var sum [4]float32
	for corner := range 1 << t.Axes {
		position, weight := first, float32(1)
		for axis := range t.Axes {
			if corner>>axis&1 == 0 {
				weight *= 1 - fraction[axis]
			} else {
				weight *= fraction[axis]
				position[axis]++
			}
		}
		accumulate(&sum, t.read(level, position, l), weight)
	}
	return FloatTexel(sum)
}

func (t *Texture) gather(level *Level, point [4]float32, l *Lookup) (result Texel) {
	first, _ := t.footprint(level, point, l, 0.5)
	for i, corner := range [...][2]int32{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		result[i] = t.read(level, [3]int32{first[0] + corner[0], first[1] + corner[1], first[2]}, l)[l.Channel]
	}
	return result
}

// footprint returns the texel that holds the point once it is moved back by a
// part of a texel, and how far into that texel it then lies.
func (t *Texture) footprint(
	level *Level, point [4]float32, l *Lookup, back float32,
) (position [3]int32, fraction [3]float32) {
	const far = 1 << 24
	for axis := range t.Axes {
		at := clamp(float32(point[axis]*float32(level.Size[axis]))-back, -far, far)
		whole := float32(math.Floor(float64(at)))
		position[axis] = int32(whole) + l.Offset[axis]
		fraction[axis] = at - whole
	}
	if t.Arrayed && t.Axes < len(position) {
		position[t.Axes] = int32(clamp(point[t.Axes], 0, far))
	}
	return position, fraction
}

// read returns one texel: wrapped, compared and swizzled.
func (t *Texture) read(level *Level, position [3]int32, l *Lookup) Texel {
	texel := t.wrapped(level, position)
	one := math.Float32bits(1)
	if l.Shadow {
		passes := t.Sampler.Compare.Passes(clamp(l.Reference, 0, 1), math.Float32frombits(texel[Red]))
		texel[Red] = 0
		if passes {
			texel[Red] = one
		}
	}
	if t.Sampler.Swizzle != nil {
		if t.Integer {
			one = 1
		}
		sources := [...]uint32{texel[Red], texel[Green], texel[Blue], texel[Alpha], Zero: 0, One: one}
		for i, channel := range t.Sampler.Swizzle {
			texel[i] = sources[channel]
		}
	}
	return texel
}

func (t *Texture) wrapped(level *Level, position [3]int32) Texel {
	for axis, extent := range level.Size {
		switch size, wrap := int32(extent), t.Sampler.Wrap[axis]; {
		case axis >= t.Axes || wrap == ClampToEdge:
			position[axis] = min(max(position[axis], 0), size-1)
		case wrap == Repeat:
			position[axis] = (position[axis]%size + size) % size
		}
	}
	return *cmp.Or(level.At(position), &t.Sampler.Border)
}

func accumulate(sum *[4]float32, texel Texel, weight float32) {
	for i, bits := range texel {
		sum[i] += float32(math.Float32frombits(bits) * weight)
	}
}
