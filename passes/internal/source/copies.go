// Package source holds the passes that stand for Mesa's optimizer of GLSL
// syntax trees. They run first, while variables and statements can still be
// told, and they decide the order of the code.
package source

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A variable that holds a copy of an input or a uniform is passed over: its reader loads the
// original again, which keeps the value's life short.
//
//	x = uniform; ... use x   =>  x = uniform; ... use uniform

// CopyPropagation reads an input or a uniform where it is needed, not where it was copied into a variable.
var CopyPropagation = pass.Optional("copy_propagation_elements",
	"Reads inputs and uniforms where they are used, rather than where they are copied into a variable.",
	propagateCopies)

// lastStore is the latest store to a variable that a forward walk has passed.
type lastStore struct {
	store  ir.Value
	stores int32 // in the whole shader
}

func propagateCopies(c *pass.Context) (changed bool) {
	s, g := c.S, c.CFG()
	changed = reloadArguments(s, g)
	if changed {
		c.Changed()
		g = c.CFG()
	}
	variables := make([]lastStore, len(s.Vars))
	for v := range s.All() {
		if s.Op(v) == ir.OpStoreDeref {
			id, _ := s.DerefVar(s.Arg(v, 0))
			variables[id].stores++
		}
	}
	for v := range s.All() {
		op := s.Op(v)
		if op != ir.OpLoadDeref && op != ir.OpStoreDeref {
			continue
		}
		id, _ := s.DerefVar(s.Arg(v, 0))
		last := &variables[id]
		if op == ir.OpStoreDeref {
			last.store = v
			continue
		}
		if last.store == ir.None || !storesAll(s, last.store) {
			continue
		}
		from, here := g.BlockOf[last.store], g.BlockOf[v]
		if !g.Dominates(from, here) || (last.stores > 1 && g.Blocks[from].Loop != g.Blocks[here].Loop) {
			continue
		}
		if src, ok := readOnlySource(s, s.Arg(last.store, 1)); ok {
			b := s.Before(v)
			src.Value = reload(&b, src.Value)
			s.Rewrite(v, ir.OpMov, src)
			changed = true
		}
	}
	return changed
}

// reloadArguments covers the copies that inlining leaves: loads whose value is used in other blocks.
func reloadArguments(s *ir.Shader, g *ir.CFG) (changed bool) {
	known := func(v ir.Value) bool { return int(v) < len(g.BlockOf) }
	for v := range s.All() {
		if op := s.Op(v); op != ir.OpLoadDeref && op != ir.OpMov && !op.Is(ir.SystemValue) {
			continue
		}
		src, ok := readOnlySource(s, v)
		if !ok || !known(v) {
			continue
		}
		for use := range s.Uses(v) {
			if user := s.User(use); known(user) && s.Op(user) != ir.OpPhi && g.BlockOf[user] != g.BlockOf[v] {
				b := s.Before(user)
				s.Redirect(use, b.Read(ir.Src{Value: reload(&b, src.Value), Swizzle: src.Swizzle}, s.Comps(v)))
				changed = true
			}
		}
	}
	return changed
}

// storesAll reports whether a store writes the whole of a private scalar or vector.
func storesAll(s *ir.Shader, store ir.Value) bool {
	target := s.Arg(store, 0)
	wholeMask := int32(1)<<s.Comps(s.Arg(store, 1)) - 1
	isPrivateVariable := s.Op(target) == ir.OpDerefVar && deref.Mode(s, store).IsPrivate()
	return isPrivateVariable && s.At(store).Get(ir.WriteMask) == wholeMask
}

// longestSwizzleChain bounds the search for a load.
const longestSwizzleChain = 4

// readOnlySource returns a value as a swizzle of a load of a whole input or uniform, if it is that.
func readOnlySource(s *ir.Shader, v ir.Value) (ir.Src, bool) {
	src := ir.Whole(v)
	for range longestSwizzleChain {
		if s.Op(src.Value) != ir.OpMov {
			break
		}
		inner := s.Srcs(src.Value)[0]
		src = ir.Src{Value: inner.Value, Swizzle: inner.Swizzle.Then(src.Swizzle)}
	}
	if op := s.Op(src.Value); op.Is(ir.SystemValue) {
		return src, op != ir.OpLoadHelperInvocation // a discard changes that one
	}
	loadsVariable := s.Op(src.Value) == ir.OpLoadDeref && s.Op(s.Arg(src.Value, 0)) == ir.OpDerefVar
	return src, loadsVariable && s.CanReorder(src.Value)
}

func reload(b *ir.Builder, load ir.Value) ir.Value {
	return b.Emit(b.S.Op(load), b.S.Bits(load), b.S.Comps(load), b.S.Srcs(load)...)
}
