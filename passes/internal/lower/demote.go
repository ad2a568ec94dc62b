package lower

import "nirlab/internal/ir"

// The functions here put SSA values into variables, so that control flow can
// change under them. lower_vars_to_ssa then rebuilds the phis.

// holder declares a variable that can hold a value.
func holder(s *ir.Shader, v ir.Value, owner ir.FuncID) ir.VarID {
	scalar := ir.Scalar{Kind: ir.Uint, Bits: s.Bits(v)}
	if scalar.Bits == 1 {
		scalar = ir.Bool1
	}
	return s.AddVar(ir.Variable{Name: "held", Mode: ir.ModeFunction, Func: owner, Type: s.VectorType(scalar, s.Comps(v))})
}

// phisToVariables replaces each phi of a function with a store on each edge and a load.
func phisToVariables(s *ir.Shader, id ir.FuncID) {
	begin := s.Funcs[id].Begin
	for phi := range s.Between(begin, s.End(begin)) {
		if s.Op(phi) != ir.OpPhi {
			continue
		}
		held := holder(s, phi, id)
		for i := range s.Srcs(phi) {
			b := s.Before(s.Srcs(phi)[i].Edge())
			b.Store(b.DerefVar(held), s.Arg(phi, i))
		}
		b := s.Before(phi)
		s.Replace(phi, b.Load(b.DerefVar(held)))
	}
}

// repairDominance passes a value through a variable to each use that it no longer dominates.
func repairDominance(s *ir.Shader, g *ir.CFG) {
	r := repairer{s: s, held: map[ir.Value]ir.VarID{}}
	for user := range s.All() {
		op := s.Op(user)
		if op == ir.OpFunc {
			r.function = ir.FuncID(s.At(user).Get(ir.Callee))
		}
		if op == ir.OpPhi || int(user) >= len(g.BlockOf) {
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
	s        *ir.Shader
	function ir.FuncID
	held     map[ir.Value]ir.VarID
}

// fetch returns a value's equal at the cursor. No variable holds a deref, so that is rebuilt.
func (r *repairer) fetch(b *ir.Builder, v ir.Value) ir.Value {
	s := r.s
	if s.DerefType(v) != 0 || s.Op(v) == ir.OpConst {
		var args []ir.Value
		for i := range s.Srcs(v) {
			args = append(args, r.fetch(b, s.Arg(v, i)))
		}
		return duplicate(b, v, args...)
	}
	held, ok := r.held[v]
	if !ok {
		held = holder(s, v, r.function)
		r.held[v] = held
		after := s.After(v)
		after.Store(after.DerefVar(held), v)
	}
	return b.Load(b.DerefVar(held))
}

// duplicate emits a copy of a constant, a deref or an intrinsic, with its first sources replaced.
func duplicate(b *ir.Builder, v ir.Value, args ...ir.Value) ir.Value {
	s := b.S
	if s.Op(v) == ir.OpConst {
		return b.Const(s.Bits(v), s.Const(v)...)
	}
	twin := b.Emit(s.Op(v), s.Bits(v), s.Comps(v), s.Srcs(v)...)
	for _, index := range s.Op(v).Info().Indices {
		s.At(twin).Set(index, s.At(v).Get(index))
	}
	for i, arg := range args {
		s.SetArg(twin, i, arg)
	}
	return twin
}
