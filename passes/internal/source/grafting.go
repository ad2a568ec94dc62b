package source

import (
	"math"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A store is paired with the only load that reads it, later in its block. If no store between
// them changes the stored expression, the pair goes, and the expression moves to its user.
//
//	t = a * b; x = c; y = t + d   =>  x = c; y = a * b + d

// TreeGrafting computes a variable that is written once and read once at the place where it is read.
var TreeGrafting = pass.Optional("tree_grafting",
	"Moves an expression to its use, if it goes there through a variable that is written once and read once.",
	graftTrees)

// usage is how the code treats one variable.
type usage struct {
	loads, stores int32 // in the whole shader
	// These describe the code that a backward walk has passed.
	nextStore, nextLoad ir.Value
	loadsBefore         int32 // the loads up to nextStore, or to the end
}

type grafter struct {
	variables []usage
	// These are indexed by Value.
	storeOf []ir.Value // of a load that is its store's only one
	expires []int32    // the position of the first store that would change an expression's result

	stack []ir.Src
}

func graftTrees(c *pass.Context) (changed bool) {
	s := c.S
	g := c.CFG()
	t := pass.Scratch[grafter](c)
	t.pairUp(s, g)
	for v := range s.All() {
		for _, src := range s.Srcs(v) {
			if t.expires[src.Value] < t.expires[v] && isInterior(s, g, src.Value) {
				t.expires[v] = t.expires[src.Value]
			}
		}
		if store := t.storeOf[v]; store != ir.None && t.expires[s.Arg(store, 1)] > g.Position[v] {
			value := s.Arg(store, 1)
			t.expires[v] = t.expires[value]
			changed = true
			s.Remove(store)
			s.Rewrite(v, ir.OpMov, ir.Whole(value))
		}
	}
	return t.regrow(s, g) || changed
}

// pairUp finds the stores that one load reads, later in their block.
func (t *grafter) pairUp(s *ir.Shader, g *ir.CFG) {
	n := s.NumValues()
	t.variables = pass.Zeroed(t.variables, len(s.Vars))
	t.storeOf = pass.Zeroed(t.storeOf, n)
	t.expires = pass.Zeroed(t.expires, n)
	for v := range s.All() {
		t.expires[v] = math.MaxInt32
		if u := t.usageBy(s, v); u != nil && s.Op(v) == ir.OpLoadDeref {
			u.loads++
		} else if u != nil {
			u.stores++
		}
	}
	for v := range s.Backward() {
		switch u := t.usageBy(s, v); {
		case u == nil:
		case s.Op(v) == ir.OpLoadDeref:
			u.nextLoad = v
			u.loadsBefore++
			if u.nextStore != ir.None {
				t.expires[v] = g.Position[u.nextStore]
			}
		default:
			isReadOnceInBlock := u.loadsBefore == 1 && g.BlockOf[u.nextLoad] == g.BlockOf[v]
			if isReadOnceInBlock && storesAll(s, v) && u.isPrivateTo(s, g, v) {
				t.storeOf[u.nextLoad] = v
			}
			u.nextStore = v
			u.loadsBefore = 0
		}
	}
}

func (t *grafter) usageBy(s *ir.Shader, v ir.Value) *usage {
	if op := s.Op(v); op != ir.OpLoadDeref && op != ir.OpStoreDeref {
		return nil
	}
	id, _ := s.DerefVar(s.Arg(v, 0))
	return &t.variables[id]
}

// isPrivateTo reports whether a stored value has a variable to itself. A built-in
// function's result has, whatever it is assigned to, since it comes in a temporary.
func (u *usage) isPrivateTo(s *ir.Shader, g *ir.CFG, store ir.Value) bool {
	if u.loads == 1 && u.stores == 1 {
		return true
	}
	block := g.BlockOf[store]
	overwritten := u.nextStore != ir.None && g.BlockOf[u.nextStore] == block && storesAll(s, u.nextStore)
	neverReadAgain := u.nextStore == ir.None && g.Blocks[block].LoopDepth == 0
	return (overwritten || neverReadAgain) && !isOperator(s.Op(s.Arg(store, 1)))
}

// isOperator reports whether GLSL spells an op without a call.
func isOperator(op ir.Op) bool {
	switch op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFNeg, ir.OpIAdd, ir.OpISub, ir.OpIMul, ir.OpIDiv, ir.OpUDiv,
		ir.OpINeg,
		ir.OpIRem, ir.OpIMod, ir.OpUMod, ir.OpIAnd, ir.OpIOr, ir.OpIXor, ir.OpINot, ir.OpIShl, ir.OpIShr, ir.OpUShr:
		return true
	}
	return op.Is(ir.Comparison)
}

// isBuiltinCall reports whether an op comes only from one of GLSL's functions.
func isBuiltinCall(op ir.Op) bool {
	isFunction := op.Class() == ir.ClassALU && op != ir.OpMov && !isOperator(op) && !op.Is(ir.Conversion)
	return isFunction || op.Class() == ir.ClassTex
}

// isInterior reports whether an instruction is a part of its one user's expression, and may move with it.
// A constructor is not: it fills a temporary, in statements of its own.
func isInterior(s *ir.Shader, g *ir.CFG, v ir.Value) bool {
	if !s.UsedOnce(v) || s.Op(v).IsVec() || s.At(v).Flags&ir.Exact != 0 {
		return false
	}
	for use := range s.Uses(v) {
		if user := s.User(use); s.Op(user) == ir.OpPhi || g.BlockOf[user] != g.BlockOf[v] {
			return false
		}
	}
	return s.CanReorder(v) || (s.Op(v) == ir.OpLoadDeref && deref.Mode(s, v).IsPrivate())
}

// regrow puts each expression right before the statement that takes it, with its operands from left to right.
func (t *grafter) regrow(s *ir.Shader, g *ir.CFG) (changed bool) {
	for root := s.Prev(ir.None); root != ir.None; {
		// From the last operand to the first, each goes in front of the one before.
		front := root
		t.stack = append(t.stack[:0], s.Srcs(root)...)
		for len(t.stack) > 0 {
			part := t.stack[len(t.stack)-1].Value
			t.stack = t.stack[:len(t.stack)-1]
			if !isInterior(s, g, part) || t.expires[part] < g.Position[root] {
				continue
			}
			changed = changed || s.Next(part) != front
			s.Move(part, front)
			front = part
			t.stack = append(t.stack, s.Srcs(part)...)
		}
		root = s.Prev(front)
	}
	return changed
}
