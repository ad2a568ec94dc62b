package tree

// Walk visits the statements of a list, those inside them, and as *Expr
// statements their conditions, steps, selectors and returned values.
func Walk(list []Stmt, visit func(Stmt)) {
	optional := func(x *Expr) {
		if x != nil {
			visit(x)
		}
	}
	for _, s := range list {
		visit(s)
		switch s := s.(type) {
		case *If:
			for _, arm := range s.Arms {
				visit(arm.Condition)
				Walk(arm.Body, visit)
			}
			Walk(s.Else, visit)
		case *Loop:
			optional(s.Condition)
			optional(s.Step)
			Walk(s.Body, visit)
		case *Switch:
			visit(s.Selector)
			for _, c := range s.Cases {
				Walk(c.Body, visit)
			}
		case *Jump:
			optional(s.Value)
		}
	}
}

// Walk visits x and every expression in it, with a loop.
func (x *Expr) Walk(visit func(*Expr)) {
	for pending := []*Expr{x}; len(pending) > 0; {
		next := pending[len(pending)-1]
		visit(next)
		pending = append(pending[:len(pending)-1], next.Args...)
	}
}
