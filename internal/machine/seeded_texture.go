package machine

import "math"

// seededInts bounds the channels of a seeded integer texture.
const seededInts = 16

// seededSample is a triangle wave over a weighted sum of every argument. It is
// continuous, so that a coordinate which moves by a rounding error moves the
// result by little more.
func (t *Texture) seededSample(point [4]float32, l *Lookup) (texel Texel) {
	const lodScale = 0.125 // a level is a far longer step than a coordinate's
	arguments := [...]float32{point[0], point[1], point[2], point[3], max(l.Lod, leastLod) * lodScale, 0}
	if l.Shadow {
		arguments[len(arguments)-1] = l.Reference
	}
	for i := range texel {
		wave := t.Seed.At(uint64(i))
		switch {
		case l.Gather:
			wave = wave.At(uint64(len(arguments) + l.Channel))
		case l.Shadow:
			wave = t.Seed // one result, in every channel
		}
		texel[i] = t.encode(triangle(wave, arguments[:]))
	}
	return texel
}

// triangle returns a value from 0 to 1. Each argument is reduced by itself, so
// that a huge one does not hide the others, and counts as 0 unless it is finite.
func triangle(wave Seed, arguments []float32) float32 {
	phase := float64(wave.Unit())
	for i, argument := range arguments {
		if argument != 0 && abs(argument) <= math.MaxFloat32 {
			turns := float64(float64(argument) * float64(0.25+wave.At(uint64(i)).Unit()))
			phase += turns - math.Floor(turns)
		}
	}
	return float32(2 * math.Abs(phase-math.Floor(phase)-0.5))
}

func (t *Texture) seededTexel(position [3]int32, level int32) (texel Texel) {
	seed := t.Seed.At(uint64(level))
	for _, coordinate := range position {
		seed = seed.At(uint64(coordinate))
	}
	for i := range texel {
		texel[i] = t.encode(seed.At(uint64(i)).Unit())
	}
	return texel
}

// encode turns a value from 0 to 1 into a channel.
func (t *Texture) encode(value float32) uint32 {
	if t.Integer {
		return uint32(value * seededInts)
	}
	return math.Float32bits(value)
}
