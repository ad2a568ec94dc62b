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

// object is what an id stands for in code: a value or a pointer. A loaded image or sampler is its pointer still.
type object struct {
	typ     *typeInfo
	value   emit.Value
	pointer *pointer
}

// objectOf makes an operand for a built-in function, of a type that the module need not declare.
func objectOf(typ *types.Type, value emit.Value) object {
	return object{typ: &typeInfo{glsl: typ}, value: value}
}

type translator struct {
	emit.Emitter
	s     *ir.Shader
	stage spirv.Stage
	// partner is the other tessellation stage, if the program has one.
	partner *entryPoint
	in      *spirv.Instruction // the one being read

	names       map[member]string
	decorations map[member][]decoration
	imports     map[id]string
	types       map[id]*typeInfo
	globals     map[id]object
	functions   map[id]*function
	sourceFile  id // the OpString whose lines the listing starts with, or 0

	lackedCapabilities []string               // that the module declares
	lacked             map[id]diag.Diagnostic // why a declaration is left out
	restraints         map[uint8]ir.Flags     // on floats of each size, where an instruction says nothing
	variablePointers   bool
	demotes            bool
	hasFeedback        bool
	choices            map[setting]int32 // what the execution modes say about primitives

	irTypes   map[typeKey]ir.TypeID
	usedNames map[string]bool
	nextUnit  map[ir.Mode]int32
	shared    int32 // bytes
	vectors   int   // handled so far as parts of aggregates
	instances []*instance

	body // of the function being translated
}

func newTranslator(entry *entryPoint) *translator {
	s := ir.NewShader(modelStages[entry.Model])
	s.Vulkan = true
	return &translator{
		Emitter:     emit.Emitter{Vulkan: true, Vecs: new(slab.Slab[emit.Vec])},
		s:           s,
		stage:       entry.stage,
		in:          entry.in,
		names:       map[member]string{},
		decorations: map[member][]decoration{},
		imports:     map[id]string{},
		types:       map[id]*typeInfo{},
		globals:     map[id]object{},
		functions:   map[id]*function{},
		lacked:      map[id]diag.Diagnostic{},
		restraints:  map[uint8]ir.Flags{},
		choices:     map[setting]int32{},
		irTypes:     map[typeKey]ir.TypeID{},
		usedNames:   map[string]bool{},
		nextUnit:    map[ir.Mode]int32{ir.ModeUBO: 1},
	}
}

func (t *translator) translate() {
	entry := t.in
	main := t.word(1)
	t.readModule(main)
	t.in = entry
	t.settleTopology()
	t.translateFunctions(main)
	t.in = entry
	emit.EndAtLaunches(t.s)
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
	err := spirv.Damaged(t.in.Offset, "Op%s: %s", t.in.Op, fmt.Sprintf(format, args...))
	t.stop(err.Error()+t.capabilityHint(), false)
}

func (t *translator) unsupported(format string, args ...any) {
	t.stop("nirlab does not support "+fmt.Sprintf(format, args...), true)
}

// unknown is unsupported for what nirlab may know only by its number.
func (t *translator) unknown(format string, args ...any) {
	t.unsupported("%s%s", fmt.Sprintf(format, args...), t.capabilityHint())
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
