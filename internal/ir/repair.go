package ir

// Restructuring can leave a value's definition off some path to a use. The repair sends the value
// through a variable, and leaves it to the pass that makes SSA of variables to place the phis.
//
//	if { %1 = ... }; use %1   =>  if { %1 = ...; held = %1 }; use held

// Holder declares a variable that can hold a value.
func (s *Shader) Holder(v Value, owner FuncID) VarID {
	scalar := Scalar{Kind: Uint, Bits: s.Bits(v)}
	if scalar.Bits == 1 {
		scalar = Bool1
	}
	return s.AddVar(Variable{Name: "held", Mode: ModeFunction, Func: owner, Type: s.VectorType(scalar, s.Comps(v))})
}

// RepairDominance passes a value through a variable to each use that it no longer dominates.
func (s *Shader) RepairDominance(g *CFG) {
	r := repairer{s: s, held: map[Value]VarID{}}
	for user := range s.All() {
		op := s.Op(user)
		if op == OpFunc {
			r.function = FuncID(s.At(user).Get(Callee))
		}
		if op == OpPhi || int(user) >= len(g.BlockOf) {
			continue
		}
		for i := range s.Srcs(user) {
			if arg := s.Arg(user, i); !g.Dominates(g.BlockOf[arg], g.BlockOf[user]) {
				b := s.Before(user)
				s.SetArg(user, i, r.fetch(&b, arg))
			}
		}
	}
}

type repairer struct {
	s        *Shader
	function FuncID
	held     map[Value]VarID
}

// fetch returns a value's equal at the cursor. No variable holds a deref, so that is rebuilt.
func (r *repairer) fetch(b *Builder, v Value) Value {
	s := r.s
	if s.DerefType(v) != 0 || s.Op(v) == OpConst {
		var args []Value
		for i := range s.Srcs(v) {
			args = append(args, r.fetch(b, s.Arg(v, i)))
		}
		return b.Duplicate(v, args...)
	}
	held, ok := r.held[v]
	if !ok {
		held = s.Holder(v, r.function)
		r.held[v] = held
		after := s.After(v)
		after.Store(after.DerefVar(held), v)
	}
	return b.Load(b.DerefVar(held))
}
