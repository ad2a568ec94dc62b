package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

// function is the instructions from an OpFunction up to its OpFunctionEnd.
type function struct {
	code      []spirv.Instruction
	instances []*instance
}

// instance is a function as some calls need it: in the IR, the type of a deref
// includes its layout. Its arguments are a deref for its result, if it has one,
// and then for each parameter its vectors or a deref.
type instance struct {
	*function
	id      ir.FuncID
	params  []parameter
	callees []*instance
	depth   int // of the calls from it; 0 while unknown, and -1 while it is worked out
}

// parameter says what kind of argument an instance takes.
type parameter struct {
	typ    *typeInfo // of the value, or of what is pointed to
	deref  ir.TypeID // 0 for a value
	access int32
}

// body is the state of one function's translation.
type body struct {
	current      *instance
	locals       map[id]object
	result       *pointer
	blocks       map[id]*block
	phiVariables map[id]*pointer
	longResults  map[id]bool  // the 64-bit scalars, for a switch on one of them
	open         []*construct // innermost last
	todo         []func()     // a stack, since 2,000 else-if arms are 2,000 nested selections

	latest     loaded // in this block
	sourceLine int32  // from OpLine, or 0
}

// findFunction records the function that code starts with, and returns the position of its end.
func (t *translator) findFunction(code []spirv.Instruction) int {
	end := slices.IndexFunc(code, func(in spirv.Instruction) bool { return in.Op == "FunctionEnd" })
	t.expect(end > 0, "an OpFunctionEnd before the end of the module")
	t.functions[t.word(1)] = &function{code: code[:end]}
	return end
}

func (t *translator) instanceOf(name id, params []parameter) *instance {
	f := t.functions[name]
	if f == nil {
		t.damaged("%%%d is not a function", name)
	}
	for _, known := range f.instances {
		if slices.Equal(known.params, params) {
			return known
		}
	}
	t.within(len(f.instances)+1, limits.Overloads, "kinds of arguments to one function")
	next := &instance{function: f, id: ir.Main, params: params}
	if len(t.instances) > 0 {
		label := t.unique(t.nameOf(whole(name), "function", name), id(len(t.instances)))
		next.id = t.s.AddFunc(label)
	}
	f.instances = append(f.instances, next)
	t.instances = append(t.instances, next)
	return next
}

func (t *translator) translateFunctions(main id) {
	t.usedNames["main"] = true
	entry := t.instanceOf(main, nil)
	for done := 0; done != len(t.instances); done++ { // calls add to the list
		t.translateInstance(t.instances[done])
	}
	t.checkCalls(entry, 0)
}

// checkCalls sets the depth of an instance that is reached through so many calls.
func (t *translator) checkCalls(f *instance, calls int) {
	t.in = &f.code[0]
	if f.depth < 0 {
		t.damaged("the function calls itself, which a shader may not")
	}
	t.within(calls+max(f.depth-1, 0), limits.Nesting, "nested calls")
	if f.depth > 0 {
		return
	}
	deepest := 0
	f.depth = -1
	for _, callee := range f.callees {
		t.checkCalls(callee, calls+1)
		deepest = max(deepest, callee.depth)
	}
	f.depth = deepest + 1
}

func (t *translator) translateInstance(f *instance) {
	t.body = body{current: f, locals: map[id]object{}, blocks: map[id]*block{}, phiVariables: map[id]*pointer{}}
	t.B = t.s.AtEnd(f.id)
	end := t.B.Cursor
	t.read(&f.code[0])
	t.s.At(t.s.Funcs[f.id].Begin).Line = t.B.Line
	t.s.At(end).Line = t.B.Line
	code := t.readParameters(f)
	t.visit(t.findBlocks(code))
	for len(t.todo) > 0 {
		next := t.todo[len(t.todo)-1]
		t.todo = t.todo[:len(t.todo)-1]
		next()
	}
	t.dropLast(end, ir.OpReturn)
}

// dropLast removes a jump that only goes where the marker after it does.
func (t *translator) dropLast(marker ir.Value, jump ir.Op) {
	if last := t.s.Prev(marker); t.s.Op(last) == jump {
		t.s.Remove(last)
	}
}

// readParameters returns the code after them.
func (t *translator) readParameters(f *instance) []spirv.Instruction {
	var params emit.Parameters
	reference := func(p parameter) *pointer {
		deref := params.NextDeref(&t.Emitter, p.deref)
		return pointerTo(&variable{typ: p.typ, ready: true, param: deref, access: p.access})
	}
	if result := t.typ(0); result.glsl.Kind != types.Void {
		t.expect(f.id != ir.Main, "an entry point that returns nothing")
		t.result = reference(parameter{typ: result, deref: t.privateType(result)})
	}
	code := f.code[1:]
	for _, p := range f.params {
		for len(code) > 0 && isLineNote(&code[0]) {
			code = code[1:]
		}
		t.expect(len(code) > 0 && code[0].Op == "FunctionParameter", "a parameter for each argument")
		t.in = &code[0]
		code = code[1:]
		switch {
		case p.deref == 0:
			t.define(params.NextValue(&t.Emitter, p.typ.glsl)...)
		case t.typ(0).isData(): // an aggregate, which the caller has copied
			t.define(t.load(reference(p))...)
		default:
			t.bind(object{typ: t.typ(0), pointer: reference(p)})
		}
	}
	return code
}

func (t *translator) call() {
	var args []ir.Value
	var params []parameter
	var result *pointer
	t.latest = loaded{}
	if typ := t.typ(0); typ.glsl.Kind != types.Void {
		result = t.temporary("result", typ)
		args = append(args, t.deref(result))
	}
	for at := 3; t.has(at); at++ {
		arg := t.object(at)
		if arg.typ.address {
			arg = t.asValue(arg)
		}
		if arg.pointer == nil && arg.typ.glsl.IsBasic() {
			for _, v := range arg.value {
				args = append(args, t.Def(v))
			}
			params = append(params, parameter{typ: arg.typ})
			continue
		}
		p := arg.pointer
		if p == nil {
			p = t.temporary("argument", arg.typ)
			t.store(p, arg)
		}
		deref := t.deref(p)
		args = append(args, deref)
		params = append(params, parameter{typ: p.typ, deref: t.s.DerefType(deref), access: p.root.access})
	}
	callee := t.instanceOf(t.word(2), params)
	header := callee.code[0].Operands
	t.expect(len(header) > 0 && header[0] == t.word(0), "the function's result type")
	t.current.callees = append(t.current.callees, callee)
	t.B.Call(callee.id, args...)
	if result != nil {
		t.define(t.load(result)...)
	}
}
