package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// One forward walk folds each if whose condition is known, and drops the code that no path reaches.
// It notes what each construct does, so that one with no effect, jump or result goes as it closes.
//
//	if true { a } else { b }; if c { }   =>  a

// DeadCF removes control flow that cannot run, or that changes nothing.
var DeadCF = pass.Optional("dead_cf",
	"Removes branches that are never taken, code after jumps, and ifs and loops with no effect.",
	func(c *pass.Context) bool { return pass.Scratch[deadFlow](c).run(c.S) })

// construct is an open function, if or loop.
type construct struct {
	start, closer ir.Value // closer ends the sequence that the walk is in
	loop          int      // the innermost loop's place in the stack
	escapes       bool     // control reaches the code after it, by a break or by the first branch
	effects       bool     // something inside has a side effect
	jumps         bool     // a break or continue inside leads out of it
}

type deadFlow struct {
	s       *ir.Shader
	open    []construct
	visited []int32 // by value: when the walk came by, or 0
	changed bool
}

func (d *deadFlow) run(s *ir.Shader) bool {
	if s.IsStraight() {
		return false
	}
	d.s = s
	d.open = d.open[:0]
	d.changed = false
	d.visited = pass.Zeroed(d.visited, s.NumValues())
	clock := int32(0)
	reachable := true
	for previous := ir.None; s.Next(previous) != ir.None; {
		v := s.Next(previous)
		if !reachable && v != d.top().closer {
			previous = d.removeUnreachable(previous)
			continue
		}
		if s.Op(v) == ir.OpIf && d.foldIfDecided(v) {
			continue
		}
		clock++
		d.visited[v] = clock
		previous = v
		if s.Op(v).Class() != ir.ClassALU {
			previous, reachable = d.visit(v, reachable)
		}
	}
	if d.changed {
		prunePhis(s)
	}
	return d.changed
}

func (d *deadFlow) top() *construct { return &d.open[len(d.open)-1] }

// removeUnreachable clears the rest of a sequence, and returns its new last instruction.
// A final jump stays unless another precedes it: without one, the closing marker would become an edge.
func (d *deadFlow) removeUnreachable(after ir.Value) ir.Value {
	s, end := d.s, d.top().closer
	if !s.FallsThrough(end) && s.Op(after).Class() != ir.ClassJump {
		end = s.Prev(end)
		d.top().jumps = true
	}
	d.changed = d.changed || s.Next(after) != end
	s.RemoveBetween(after, end)
	return s.Prev(d.top().closer)
}

func (d *deadFlow) foldIfDecided(ifMarker ir.Value) bool {
	condition := d.s.Chase(ir.Whole(d.s.Arg(ifMarker, 0)))
	value, constant := d.s.ConstChan(condition, 0)
	if !constant && d.s.Op(condition.Value) != ir.OpUndef {
		return false
	}
	foldIf(d.s, ifMarker, value != 0)
	d.changed = true
	return true
}

// visit returns the instruction to go on from, and whether control gets past it.
func (d *deadFlow) visit(v ir.Value, reachable bool) (ir.Value, bool) {
	s := d.s
	switch op := s.Op(v); op {
	case ir.OpFunc:
		d.open = append(d.open[:0], construct{start: v, closer: s.End(v)})
	case ir.OpIf:
		d.open = append(d.open, construct{start: v, closer: s.Else(v), loop: d.top().loop})
	case ir.OpLoop:
		d.open = append(d.open, construct{start: v, closer: s.End(v), loop: len(d.open)})
	case ir.OpElse:
		d.top().escapes = reachable
		d.top().closer = s.End(v)
	case ir.OpEndIf:
		return d.leave(reachable || d.top().escapes)
	case ir.OpEndLoop:
		d.top().jumps = false
		d.top().effects = d.top().effects || !d.top().escapes // never ending is an effect
		return d.leave(d.top().escapes)
	case ir.OpEndFunc:
	case ir.OpBreak, ir.OpContinue:
		loop := &d.open[d.top().loop]
		loop.escapes = loop.escapes || op == ir.OpBreak
		d.top().jumps = true
		return v, false
	default:
		// A loop that only reads memory may be waiting for another invocation.
		waits := d.top().loop != 0 && op.Class() == ir.ClassIntrinsic && !s.CanReorder(v) && !readsPrivate(s, v)
		d.top().effects = d.top().effects || !op.Is(ir.Removable) || waits
		return v, op != ir.OpReturn
	}
	return v, true
}

func readsPrivate(s *ir.Shader, v ir.Value) bool {
	if s.Op(v) != ir.OpLoadDeref {
		return s.Op(v) == ir.OpLoadScratch
	}
	id, ok := s.DerefVar(s.Arg(v, 0))
	return ok && s.Var(id).Mode.IsPrivate()
}

// leave closes the innermost construct, and removes it if nothing depends on it.
func (d *deadFlow) leave(reachable bool) (ir.Value, bool) {
	s, closed := d.s, *d.top()
	d.open = d.open[:len(d.open)-1]
	if closed.effects || closed.jumps || !reachable || d.leaksValues(closed) {
		d.top().effects = d.top().effects || closed.effects
		d.top().jumps = d.top().jumps || closed.jumps
		return closed.closer, reachable
	}
	previous := s.Prev(closed.start)
	s.RemoveRange(closed.start, closed.closer)
	d.changed = true
	return previous, true
}

func (d *deadFlow) leaksValues(closed construct) bool {
	s := d.s
	if s.Op(s.Next(closed.closer)) == ir.OpPhi {
		return true
	}
	if s.Op(closed.start) == ir.OpIf {
		return false // without a jump, values leave an if only through phis
	}
	for v := range s.Between(closed.start, closed.closer) {
		for use := range s.Uses(v) {
			if d.visited[s.User(use)] < d.visited[closed.start] {
				return true
			}
		}
	}
	return false
}
