package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A backward walk notes when each word is next stored, and when its memory is next observed.
// A store is dead if the next store comes first. The clock rises as the walk goes.
//
//	a[0] = %1; a[0] = %2   =>  a[0] = %2

// DeadWriteVars removes the stores that no load can see.
var DeadWriteVars = pass.Optional("dead_write_vars",
	"Removes stores that their block overwrites, and those to private arrays that nothing reads.", deadWriteVars)

func deadWriteVars(c *pass.Context) (changed bool) {
	s := c.S
	if !hasWritableDeref(s) {
		return false
	}
	var (
		path                  deref.Path
		now, blockEnd, shared int32 // shared is when the memory of all invocations was last observed
	)
	stored := map[word]int32{}
	read := make([]int32, len(s.Vars))
	everRead := loadedVariables(s)
	for v := range s.Backward() {
		now++
		op := s.Op(v)
		r, ok := locate(s, &path, v)
		switch {
		case op.Class() == ir.ClassMarker:
			blockEnd = now
		case isFence(op) || touchesBuffers(s, v):
			shared = now
		case !ok:
		case op != ir.OpStoreDeref && s.Var(path.Var).Mode.IsPrivate():
			read[path.Var] = now
		case op != ir.OpStoreDeref || !isPlain(s.Var(path.Var)):
			shared = now
		default:
			observed := max(blockEnd, shared)
			mask := s.At(v).Get(ir.WriteMask)
			if s.Var(path.Var).Mode.IsPrivate() {
				observed = max(blockEnd, read[path.Var])
				if !everRead[path.Var] {
					mask = 0
				}
			}
			changed = narrow(s, v, keptComponents(stored, r, mask, observed, now)) || changed
		}
	}
	return changed
}

// keptComponents notes a store, and returns the part of its mask that is not overwritten before it is observed.
func keptComponents(stored map[word]int32, r reference, mask, observed, now int32) int32 {
	for comp := 0; mask>>comp != 0; comp++ {
		if mask>>comp&1 == 0 {
			continue
		}
		if stored[r.word(comp)] > observed {
			mask &^= 1 << comp
		}
		stored[r.word(comp)] = now
	}
	return mask
}

func loadedVariables(s *ir.Shader) []bool {
	loaded := make([]bool, len(s.Vars))
	for v := range s.All() {
		if s.Op(v) == ir.OpLoadDeref {
			id, _ := s.DerefVar(s.Arg(v, 0))
			loaded[id] = true
		}
	}
	return loaded
}

func narrow(s *ir.Shader, store ir.Value, mask int32) bool {
	switch mask {
	case s.At(store).Get(ir.WriteMask):
		return false
	case 0:
		s.Remove(store)
	default:
		s.At(store).Set(ir.WriteMask, mask)
	}
	return true
}
