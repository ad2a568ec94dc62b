package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// Move reorders each block, so that a result is made right before its first use.
var Move = pass.Optional("move", "Moves comparisons down to their first use in the block; with sink on, all that sink moves.",
	func(c *pass.Context) bool { return pass.Scratch[mover](c).run(c) })

// mover lays a block out anew. It holds a movable instruction back until something needs it.
type mover struct {
	s       *ir.Shader
	placed  ir.Value // the end of the new layout
	held    []bool   // by value
	order   []ir.Value
	stack   []ir.Value
	changed bool
}

func (m *mover) run(c *pass.Context) bool {
	s := c.S
	everything, withALU := c.Settings.On(Sink.Switch), c.Settings.On(constALU)
	m.s, m.placed, m.changed, m.held, m.order = s, ir.None, false, pass.Zeroed(m.held, s.NumValues()), m.order[:0]
	for v := range s.All() {
		switch class := s.Op(v).Class(); {
		case class == ir.ClassMarker || class == ir.ClassJump:
			m.finishBlock(v)
		case class == ir.ClassPhi:
			m.place(v)
		case isCondition(s, v) || (everything && shortensLife(s, v, withALU)):
			m.held[v], m.order = true, append(m.order, v)
		default:
			m.release(v)
		}
	}
	return m.changed
}

// finishBlock places what only other blocks read, and last an if's condition, whose flag is then fresh.
func (m *mover) finishBlock(end ir.Value) {
	for _, v := range m.order {
		if m.held[v] && !m.hasReaderUpTo(v, end) {
			m.release(v)
		}
	}
	m.order = m.order[:0]
	m.release(end)
}

func (m *mover) hasReaderUpTo(v, end ir.Value) bool {
	for use := range m.s.Uses(v) {
		if user := m.s.User(use); user == end || m.held[user] {
			return true
		}
	}
	return false
}

// release places v, after the held instructions that it needs.
func (m *mover) release(v ir.Value) {
	for m.stack = append(m.stack[:0], v); len(m.stack) > 0; {
		top, needed := m.stack[len(m.stack)-1], ir.None
		for _, src := range m.s.Srcs(top) {
			if m.held[src.Value] {
				needed = src.Value
				break
			}
		}
		if needed != ir.None {
			m.stack = append(m.stack, needed)
			continue
		}
		m.stack, m.held[top] = m.stack[:len(m.stack)-1], false
		m.place(top)
	}
}

func (m *mover) place(v ir.Value) {
	if next := m.s.Next(m.placed); next != v {
		m.s.Move(v, next)
		m.changed = true
	}
	m.placed = v
}
