package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// DeadWriteVars removes the stores that no load can see.
var DeadWriteVars = pass.Optional("dead_write_vars", "Removes stores that their block overwrites, and those to private arrays that nothing reads.", deadWriteVars)

// deadWriteVars walks backwards, and its clock rises as it goes.
func deadWriteVars(c *pass.Context) (changed bool) {
	s := c.S
	if !hasWritableDeref(s) {
		return false
	}
	var (
		path                  deref.Path
		now, blockEnd, shared int32 // shared is when the memory of all invocations was last observed
		stored                = map[word]int32{}
		read, everRead        = make([]int32, len(s.Vars)), loadedVariables(s)
	)
	for v := range s.Backward() {
		now++
		op := s.Op(v)
		r, ok := locate(s, &path, v)
		switch {
		case op.Class() == ir.ClassMarker:
			blockEnd = now
		case isFence(op) || touchesBuffers(op):
			shared = now
		case !ok:
		case op != ir.OpStoreDeref && s.Var(path.Var).Mode.IsPrivate():
			read[path.Var] = now
		case op != ir.OpStoreDeref || !isPlain(s.Var(path.Var)):
			shared = now
		default:
			observed, mask := max(blockEnd, shared), s.At(v).Get(ir.WriteMask)
			if s.Var(path.Var).Mode.IsPrivate() {
				observed = max(blockEnd, read[path.Var])
				if !everRead[path.Var] {
					mask = 0
				}
			}
			for comp := range ir.MaxComps {
				if mask>>comp&1 != 0 {
					if stored[r.word(comp)] > observed {
						mask &^= 1 << comp
					}
					stored[r.word(comp)] = now
				}
			}
			changed = narrow(s, v, mask) || changed
		}
	}
	return changed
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
