package memory

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// A forward walk notes what each word was last seen to hold, and when. Nothing is ever erased:
// a write that may reach the word moves a clock on, and a fact counts only if it is newer.
//
//	a[i] = %1; %2 = a[i]   =>  a[i] = %1; %2 = mov %1

// CopyPropVars replaces a load with what an earlier load or store of the same place has shown it to hold.
var CopyPropVars = pass.Optional("copy_prop_vars",
	"Replaces a load from an array or a buffer with the value that it is known to hold.", copyPropVars)

// fact is what a word held at some time, in a block and those that it dominates.
type fact struct {
	value ir.Src
	block ir.BlockID
	time  int32
}

// history is when a variable was last written: anywhere, and at an unknown place.
type history struct{ written, clobbered int32 }

// column is one slot of an arrayed output, in all its vertices. A store to any vertex leaves the other columns alone.
type column struct {
	variable ir.VarID
	slot     int32
}

type forwarder struct {
	s         *ir.Shader
	g         *ir.CFG
	path      deref.Path
	facts     map[word]fact
	histories []history // by VarID
	columns   map[column]history
	now       int32
	// Two storage blocks may be one buffer, so a write to one clobbers the others.
	lastBuffer               ir.VarID
	bufferWritten, fenceTime int32
}

func copyPropVars(c *pass.Context) (changed bool) {
	s := c.S
	if !hasWritableDeref(s) {
		return false
	}
	f := forwarder{s: s, g: c.CFG(), facts: map[word]fact{}, histories: make([]history, len(s.Vars))}
	if s.Stage.SharesOutputs() {
		f.columns = map[column]history{}
	}
	for v := range s.All() {
		f.now++
		switch s.Op(v) {
		case ir.OpLoop: // a later iteration sees the writes of an earlier one
			for inside := range s.Between(v, s.End(v)) {
				f.forget(inside, true)
			}
		case ir.OpLoadDeref:
			changed = f.load(v) || changed
		case ir.OpStoreDeref:
			f.forget(v, false)
			f.store(v)
		default:
			f.forget(v, true)
		}
	}
	return changed
}

// forget outdates the facts that an instruction may make untrue: with wholly set,
// all those about a variable that it writes.
func (f *forwarder) forget(v ir.Value, wholly bool) {
	s, op := f.s, f.s.Op(v)
	if op.Is(ir.Removable) {
		return
	}
	if isFence(op) || touchesBuffers(s, v) {
		f.fenceTime = f.now
	}
	r, ok := locate(s, &f.path, v)
	if !ok {
		return
	}
	id := r.first.variable
	h := f.historyOf(id)
	variable := s.Var(id)
	h.written = f.now
	if at, ok := f.column(); ok && !wholly {
		f.writeColumn(at, r)
	} else if wholly || r.first.indirect != ir.None || s.Type(variable.Type).Units > 1 {
		h.clobbered = f.now
	}
	if variable.Mode == ir.ModeSSBO {
		f.lastBuffer, f.bufferWritten = id, f.now
	}
}

// column returns that of the last path, if only its vertex may be unknown.
func (f *forwarder) column() (column, bool) {
	path := &f.path
	if f.columns == nil || !f.s.IsArrayed(f.s.Var(path.Var)) || len(path.Steps) == 0 || path.OutOfRange {
		return column{}, false
	}
	inVertex := deref.Path{Steps: path.Steps[1:]}
	return column{path.Var, inVertex.Constant(deref.Slots)}, inVertex.FirstIndirect() < 0
}

func (f *forwarder) writeColumn(at column, r reference) {
	h := f.columns[at]
	h.written = f.now
	if r.first.indirect != ir.None {
		h.clobbered = f.now
	}
	f.columns[at] = h
}

// trustedSince returns the time of the oldest facts that still hold for the last path.
func (f *forwarder) trustedSince(r reference) int32 {
	h := *f.historyOf(r.first.variable)
	if at, ok := f.column(); ok {
		h = history{f.columns[at].written, max(h.clobbered, f.columns[at].clobbered)}
	}
	if r.first.indirect != ir.None {
		return max(h.clobbered, h.written)
	}
	return h.clobbered
}

// historyOf brings a variable's history up to date with what has happened to its kind of memory.
func (f *forwarder) historyOf(id ir.VarID) *history {
	h, variable := &f.histories[id], f.s.Var(id)
	if !variable.Mode.IsPrivate() {
		h.clobbered = max(h.clobbered, f.fenceTime)
	}
	if variable.Mode == ir.ModeSSBO && id != f.lastBuffer && variable.Access&ir.AccessRestrict == 0 {
		h.clobbered = max(h.clobbered, f.bufferWritten)
	}
	return h
}

func (f *forwarder) store(v ir.Value) {
	s := f.s
	if r, ok := locate(s, &f.path, v); ok {
		for comp := range s.Comps(s.Arg(v, 1)) {
			if s.At(v).Get(ir.WriteMask)>>comp&1 != 0 {
				f.facts[r.word(comp)] = fact{ir.Chan(s.Arg(v, 1), comp), f.g.BlockOf[v], f.now}
			}
		}
	}
}

func (f *forwarder) load(v ir.Value) bool {
	s := f.s
	r, ok := locate(s, &f.path, v)
	if !ok {
		return false
	}
	// Another invocation may write a coherent word at any time.
	if variable := s.Var(r.first.variable); !isPlain(variable) || variable.Access&ir.AccessCoherent != 0 {
		return false
	}
	since := f.trustedSince(r)
	known := make([]ir.Src, 0, ir.MaxComps)
	for comp := range s.Comps(v) {
		if old, ok := f.facts[r.word(comp)]; ok && old.time >= since && f.g.Dominates(old.block, f.g.BlockOf[v]) {
			known = append(known, old.value)
		} else {
			f.facts[r.word(comp)] = fact{ir.Chan(v, comp), f.g.BlockOf[v], f.now}
		}
	}
	if len(known) < s.Comps(v) {
		return false
	}
	s.Rewrite(v, ir.VecOp(len(known)), known...)
	return true
}
