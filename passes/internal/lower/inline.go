package lower

import (
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/passes/internal/pass"
)

// Inline leaves only the main function. It needs Returns and Initializers first.
var Inline = pass.Lowering("inline_functions", "Replaces each call with a copy of the function.", inlineFunctions)

type inliner struct {
	copies ir.Remap
	// locals is indexed by the VarID of a callee's variable.
	locals []inlinedLocal
}

// inlinedLocal is the variable that stands for a callee's own in one call.
type inlinedLocal struct {
	call ir.Value
	id   ir.VarID
}

func inlineFunctions(c *pass.Context) (changed bool) {
	s, in := c.S, pass.Scratch[inliner](c)
	in.locals = pass.Zeroed(in.locals, len(s.Vars))
	// Calls that expand to nothing still take time, so the copies count, whether or not they stay.
	mostValues := s.NumValues() + 2*limits.Instructions
	for v := s.Funcs[ir.Main].Begin; s.Op(v) != ir.OpEndFunc; v = s.Next(v) {
		if class := s.Op(v).Class(); class != ir.ClassIntrinsic && class != ir.ClassCall {
			continue
		}
		if err := s.CheckAccess(v); err != nil {
			c.Err = diag.Errorf(int(s.At(v).Line), 0, "%v", err)
			return true
		}
		if s.Op(v) != ir.OpCall {
			continue
		}
		if s.NumValues() > mostValues {
			c.Err = pass.TooLarge(s, "inline_functions")
			return true
		}
		before := s.Prev(v)
		in.expand(s, v)
		v = before // the copy may hold calls
	}
	for id := range s.Vars {
		if variable := &s.Vars[id]; variable.Mode == ir.ModeFunction && variable.Func != ir.Main {
			variable.Mode = ir.ModeRemoved
		}
	}
	for id := ir.Main + 1; int(id) < len(s.Funcs); id++ {
		if begin := s.Funcs[id].Begin; begin != ir.None {
			s.RemoveRange(begin, s.End(begin))
			changed = true
		}
	}
	s.Funcs = s.Funcs[:1]
	return changed
}

func (in *inliner) expand(s *ir.Shader, call ir.Value) {
	before := s.Prev(call)
	callee := s.Funcs[s.At(call).Get(ir.Callee)].Begin
	s.CopyBetween(callee, s.End(callee), call, &in.copies)
	in.copies.Reset()
	for v := range s.Between(before, call) {
		switch instr := s.At(v); instr.Op {
		case ir.OpLoadParam:
			s.Replace(v, s.Arg(call, int(instr.Get(ir.Param))))
		case ir.OpDerefVar:
			instr.Set(ir.Var, int32(in.localFor(s, ir.VarID(instr.Get(ir.Var)), call)))
		}
	}
	s.Remove(call)
}

// localFor gives each call its own variables, which keeps their lives short.
func (in *inliner) localFor(s *ir.Shader, id ir.VarID, call ir.Value) ir.VarID {
	if s.Var(id).Mode != ir.ModeFunction {
		return id
	}
	if in.locals[id].call != call {
		local := *s.Var(id)
		local.Func = ir.Main
		in.locals[id] = inlinedLocal{call, s.AddVar(local)}
	}
	return in.locals[id].id
}
