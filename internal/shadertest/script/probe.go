package script

import (
	"cmp"
	"fmt"
	"strings"

	"nirlab/internal/fp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// defaultTolerance is how far a channel may be from what a probe expects.
const defaultTolerance = 0.01

// area is the pixels that a probe reads.
type area struct{ x, y, width, height int }

// colorProbe returns the command that reads an area, then that many channels.
func colorProbe(place func(*runner, *line) area, channels int) command {
	return func(r *runner, l *line) {
		if l.accept("int") {
			l.unsupported("probe of", "int")
		}
		where := place(r, l)
		r.probeColor(l, where, l.floats(channels), channels)
	}
}

// pixels truncates a position or a length, alike on every processor.
func pixels(x float32) int { return int(fp.ToInt(32, float64(x))) }

func (r *runner) wholeArea(*line) area {
	return area{0, 0, r.probed.Size[0], r.probed.Size[1]}
}

func (*runner) pixelArea(l *line) area {
	at := l.floats(2)
	return area{pixels(at[0]), pixels(at[1]), 1, 1}
}

func (*runner) rectArea(l *line) area {
	at := l.floats(4)
	return area{pixels(at[0]), pixels(at[1]), pixels(at[2]), pixels(at[3])}
}

func (r *runner) relativePixelArea(l *line) area {
	at := r.inPixels(l.floats(2))
	return area{min(at.x, r.probed.Size[0]-1), min(at.y, r.probed.Size[1]-1), 1, 1}
}

func (r *runner) relativeRectArea(l *line) area { return r.inPixels(l.floats(4)) }

func (r *runner) inPixels(parts [4]float32) area {
	width, height := float32(r.probed.Size[0]), float32(r.probed.Size[1])
	return area{
		x: pixels(parts[0] * width), y: pixels(parts[1] * height),
		width: pixels(parts[2] * width), height: pixels(parts[3] * height),
	}
}

// inWindow reports whether all of the area can be read, and fails the line if not.
func (r *runner) inWindow(l *line, a area) bool {
	width, height := r.probed.Size[0], r.probed.Size[1]
	if a.x < 0 || a.y < 0 || a.width < 0 || a.height < 0 || a.width > width-a.x || a.height > height-a.y {
		l.failf("the probe at (%d, %d) reaches outside the %d by %d window", a.x, a.y, width, height)
	}
	return l.err == nil
}

func (r *runner) probeColor(l *line, a area, expected [4]float32, channels int) {
	if !r.inWindow(l, a) {
		return
	}
	var passed *machine.Texel // most areas are one colour
	for y := a.y; y < a.y+a.height; y++ {
		row := r.probed.Texels[y*r.probed.Size[0]:]
		for x := a.x; x < a.x+a.width; x++ {
			if passed != nil && row[x] == *passed {
				continue
			}
			observed := machine.Floats(row[x])
			for c := range channels {
				if !within(observed[c], expected[c], r.tolerance[c]) {
					l.failf("probe at (%d, %d): expected %s, observed %s", x, y, colorText(expected[:channels]),
						colorText(observed[:channels]))
					return
				}
			}
			passed = &row[x]
		}
	}
}

func (r *runner) probeDepth(l *line) {
	a := r.pixelArea(l)
	expected := l.float()
	if !r.inWindow(l, a) {
		return
	}
	if observed := r.probed.depths[a.y*r.probed.Size[0]+a.x]; !within(observed, expected, defaultTolerance) {
		l.failf("probe at (%d, %d): expected depth %.4g, observed %.4g", a.x, a.y, expected, observed)
	}
}

func within(observed, expected, tolerance float32) bool {
	return max(observed-expected, expected-observed) <= tolerance
}

func colorText(channels []float32) string {
	return strings.Trim(fmt.Sprintf("%.4g", channels), "[]")
}

var comparisons = map[string]machine.Comparison{
	"==": machine.Equal, "!=": machine.Less | machine.Greater,
	"<": machine.Less, "<=": machine.Less | machine.Equal,
	">": machine.Greater, ">=": machine.Greater | machine.Equal,
}

func (r *runner) probeStorage(l *line) {
	kind := l.word()
	binding := l.count("binding", maxBinding)
	offset := l.count("offset", maxBufferBytes)
	place := fmt.Sprintf("byte %d of storage buffer %d", offset, binding)
	probeWord(l, place, kind, r.resources.StorageBuffers[binding], offset)
}

func (r *runner) probeCounter(l *line) {
	binding := 0
	if l.accept("buffer") {
		binding = l.count("binding", maxBinding)
	}
	index := l.count("counter", maxBufferBytes/machine.WordBytes)
	place := fmt.Sprintf("atomic counter %d", index)
	probeWord(l, place, "uint", r.resources.CounterBuffers[binding], index*machine.WordBytes)
}

// probeWord reads a comparison and a value, and holds a word of a buffer to them.
func probeWord(l *line, place, kind string, buffer *machine.Buffer, offset int) {
	operator := l.word()
	comparison, known := comparisons[operator]
	if !known {
		l.failf("`%s` is not a comparison", operator)
	}
	words := l.value(kind)
	expected := exactValue(kind, (&machine.Buffer{Words: words}).LoadBits(0, uint8(32*len(words))))
	observed := exactValue(kind, buffer.LoadBits(uint32(offset), uint8(32*len(words))))
	if uint32(offset) >= buffer.Size() {
		l.failf("the script made no %s", place)
	}
	if !comparison.Passes(float32(observed.compare(expected)), 0) {
		l.failf("probe of %s: expected %s %v, observed %v", place, operator, expected, observed)
	}
}

// number is a value of any scalar type. One of its fields is in use.
type number struct {
	float    float64
	signed   int64
	unsigned uint64
}

// exactValue returns the value that bits have in a type.
func exactValue(kind string, bits uint64) number {
	size := uint8(32 * wordsOf(kind))
	switch kind {
	case "float", "double":
		return number{float: fp.Decode(size, bits)}
	case "int", "int64_t":
		return number{signed: ir.Signed(size, bits)}
	}
	return number{unsigned: bits}
}

func (n number) compare(other number) int {
	return cmp.Or(
		cmp.Compare(n.float, other.float), cmp.Compare(n.signed, other.signed), cmp.Compare(n.unsigned, other.unsigned))
}

func (n number) String() string {
	switch {
	case n.signed != 0:
		return fmt.Sprint(n.signed)
	case n.unsigned != 0:
		return fmt.Sprint(n.unsigned)
	}
	return fmt.Sprintf("%.17g", n.float)
}
