package lower

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/internal/switches"
	"nirlab/passes/internal/deref"
	"nirlab/passes/internal/pass"
)

// One forward walk keeps the value of each cell. Each change goes into a log,
// which tells a construct what needs a phi and lets it restore the state at its start.
//
//	x = %1; if c { x = %2 }; use x   =>  if c { }; %3 = phi then: %2, else: %1; use %3

// VarsToSSA replaces the parts of private variables that no dynamic index reaches.
var VarsToSSA = pass.Lowering("lower_vars_to_ssa",
	"Replaces private variables with SSA values and phis.", varsToSSA, latestFirst)

var latestFirst = switches.Toggle("lower_vars_to_ssa.latest_first", false,
	"Orders new phis by when the shader first mentions their variables, the latest first, and not by their stores.")

// binding is what a cell holds. The zero Src stands for nothing yet.
type binding struct {
	id    cellID
	value ir.Src
}

// madePhi is a cell's new phi, after a marker.
type madePhi struct {
	id          cellID
	phi, marker ir.Value
}

// construct is an open if or loop. Its fields say where its part of each stack starts.
type construct struct{ log, saved, exits, carried int }

// openLoop is a loop whose first saved bindings are its phis. The first of those are live after it.
type openLoop struct {
	construct
	phis, results int
}

// exit is an edge to the top of a loop, or a break.
type exit struct {
	edge   ir.Value
	values int // where carried holds what the loop's cells held there
}

type promoter struct {
	cellMap
	s        *ir.Shader
	position []int32
	undefs   map[uint8]ir.Value

	current []ir.Src   // by cell
	seenAt  []ir.Value // by cell: the marker that last listed it
	log     []binding  // earlier values

	ifs     []construct
	open    []openLoop
	saved   []binding // an if's values at the end of its first branch; a loop's phis
	exits   []exit
	carried []ir.Src
	edges   []ir.Src
	made    []madePhi // the new phis
}

func varsToSSA(c *pass.Context) bool {
	s, p := c.S, pass.Scratch[promoter](c)
	if !deref.Declares(s, ir.Mode.IsPrivate) {
		return false
	}
	found := p.analyse(c)
	if found {
		p.s = s
		p.position = c.CFG().Position
		p.undefs = map[uint8]ir.Value{}
		p.current = pass.Zeroed(p.current, len(p.cells))
		p.seenAt = pass.Zeroed(p.seenAt, len(p.cells))
		p.log = p.log[:0]
		p.made = p.made[:0]
		p.walk()
		if c.Settings.On(latestFirst) {
			p.orderPhis()
		}
		p.s = nil
	}
	return deref.RemoveDead(s) || found
}

func (p *promoter) walk() {
	s := p.s
	for v := range s.All() {
		switch s.Op(v) {
		case ir.OpLoadDeref:
			p.load(v)
		case ir.OpStoreDeref:
			p.store(v)
		case ir.OpIf:
			p.ifs = append(p.ifs, p.here())
		case ir.OpElse:
			top := p.ifs[len(p.ifs)-1]
			p.saveChanged(top, v, func(change binding) ir.Src { return p.current[change.id] })
			p.undo(top)
		case ir.OpEndIf:
			p.joinIf(v)
		case ir.OpLoop:
			p.enterLoop(v)
		case ir.OpBreak, ir.OpContinue:
			p.recordExit(v)
		case ir.OpEndLoop:
			p.leaveLoop(v)
		}
	}
}

func (p *promoter) load(v ir.Value) {
	s := p.s
	if p.accesses[v].outOfRange {
		s.Rewrite(v, ir.OpUndef)
		return
	}
	channels := make([]ir.Src, 0, ir.MaxComps)
	whole := true
	p.eachCell(s, v, func(id cellID, comp int) {
		channels = append(channels, p.orUndef(id, p.current[id]))
		whole = whole && channels[comp] == ir.Chan(channels[0].Value, comp)
	})
	switch {
	case len(channels) == 0:
	case whole && s.Comps(channels[0].Value) == len(channels):
		s.Replace(v, channels[0].Value)
	default:
		becomeVec(s, v, channels)
	}
}

func (p *promoter) store(v ir.Value) {
	s := p.s
	if a := p.accesses[v]; a.first != 0 || a.outOfRange {
		p.eachCell(s, v, func(id cellID, comp int) { p.set(id, s.Chase(ir.Chan(s.Arg(v, 1), comp))) })
		s.Remove(v)
	}
}

func (p *promoter) orUndef(id cellID, value ir.Src) ir.Src {
	if value.Value != ir.None {
		return value
	}
	bits := p.cells[id].bits
	if p.undefs[bits] == ir.None {
		b := atStart(p.s, ir.Main)
		p.undefs[bits] = b.Undef(bits, 1)
	}
	return ir.Chan(p.undefs[bits], 0)
}

func (p *promoter) set(id cellID, value ir.Src) {
	p.log = append(p.log, binding{id, p.current[id]})
	p.current[id] = value
}

func (p *promoter) here() construct {
	return construct{len(p.log), len(p.saved), len(p.exits), len(p.carried)}
}

func (p *promoter) undo(to construct) {
	for _, change := range slices.Backward(p.log[to.log:]) {
		p.current[change.id] = change.value
	}
	p.log = p.log[:to.log]
}

// saveChanged saves a value for each cell that has changed inside an if and is
// live after it, unless the marker has listed that cell already.
func (p *promoter) saveChanged(since construct, marker ir.Value, valueOf func(firstChange binding) ir.Src) {
	after := p.position[p.s.End(p.s.Start(marker))]
	for _, change := range p.log[since.log:] {
		if p.seenAt[change.id] != marker && p.cells[change.id].liveUntil > after {
			p.seenAt[change.id] = marker
			p.saved = append(p.saved, binding{change.id, valueOf(change)})
		}
	}
}

func (p *promoter) joinIf(end ir.Value) {
	s, top := p.s, p.ifs[len(p.ifs)-1]
	middle := s.Else(s.Start(end))
	for _, then := range p.saved[top.saved:] {
		p.seenAt[then.id] = end
	}
	// The first branch left alone what only the second has changed.
	p.saveChanged(top, end, func(change binding) ir.Src { return change.value })
	joined := p.saved[top.saved:]
	phis := s.After(end)
	for i, then := range joined {
		p.edges = p.edges[:0]
		if s.FallsThrough(middle) {
			p.addEdge(middle, then.value)
		}
		if s.FallsThrough(end) {
			p.addEdge(end, p.current[then.id])
		}
		joined[i].value = p.merge(&phis, end, then.id)
	}
	p.close(top)
	p.ifs = p.ifs[:len(p.ifs)-1]
}

// close restores the state at a construct's start, and applies the values that it has saved.
func (p *promoter) close(top construct) {
	p.undo(top)
	for _, result := range p.saved[top.saved:] {
		p.set(result.id, result.value)
	}
	p.saved = p.saved[:top.saved]
}

func (p *promoter) addEdge(edge ir.Value, value ir.Src) {
	value.Tag = int32(edge)
	p.edges = append(p.edges, value)
}

// merge returns what a cell holds where the edges meet.
func (p *promoter) merge(phis *ir.Builder, marker ir.Value, id cellID) ir.Src {
	if len(p.edges) == 0 {
		return ir.Src{}
	}
	first := p.edges[0].Chan(0)
	if !slices.ContainsFunc(p.edges, func(other ir.Src) bool { return other.Chan(0) != first }) {
		return first
	}
	phi := phis.Emit(ir.OpPhi, p.cells[id].bits, 1)
	p.fill(phi, marker, id)
	return ir.Chan(phi, 0)
}

// fill gives a phi the edges as its sources.
func (p *promoter) fill(phi, marker ir.Value, id cellID) {
	for i, src := range p.edges {
		b := p.s.Before(src.Edge())
		p.edges[i] = ir.From(src.Edge(), b.Read(p.orUndef(id, src.Chan(0)), 1))
	}
	p.s.SetSrcs(phi, p.edges...)
	p.made = append(p.made, madePhi{id, phi, marker})
}

// orderPhis moves each new phi to the front of its block, the earliest variable's first. A vector stays in order.
func (p *promoter) orderPhis() {
	s := p.s
	slices.SortFunc(p.made, func(a, b madePhi) int {
		return cmp.Or(cmp.Compare(p.cells[a.id].firstAccess, p.cells[b.id].firstAccess), cmp.Compare(b.id, a.id))
	})
	for _, made := range p.made {
		s.Move(made.phi, s.Next(made.marker))
	}
}

// enterLoop makes a phi for each cell that the loop changes and that outlives an iteration.
func (p *promoter) enterLoop(start ir.Value) {
	s, top := p.s, p.here()
	end := s.End(start)
	phis := s.After(start)
	for v := range s.Between(start, end) {
		if s.Op(v) != ir.OpStoreDeref {
			continue
		}
		p.eachCell(s, v, func(id cellID, _ int) {
			if p.seenAt[id] != start && p.cells[id].liveUntil >= p.position[end] {
				p.seenAt[id] = start
				p.saved = append(p.saved, binding{id, ir.Chan(phis.Emit(ir.OpPhi, p.cells[id].bits, 1), 0)})
			}
		})
	}
	own := p.saved[top.saved:]
	p.open = append(p.open, openLoop{top, len(own), p.resultsFirst(own, end)})
	p.recordExit(start)
	for _, phi := range p.saved[top.saved:] {
		p.set(phi.id, phi.value)
	}
}

// resultsFirst brings to the front the phis whose cells are live after a loop's end, and counts them.
func (p *promoter) resultsFirst(phis []binding, end ir.Value) int {
	isInternal := func(phi binding) bool { return p.cells[phi.id].liveUntil == p.position[end] }
	var internal []binding
	for _, phi := range phis {
		if isInternal(phi) {
			internal = append(internal, phi)
		}
	}
	results := slices.DeleteFunc(phis, isInternal)
	copy(phis[len(results):], internal)
	return len(results)
}

func (p *promoter) recordExit(edge ir.Value) {
	top := p.open[len(p.open)-1]
	p.exits = append(p.exits, exit{edge, len(p.carried)})
	n := top.phis
	if p.s.Op(edge) == ir.OpBreak {
		n = top.results
	}
	limits.Enforce(len(p.carried)+n, limits.OperandsMade, "values on the edges of a loop")
	for _, phi := range p.saved[top.saved:][:n] {
		p.carried = append(p.carried, p.current[phi.id])
	}
}

func (p *promoter) leaveLoop(end ir.Value) {
	s, top := p.s, p.open[len(p.open)-1]
	if s.FallsThrough(end) {
		p.recordExit(end)
	}
	var breaks, repeats []exit
	for _, e := range p.exits[top.exits:] {
		if s.Op(e.edge) == ir.OpBreak {
			breaks = append(breaks, e)
		} else {
			repeats = append(repeats, e)
		}
	}
	gather := func(i int, exits []exit) {
		p.edges = p.edges[:0]
		for _, e := range exits {
			p.addEdge(e.edge, p.carried[e.values+i])
		}
	}
	phis := s.After(end)
	results := p.saved[:top.saved]
	for i, phi := range p.saved[top.saved:] {
		gather(i, repeats)
		p.fill(phi.value.Value, s.Start(end), phi.id)
		if i < top.results {
			gather(i, breaks)
			results = append(results, binding{phi.id, p.merge(&phis, end, phi.id)})
		}
	}
	p.saved = results
	p.exits = p.exits[:top.exits]
	p.carried = p.carried[:top.carried]
	p.close(top.construct)
	p.open = p.open[:len(p.open)-1]
}
