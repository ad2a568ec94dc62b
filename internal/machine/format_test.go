package machine

import (
	"math"
	"testing"
)

func floats(r, g, b, a float32) Texel { return FloatTexel([4]float32{r, g, b, a}) }

func ints(r, g, b, a int32) Texel { return Texel{uint32(r), uint32(g), uint32(b), uint32(a)} }

func TestWhatAFormatKeeps(t *testing.T) {
	nan, inf := float32(math.NaN()), float32(math.Inf(1))
	for _, test := range []struct {
		format       string
		stored, want Texel
	}{
		{"rgba32f", Texel{1, 0x7fc00001, 1 << 31, 5}, Texel{1, 0x7fc00001, 1 << 31, 5}},
		{"r32f", floats(2, 3, 4, 5), floats(2, 0, 0, 1)},
		{"rg32ui", ints(2, 3, 4, 5), ints(2, 3, 0, 1)},
		{"rgba16f", floats(2049, 2051, -1e5, 0x1p-24), floats(2048, 2052, -inf, 0x1p-24)},
		{"r11f_g11f_b10f", floats(129, 131, 67, 0), floats(128, 130, 66, 1)},
		{"r11f_g11f_b10f", floats(-1, 1e9, 1e9, 0), floats(0, 65024, 64512, 1)},
		{"r11f_g11f_b10f", floats(inf, 0x1p-20, 0x1p-21, 0), floats(inf, 0x1p-20, 0, 1)},
		{"r11f_g11f_b10f", floats(nan, 1.999, 0, 0), Texel{0x7fc00000, 0x3ffe0000, 0, 0x3f800000}},
		{"rgba8", floats(-1, 2, nan, 0.25), floats(0, 1, 0, 64.0/255)},
		{"r16", floats(0.25, 1, 1, 0), floats(16384.0/65535, 0, 0, 1)},
		{"rgb10_a2", floats(0.25, 1, 0, 0.3), floats(256.0/1023, 1, 0, 1.0/3)},
		{"rgba8_snorm", floats(-2, 2, nan, -0.25), floats(-1, 1, 0, -32.0/127)},
		{"rgba8i", ints(-200, 200, -5, 127), ints(-128, 127, -5, 127)},
		{"rgba16ui", ints(-1, 65536, 7, 0), ints(65535, 65535, 7, 0)},
		{"rgb10_a2ui", ints(1024, 5, 1023, 4), ints(1023, 5, 1023, 3)},
	} {
		if got := Formats[test.format].Keep(test.stored); got != test.want {
			t.Errorf("%s keeps %x of %x, want %x", test.format, got, test.stored, test.want)
		}
	}
}
