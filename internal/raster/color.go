package raster

import (
	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// ClampColors does to a vertex's compatibility colours what OpenGL does by default.
func ClampColors(vertex *machine.Slots) {
	for _, slot := range [...]int{ir.SlotColor0, ir.SlotColor1, ir.SlotBackColor0, ir.SlotBackColor1} {
		for c, channel := range machine.Floats(vertex[slot]) {
			vertex[slot][c] = fp.Bits(float32(fp.Saturate(float64(channel))))
		}
	}
}
