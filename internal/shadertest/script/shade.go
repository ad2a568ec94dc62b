package script

import (
	"math"
	"math/bits"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// batchQuads is how many quads are shaded at once: enough to fill the widest thread twice.
const batchQuads = 16

// shadesAlike reports whether a fragment stage, which may be nil, neither asks
// where it is nor writes memory.
func shadesAlike(s *ir.Shader) bool {
	if s == nil {
		return true
	}
	for v := range s.All() {
		switch s.Op(v) {
		case ir.OpLoadFragCoord, ir.OpLoadPixelCoord, ir.OpLoadFragCoordZ, ir.OpLoadFragCoordW, ir.OpLoadOutput,
			ir.OpLoadHelperInvocation, ir.OpIsHelperInvocation, ir.OpLoadSampleMaskIn:
			return false
		}
	}
	return !interp.New(s).WritesMemory()
}

// isUniform reports whether every pixel of the triangle must get the same colour.
func (r *runner) isUniform() bool {
	for slot, planes := range r.triangle.Planes {
		for c, plane := range planes {
			if !plane.IsConstant() && r.reads(int32(slot), int32(c)) {
				return false
			}
		}
	}
	return r.shadesAlike && !r.depthTest
}

// reads reports whether the fragment stage, or else the fixed function, has an input in a component.
func (r *runner) reads(slot, component int32) bool {
	if !r.has(ir.Fragment) {
		return slot == ir.SlotColor0
	}
	return r.program[ir.Fragment].Input(slot, component) != nil
}

// shade runs the fragment stage over the triangle. Where every pixel must get
// the same colour, and the first batch did, the rest get it without being shaded.
func (r *runner) shade(b *machine.Bindings) error {
	width := r.target.Size[0]
	bottom, top := r.triangle.Rows()
	mayFill := r.isUniform()
	r.quads = r.quads[:0]
	for y := bottom &^ 1; y < top; y += 2 {
		r.addQuads(y)
		if len(r.quads) < batchQuads && y+2 < top || len(r.quads) == 0 {
			continue
		}
		color, isSolid, err := r.flush(b)
		if err != nil {
			return err
		}
		mayFill = mayFill && isSolid
		if mayFill {
			for y += 2; y < top; y++ {
				start, end := r.triangle.Span(y)
				fill(r.target.Texels[y*width+start:y*width+end], color)
			}
		}
	}
	return nil
}

// addQuads queues the quads that the triangle touches in two rows.
func (r *runner) addQuads(y int) {
	var spans [2][2]int
	first, last := r.target.Size[0], 0
	for row := range min(len(spans), r.target.Size[1]-y) {
		if start, end := r.triangle.Span(y + row); start < end {
			spans[row] = [2]int{start, end}
			first = min(first, start)
			last = max(last, end)
		}
	}
	for x := first &^ 1; x < last; x += 2 {
		r.quads = slices.Grow(r.quads, 1)[:len(r.quads)+1]
		q := &r.quads[len(r.quads)-1]
		q.X, q.Y = int32(x), int32(y)
		q.Covered = 0
		for lane := range machine.QuadLanes {
			if span, at := spans[lane>>1], x+lane&1; at >= span[0] && at < span[1] {
				q.Covered |= 1 << lane
				q.Framebuffer[lane] = r.target.Texels[r.pixelIndex(q, lane)]
			}
		}
		r.triangle.Locate(q)
		if q.Covered == 0 {
			r.quads = r.quads[:len(r.quads)-1]
		}
	}
}

func (r *runner) pixelIndex(q *machine.Quad, lane int) int {
	x, y := q.Pixel(lane)
	return int(y)*r.target.Size[0] + int(x)
}

// flush shades the queued quads and writes their pixels. isSolid says that none
// was dropped, and that all got the colour.
func (r *runner) flush(b *machine.Bindings) (color machine.Texel, isSolid bool, err error) {
	quads := r.quads
	s := r.source.Stage(ir.Fragment)
	r.quads = r.quads[:0]
	pixels := 0
	for i := range quads {
		pixels += bits.OnesCount8(quads[i].Covered)
	}
	if err := r.program[ir.Fragment].ShadeQuads(b, &r.triangle.Primitive, quads); err != nil {
		return color, false, err
	}
	writes := func(slot int32) bool { return outputAt(s, slot) != nil }
	writesDepth := writes(ir.ResultDepth)
	writesColor := s == nil || writes(ir.ResultColor) || writes(ir.ResultData0)
	var shaded machine.Texel
	colors := 0
	for i := range quads {
		q := &quads[i]
		for lane := range machine.QuadLanes {
			if q.Covered>>lane&1 == 0 || !r.passesDepth(q, lane, writesDepth) || !writesColor {
				continue
			}
			if out := q.Out[lane][ir.ResultData0]; colors == 0 || out != shaded {
				shaded = out
				color = r.target.Keep(out)
				colors++
			}
			r.target.Texels[r.pixelIndex(q, lane)] = color
			pixels--
		}
	}
	return color, colors == 1 && pixels == 0, nil
}

// passesDepth runs the depth test, if it is on, and records the depth of a pixel that passes.
func (r *runner) passesDepth(q *machine.Quad, lane int, isWritten bool) bool {
	if !r.depthTest {
		return true
	}
	depth := q.Depth[lane]
	held := &r.target.depths[r.pixelIndex(q, lane)]
	if isWritten {
		depth = min(max(math.Float32frombits(q.Out[lane][ir.ResultDepth][0]), 0), 1)
	}
	passes := depth < *held
	if passes {
		*held = depth
	}
	return passes
}
