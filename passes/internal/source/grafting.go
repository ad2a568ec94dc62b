package source

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// TreeGrafting computes a variable that is written once and read once at the place where it is read.
var TreeGrafting = pass.Optional("tree_grafting", "Moves an expression to its use, if it goes there through a variable that is written once and read once.", graftTrees)

// usage is how the code treats one variable.
type usage struct {
	loads, stores int32
	store         ir.Value // one that writes all of it
	nextStore     int32    // a position, during the backward walk
}

type grafter struct {
	variables []usage
	// expires is indexed by Value: the position of the first store that would change the expression's result.
	expires []int32
	grafted []bool
	stack   []ir.Value
}

func graftTrees(c *pass.Context) (changed bool) {
	s, g, t := c.S, c.CFG(), pass.Scratch[grafter](c)
	t.survey(s, g)
	for v := range s.All() {
		for _, src := range s.Srcs(v) {
			if isInterior(s, g, src.Value) {
				t.expires[v] = min(t.expires[v], t.expires[src.Value])
			}
		}
		if s.Op(v) == ir.OpLoadDeref && t.forward(s, g, v) {
			changed = true
		}
	}
	if changed {
		t.regrow(s, g)
	}
	return changed
}

func (t *grafter) survey(s *ir.Shader, g *ir.CFG) {
	t.variables = pass.Zeroed(t.variables, len(s.Vars))
	t.expires, t.grafted = pass.Zeroed(t.expires, s.NumValues()), pass.Zeroed(t.grafted, s.NumValues())
	for v := range s.Backward() {
		t.expires[v] = math.MaxInt32
		op := s.Op(v)
		if op != ir.OpLoadDeref && op != ir.OpStoreDeref {
			continue
		}
		id, _ := s.DerefVar(s.Arg(v, 0))
		u := &t.variables[id]
		if op == ir.OpLoadDeref {
			if u.loads++; u.stores > 0 {
				t.expires[v] = u.nextStore
			}
			continue
		}
		u.stores, u.nextStore = u.stores+1, g.Position[v]
		if s.Op(s.Arg(v, 0)) == ir.OpDerefVar && s.Var(id).Mode.IsPrivate() && s.At(v).Get(ir.WriteMask) == 1<<s.Comps(s.Arg(v, 1))-1 {
			u.store = v
		}
	}
}

// isInterior reports whether an instruction is a part of its one user's expression, and may move with it.
func isInterior(s *ir.Shader, g *ir.CFG, v ir.Value) bool {
	if !s.UsedOnce(v) || s.At(v).Flags&ir.Exact != 0 {
		return false
	}
	for use := range s.Uses(v) {
		if user := s.User(use); s.Op(user) == ir.OpPhi || g.BlockOf[user] != g.BlockOf[v] {
			return false
		}
	}
	return s.CanReorder(v) || (s.Op(v) == ir.OpLoadDeref && deref.Mode(s, v).IsPrivate())
}

// forward replaces a load with the value of its variable's only store.
func (t *grafter) forward(s *ir.Shader, g *ir.CFG, load ir.Value) bool {
	id, _ := s.DerefVar(s.Arg(load, 0))
	u := &t.variables[id]
	if u.loads != 1 || u.stores != 1 || u.store == ir.None || s.Op(s.Arg(load, 0)) != ir.OpDerefVar {
		return false
	}
	value := s.Arg(u.store, 1)
	if g.BlockOf[u.store] != g.BlockOf[load] || g.Position[u.store] > g.Position[load] || t.expires[value] < g.Position[load] {
		return false
	}
	t.grafted[load], t.expires[load] = true, t.expires[value]
	s.Remove(u.store)
	s.Rewrite(load, ir.OpMov, ir.Whole(value))
	return true
}

// regrow moves the expression behind each forwarded value to its place. The
// last goes first, so that an expression moves once, however deeply it is grafted.
func (t *grafter) regrow(s *ir.Shader, g *ir.CFG) {
	for v := s.Prev(ir.None); v != ir.None; v = s.Prev(v) {
		if !t.grafted[v] {
			continue
		}
		// Each instruction goes in front of the last one moved, so operands come before their users.
		front := v
		for t.stack = append(t.stack[:0], s.Arg(v, 0)); len(t.stack) > 0; {
			part := t.stack[len(t.stack)-1]
			t.stack = t.stack[:len(t.stack)-1]
			if !isInterior(s, g, part) {
				continue
			}
			s.Move(part, front)
			front, t.grafted[part] = part, false
			for _, src := range s.Srcs(part) {
				t.stack = append(t.stack, src.Value)
			}
		}
	}
}
