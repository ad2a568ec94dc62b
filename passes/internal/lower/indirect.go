package lower

import (
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// Registers cannot be indexed, so an access is copied for each element, under a binary search.
//
//	%2 = a[%1], of 2 elements   =>  if %1 < 1 { %3 = a[0] } else { %4 = a[1] }; %2 = phi %3, %4

// longestLadder is the most elements that a search may choose among where scratch memory is the alternative.
const longestLadder = 16

// The passes that replace a dynamic index with a binary search over constant ones.
var (
	IndirectTemporaries = pass.Lowering("lower_indirect_derefs",
		"Replaces a dynamic index into an input or a small private array with a tree of ifs.", lowerIndirectTemporaries)
	IndirectInputs = &pass.Pass{Switch: IndirectTemporaries.Switch, Run: lowerIndirectInputs}
)

func lowerIndirectTemporaries(c *pass.Context) bool {
	return lowerIndirect(c.S, ir.Mode.IsPrivate, func(path *deref.Path) bool {
		return c.Options.LowerIndirectTemporaries || path.Choices() <= longestLadder
	})
}

// lowerIndirectInputs leaves the indices that the hardware takes: of a vertex, and of a slot in memory.
// A compact array's is of a component, and there Mesa searches for the vertex too.
func lowerIndirectInputs(c *pass.Context) bool {
	s := c.S
	isInterface := func(m ir.Mode) bool { return m == ir.ModeIn || m == ir.ModeOut }
	return lowerIndirect(s, isInterface, func(path *deref.Path) bool {
		variable := s.Var(path.Var)
		if s.Stage == ir.Mesh {
			path.Steps = slices.Delete(path.Steps, 0, 1) // it has too many vertices for that
		}
		return variable.Compact || !variable.Patch && !s.IsArrayed(variable)
	})
}

// lowerIndirect lowers the accesses in some modes for which wanted, which may shorten the path, says so.
func lowerIndirect(s *ir.Shader, applies func(ir.Mode) bool, wanted func(*deref.Path) bool) bool {
	if !s.Contains(ir.OpDerefArray) || !deref.Declares(s, applies) {
		return false
	}
	var path deref.Path
	return rewriteAccesses(s, func(v ir.Value, mode ir.Mode) bool {
		if !applies(mode) {
			return false
		}
		path.Trace(s, s.Arg(v, 0))
		if !wanted(&path) || path.FirstIndirect() < 0 {
			return false
		}
		first := path.FirstIndirect()
		l := ladder{s.Before(v), v}
		s.Replace(v, l.descend(s.Arg(path.Steps[first].Deref, 0), path.Steps[first:]))
		return true
	})
}

// ladder emits a copy of an access for each element that it may reach.
type ladder struct {
	ir.Builder
	access ir.Value
}

func (l *ladder) descend(parent ir.Value, steps []deref.Step) ir.Value {
	for i, step := range steps {
		if step.Index != ir.None {
			return l.search(parent, steps[i:], 0, step.Len)
		}
		parent = l.Duplicate(step.Deref, parent)
	}
	return l.Duplicate(l.access, parent)
}

// search finds the first step's index among low to high-1. One outside them gets the nearest.
func (l *ladder) search(array ir.Value, steps []deref.Step, low, high int32) ir.Value {
	if high-low <= 1 || overLimit(l.S) {
		return l.descend(l.DerefArray(array, l.Int(low)), steps[1:])
	}
	middle := low + (high-low)/2
	test := l.If(l.ALU(ir.OpILt, steps[0].Index, l.Int(middle)))
	below := l.search(array, steps, low, middle)
	l.Else(test)
	above := l.search(array, steps, middle, high)
	l.Leave(test)
	if l.S.Op(l.access) == ir.OpStoreDeref {
		return ir.None
	}
	return l.IfPhi(test, below, above)
}
