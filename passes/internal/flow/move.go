package flow

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/pass"
)

// A walk through each block holds the movable instructions back, and lets each go when its first
// reader comes. What only other blocks read goes at the end.
//
//	%3 = flt %1, %2; work; if %3   =>  work; %3 = flt %1, %2; if %3

// Move reorders each block, so that a result is made right before its first use.
var Move = pass.Optional("move",
	"Moves comparisons down to their first use in the block; with sink on, all that sink moves.",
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
	everything := c.Settings.On(Sink.Switch)
	withALU := c.Settings.On(constALU)
	m.s = s
	m.placed = ir.None
	m.changed = false
	m.held = pass.Zeroed(m.held, s.NumValues())
	m.order = m.order[:0]
	for v := range s.All() {
		switch class := s.Op(v).Class(); {
		case class == ir.ClassMarker || class == ir.ClassJump:
			m.finishBlock(v)
		case class == ir.ClassPhi:
			m.place(v)
		case isCondition(s, v) || (everything && shortensLife(s, v, withALU)):
			m.held[v] = true
			m.order = append(m.order, v)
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
	m.stack = append(m.stack[:0], v)
	for len(m.stack) > 0 {
		top := m.stack[len(m.stack)-1]
		needed := ir.None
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
		m.stack = m.stack[:len(m.stack)-1]
		m.held[top] = false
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
