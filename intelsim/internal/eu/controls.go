package eu

import "nirlab/internal/fp"

// Controls is the first dword of cr0, which says how float results are rounded. [Mesa]
type Controls uint32

// Its fields. Of the four ways to round, shaders can ask only for the nearest, which is 0, and for zero.
const (
	RoundToZero Controls = 3 << 4
	// Unless its bit is set, a size's denormal results become zeros.
	KeepDoubleDenormals Controls = 1 << 6
	KeepFloatDenormals  Controls = 1 << 7
	KeepHalfDenormals   Controls = 1 << 10

	// InitialControls is what the model's threads start with, and is what the IR does unless asked. [ours]
	InitialControls = KeepHalfDenormals | KeepDoubleDenormals
)

func denormalBit(bits uint8) Controls {
	switch bits {
	case 16:
		return KeepHalfDenormals
	case 64:
		return KeepDoubleDenormals
	}
	return KeepFloatDenormals
}

// Format returns how results of a float type are rounded.
func (c Controls) Format(t Type) fp.Format {
	return fp.Format{Bits: t.Bits(), Flushes: c&denormalBit(t.Bits()) == 0, TowardZero: c&RoundToZero == RoundToZero}
}

// With returns the controls, changed so that results of one size have a format.
func (c Controls) With(f fp.Format) Controls {
	c &^= RoundToZero | denormalBit(f.Bits)
	if f.TowardZero {
		c |= RoundToZero
	}
	if !f.Flushes {
		c |= denormalBit(f.Bits)
	}
	return c
}
