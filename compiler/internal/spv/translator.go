package spv

import (
	"fmt"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/compiler/internal/glsl/slab"
	"nirlab/compiler/internal/glsl/types"
	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/spirv"
)

// id names a result in a module.
type id = uint32

// object is what an id stands for in code: a value, a pointer, or a loaded image or sampler, which is its pointer still.
type object struct {
	typ     *typeInfo
	value   emit.Value
	pointer *pointer
}

type translator struct {
	emit.Emitter
	s     *ir.Shader
	stage spirv.Stage
	in    *spirv.Instruction // the one being read

	names       map[member]string
	decorations map[member][]decoration
	imports     map[id]string
	types       map[id]*typeInfo
	globals     map[id]object
	functions   map[id]*function
	sourceFile  id // the OpString whose lines the listing starts with, or 0

	irTypes   map[typeKey]ir.TypeID
	usedNames map[string]bool
	nextUnit  map[ir.Mode]int32
	shared    int32 // bytes
	vectors   int   // handled so far as parts of aggregates
	instances []*instance

	body // of the function being translated
}

func newTranslator(stage spirv.Stage, irStage ir.Stage) *translator {
	s := ir.NewShader(irStage)
	s.Vulkan = true
	return &translator{
		Emitter: emit.Emitter{Vecs: new(slab.Slab[emit.Vec])}, s: s, stage: stage,
		names: map[member]string{}, decorations: map[member][]decoration{}, imports: map[id]string{},
		types: map[id]*typeInfo{}, globals: map[id]object{}, functions: map[id]*function{},
		irTypes: map[typeKey]ir.TypeID{}, usedNames: map[string]bool{}, nextUnit: map[ir.Mode]int32{ir.ModeUBO: 1},
	}
}

func (t *translator) translate(entry *spirv.Instruction) {
	main := t.word(1)
	t.readModule(main)
	t.in = entry
	t.translateFunctions(main)
	t.in = entry
	var cfg ir.CFG
	cfg.Compute(t.s)
	// Switches and exits through several loops are rebuilt from flags, which hide that a definition comes first.
	t.s.RepairDominance(&cfg)
	if err := t.s.Validate(); err != nil {
		t.damaged("its code is not valid: %v", err)
	}
}

func (t *translator) stop(text string, unsupported bool) {
	panic(diag.Diagnostic{Line: int(t.in.Line), Severity: diag.Error, Text: text, Unsupported: unsupported})
}

func (t *translator) damaged(format string, args ...any) {
	t.stop(spirv.Damaged(t.in.Offset, "Op%s: %s", t.in.Op, fmt.Sprintf(format, args...)).Error(), false)
}

func (t *translator) unsupported(format string, args ...any) {
	t.stop("nirlab does not support "+fmt.Sprintf(format, args...), true)
}

// within enforces a limit.
func (t *translator) within(count, limit int, what string) {
	if count > limit {
		t.stop(fmt.Sprintf("at word %d, the module passes the limit of %d %s", t.in.Offset, limit, what), false)
	}
}

func (t *translator) checkLength() { t.within(t.s.Len(), limits.Instructions, "instructions") }

// spend bounds the work on whole aggregates, which a few words can make very large.
func (t *translator) spend(typ *typeInfo) {
	if typ.glsl.Cols == 0 {
		t.vectors += typ.glsl.Vectors()
		t.within(t.vectors, limits.Elements, "elements of arrays and structs that it builds or copies")
	}
}

func (t *translator) expect(holds bool, what string) {
	if !holds {
		t.damaged("expected %s", what)
	}
}

// The methods below read the operand at a position, counted from the result type if there is one.

func (t *translator) has(at int) bool { return at < len(t.in.Operands) }

func (t *translator) word(at int) uint32 {
	if !t.has(at) {
		t.damaged("it has only %d operands", len(t.in.Operands))
	}
	return t.in.Operands[at]
}

// rest returns the operands from a position on.
func (t *translator) rest(at int) []uint32 { return t.in.Operands[min(at, len(t.in.Operands)):] }

func (t *translator) text(at int) string {
	text, _, err := t.in.Text(at)
	if err != nil {
		t.damaged("%v", err)
	}
	return text
}

func (t *translator) typ(at int) *typeInfo {
	typ := t.types[t.word(at)]
	if typ == nil {
		t.damaged("%%%d is not a type", t.word(at))
	}
	return typ
}

func (t *translator) object(at int) object { return t.lookUp(t.word(at)) }

func (t *translator) lookUp(name id) object {
	o, found := t.locals[name]
	if !found {
		o, found = t.globals[name]
	}
	if !found {
		t.damaged("%%%d is not defined before it is used", name)
	}
	return o
}

func (t *translator) value(at int) object {
	o := t.object(at)
	if o.pointer != nil {
		t.unsupported("pointers, images or samplers as operands of Op%s", t.in.Op)
	}
	return o
}

func (t *translator) vec(at int) emit.Vec {
	o := t.value(at)
	t.expect(o.typ.glsl.Cols == 1, "a scalar or a vector")
	return o.value[0]
}

func (t *translator) integer(at int) emit.Vec {
	o := t.value(at)
	t.expect(o.typ.glsl.IsScalar() && o.typ.glsl.IsInteger(), "an integer")
	return o.value[0]
}

func (t *translator) constant(at int) uint32 {
	v := t.integer(at)
	t.expect(v.IsConst(), "a constant")
	return v.Bits(0)
}

func (t *translator) pointer(at int) *pointer {
	o := t.object(at)
	t.expect(o.pointer != nil, "a pointer, an image or a sampler")
	return o.pointer
}

// bind gives the instruction's result a meaning.
func (t *translator) bind(o object) {
	if t.locals != nil {
		t.locals[t.word(1)] = o
	} else {
		t.globals[t.word(1)] = o
	}
}

// define gives the instruction's result a value, which must fit its type.
func (t *translator) define(value ...emit.Vec) {
	typ := t.typ(0)
	t.expect(typ.isData() && fits(typ.glsl, value), "operands that fit the result type")
	t.bind(object{typ: typ, value: t.Value(value...)})
}

func fits(typ *types.Type, value emit.Value) bool {
	if len(value) != typ.Vectors() {
		return false
	}
	if typ.Cols == 1 {
		return value[0].Size() == typ.Rows && value[0].IsBool() == (typ.Kind == types.Bool)
	}
	for i := range typ.Parts() {
		n := typ.Part(i).Vectors()
		if !fits(typ.Part(i), value[:n]) {
			return false
		}
		value = value[n:]
	}
	return true
}
