package flow

import (
	"nirlab/internal/ir"
	"nirlab/internal/switches"
	"nirlab/passes/internal/cleanup"
	"nirlab/passes/internal/pass"
)

// An instruction may stand anywhere between the first block that has all its sources and the last that
// dominates all its uses. Within that span it leaves what loops it can, and otherwise stays where it
// is, unless it is a constant.
//
//	loop { %3 = fmul %1, %2; use %3 }   =>  %3 = fmul %1, %2; loop { use %3 }

// longLoop is the length from which hoisting ALU work out of a loop is expected
// to cost more in registers than it saves.
const longLoop = 100

var mergeArms = switches.Toggle("gcm.merge_arms", false,
	"Computes once, before an if, what both of its branches compute.")

// GCM is global code motion.
var GCM = &pass.Pass{
	Switch:  switches.Toggle("gcm", true, "Moves work out of loops, and constants into the branches that use them."),
	Options: []switches.Switch{mergeArms},
	Run:     func(c *pass.Context) bool { return pass.Scratch[codeMotion](c).run(c) },
}

type codeMotion struct {
	placement
	earliest []ir.BlockID // by value: the first block that has all its sources
	ifDepth  []int32      // by block
	equals   cleanup.ValueTable
	open     []ir.Value // the ifs and loops around a walk
	parent   []ir.Value // by value: the innermost of those
}

func (m *codeMotion) run(c *pass.Context) bool {
	if !m.begin(c) {
		return false
	}
	merged := c.Settings.On(mergeArms) && m.mergeArms()
	m.measureIfs()
	m.earliest = pass.Zeroed(m.earliest, m.s.NumValues())
	entry := ir.NoBlock
	for v := range m.s.All() {
		if m.s.Op(v) == ir.OpFunc {
			entry = m.block[v]
		}
		m.earliest[v] = m.block[v]
		if m.canMove(v) {
			// The sources' blocks all dominate this one, so the last is the deepest.
			m.earliest[v] = entry
			for _, src := range m.s.Srcs(v) {
				m.earliest[v] = max(m.earliest[v], m.earliest[src.Value])
			}
		}
	}
	return m.eachMovable(m.choose) || merged
}

// mergeArms replaces an instruction with the latest equal one, if both stand directly in one if.
// The survivor need not dominate its new uses until it has been placed.
func (m *codeMotion) mergeArms() (changed bool) {
	s := m.s
	m.equals.Reset(s)
	m.parent = pass.Zeroed(m.parent, s.NumValues())
	m.open = append(m.open[:0], ir.None)
	for v := range s.All() {
		inner := m.open[len(m.open)-1]
		switch op := s.Op(v); {
		case op == ir.OpIf || op == ir.OpLoop:
			m.open = append(m.open, v)
		case op == ir.OpEndIf || op == ir.OpEndLoop:
			m.open = m.open[:len(m.open)-1]
		case inner != ir.None && m.canMove(v):
			m.parent[v] = inner
			latest := m.equals.Latest(s, v)
			if s.Op(inner) == ir.OpIf && m.parent[*latest] == inner {
				cleanup.Merge(s, v, *latest)
				changed = true
			} else {
				*latest = v
			}
		}
	}
	return changed
}

func (m *codeMotion) measureIfs() {
	m.ifDepth = m.ifDepth[:0]
	depth := int32(0)
	for _, block := range m.g.Blocks {
		switch m.s.Op(block.Start) {
		case ir.OpIf:
			depth++
		case ir.OpEndIf:
			depth--
		}
		m.ifDepth = append(m.ifDepth, depth)
	}
}

func (m *codeMotion) choose(v ir.Value, home, latest ir.BlockID) ir.BlockID {
	best := home
	switch op := m.s.Op(v); {
	case !m.g.Dominates(home, latest):
		best = latest // a user has moved up
	case op.Is(ir.Derivative):
	case m.loopDepth(latest) < m.loopDepth(home):
		best = latest
	case op == ir.OpConst:
		for m.loopDepth(latest) > m.loopDepth(home) {
			latest = m.preheader(latest)
		}
		if m.ifDepth[latest] > m.ifDepth[home] && m.g.Dominates(home, latest) {
			best = latest
		}
	}
	for m.loopDepth(best) > 0 && m.worthHoisting(v, home) && m.g.Dominates(m.earliest[v], m.preheader(best)) {
		best = m.preheader(best)
	}
	return best
}

func (m *codeMotion) worthHoisting(v ir.Value, home ir.BlockID) bool {
	header := m.g.Blocks[home].Loop
	if header == ir.NoBlock {
		return true
	}
	loop := m.g.Blocks[header].Start
	end := m.s.End(loop)
	last := m.g.BlockOf[end]
	if m.s.Op(m.g.Blocks[last].Exit) == ir.OpBreak {
		return false // it runs once
	}
	if m.s.Op(v) == ir.OpConst || m.s.Op(v).Class() == ir.ClassTex {
		return true
	}
	markers := int32(last-header) + 1
	return m.ifDepth[home] == m.ifDepth[header] && m.g.Position[end]-m.g.Position[loop]-markers < longLoop
}
