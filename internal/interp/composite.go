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
				o := in.operation(v, step.Op, step.Size, ir.Args{}, 0)
				for k, arg := range step.Args {
					o.args[k], o.slacks[k] = values[arg], slacks[arg]
				}
				o.result = o.controls.EvalScalar(o.op, o.size, o.args)
				values[i], slacks[i] = o.result, o.slack()
			}
		}
		in.set(v, c, lane, values[len(steps)-1], slacks[len(steps)-1])
	}
}
