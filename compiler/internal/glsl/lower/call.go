package lower

import (
	"fmt"

	"nirlab/compiler/internal/glsl/builtin"
	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/token"
	"nirlab/compiler/internal/glsl/tree"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
)

// A function's arguments in the IR are a deref for its result, if it has one,
// and then for each parameter either its vectors or a deref.

// byValue reports whether a parameter is passed as vectors.
func byValue(p builtin.Param) bool { return p.Role == builtin.In && p.Type.IsBasic() }

// instance is a function as some calls need it. An image's format is part of
// its type in the IR but not in GLSL, so one function can have several.
type instance struct {
	id     ir.FuncID
	source *tree.Function
	opaque []ir.TypeID // of its opaque parameters
}

type instanceKey struct {
	source *tree.Function
	opaque string
}

func (l *lowerer) instanceFor(f *tree.Function, opaque []ir.TypeID) ir.FuncID {
	key := instanceKey{source: f}
	if opaque != nil {
		key.opaque = fmt.Sprint(opaque)
	}
	id, known := l.instances[key]
	if !known {
		name := f.Name
		if f.Subroutines != nil { // whoever sets a subroutine uniform needs the number
			name = fmt.Sprint(name, "_subroutine_", f.Index)
		}
		id = l.s.AddFunc(name)
		l.instances[key] = id
		l.pending = append(l.pending, instance{id, f, opaque})
	}
	return id
}

func (l *lowerer) enter(id ir.FuncID, f *tree.Function) {
	begin := l.s.Funcs[id].Begin
	l.s.At(begin).Line = f.Pos.Line
	l.s.At(l.s.End(begin)).Line = f.Pos.Line
	l.function = id
	l.B = l.s.AtEnd(id)
	clear(l.locals)
	l.mark(f.Pos)
}

func (l *lowerer) lowerInstance(f instance) {
	l.enter(f.id, f.source)
	var params emit.Parameters
	if result := f.source.Result; result.Kind != types.Void {
		l.result = params.NextDeref(&l.Emitter, l.typeOf(result, private))
	}
	for i, v := range f.source.Vars {
		switch t := v.Type; {
		case t.IsOpaque():
			l.locals[v] = binding{deref: params.NextDeref(&l.Emitter, f.opaque[0])}
			f.opaque = f.opaque[1:]
		case !byValue(f.source.Params[i]):
			l.locals[v] = binding{deref: params.NextDeref(&l.Emitter, l.typeOf(t, private))}
		default:
			value := params.NextValue(&l.Emitter, t)
			if v.Written {
				l.store(l.variableDeref(v), value)
			} else {
				l.locals[v] = binding{value: value}
			}
		}
	}
	l.body(f.source)
}

// copyBack is an argument that a call assigns to when it returns.
type copyBack struct {
	position int
	target   place
}

func (l *lowerer) call(x *tree.Expr) emit.Value {
	f := x.Func.Definition
	if f == nil && x.Func.Dispatches {
		token.Fatalf(x.Pos, "no function has the subroutine type '%s'", x.Func.Name)
	} else if f == nil {
		token.Fatalf(x.Pos, "%s is declared but never defined", x.Func)
	}
	var args []ir.Value
	if x.Type.Kind != types.Void {
		args = append(args, l.spill("result", x.Type, nil))
	}
	var opaque []ir.TypeID
	var outs []copyBack
	derefs := make([]ir.Value, len(x.Args))
	for i, arg := range x.Args {
		switch p, name := f.Params[i], f.Vars[i].Name; {
		case byValue(p):
			for _, v := range l.value(arg) {
				args = append(args, l.Def(l.Convert(v, arg.Type.Kind, p.Type)))
			}
			continue
		case p.Type.IsOpaque():
			derefs[i] = l.deref(arg)
			opaque = append(opaque, l.s.DerefType(derefs[i]))
		case p.Role == builtin.In:
			derefs[i] = l.spill(name, p.Type, l.value(arg))
		default:
			target := l.place(arg)
			var initial emit.Value
			if p.Role == builtin.InOut {
				initial = l.read(target)
			}
			derefs[i] = l.spill(name, p.Type, initial)
			outs = append(outs, copyBack{i, target})
		}
		args = append(args, derefs[i])
	}
	l.mark(x.Pos)
	l.B.Call(l.instanceFor(f, opaque), args...)
	for _, out := range outs {
		t := f.Params[out.position].Type
		value := l.load(derefs[out.position], t)
		l.writeBack(out.target, x.Args[out.position].Type, t, value)
	}
	if x.Type.Kind == types.Void {
		return nil
	}
	return l.load(args[0], x.Type)
}

// writeBack assigns the value of an out parameter to its argument.
func (l *lowerer) writeBack(target place, argument, param *types.Type, value emit.Value) {
	if !types.SameComponents(argument, param) {
		value = l.ConvertColumns(value, param.Kind, argument)
	}
	l.write(target, value)
}

func (l *lowerer) builtinCall(x *tree.Expr) emit.Value {
	call := &builtin.Call{Emitter: &l.Emitter, Overload: x.Builtin, Args: l.values.Make(len(x.Args))}
	var outs []copyBack
	var interpolated place
	for i, arg := range x.Args {
		switch role := x.Builtin.Params[i].Role; {
		case role == builtin.Out:
			outs = append(outs, copyBack{i, l.place(arg)})
		case role == builtin.Interpolant: // the whole vector is interpolated, and then picked from
			interpolated = l.place(arg)
			whole := *x.Builtin
			whole.Result = interpolated.typ
			call.Ref = interpolated.deref
			call.Overload = &whole
		case role.ByReference():
			p := l.place(arg)
			call.Ref = p.deref
			call.Access = int32(arg.Root().Flags & tree.Memory)
			if p.comps != nil {
				call.Ref = l.componentDeref(p)
			}
		default:
			call.Args[i] = l.value(arg)
		}
	}
	l.mark(x.Pos)
	l.allowPrecision(x)
	result := x.Builtin.Expand(call)
	l.endPrecision()
	for _, out := range outs {
		l.writeBack(out.target, x.Args[out.position].Type, x.Builtin.Params[out.position].Type, call.Args[out.position])
	}
	if l.Translation.MarksTemporaries && len(result) == 1 {
		result = l.Value(l.copyIfOperator(result[0]))
	}
	return l.pick(interpolated, result)
}
