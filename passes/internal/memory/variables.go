// Package memory holds the passes that remove and merge loads and stores.
package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
)

// word names one component of a variable: by its offset where that is known,
// and otherwise by a deref, which cse makes the same for the same indices.
type word struct {
	variable ir.VarID
	indirect ir.Value
	unit     int32
	offset   int32
}

// reference is what a load_deref or a store_deref reaches.
type reference struct {
	first  word
	stride int32
}

func (r reference) word(comp int) word {
	r.first.offset += int32(comp) * r.stride
	return r.first
}

// isWritable reports whether a mode's variables can be stored to and loaded back.
func isWritable(s *ir.Shader, m ir.Mode) bool {
	return m.IsPrivate() || m == ir.ModeSSBO || m == ir.ModeShared || m == ir.ModeOut && s.Stage.SharesOutputs()
}

// locate finds what an instruction's first source refers to, if that is writable.
func locate(s *ir.Shader, path *deref.Path, v ir.Value) (reference, bool) {
	if !isWritable(s, deref.Mode(s, v)) {
		return reference{}, false
	}
	target := s.Arg(v, 0)
	path.Trace(s, target)
	if s.Var(path.Var).Aliased { // another variable has its words too
		return reference{}, false
	}
	r := reference{word{variable: path.Var}, s.Type(s.DerefType(target)).Stride}
	if path.FirstIndirect() >= 0 || path.OutOfRange {
		r.first.indirect = target
	} else {
		r.first.unit, r.first.offset = path.Constant(deref.Units), path.Constant(deref.Bytes)
	}
	return r, true
}

// isPlain reports whether each access to a variable may be dropped or merged with another.
func isPlain(variable *ir.Variable) bool { return variable.Access&ir.AccessVolatile == 0 }

// isFence reports whether an instruction orders the memory that other invocations see,
// or may end this one's part in it.
func isFence(op ir.Op) bool {
	return op == ir.OpControlBarrier || op == ir.OpMemoryBarrier || op.Is(ir.Drops)
}

// touchesBuffers reports whether an instruction may reach a storage buffer other than through its variable.
func touchesBuffers(s *ir.Shader, v ir.Value) bool {
	switch s.Op(v) {
	case ir.OpLoadDeref, ir.OpStoreDeref, ir.OpDerefAtomic, ir.OpDerefAtomicSwap:
		return s.Contains(ir.OpDerefCast) && s.IsPhysical(s.Arg(v, 0))
	case ir.OpLoadSsbo, ir.OpStoreSsbo, ir.OpSsboAtomic, ir.OpSsboAtomicSwap,
		ir.OpImageLoad, ir.OpImageStore, ir.OpImageAtomic, ir.OpImageAtomicSwap:
		return true
	}
	return s.Op(v).IsGlobal()
}

func hasWritableDeref(s *ir.Shader) bool {
	if s.Contains(ir.OpDerefVar) && deref.Declares(s, func(m ir.Mode) bool { return isWritable(s, m) }) {
		for v := range s.All() {
			if s.Op(v) == ir.OpDerefVar && isWritable(s, s.Var(ir.VarID(s.At(v).Get(ir.Var))).Mode) {
				return true
			}
		}
	}
	return false
}
