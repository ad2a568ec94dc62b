package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// shapesOutput reports whether an op decides which primitives a stage makes.
func shapesOutput(op ir.Op) bool {
	return op.Has(ir.Stream) || op == ir.OpSetVertexAndPrimitiveCount || op == ir.OpLaunchMeshWorkgroups
}

// shapeOutput runs such an op in one lane.
func (in *Interpreter) shapeOutput(v ir.Value, lane int32) {
	s := in.s
	switch op := s.Op(v); {
	case op == ir.OpLaunchMeshWorkgroups:
		size, slacks := in.words(s.Arg(v, 0), lane)
		in.decide(lane, slacks[0].Join(slacks[1]).Join(slacks[2]))
		in.launched = [3]uint32(size[:])
	case s.Stage == ir.Mesh:
		in.meshPrimitives = uint32(in.count(v, 1, lane, s.PrimitivesOut))
	case op == ir.OpSetVertexAndPrimitiveCount:
		in.setEmitted(lane, in.count(v, 0, lane, s.VerticesOut))
	case s.At(v).Get(ir.Stream) != 0 && !s.Captures: // nothing can see that stream
	case op.IsEmit():
		in.emit(v, lane)
	default:
		out := in.invocations[lane].Out
		if count := in.emittedBefore(v, lane); count > 0 && count <= len(out) {
			out[count-1].EndsStrip = true
		}
	}
}

// count reads a source that may be no more than most.
func (in *Interpreter) count(v ir.Value, src int, lane, most int32) int {
	count, slack := in.word(in.s.Arg(v, src), lane)
	if count > uint32(most) {
		slack = slack.Join(in.undefined(OutOfRange, v))
	}
	in.decide(lane, slack)
	return int(min(count, uint32(most)))
}

// emittedBefore believes an instruction that has a count, as the hardware does.
func (in *Interpreter) emittedBefore(v ir.Value, lane int32) int {
	if len(in.s.Srcs(v)) == 0 {
		return len(in.invocations[lane].Out)
	}
	return in.count(v, 0, lane, in.s.VerticesOut)
}

func (in *Interpreter) emit(v ir.Value, lane int32) {
	at := in.emittedBefore(v, lane)
	if at == int(in.s.VerticesOut) {
		return
	}
	in.setEmitted(lane, max(at+1, len(in.invocations[lane].Out)))
	vertex := &in.invocations[lane].Out[at]
	vertex.Stream = uint8(in.s.At(v).Get(ir.Stream))
	in.emitted[lane][at] = in.readBlock(int(lane), vertex.Slots[:])
}

// setEmitted cuts a lane's vertices to a number, or adds blank ones.
func (in *Interpreter) setEmitted(lane int32, count int) {
	out := &in.invocations[lane].Out
	for len(*out) < count {
		*out = append(*out, machine.EmittedVertex{})
		in.emitted[lane] = append(in.emitted[lane], findings{})
	}
	*out = (*out)[:count]
	in.emitted[lane] = in.emitted[lane][:count]
}
