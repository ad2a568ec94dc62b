package nir

import (
	"maps"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/internal/nirdump"
)

// A fragment is a few lines out of a function. What it reads and does not define becomes an input, of the type
// that its first reader takes. What it defines and does not read becomes an output.
//
//	%7 = fmul %5, %6.y    =>    %5 = load in_5; %6 = load in_6; %7 = fmul %5, %6.y; store out_7, %7

type fragment struct {
	results []result
	// comps has the components that the swizzles of each name reach.
	comps  map[string]int
	labels map[string]bool // of the blocks
	// top is before the fragment's own code.
	top             ir.Value
	inputs, outputs int32 // the slots that are taken
}

type result struct {
	name  string
	value ir.Value
}

func (r *reader) startFragment() {
	r.startFunction(ir.Main)
	r.fragment.top = r.b.Undef(32, 1)
	r.fragment.comps = map[string]int{}
	r.fragment.labels = map[string]bool{}
	for i := range r.statements {
		r.at = &r.statements[i]
		if label, _, _ := strings.Cut(r.at.rest, ":"); r.at.kind == nirdump.Block {
			r.fragment.labels[label] = true
		}
		for _, item := range items(r.at.rest) {
			if o, _ := parseOperand(item); o.swizzle != "" {
				r.fragment.comps[o.name] = max(r.fragment.comps[o.name], slices.Max(r.letters(o.swizzle))+1)
			}
		}
	}
}

// declareQuotedRegisters declares those that the fragment writes. Each starts as an input.
func (r *reader) declareQuotedRegisters() {
	for i := range r.statements {
		r.at = &r.statements[i]
		name := r.at.result.name
		if !strings.HasPrefix(name, "r") || r.registers[name] != nil {
			continue
		}
		comps := max(r.fragment.comps[name], slices.Max(append(r.letters(r.at.result.swizzle), 0))+1)
		r.declareRegister(32, min(comps, ir.MaxComps))
		reg := r.registers[name]
		r.storeRegister(reg, r.input(name, ir.Float32, reg.comps), nil, true)
	}
}

// keepQuotedRegisters makes a result of each register whose last mention is a write.
func (r *reader) keepQuotedRegisters() {
	isPending := map[string]bool{}
	for _, st := range r.statements {
		for word := range strings.FieldsSeq(st.rest) {
			delete(isPending, nirdump.ValueName(strings.TrimLeft(word, "-abs(")))
		}
		if strings.HasPrefix(st.result.name, "r") {
			isPending[st.result.name] = true
		}
	}
	r.b.Cursor = r.s.End(r.open[0])
	if len(r.open) > 1 {
		r.blockStart = r.s.End(r.open[1])
	}
	for _, name := range slices.Sorted(maps.Keys(isPending)) {
		if reg := r.registers[name]; reg != nil && r.s.FallsThrough(r.b.Cursor) {
			r.fragment.results = append(r.fragment.results, result{name, r.b.ALU(ir.OpMov, r.loadRegister(reg))})
		}
	}
}

// freeValue returns an input, or a constant if today's form has printed one after the name.
func (r *reader) freeValue(o operand, want ir.Scalar, comps int) ir.Value {
	if reached := r.fragment.comps[o.name]; reached > 0 && (o.swizzle != "" || reached > comps) {
		comps = max(reached, 2)
	}
	for !ir.IsWidth(comps) {
		comps++
	}
	if len(o.notes) > 0 && ir.IsWidth(len(items(o.notes[0]))) {
		words := items(o.notes[0])
		if _, isNumber := parseLiteral(want.Bits, words[0]); isNumber {
			r.values[o.name] = r.atTop(func() ir.Value { return r.constantOf(want.Bits, words) })
			return r.values[o.name]
		}
	}
	r.values[o.name] = r.input(o.name, want, comps)
	return r.values[o.name]
}

func (r *reader) atTop(emit func() ir.Value) ir.Value {
	saved := r.b
	r.b.Cursor = r.fragment.top
	r.b.Flags = 0
	v := emit()
	r.b = saved
	return v
}

func variableName(prefix, value string) string {
	return prefix + strings.TrimPrefix(strings.TrimPrefix(value, "%"), "ssa_")
}

// firstFreeSlot leaves the lower generic slots to the loads and stores that a fragment quotes.
const firstFreeSlot = 16

// input declares an input and loads it. Stages without plain inputs get a uniform.
func (r *reader) input(name string, scalar ir.Scalar, comps int) ir.Value {
	s := r.s
	stored := scalar
	if scalar.Bits == 1 {
		stored = ir.Uint32
	}
	v := ir.Variable{Name: variableName("in_", name), Mode: ir.ModeIn, Type: s.VectorType(stored, comps)}
	v.Location = r.fragment.inputs + ir.SlotVar0 + firstFreeSlot
	if s.Stage == ir.Vertex {
		v.Location = r.fragment.inputs + ir.AttribGeneric0 + firstFreeSlot
	} else if stored.Kind != ir.Float || stored.Bits == 64 {
		v.Interp = ir.InterpFlat
	}
	r.fragment.inputs += s.Type(v.Type).Slots
	const mostSlots = 16
	if s.Stage != ir.Vertex && s.Stage != ir.Fragment || comps > ir.MaxComps || r.fragment.inputs > mostSlots {
		v = ir.Variable{Name: v.Name, Mode: ir.ModeUniform, Type: v.Type}
	}
	id := s.AddVar(v)
	return r.atTop(func() ir.Value { return r.asBoolean(r.b.Load(r.b.DerefVar(id)), scalar.Bits == 1) })
}

// joinsQuotedBranches reports whether the fragment has all the blocks that a phi names.
func (r *reader) joinsQuotedBranches() bool {
	for _, item := range items(r.at.rest) {
		label, _, _ := strings.Cut(item, ":")
		if !r.fragment.labels[label] {
			return false
		}
	}
	return r.s.Op(r.blockStart) != ir.OpFunc
}

// storeResults stores each value that nothing reads, right after it is defined.
func (r *reader) storeResults() {
	s := r.s
	for _, result := range r.fragment.results {
		v := result.value
		if !s.Unused(v) || s.DerefType(v) != 0 || s.Op(v) == ir.OpUndef || s.Op(v) == ir.OpConst {
			continue
		}
		r.b = s.After(v)
		r.b.Flags = 0
		if s.Bits(v) == 1 {
			v = r.b.ALU(ir.OpB2I32, v)
		}
		kind := ir.Float
		if op := s.Op(v); op.Class() == ir.ClassALU && !onlyMoves(op) {
			kind = op.Info().Out.Kind
		}
		r.b.Store(r.output(variableName("out_", result.name), s.VectorType(typeOf(kind, s.Bits(v)), s.Comps(v))), v)
	}
}

// output declares an output, and returns its deref. What the stage's slots cannot hold goes to a storage buffer.
func (r *reader) output(name string, id ir.TypeID) ir.Value {
	s := r.s
	t := *s.Type(id)
	v := ir.Variable{Name: name, Mode: ir.ModeOut, Type: id, Location: ir.SlotVar0 + r.fragment.outputs}
	room := int32(0)
	switch {
	case s.Stage == ir.Vertex:
		room = 32
	case s.Stage == ir.Fragment && t.Scalar.Bits != 64:
		room = ir.ResultDualSource - ir.ResultData0
		v.Location = ir.ResultData0 + r.fragment.outputs
	}
	for r.isStoredTo(v.Location) {
		v.Location++
		r.fragment.outputs++
	}
	r.fragment.outputs += t.Slots
	if r.fragment.outputs <= room && t.Comps <= ir.MaxComps {
		return r.b.DerefVar(s.AddVar(v))
	}
	// Each invocation has an element of its own, where the stage numbers them.
	fields := []ir.Field{{Name: "values", Type: r.arrayType(id, 0)}}
	block := s.AddType(ir.Type{Shape: ir.ShapeStruct, Block: true, Fields: fields})
	v = ir.Variable{Name: name, Mode: ir.ModeSSBO, Type: block}
	v.Unit = guessedUnits + r.fragment.outputs
	v.Binding = v.Unit
	if v.Unit >= mostUnits {
		r.failf("the fragment has too many results that nothing reads")
	}
	index := r.b.Int(0)
	if s.Stage == ir.Compute {
		index = r.b.Channel(r.b.Intrinsic(ir.OpLoadGlobalInvocationID, 32, 3), 0)
	}
	return r.b.DerefArray(r.b.DerefStruct(r.b.DerefVar(s.AddVar(v)), 0), index)
}

// isStoredTo reports whether the fragment itself stores to an output slot.
func (r *reader) isStoredTo(slot int32) bool {
	for store := range r.slots.storedKinds {
		if r.s.At(store).Get(ir.Base) == slot {
			return true
		}
	}
	return false
}
