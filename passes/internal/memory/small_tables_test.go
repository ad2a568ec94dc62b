package memory

import "testing"

func TestTheRarerOfTwoValuesGetsTheBits(t *testing.T) {
	longest := make([]uint32, mostElements)
	longest[mostElements-1] = 7
	for _, c := range []struct {
		values []uint32
		want   packedColumn
	}{
		{[]uint32{5, 5, 5, 5}, packedColumn{usual: 5, rare: 5}},
		{[]uint32{9, 5, 5, 5}, packedColumn{usual: 5, rare: 9, fields: 0b0001}},
		{[]uint32{9, 9, 5, 9}, packedColumn{usual: 9, rare: 5, fields: 0b0100}},
		{[]uint32{5, 9, 9, 5}, packedColumn{usual: 5, rare: 9, fields: 0b0110}},
		{[]uint32{9, 5, 5, 9}, packedColumn{usual: 9, rare: 5, fields: 0b0110}},
		{longest, packedColumn{usual: 0, rare: 7, fields: 1 << 63}},
	} {
		c.want.length = len(c.values)
		if got, fits := packTwoValues(c.values); !fits || got != c.want {
			t.Errorf("%v: got %+v (fits: %t), want %+v", c.values, got, fits, c.want)
		}
	}
	if _, fits := packTwoValues([]uint32{5, 7, 9, 5}); fits {
		t.Error("three values fit")
	}
}
