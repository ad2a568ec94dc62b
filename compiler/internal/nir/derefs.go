package nir

import (
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
)

// splitDeref takes apart "&(*%4)[%2] (ssbo vec4)".
func splitDeref(text string) (path, mode, typeName string) {
	text = text[:indexOrEnd(text, "(ptr_stride")]
	open := strings.LastIndex(text, " (")
	if open < 0 {
		return strings.TrimSpace(text), "", ""
	}
	inside, _ := cutGroup(text[open+1:])
	mode, typeName, _ = strings.Cut(inside, " ")
	return strings.TrimSpace(text[:open]), mode, typeName
}

// systemDeref is a deref of a system value, which the IR reads by an intrinsic.
type systemDeref struct {
	op        ir.Op
	component int // or -1 for all
}

func (r *reader) deref() {
	path, mode, typeName := splitDeref(r.at.rest)
	switch r.at.op {
	case "deref_var":
		r.derefVar(strings.TrimPrefix(path, "&"), mode, typeName)
	case "deref_array":
		parent, index, _ := strings.Cut(strings.TrimLeft(path, "&(*"), "[")
		r.derefArray(strings.TrimSuffix(parent, ")"), strings.TrimSuffix(index, "]"))
	case "deref_struct":
		name, field, _ := strings.Cut(strings.TrimPrefix(path, "&"), "->")
		parent, isQuoted := r.parent(name)
		if !isQuoted {
			return
		}
		i := slices.IndexFunc(r.s.Type(r.s.DerefType(parent)).Fields, func(f ir.Field) bool { return f.Name == field })
		if i < 0 {
			r.failAt(name, "%s refers to no structure with a field %s", name, field)
		}
		r.define(r.b.DerefStruct(parent, i))
	case "deref_cast":
		_, name := cutGroup(path)
		r.derefCast(name, mode, typeName)
	default:
		r.unsupported(r.at.op, "nirlab has no %s", r.at.op)
	}
}

// parent returns the deref that another starts from. In a fragment it may not be quoted, and then neither counts.
func (r *reader) parent(name string) (v ir.Value, isQuoted bool) {
	o := r.operand(name)
	if _, isDefined := r.values[o.name]; !isDefined && r.isFragment {
		return ir.None, false
	}
	v = r.value(o, ir.Uint32, 1)
	if r.s.DerefType(v) == 0 {
		r.failAt(name, "%s is no deref", name)
	}
	return v, true
}

func (r *reader) derefVar(name, modeName, typeName string) {
	d := r.variables.byName[name]
	mode, known := modeOf(modeName)
	switch {
	case d == nil && r.isFragment:
		return // what is loaded from it is free
	case !known:
		r.unsupported(modeName, "nirlab has no variables of the mode %q", modeName)
	case d == nil && (mode.IsPrivate() || mode == ir.ModeRemoved):
		d = &declaration{name: name, typeName: typeName}
		r.variables.byName[name] = d
	case d == nil:
		r.failAt(name, "%s is not declared", name)
	}
	if op := r.systemValue(d, mode); op != ir.OpRemoved {
		r.variables.system[r.at.result.name] = systemDeref{op, -1}
		return
	}
	if strings.HasPrefix(d.typeName, "atomic_uint") {
		r.unsupported(name, "nirlab reads atomic counters only once they are storage buffers")
	}
	r.define(r.b.DerefVar(r.variable(d, mode)))
}

func (r *reader) derefArray(name, indexText string) {
	if system, isSystem := r.variables.system[name]; isSystem {
		system.component = int(r.number(indexText))
		r.variables.system[r.at.result.name] = system
		return
	}
	parent, isQuoted := r.parent(name)
	if !isQuoted {
		return
	}
	if r.s.Type(r.s.DerefType(parent)).Elem == 0 {
		r.failAt(name, "%s refers to no array", name)
	}
	var index ir.Value
	if o, isValue := parseOperand(indexText); isValue {
		index = r.b.Resize(r.wordOrWider(r.value(o, ir.Int32, 1)), ir.Int, 32)
	} else {
		index = r.b.Int(r.number(indexText))
	}
	r.define(r.b.DerefArray(parent, index))
}

func (r *reader) wordOrWider(v ir.Value) ir.Value {
	if r.s.Bits(v) == 1 {
		r.failf("an index cannot be a boolean")
	}
	return v
}

// loadsWithoutDeref reads a load_deref of a system value, or of what a fragment does not quote.
func (r *reader) loadsWithoutDeref(sources []string) bool {
	r.requireSources(sources, 1)
	name := r.operand(sources[0]).name
	bits, comps := r.resultSize(32, 1)
	system, isSystem := r.variables.system[name]
	if _, isDefined := r.values[name]; isDefined || !isSystem && !r.isFragment {
		return false
	}
	if !isSystem {
		r.define(r.input(r.at.result.name, typeOf(ir.Float, bits), comps))
		return true
	}
	if slices.Contains(booleanIntrinsics, system.op) {
		bits = 1
	}
	v := r.b.Intrinsic(system.op, bits, int(system.op.Info().OutComps))
	if system.component >= r.s.Comps(v) {
		r.failAt(name, "%s refers past the end of its system value", name)
	}
	if system.component >= 0 {
		v = r.b.Channel(v, system.component)
	}
	r.define(v)
	return true
}

// storesWithoutDeref makes a result of what a fragment stores through a deref that it does not quote.
func (r *reader) storesWithoutDeref(sources []string) bool {
	r.requireSources(sources, 2)
	if _, isDefined := r.values[r.operand(sources[0]).name]; isDefined || !r.isFragment {
		return false
	}
	o := r.operand(sources[1])
	stored := r.b.ALU(ir.OpMov, r.value(o, ir.Float32, 1))
	r.fragment.results = append(r.fragment.results, result{o.name, stored})
	return true
}

// descriptor is one of Vulkan's handles, for an element of a binding.
type descriptor struct {
	binding string
	element ir.Value
}

func (r *reader) descriptor(use *intrinsicUse) {
	found := descriptor{"set" + use.named.get("desc_set") + "_binding" + use.named.get("binding"), r.arg(use, 0)}
	if r.at.op == "load_vulkan_descriptor" {
		found = r.variables.descriptors[found.element]
	}
	handle := r.b.Undef(use.bits, use.comps)
	r.variables.descriptors[handle] = found
	r.define(handle)
}

// derefCast reads the start of a path that no variable is at: a descriptor, a parameter or an address.
func (r *reader) derefCast(name, modeName, typeName string) {
	s := r.s
	o := r.operand(name)
	if _, isDefined := r.values[o.name]; !isDefined && r.isFragment {
		return
	}
	from := r.value(o, ir.Uint32, 1)
	mode, _ := modeOf(modeName)
	use := typeUse{name: typeName, isPrivate: mode.IsPrivate() && modeName != "global"}
	handle := r.variables.descriptors[from]
	switch {
	case handle.binding != "" && (mode == ir.ModeUBO || mode == ir.ModeSSBO):
		r.define(r.b.DerefArray(r.b.DerefVar(r.buffer(handle, mode, typeName)), handle.element))
	case s.Op(from) == ir.OpLoadParam:
		r.define(r.b.LoadParam(s.At(from).Get(ir.Param), 32, 1, r.typeNamed(use, 0)))
	case s.DerefType(from) != 0 && s.DerefType(from) == r.typeNamed(use, 0):
		r.define(from)
	case modeName == "global" && s.Bits(from) == 64:
		r.define(r.b.DerefCast(from, r.typeNamed(use, 0)))
	default:
		r.unsupported("deref_cast", "nirlab casts only descriptors, parameters and device addresses")
	}
}

// buffer returns the array of blocks at a binding.
func (r *reader) buffer(handle descriptor, mode ir.Mode, typeName string) ir.VarID {
	const guessedLength = 8
	length := int32(guessedLength)
	if element, isConstant := r.known(handle.element); isConstant && element == 0 {
		length = 1
	}
	name := handle.binding + "_" + typeName
	if id, isKnown := r.variables.buffers[name]; isKnown && r.s.Type(r.s.Var(id).Type).Len >= length {
		return id
	}
	block := r.typeNamed(typeUse{name: typeName, isBlock: true}, 0)
	if !r.s.Type(block).Block {
		r.unsupported(typeName, "a buffer must hold a structure, not %s", typeName)
	}
	v := ir.Variable{Name: name, Mode: mode, Type: r.arrayType(block, length)}
	r.giveUnits(&v)
	r.variables.buffers[name] = r.s.AddVar(v)
	return r.variables.buffers[name]
}

// storageUnit returns the number of the buffer behind a handle. Its cast may come later, and then takes the next.
func (r *reader) storageUnit(v ir.Value) ir.Value {
	handle := r.variables.descriptors[v]
	if handle.binding == "" {
		return v
	}
	unit := r.resources.unitsTaken[ir.ModeSSBO]
	for _, buffer := range r.s.Vars {
		if buffer.Mode == ir.ModeSSBO && strings.HasPrefix(buffer.Name, handle.binding+"_") {
			unit = buffer.Unit
		}
	}
	return r.plus(handle.element, unit)
}

// copyDeref copies each vector by itself.
func (r *reader) copyDeref(to, from ir.Value) {
	s, b := r.s, &r.b
	limits.Enforce(s.Len(), limits.Instructions, "IR instructions")
	target, source := *s.Type(s.DerefType(to)), *s.Type(s.DerefType(from))
	if target.Shape != source.Shape || target.Shape == ir.ShapeNone || len(target.Fields) != len(source.Fields) {
		r.failf("copy_deref takes two derefs of one type")
	}
	for i := range target.Fields {
		r.copyDeref(b.DerefStruct(to, i), b.DerefStruct(from, i))
	}
	for i := range min(target.Len, source.Len) {
		index := b.Int(i)
		r.copyDeref(b.DerefArray(to, index), b.DerefArray(from, index))
	}
	if target.Shape == ir.ShapeVector {
		b.Store(to, r.asStored(to, r.asBoolean(b.Load(from), source.Scalar.Kind == ir.Bool)))
	}
}

// Mesa loads a boolean as one bit wherever it lies, and the IR has words for those that the outside sees.

func (r *reader) asBoolean(loaded ir.Value, isBoolean bool) ir.Value {
	if !isBoolean || r.s.Bits(loaded) == 1 {
		return loaded
	}
	return r.b.ALU(ir.OpINe, loaded, r.b.Int(0))
}

func (r *reader) asStored(deref, value ir.Value) ir.Value {
	if r.s.Bits(value) != 1 || r.s.Type(r.s.DerefType(deref)).Scalar.Bits != 32 {
		return value
	}
	return r.b.ALU(ir.OpB2I32, value)
}

// derefAccess reads a load or a store through a deref.
func (r *reader) derefAccess(use *intrinsicUse) {
	deref := use.args[0]
	if use.op == ir.OpStoreDeref {
		use.args[1] = r.asStored(deref, use.args[1])
		r.emit(use)
		return
	}
	isWidened := use.bits == 1 && r.s.Type(r.s.DerefType(deref)).Scalar.Bits == 32
	if isWidened {
		use.bits = 32
	}
	r.define(r.asBoolean(r.emit(use), isWidened))
}
