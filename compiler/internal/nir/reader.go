package nir

import (
	"slices"
	"strings"

	"nirlab/internal/diag"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/nirdump"
)

// reader translates one dump, statement by statement. Until it has finished, the IR is not valid:
// registers are placeholders, booleans may have 32 bits, and nothing that is only a number is declared.
type reader struct {
	dump       *nirdump.Dump
	header     string
	statements []statement
	at         *statement
	warnings   []diag.Diagnostic
	// isLate says that the dump is the back end's input. isFragment says that it is a few lines of a function.
	isLate, isFragment bool

	s *ir.Shader
	b ir.Builder
	// open has the markers around the cursor, and blockStart the last marker before it.
	open       []ir.Value
	blockStart ir.Value

	// These are of the present function.
	values    map[string]ir.Value
	blocks    map[string]ir.Value // the marker before each
	registers map[string]*register
	phis      []pendingPhi
	functions map[string]ir.FuncID

	accesses  []registerAccess
	variables variables
	resources resources
	slots     slots
	fragment  fragment
}

func newReader(dump *nirdump.Dump) *reader {
	r := &reader{dump: dump, at: &statement{number: dump.Line}, functions: map[string]ir.FuncID{}}
	r.resources = resources{pushed: map[ir.Value]bool{}, shapes: map[ir.Value]ir.Type{}}
	r.slots = slots{storedKinds: map[ir.Value]ir.Kind{}, handles: map[ir.Value]urbHandle{}}
	r.header = dump.Text[:min(indexOrEnd(dump.Text, "decl_"), indexOrEnd(dump.Text, "impl "))]
	r.isFragment = !strings.Contains(dump.Text, "impl ")
	return r
}

func indexOrEnd(text, part string) int {
	before, _, _ := strings.Cut(text, part)
	return len(before)
}

func (r *reader) read() {
	r.statements = r.readStatements()
	r.isFragment = !slices.ContainsFunc(r.statements, func(st statement) bool { return st.kind == nirdump.Impl })
	r.isLate = !r.isFragment && (r.dump.Form != nirdump.Unlabelled || slices.ContainsFunc(r.statements, isLate))
	if r.isFragment && !slices.ContainsFunc(r.statements, isCode) {
		r.failf("the dump ends before its code, which starts with \"impl main {\"")
	}
	r.s = ir.NewShader(r.stage())
	r.readHeader()
	r.variables.survey(r.statements)
	r.nameFunctions()
	if r.isFragment {
		r.startFragment()
		r.declareQuotedRegisters()
	}
	for i := range r.statements {
		r.at = &r.statements[i]
		r.statement()
		limits.Enforce(r.s.Len(), limits.Instructions, "IR instructions")
	}
	if r.isFragment {
		r.keepQuotedRegisters()
		r.endFunction()
	} else if len(r.open) > 0 {
		r.failf("the dump ends inside a function: was it cut short?")
	}
	r.at = &statement{number: r.dump.Line}
	r.finish()
}

func isCode(st statement) bool { return st.kind == nirdump.Definition || st.kind == nirdump.Effect }

// isLate tells what only the back end's input has: booleans of 32 bits, and registers.
func isLate(st statement) bool {
	_, isWide := withNarrowBooleans(st.op)
	return isWide || st.op == "decl_reg" || st.op == "load_fs_input_interp_deltas"
}

func (r *reader) finish() {
	s := r.s
	r.resolveRegisters()
	if r.isLate {
		r.removeTrivialPhis()
		r.restoreSimdWidth()
	}
	r.narrowBooleans()
	if r.isFragment {
		r.storeResults()
	}
	r.splitSizes()
	r.removeUnused()
	r.declareSlots()
	r.declareResources()
	r.restorePushData()
	r.keepWindowOrigin()
	s.Progress = ir.Progress{Phase: ir.FirstPhase, Line: r.dump.Line}
	if r.isLate {
		s.Progress.Phase = ir.BackEndPhase
	}
}

func (r *reader) removeUnused() {
	for v := range r.s.Backward() {
		if r.s.Op(v).Is(ir.Removable) && r.s.Unused(v) {
			r.s.Remove(v)
		}
	}
}

// nameFunctions gives Main to the entry point: the function that is marked so, or main, or else the first.
func (r *reader) nameFunctions() {
	var names []string
	entry := "main"
	for i := range r.statements {
		r.at = &r.statements[i]
		name, _ := nirdump.CutWord(r.at.rest)
		if r.at.op == "decl_function" && strings.Contains(r.at.rest, "(entrypoint)") {
			entry = name
		}
		if r.at.kind != nirdump.Impl {
			continue
		}
		if _, isKnown := r.functions[name]; isKnown {
			r.failAt(name, "there are two functions called %s", name)
		}
		r.functions[name] = ir.Main
		names = append(names, name)
	}
	if len(names) > 0 && !slices.Contains(names, entry) {
		entry = names[0]
	}
	for _, name := range names {
		if name != entry {
			r.functions[name] = r.s.AddFunc(name)
		}
	}
}

func (r *reader) statement() {
	st := r.at
	r.b.Line = int32(st.number)
	r.b.Flags = 0
	switch {
	case st.op == "decl_var":
		r.declaration()
	case st.kind == nirdump.Impl:
		if len(r.open) > 0 {
			r.failf("a function starts here, and the one before it has not ended")
		}
		name, _ := nirdump.CutWord(st.rest)
		r.startFunction(r.functions[name])
	case len(r.open) == 0, st.op == "decl_function": // the noise around a dump may look like code
	case st.op == "decl_reg" && !st.isIntrinsic:
		r.declareOldRegister()
	case isCode(*st):
		r.requireReachable()
		r.instruction()
	default:
		r.control()
	}
}

func (r *reader) startFunction(id ir.FuncID) {
	r.b = r.s.AtEnd(id)
	r.blockStart = r.s.Funcs[id].Begin
	r.open = []ir.Value{r.blockStart}
	r.values = map[string]ir.Value{}
	r.blocks = map[string]ir.Value{}
	r.registers = map[string]*register{}
	r.phis = nil
}

func (r *reader) requireReachable() {
	if !r.s.FallsThrough(r.b.Cursor) {
		r.failf("nothing can follow a %s in its block", r.s.Op(r.s.Prev(r.b.Cursor)))
	}
}

func (r *reader) control() {
	st := r.at
	switch st.kind {
	case nirdump.Block:
		label, _, _ := strings.Cut(st.rest, ":")
		r.blocks[label] = r.blockStart
	case nirdump.If:
		r.requireReachable()
		condition := r.value(r.operand(st.rest[:indexOrEnd(st.rest, "{")]), ir.Bool1, 1)
		r.enter(r.b.If(condition))
	case nirdump.Loop:
		r.requireReachable()
		r.enter(r.b.Loop())
	case nirdump.Jump:
		r.jump()
	case nirdump.Close:
		r.closeBrace()
	}
}

func (r *reader) enter(marker ir.Value) {
	r.open = append(r.open, marker)
	r.blockStart = marker
}

func (r *reader) jump() {
	r.requireReachable()
	op, known := ir.OpNamed(r.at.op)
	isLoop := func(marker ir.Value) bool { return r.s.Op(marker) == ir.OpLoop }
	switch {
	case !known:
		r.unsupported(r.at.op, "nirlab has no %s", r.at.op)
	case op == ir.OpReturn || slices.ContainsFunc(r.open, isLoop):
		r.b.Jump(op)
	case r.isFragment: // its loop is not quoted
		r.b.Jump(ir.OpReturn)
	default:
		r.failAt(r.at.op, "%s is outside any loop", op)
	}
}

func (r *reader) closeBrace() {
	marker := r.open[len(r.open)-1]
	next, _ := nirdump.CutWord(r.at.rest)
	switch {
	case len(r.open) == 1 && r.isFragment: // its opening brace is not quoted
	case next == "continue":
		r.unsupported(next, "nirlab does not read a loop's continue construct: print the shader after it is lowered")
	case next == "else":
		if r.s.Op(r.b.Cursor) != ir.OpElse {
			r.failAt(next, "this else follows no if")
		}
		r.blockStart = r.b.Cursor
		r.b.Else(marker)
	case len(r.open) == 1:
		r.endFunction()
	default:
		r.open = r.open[:len(r.open)-1]
		r.blockStart = r.s.End(marker)
		r.b.Cursor = r.s.Next(r.blockStart)
	}
}

func (r *reader) endFunction() {
	r.resolvePhis()
	r.open = nil
}

func (r *reader) instruction() {
	st := r.at
	if st.kind == nirdump.Definition && st.result.name == "" {
		r.unsupported("", "nirlab does not read arrays of registers")
	}
	if st.comps != 0 && !ir.IsWidth(st.comps) {
		r.unsupported("", "nirlab has no vectors of %d components", st.comps)
	}
	switch {
	case st.isIntrinsic:
		r.intrinsic()
	case st.op == "call":
		r.call()
	case st.op == "load_const":
		r.constant()
	case st.op == "undefined":
		bits, comps := r.resultSize(32, 1)
		r.define(r.b.Undef(bits, comps))
	case st.op == "phi":
		r.phi()
	case strings.HasPrefix(st.op, "deref_"):
		r.deref()
	case st.texelType != "" || strings.Contains(st.rest, "(coord)") || strings.Contains(st.rest, "(texture)"):
		r.texture()
	default:
		r.alu()
	}
}

func (r *reader) call() {
	name := r.at.rest[:strings.IndexAny(r.at.rest+" ", " (")]
	callee, known := r.functions[name]
	if !known {
		r.failAt(name, "the dump has no code for the function %s", name)
	}
	list := strings.TrimSpace(r.at.rest[len(name):])
	if strings.HasPrefix(list, "(") {
		list, _ = cutGroup(list)
	}
	var args []ir.Value
	for _, item := range items(list) {
		args = append(args, r.value(r.operand(item), ir.Float32, 1))
	}
	r.b.Call(callee, args...)
}
