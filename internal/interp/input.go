package interp

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// position returns the first component that a lowered input or output access touches, counted from slot 0.
func (in *Interpreter) position(v ir.Value) uint32 {
	return uint32(in.s.At(v).Get(ir.Base)*ir.MaxComps + in.s.At(v).Get(ir.Component))
}

// varying returns a component of the fragment stage's inputs, counted from slot 0.
func (in *Interpreter) varying(v ir.Value, position uint32) (machine.Plane, Slack) {
	slot, c := position/ir.MaxComps%ir.SlotCount, position%ir.MaxComps
	if in.Watch == nil {
		return in.primitive.Planes[slot][c], Exact
	}
	slack := in.Watch.Varyings[slot][c]
	if slack.Cause() == Unwritten {
		slack = in.undefined(Uninitialized, v)
	}
	return in.primitive.Planes[slot][c], slack
}

func (in *Interpreter) input(v ir.Value, lane int32) {
	position := in.position(v)
	switch in.s.Op(v) {
	case ir.OpLoadInput:
		in.flatInput(v, lane, position, Exact)
	case ir.OpLoadInterpolatedInput:
		barycentric, slack := in.floats(in.s.Arg(v, 0), lane)
		in.interpolate(v, lane, position, [2]float32(barycentric[:]), slack[0].Join(slack[1]).discrete())
	case ir.OpLoadFsInputInterpDeltas:
		plane, slack := in.varying(v, position)
		in.setWords(v, lane, [ir.MaxComps]uint32{plane.Origin, plane.DY, plane.DX}, slack.Join(slack))
	case ir.OpLoadOutput:
		quad, pixel := in.pixel(lane)
		var words [ir.MaxComps]uint32
		copy(words[:], quad.Framebuffer[pixel][position%ir.MaxComps:])
		in.setWords(v, lane, words, Exact)
	}
}

// flatInput reads a vertex attribute, or a varying at the provoking vertex.
func (in *Interpreter) flatInput(v ir.Value, lane int32, position uint32, slack Slack) {
	size := in.s.Bits(v)
	words := ir.Scalar{Bits: size}.Words()
	for c := range in.s.Comps(v) {
		bits, wordSlack := in.flatWord(v, lane, position)
		if size == 64 {
			high, highSlack := in.flatWord(v, lane, position+1)
			bits |= high << 32
			wordSlack = wordSlack.Worse(highSlack) // both words of a double have its slack
		}
		in.set(v, c, lane, in.fromSlot(v, bits), slack.Join(wordSlack))
		position += uint32(words)
	}
}

func (in *Interpreter) flatWord(v ir.Value, lane int32, position uint32) (uint64, Slack) {
	if in.s.Stage == ir.Vertex {
		return uint64(in.vertices[lane].In[position/ir.MaxComps%ir.AttribCount][position%ir.MaxComps]), Exact
	}
	plane, slack := in.varying(v, position)
	return uint64(plane.Origin), slack
}

func (in *Interpreter) interpolate(v ir.Value, lane int32, position uint32, barycentric [2]float32, slack Slack) {
	for c := range in.s.Comps(v) {
		plane, planeSlack := in.varying(v, position+uint32(c))
		if in.Watch != nil {
			terms := machine.Floats([4]uint32{plane.Origin, plane.DX, plane.DY})
			magnitude := math.Abs(float64(terms[0])) + math.Abs(float64(terms[1])) + math.Abs(float64(terms[2]))
			if singles.isExtreme(magnitude) {
				magnitude = math.Inf(1)
			}
			planeSlack = planeSlack.Join(bounded(rounding * magnitude))
		}
		in.set(v, c, lane, in.fromSlot(v, uint64(plane.At(barycentric))), slack.Join(planeSlack))
	}
}

// floats returns the components of a 32-bit value, or zeros for None.
func (in *Interpreter) floats(v ir.Value, lane int32) ([ir.MaxComps]float32, [ir.MaxComps]Slack) {
	words, slacks := in.words(v, lane)
	return machine.Floats(words), slacks
}

func (in *Interpreter) words(v ir.Value, lane int32) (words [ir.MaxComps]uint32, slacks [ir.MaxComps]Slack) {
	for c := range in.s.Comps(v) {
		bits, slack := in.get(v, c, lane)
		words[c], slacks[c] = uint32(bits), slack
	}
	return words, slacks
}

// barycentric returns a lane's coordinates, moved by an offset if that is not None.
func (in *Interpreter) barycentric(lane, interp int32, offset ir.Value) ([2]float32, Slack) {
	quad, pixel := in.pixel(lane)
	kind := machine.Perspective
	if interp == ir.InterpNoPerspective {
		kind = machine.Linear
	}
	if offset == ir.None {
		return quad.Barycentric[kind][pixel], Exact
	}
	by, slacks := in.floats(offset, lane)
	moved := quad.BarycentricAtOffset(kind, pixel, machine.SnapOffset(by[0]), machine.SnapOffset(by[1]))
	if in.Watch != nil && in.Watch.ExactOffsets {
		return moved, in.undefined(Resampled, offset)
	}
	return moved, slacks[0].Join(slacks[1]).discrete()
}

func (in *Interpreter) loadBarycentric(v ir.Value, lane int32) {
	offset := ir.None
	if in.s.Op(v) == ir.OpLoadBarycentricAtOffset {
		offset = in.s.Arg(v, 0)
	}
	at, slack := in.barycentric(lane, in.s.At(v).Get(ir.InterpMode), offset)
	in.setWords(v, lane, machine.FloatTexel([4]float32{at[0], at[1]}), slack)
}
