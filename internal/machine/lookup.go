package machine

import (
	"math"

	"nirlab/internal/fp"
)

// Lookup is the arguments of one lane's filtered read of a texture. Arguments
// that an instruction lacks stay 0.
type Lookup struct {
	Coord  [4]float32 // the axes, then the layer; further ones are ignored
	Offset [3]int32   // in texels
	Lod    float32    // explicit, or from GradientLod or QuadLod, plus any bias

	Shadow    bool // compare with Reference
	Reference float32

	Gather  bool // return one channel of four neighbours
	Channel int
}

// leastLod is the level of detail of a coordinate that does not change.
const leastLod = -8

// Sample returns the result of a lookup.
func (t *Texture) Sample(l *Lookup) Texel {
	point := t.locate(l.Coord)
	size := t.Size(0)
	for axis := range t.Axes {
		if l.Offset[axis] != 0 && !t.Cube && t.Levels == nil {
			point[axis] += float32(l.Offset[axis]) / float32(size[axis])
		}
	}
	if t.Levels == nil {
		return t.seededSample(point, l)
	}
	return t.filter(point, l)
}

// QuadLod returns the level of detail that a 2x2 quad's coordinates imply.
// All four lanes share it.
func (t *Texture) QuadLod(coords *[QuadLanes][4]float32) float32 {
	origin := t.locate(coords[0])
	right := t.locate(coords[1])
	above := t.locate(coords[2])
	var dx, dy [3]float32
	for axis := range t.Axes {
		dx[axis], dy[axis] = right[axis]-origin[axis], above[axis]-origin[axis]
	}
	return t.lod(dx, dy)
}

// GradientLod returns the level of detail for explicit derivatives of coord.
func (t *Texture) GradientLod(coord [4]float32, dx, dy [3]float32) float32 {
	size := t.Size(0)
	for _, d := range []*[3]float32{&dx, &dy} {
		switch {
		case t.Cube:
			// The quotient rule, for the direction divided by its major axis.
			major := coord[majorAxis(coord)]
			growth := d[majorAxis(coord)] / major
			for axis := range d {
				d[axis] = (d[axis] - float32(coord[axis]*growth)) / major
			}
		case t.Rect:
			d[0], d[1] = d[0]/float32(size[0]), d[1]/float32(size[1])
		}
	}
	return t.lod(dx, dy)
}

// QueryLod returns the level that a lookup would read, then the level of detail itself.
func (t *Texture) QueryLod(lod float32) Texel {
	lod += t.Sampler.LodBias
	return FloatTexel([4]float32{t.levelFor(lod), lod})
}

// lod returns the level of detail for derivatives of located coordinates.
func (t *Texture) lod(dx, dy [3]float32) float32 {
	size := t.Size(0)
	var alongX, alongY float32
	for axis := range t.Axes {
		scale := float32(size[axis])
		if t.Cube {
			scale = float32(size[0]) / 2 // a face spans -1 to 1
		}
		x, y := dx[axis]*scale, dy[axis]*scale
		alongX += float32(x * x)
		alongY += float32(y * y)
	}
	return clamp(float32(fp.Log2(float64(max(alongX, alongY))))/2, leastLod, math.MaxInt8)
}

// locate brings coordinates to the form that lookups share: from 0 to 1 across
// the texture, or on the unit cube, and with a whole layer. Shaders that do
// part of this themselves therefore read the same texel.
func (t *Texture) locate(coord [4]float32) (point [4]float32) {
	copy(point[:t.Axes], coord[:])
	switch {
	case t.Cube:
		major := abs(coord[majorAxis(coord)])
		point = [4]float32{coord[0] / major, coord[1] / major, coord[2] / major}
	case t.Rect:
		size := t.Size(0)
		point[0], point[1] = coord[0]/float32(size[0]), coord[1]/float32(size[1])
	}
	if t.Arrayed {
		point[t.Axes] = float32(math.RoundToEven(float64(coord[t.Axes])))
	}
	if t.Arrayed && t.Cube {
		point[t.Axes] = float32(min(fp.ToUint(32, float64(point[t.Axes])), 1<<LayerBits-1))
	}
	return point
}

func majorAxis(direction [4]float32) int {
	major := 2
	for axis := 1; axis >= 0; axis-- {
		if abs(direction[axis]) > abs(direction[major]) {
			major = axis
		}
	}
	return major
}

func abs(x float32) float32 { return max(x, -x) }

// clamp returns low for NaN.
func clamp(x, low, high float32) float32 {
	if x > low {
		return min(x, high)
	}
	return low
}

// LayerBits is how many low bits of a level or a bias a cube array ignores, since some chips send the layer in them.
const LayerBits = 9

// Heeded returns as much of a given level or bias as the texture heeds.
func (t *Texture) Heeded(level float32) float32 {
	if t.Cube && t.Arrayed {
		return math.Float32frombits(math.Float32bits(level) >> LayerBits << LayerBits)
	}
	return level
}
