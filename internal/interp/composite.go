package interp

import "nirlab/internal/ir"

// composite runs one component of an op that simpler ones define, so that its slack follows from theirs.
func (in *Interpreter) composite(v ir.Value, c int) {
	steps := in.s.Op(v).Steps(in.s.OperandBits(v), c)
	values, slacks := make([]uint64, len(steps)), make([]Slack, len(steps))
	for _, lane := range in.active {
		for i, step := range steps {
			switch step.Op {
			case ir.OpConst:
				values[i] = step.Const
			case ir.OpLoadParam:
				src := in.s.Srcs(v)[step.Source]
				values[i], slacks[i] = in.get(src.Value, src.Swizzle.At(step.Channel), lane)
			default:
				values[i], slacks[i] = in.compositeStep(v, step, values, slacks)
			}
		}
		in.set(v, c, lane, values[len(steps)-1], slacks[len(steps)-1])
	}
}

func (in *Interpreter) compositeStep(v ir.Value, step ir.Step, values []uint64, slacks []Slack) (uint64, Slack) {
	var args ir.Args
	for i, arg := range step.Args {
		args[i] = values[arg]
	}
	result := in.s.FloatControls.EvalScalar(step.Op, step.Size, args)
	if in.Watch == nil {
		return result, Exact
	}
	o := in.operation(v, step.Op, step.Size, args, result)
	for i, arg := range step.Args {
		o.slacks[i] = slacks[arg]
	}
	return result, o.slack()
}
