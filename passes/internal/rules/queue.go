package rules

import (
	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// A whole file of Mesa's is written for the order in which Mesa visits instructions, and gives other code in another.
// That order is a queue, which starts with every instruction from the last to the first. A rewrite sends the readers
// of its result to the back. What it makes waits for the next run, after the other passes have had their turn, and
// what it leaves unused still counts as a reader until then.

// mostRunsAsMesa is how many busy runs in a row take this order. A change moves along a chain by one step in each, so
// a very long chain is then finished in the order of the built-in rules, and not mistaken for rules that never end.
const mostRunsAsMesa = mostBusyRuns / 2

// runAsMesa is one run of a base's rules.
func (e *Engine) runAsMesa(active *byOpcode, stage ruletext.Stage) {
	e.active = active
	if !e.matcher.s.Contains(active.roots...) {
		return
	}
	// Mesa repeats this one stage with no other pass between its runs.
	for e.drainQueue() && stage == ruletext.BeforeFfma {
	}
}

// drainQueue reports whether any rule fired.
func (e *Engine) drainQueue() (fired bool) {
	s := e.matcher.s
	e.queue = e.queue[:0]
	for v := s.Prev(ir.None); v != ir.None; v = s.Prev(v) {
		if len(e.active.rules[s.Op(v)]) > 0 {
			e.queue = append(e.queue, v)
		}
	}
	for next := 0; next < len(e.queue); { // it grows meanwhile
		fired = e.rewrite(e.queue[next]) || fired
		next++
	}
	return fired
}

// revisit has an instruction tried again, since it or a source of it has changed.
func (e *Engine) revisit(v ir.Value) {
	if e.replacer.asMesa {
		e.queue = append(e.queue, v)
	} else {
		e.markChanged(v)
	}
}

// takeMesasOrder finds, for a rule that matches, the order of sources that Mesa would find first.
// Mesa counts through them in binary, with the root's swap as the lowest bit.
func (m *matcher) takeMesasOrder() {
	for order := range 1 << mostSwapsInBase {
		if m.matchesIn(order) {
			return
		}
	}
	m.orders = 0
	m.matchFrom(0) // a rule that is not a base's can need more swaps than Mesa tries
}

func (m *matcher) matchesIn(order int) bool {
	for i := range m.rule.Replacement {
		n, at := &m.rule.Nodes[i], &m.at[i]
		if !m.hasShape(n, at) {
			return false
		}
		if n.Kind == ruletext.Operation {
			m.placeArguments(n, at)
		}
		if n.swaps {
			if order%2 == 1 {
				m.swap(n)
			}
			order /= 2
		}
	}
	return m.meetsDemands()
}
