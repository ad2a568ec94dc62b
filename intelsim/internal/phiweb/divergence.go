package phiweb

import "nirlab/internal/ir"

// A value diverges if an input of its channel goes into it, or if channels may bring it along different paths.
// The marks spread from the first kind along the uses; an if that is reached marks the phis where its arms meet.

// Divergence knows the values that may differ between the channels of a thread.
// Mesa never gives one of those and a uniform value the same register, and the
// copies that this leaves show in its figures.
type Divergence struct {
	shader    *ir.Shader
	cfg       *ir.CFG
	divergent []bool  // by value
	jumps     []uint8 // by if: the jumps out of its arms
	work      []ir.Value
	parted    []bool // by value, once asked for: a divergent if or loop encloses it
}

const (
	breaks uint8 = 1 << iota
	continues
)

// FindDivergence analyses a shader whose blocks are in cfg. onePatch says that all channels work on the same patch.
func FindDivergence(s *ir.Shader, cfg *ir.CFG, onePatch bool) *Divergence {
	d := &Divergence{shader: s, cfg: cfg, divergent: make([]bool, s.NumValues()), jumps: make([]uint8, s.NumValues())}
	d.findJumps()
	for v := range s.All() {
		op := s.Op(v)
		isShared := followsSources(op) || onePatch && readsPatch(s, v)
		if op.Class() == ir.ClassIntrinsic && op.Is(ir.HasResult) && !isShared {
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
			d.mark(s.User(use))
		}
	}
	return d
}

// followsSources reports whether an intrinsic gives one result for one set of sources.
func followsSources(op ir.Op) bool {
	switch op {
	case ir.OpLoadUbo, ir.OpLoadSsbo, ir.OpLoadShared, ir.OpLoadConstant, ir.OpGetSsboSize,
		ir.OpLoadGlobal, ir.OpLoadSsboAddress,
		ir.OpImageLoad, ir.OpImageSize,
		ir.OpLoadTaskPayload, ir.OpLoadPatchVerticesIn, ir.OpLoadWorkgroupIndex,
		ir.OpLoadWorkgroupID, ir.OpLoadNumWorkgroups, ir.OpLoadSubgroupID, ir.OpLoadSimdWidthIntel:
		return true
	}
	return false
}

func readsPatch(s *ir.Shader, v ir.Value) bool {
	return s.ReachesPatch(v) || s.ReachesPatchVertex(v) || s.Op(v) == ir.OpLoadPrimitiveID
}

func (d *Divergence) findJumps() {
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

func (d *Divergence) mark(v ir.Value) {
	if !d.divergent[v] {
		d.divergent[v] = true
		d.work = append(d.work, v)
	}
}

// branch marks the phis at which the channels that an if parts meet again.
func (d *Divergence) branch(v ir.Value) {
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

func (d *Divergence) join(marker ir.Value) {
	if d.divergent[marker] {
		return
	}
	d.divergent[marker] = true
	for phi := range d.shader.Phis(marker) {
		d.mark(phi)
	}
}

// markLeavers marks what reads a loop's values after it, since the channels
// took them from different iterations.
func (d *Divergence) markLeavers(loop, end ir.Value) {
	for v := range d.shader.Between(loop, end) {
		if d.shader.Op(v) == ir.OpConst {
			continue
		}
		for use := range d.shader.Uses(v) {
			if user := d.shader.User(use); d.cfg.Position[user] > d.cfg.Position[end] {
				d.mark(user)
			}
		}
	}
}

// IsUniformAt reports whether all the channels that run an instruction have the same v.
func (d *Divergence) IsUniformAt(v, user ir.Value) bool {
	loop := d.cfg.Blocks[d.cfg.BlockOf[v]].Loop
	if loop != ir.NoBlock && d.shader.Op(v) != ir.OpConst {
		end := d.shader.End(d.cfg.Blocks[loop].Start)
		if d.cfg.Position[user] > d.cfg.Position[end] {
			return false // the channels may have left in different iterations
		}
	}
	return !d.divergent[v]
}

// IsReachedTogether reports whether all of a thread's channels run an instruction whenever one does.
func (d *Divergence) IsReachedTogether(v ir.Value) bool {
	if d.parted == nil {
		d.findParted()
	}
	return !d.parted[v]
}

func (d *Divergence) findParted() {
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
