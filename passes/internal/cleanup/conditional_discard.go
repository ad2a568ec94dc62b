package cleanup

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// ConditionalDiscard removes the if around a lone discard, demote or terminate.
var ConditionalDiscard = pass.Optional("conditional_discard",
	"Turns an if that holds only a discard into discard_if.", conditionalDiscard)

func conditionalDiscard(c *pass.Context) (changed bool) {
	s := c.S
	if s.Stage != ir.Fragment || s.IsStraight() {
		return false
	}
	for v := range s.Backward() {
		op, start := s.Op(v), s.Prev(v)
		if !op.Is(ir.Drops) || s.Op(start) != ir.OpIf {
			continue
		}
		middle, end := s.Else(start), s.End(start)
		if s.Next(v) != middle || s.Next(middle) != end || s.Op(s.Next(end)) == ir.OpPhi {
			continue
		}
		b := s.Before(start)
		condition := s.Arg(start, 0)
		if op.HasCondition() {
			condition = b.ALU(ir.OpIAnd, condition, s.Arg(v, 0))
		}
		s.Rewrite(v, op.Conditional(), ir.Whole(condition))
		s.Move(v, start)
		s.RemoveRange(start, end)
		changed = true
	}
	return changed
}
