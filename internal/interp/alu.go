package interp

import (
	"nirlab/internal/ir"
	"nirlab/internal/machine"
)

// constant runs a load_const, or an undefined, which reads as 0.
func (in *Interpreter) constant(v ir.Value) {
	var values [ir.MaxWidth]uint64
	slack := Exact
	if in.s.Op(v) == ir.OpConst {
		copy(values[:], in.s.Const(v))
	} else {
		slack = in.undefined(Uninitialized, v)
	}
	for c := range in.s.Comps(v) {
		for _, lane := range in.active {
			in.set(v, c, lane, values[c], slack)
		}
	}
}

func (in *Interpreter) alu(v ir.Value) {
	op, srcs := in.s.Op(v), in.s.Srcs(v)
	for c := range in.s.Comps(v) {
		switch {
		case op == ir.OpMov:
			in.move(v, c, srcs[0].Value, srcs[0].Swizzle.At(c))
		case op.IsVec():
			in.move(v, c, srcs[c].Value, srcs[c].Comp())
		case op.Is(ir.Derivative):
			in.derivative(v, c)
		case op.Info().Channel != 0:
			in.reduce(v)
		case op.Is(ir.Composite):
			in.composite(v, c)
		case op.Is(ir.Repacks):
			in.repack(v, c)
		default:
			in.componentwise(v, c)
		}
	}
}

// move copies a component of one value to a component of another.
func (in *Interpreter) move(to ir.Value, toComp int, from ir.Value, fromComp int) {
	target, source := in.row(to, toComp), in.row(from, fromComp)
	for _, lane := range in.active {
		in.regs[target+int(lane)] = in.regs[source+int(lane)]
	}
	if in.Watch != nil {
		for _, lane := range in.active {
			in.slacks[target+int(lane)] = in.slacks[source+int(lane)]
		}
	}
}

func (in *Interpreter) componentwise(v ir.Value, c int) {
	op, srcs := in.s.Op(v), in.s.Srcs(v)
	eval, controls := op.Info().Eval, in.s.FloatControls
	if controls != (ir.FloatControls{}) {
		eval = func(size uint8, a ir.Args) uint64 { return controls.EvalScalar(op, size, a) }
	}
	size := in.s.OperandBits(v)
	mask := ir.Mask(in.s.Bits(v))
	var rows [ir.MaxOperands]int // those of absent sources are 0, which is harmless to read
	for i, src := range srcs {
		rows[i] = in.row(src.Value, src.Swizzle.At(c))
	}
	target, regs := in.row(v, c), in.regs
	for _, active := range in.active {
		lane := int(active)
		args := ir.Args{regs[rows[0]+lane], regs[rows[1]+lane], regs[rows[2]+lane], regs[rows[3]+lane]}
		result := eval(size, args) & mask
		regs[target+lane] = result
		if in.Watch != nil {
			step := in.operation(v, op, size, args, result)
			for i := range srcs {
				step.slacks[i] = in.slacks[rows[i]+lane]
			}
			in.slacks[target+lane] = step.slack()
		}
	}
}

func (in *Interpreter) operation(v ir.Value, op ir.Op, size uint8, args ir.Args, result uint64) operation {
	instr := in.s.At(v)
	return operation{
		op: op, controls: in.s.FloatControls, line: instr.Line,
		isMediump: in.Watch.Mediump && instr.Flags&(ir.Mediump|ir.Restraints) == ir.Mediump,
		size:      size, args: args, result: result,
	}
}

// repack runs one component of an op that joins a vector into a scalar, or splits one.
func (in *Interpreter) repack(v ir.Value, c int) {
	src, size := in.s.Srcs(v)[0], in.s.Bits(v)
	partSize := in.s.Bits(src.Value)
	for _, lane := range in.active {
		var whole uint64
		var slack Slack
		for i := range in.s.SrcComps(v, 0) {
			part, partSlack := in.get(src.Value, src.Swizzle.At(i), lane)
			if partSlack == Unbounded && isCanonicalNaN(partSize, part) {
				partSlack = in.undefined(LooseBits, v)
			}
			whole |= part << (i * int(partSize))
			slack = slack.Join(partSlack.discrete())
		}
		in.set(v, c, lane, whole>>(c*int(size))&ir.Mask(size), slack)
	}
}

// apply computes a binary op on scalars, with its slack.
func (in *Interpreter) apply(v ir.Value, op ir.Op, size uint8, a, b uint64, aSlack, bSlack Slack) (uint64, Slack) {
	result := in.s.FloatControls.EvalScalar(op, size, ir.Args{a, b})
	if in.Watch == nil {
		return result, Exact
	}
	step := in.operation(v, op, size, ir.Args{a, b}, result)
	step.slacks[0], step.slacks[1] = aSlack, bSlack
	return result, step.slack()
}

// reduce runs a dot product or a comparison of whole vectors, in the op table's order.
func (in *Interpreter) reduce(v ir.Value) {
	info := in.s.Op(v).Info()
	srcs := in.s.Srcs(v)
	size := in.s.OperandBits(v)
	last := int(info.InComps[0]) - 1
	for _, lane := range in.active {
		var sum uint64
		var sumSlack Slack
		for c := last; c >= 0; c-- {
			a, aSlack := in.get(srcs[0].Value, srcs[0].Swizzle.At(c), lane)
			b, bSlack := in.get(srcs[1].Value, srcs[1].Swizzle.At(c), lane)
			term, termSlack := in.apply(v, info.Channel, size, a, b, aSlack, bSlack)
			if c < last {
				term, termSlack = in.apply(v, info.Merge, info.ResultBits(size), sum, term, sumSlack, termSlack)
			}
			sum, sumSlack = term, termSlack
		}
		in.set(v, 0, lane, sum, sumSlack)
	}
}

func (in *Interpreter) derivative(v ir.Value, c int) {
	op, src := in.s.Op(v), in.s.Srcs(v)[0]
	step := int32(1) // from a lane to its neighbour
	if op == ir.OpFDdy || op == ir.OpFDdyFine || op == ir.OpFDdyCoarse {
		step = 2
	}
	fixed := int32(machine.QuadLanes - 1) // the bits of a lane's number that do not choose the pair
	if op == ir.OpFDdxFine || op == ir.OpFDdyFine {
		fixed = step
	}
	in.findRunning()
	for _, lane := range in.active {
		if in.s.Stage != ir.Fragment {
			in.set(v, c, lane, 0, Exact)
			continue
		}
		from, fromSlack := in.get(src.Value, src.Swizzle.At(c), lane&^fixed)
		to, toSlack := in.get(src.Value, src.Swizzle.At(c), lane&^fixed+step)
		change, slack := in.apply(v, ir.OpFSub, in.s.Bits(v), to, from, toSlack, fromSlack)
		in.set(v, c, lane, change, in.withinQuad(v, lane, slack))
	}
}

// findRunning prepares withinQuad.
func (in *Interpreter) findRunning() {
	if in.Watch == nil {
		return
	}
	in.running = zeroed(in.running, in.lanes)
	for _, lane := range in.active {
		in.running[lane] = !in.discarded[lane]
	}
}

// withinQuad returns the slack of a result that is computed from a lane's whole
// quad. It means nothing unless all four lanes are running.
func (in *Interpreter) withinQuad(v ir.Value, lane int32, slack Slack) Slack {
	if in.Watch == nil {
		return Exact
	}
	first := lane &^ (machine.QuadLanes - 1)
	for other := first; other < first+machine.QuadLanes; other++ {
		if !in.running[other] {
			return in.undefined(Divergent, v)
		}
		slack = slack.Join(in.strays[other])
	}
	return slack
}
