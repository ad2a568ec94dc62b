package selection

import (
	"nirlab/intelsim/internal/eu"
	"nirlab/intelsim/internal/platform"
)

// The payload has only the upper-left corner of each quad. A region repeats it over the quad's four
// channels, and a vector immediate adds each pixel's step.
//
//	corners x = 10, 12   =>  10 10 10 10 12 12 12 12  +  0 1 0 1 0 1 0 1

// Vector immediates that step from a quad's corner to its four pixels.
const (
	stepsX        = 0x10101010
	stepsY        = 0x11001100
	stepsXThenY   = 0x11001010
	spacedStepsX  = 0x01000100 // in every other element
	spacedStepsY  = 0x01010000
	quadCornerX   = 4 // word of the first quad's x; its y follows
	pixelsPerQuad = 4
)

// pixelPosition returns floats or words.
func (s *selector) pixelPosition(t eu.Type) (x, y eu.Reg) {
	way := s.Release.Selection.PixelCoordinates
	x, y = s.b.Temp(t), s.b.Temp(t)
	for g := range s.fieldGroups() {
		b := s.fieldBuilder(g)
		twice := b.Unmasked(2 * b.ExecSize)
		cornerX := s.program.Field(eu.PixelQuads, 0, b.Group, eu.UW).FromChannel(quadCornerX)
		cornerY := cornerX.FromChannel(1)
		// Each corner is repeated over its quad, and the next lies two words on.
		spread := func(b eu.Builder, corner eu.Reg, repeats int, steps uint64) eu.Reg {
			return b.Value(eu.Add, eu.UW, corner.Region(2, repeats, 0), eu.ImmOf(eu.V, steps))
		}
		var wordsX, wordsY eu.Reg
		switch {
		case way == platform.SpacedAdds:
			wordsX = spread(twice, cornerX, 2*pixelsPerQuad, spacedStepsX).Strided(2)
			wordsY = spread(twice, cornerY, 2*pixelsPerQuad, spacedStepsY).Strided(2)
		case way == platform.AddForBoth || b.ExecSize == 8:
			both := twice.Value(eu.Add, eu.UW, cornerX.Region(1, pixelsPerQuad, 0), eu.ImmOf(eu.V, stepsXThenY))
			b.Emit(eu.PixelX, b.Nth(x, g), both)
			b.Emit(eu.PixelY, b.Nth(y, g), both)
			continue
		default:
			wordsX = spread(b, cornerX, pixelsPerQuad, stepsX)
			wordsY = spread(b, cornerY, pixelsPerQuad, stepsY)
		}
		b.Mov(b.Nth(x, g), wordsX)
		b.Mov(b.Nth(y, g), wordsY)
	}
	return x, y
}
