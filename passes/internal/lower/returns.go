package lower

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Where one branch of an if always returns and the other never does, the code after the if moves
// into the other. Elsewhere a return clears a flag that guards the rest, and breaks out of each loop.
//
//	if c { return }; rest   =>  if c { } else { rest }

// Returns leaves each function with one exit, at its end, so that it can be inlined.
var Returns = pass.Lowering("lower_returns",
	"Replaces each return with branches that skip the rest of its function.", lowerReturns)

func lowerReturns(c *pass.Context) (changed bool) {
	s := c.S
	restructured := false
	if !s.Contains(ir.OpReturn) {
		return false
	}
	for id, function := range s.Funcs {
		if function.Begin == ir.None {
			continue
		}
		end := s.End(function.Begin)
		if last := s.Prev(end); s.Op(last) == ir.OpReturn {
			s.Remove(last)
			changed = true
		}
		for v := range s.Between(function.Begin, end) {
			if s.Op(v) == ir.OpReturn {
				phisToVariables(s, ir.FuncID(id))
				removeReturns(s, ir.FuncID(id))
				restructured = true
				break
			}
		}
	}
	if restructured {
		c.Changed()
		s.RepairDominance(c.CFG())
	}
	return changed || restructured
}

// returning says on which paths a stretch of code returns.
type returning uint8

const (
	never returning = iota
	sometimes
	always
)

// branch is the part of a branch or a body that the backward walk has passed.
type branch struct {
	end     ir.Value // the marker that closes it
	returns returning
}

type returnRemover struct {
	s        *ir.Shader
	running  ir.VarID // a flag that each return clears
	branches []branch
	loops    int
}

// removeReturns walks backwards, so that the code after a construct is finished when it has to move.
func removeReturns(s *ir.Shader, id ir.FuncID) {
	begin := s.Funcs[id].Begin
	r := returnRemover{s: s, branches: []branch{{end: s.End(begin)}}}
	r.running = s.AddVar(ir.Variable{Name: "running", Mode: ir.ModeFunction, Func: id, Type: s.VectorType(ir.Bool1, 1)})
	for v := s.Prev(s.End(begin)); v != begin; {
		previous := s.Prev(v)
		switch s.Op(v) {
		case ir.OpEndLoop:
			r.loops++
			fallthrough
		case ir.OpEndIf, ir.OpElse:
			r.branches = append(r.branches, branch{end: v})
		case ir.OpReturn:
			r.replaceReturn(v)
		case ir.OpIf:
			r.finishIf(v)
		case ir.OpLoop:
			r.finishLoop(v)
		}
		v = previous
	}
	b := atStart(s, id)
	b.Store(b.DerefVar(r.running), b.Bool(true))
}

func (r *returnRemover) top() *branch { return &r.branches[len(r.branches)-1] }

func (r *returnRemover) pop() returning {
	returns := r.top().returns
	r.branches = r.branches[:len(r.branches)-1]
	return returns
}

func (r *returnRemover) replaceReturn(v ir.Value) {
	b := r.s.Before(v)
	b.Store(b.DerefVar(r.running), b.Bool(false))
	if r.loops > 0 {
		b.Jump(ir.OpBreak)
	}
	r.s.Remove(v)
	r.top().returns = always
}

func (r *returnRemover) finishIf(start ir.Value) {
	s := r.s
	then := r.pop()
	otherwise := r.pop()
	if then == never && otherwise == never {
		return
	}
	end, rest := s.End(start), r.top()
	rest.returns = max(rest.returns, sometimes, min(then, otherwise))
	switch {
	case r.loops > 0: // the breaks skip the rest
	case then == always && otherwise == always:
		s.RemoveBetween(end, rest.end)
	case then == always && otherwise == never:
		s.MoveBetween(end, rest.end, end)
	case then == never && otherwise == always:
		s.MoveBetween(end, rest.end, s.Else(start))
	default:
		r.guardRest(end)
	}
}

func (r *returnRemover) finishLoop(start ir.Value) {
	r.loops--
	if r.pop() == never {
		return
	}
	r.top().returns = max(r.top().returns, sometimes)
	if r.loops == 0 {
		r.guardRest(r.s.End(start))
		return
	}
	b := r.s.After(r.s.End(start))
	b.If(b.ALU(ir.OpINot, b.Load(b.DerefVar(r.running))))
	b.Jump(ir.OpBreak)
}

// guardRest makes the rest of the branch after a construct run only where nothing has returned.
func (r *returnRemover) guardRest(after ir.Value) {
	s := r.s
	if s.Next(after) != r.top().end {
		b := s.After(after)
		guard := b.If(b.Load(b.DerefVar(r.running)))
		s.MoveBetween(s.End(guard), r.top().end, s.Else(guard))
	}
}
