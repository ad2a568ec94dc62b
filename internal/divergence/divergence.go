// Package divergence finds the values that may differ between the channels of a thread.
package divergence

import (
	"slices"

	"nirlab/internal/ir"
)

// A value diverges if an input of its channel goes into it, or if channels may bring it along different paths.
// The marks spread from the first kind along the uses; an if that is reached marks the phis where its arms meet.

// Analysis describes one shader, until that changes.
type Analysis struct {
	facts     Facts
	shader    *ir.Shader
	cfg       *ir.CFG
	divergent []bool  // by value
	jumps     []uint8 // by if: the jumps out of its arms
	work      []ir.Value
	parted    []bool // by value, once asked for: a divergent if or loop encloses it
	// varyingLoops is by value too, once asked for: see IsInvariant.
	varyingLoops []int32
}

const (
	breaks uint8 = 1 << iota
	continues
)

// Find analyses a shader whose blocks are in cfg.
func Find(s *ir.Shader, cfg *ir.CFG, facts Facts) *Analysis {
	d := &Analysis{facts: facts, shader: s, cfg: cfg}
	d.divergent = make([]bool, s.NumValues())
	d.jumps = make([]uint8, s.NumValues())
	d.findJumps()
	for v := range s.All() {
		if d.ruleOf(v) == always {
			d.mark(v)
		}
	}
	for len(d.work) > 0 {
		v := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		if s.Op(v) == ir.OpIf {
			d.branch(v)
		}
		for use := range s.Uses(v) {
			if d.passesOn(use) {
				d.mark(s.User(use))
			}
		}
	}
	return d
}

// Diverges reports whether the channels that compute v may get different results.
func (d *Analysis) Diverges(v ir.Value) bool { return d.divergent[v] }

func (d *Analysis) findJumps() {
	open := []ir.Value{ir.None}
	for v := range d.shader.All() {
		inner := open[len(open)-1]
		switch d.shader.Op(v) {
		case ir.OpIf, ir.OpLoop:
			open = append(open, v)
		case ir.OpBreak:
			d.jumps[inner] |= breaks
		case ir.OpContinue:
			d.jumps[inner] |= continues
		case ir.OpEndIf:
			d.jumps[open[len(open)-2]] |= d.jumps[inner]
			fallthrough
		case ir.OpEndLoop:
			open = open[:len(open)-1]
		}
	}
}

func (d *Analysis) mark(v ir.Value) {
	if !d.divergent[v] {
		d.divergent[v] = true
		d.work = append(d.work, v)
	}
}

// branch marks the phis at which the channels that an if parts meet again.
func (d *Analysis) branch(v ir.Value) {
	d.join(d.shader.End(v))
	if d.jumps[v] == 0 {
		return
	}
	loop := d.cfg.Blocks[d.cfg.Blocks[d.cfg.BlockOf[v]].Loop].Start
	if end := d.shader.End(loop); !d.divergent[end] {
		d.join(end)
		d.markLeavers(loop, end)
	}
	if d.jumps[v]&continues != 0 {
		d.join(loop)
	}
}

func (d *Analysis) join(marker ir.Value) {
	if d.divergent[marker] {
		return
	}
	d.divergent[marker] = true
	for phi := range d.shader.Phis(marker) {
		if d.shader.Op(marker) != ir.OpEndLoop || !d.carriesInvariant(phi) {
			d.mark(phi)
		}
	}
}

// carriesInvariant reports whether a phi after a loop has the same value whenever a channel leaves.
func (d *Analysis) carriesInvariant(phi ir.Value) bool {
	srcs := d.shader.Srcs(phi)
	if !d.facts.Thorough || len(srcs) == 0 {
		return false
	}
	only := srcs[0].Value
	isOther := func(src ir.Src) bool { return src.Value != only }
	return !slices.ContainsFunc(srcs, isOther) && d.outlasts(only, d.depthOf(phi)+1)
}

// outlasts reports whether v is the same in all iterations of a loop that lies so deep.
func (d *Analysis) outlasts(v ir.Value, depth int32) bool {
	switch {
	case d.shader.Op(v) == ir.OpConst:
		return true
	case !d.facts.Thorough:
		return false
	}
	return d.depthOf(v) < depth || d.depthOf(v) == depth && d.IsInvariant(v)
}

// markLeavers marks what reads a loop's values after it, since the channels
// took them from different iterations.
func (d *Analysis) markLeavers(loop, end ir.Value) {
	for v := range d.shader.Between(loop, end) {
		if d.outlasts(v, d.depthOf(end)) {
			continue
		}
		for use := range d.shader.Uses(v) {
			if user := d.shader.User(use); d.cfg.Position[user] > d.cfg.Position[end] && d.passesOn(use) {
				d.mark(user)
			}
		}
	}
}

// IsUniformAt reports whether all the channels that run an instruction have the same v.
func (d *Analysis) IsUniformAt(v, user ir.Value) bool {
	loop := d.cfg.Blocks[d.cfg.BlockOf[v]].Loop
	for loop != ir.NoBlock {
		start := d.cfg.Blocks[loop].Start
		end := d.shader.End(start)
		if d.cfg.Position[user] <= d.cfg.Position[end] {
			break
		}
		mayPart := d.divergent[end] || !d.facts.Thorough
		if mayPart && !d.outlasts(v, d.depthOf(end)) {
			return false // the channels may have left in different iterations
		}
		loop = d.cfg.Blocks[d.cfg.BlockOf[start]].Loop
	}
	return !d.divergent[v]
}

// IsReachedTogether reports whether all of a thread's channels run an instruction whenever one does.
func (d *Analysis) IsReachedTogether(v ir.Value) bool {
	if d.parted == nil {
		d.findParted()
	}
	return !d.parted[v]
}

func (d *Analysis) findParted() {
	d.parted = make([]bool, d.shader.NumValues())
	until := int32(0) // the end of the outermost divergent construct so far
	for v := range d.shader.All() {
		d.parted[v] = d.cfg.Position[v] < until
		if op := d.shader.Op(v); op == ir.OpIf || op == ir.OpLoop {
			if end := d.shader.End(v); d.divergent[end] {
				until = max(until, d.cfg.Position[end])
			}
		}
	}
}
