package lower

import (
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/internal/ir"
)

// switchStatement makes a loop that runs once, with an if for each case. A case runs if it, or
// one before it, matches. The default also runs if no later case does.
//
//	switch (x) {              loop {
//	case 1: A                     if (x == 1) { A }
//	case 2: B; break;    =>       if (x == 1 || x == 2) { B; break }
//	}                             break
//	                          }
func (l *lowerer) switchStatement(s *tree.Switch) {
	selector := l.value(s.Selector)[0]
	target := l.repeat(nil, func() {
		var entered []emit.Vec
		for i, c := range s.Cases {
			l.mark(c.Pos)
			entered = l.matches(entered, selector, c)
			if c.IsDefault {
				var later []emit.Vec
				for _, other := range s.Cases[i+1:] {
					later = l.matches(later, selector, other)
				}
				entered = append(entered, l.Op(ir.OpINot, l.any(later)))
			}
			entered = append(entered[:0], l.any(entered))
			l.when(entered[0], func() { l.statements(c.Body) })
		}
		l.mark(s.Pos)
		l.B.Jump(ir.OpBreak)
	})
	if target.continued != ir.None {
		l.when(l.Result(l.B.Load(target.continued)), l.continueLoop)
	}
}

// matches appends a comparison of the selector with each of a case's values.
func (l *lowerer) matches(list []emit.Vec, selector emit.Vec, c tree.Case) []emit.Vec {
	for _, value := range c.Values {
		list = append(list, l.Op(ir.OpIEq, selector, emit.Uint(value)))
	}
	return list
}

func (l *lowerer) any(conditions []emit.Vec) emit.Vec {
	if len(conditions) == 0 {
		return emit.Bool(false)
	}
	result := conditions[0]
	for _, condition := range conditions[1:] {
		result = l.Op(ir.OpIOr, result, condition)
	}
	return result
}
