package lower

import "nirlab/internal/ir"

// phisToVariables replaces each phi of a function with a store on each edge and a load,
// so that control flow can change. lower_vars_to_ssa then rebuilds the phis.
func phisToVariables(s *ir.Shader, id ir.FuncID) {
	begin := s.Funcs[id].Begin
	for phi := range s.Between(begin, s.End(begin)) {
		if s.Op(phi) != ir.OpPhi {
			continue
		}
		held := s.Holder(phi, id)
		for i := range s.Srcs(phi) {
			b := s.Before(s.Srcs(phi)[i].Edge())
			b.Store(b.DerefVar(held), s.Arg(phi, i))
		}
		b := s.Before(phi)
		s.Replace(phi, b.Load(b.DerefVar(held)))
	}
}
