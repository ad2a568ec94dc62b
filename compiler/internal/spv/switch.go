package spv

import (
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/internal/ir"
)

// switchCase is a target of a switch. It becomes an if that is entered when it, or a case that falls into it, matches.
type switchCase struct {
	target   *block
	literals []uint32
	marker   ir.Value    // of its if; None until it is translated
	next     *switchCase // that it falls through to
	fallenTo bool
}

// switchOn translates the cases first, which shows where they fall through, and then puts them in order.
func (t *translator) switchOn(header *block) {
	t.expect(header.merge != nil && header.merge.Op == "SelectionMerge", "an OpSelectionMerge before it")
	selector, otherwise, line := t.integer(0), t.block(1), t.B.Line
	cases := t.readCases()
	for _, each := range cases { // here, since a case that falls through gives the next one other values
		t.storePhis(header, each.target)
	}
	t.in = header.merge
	c := t.begin(t.block(0), true)
	c.cases = map[*block]*switchCase{}
	placeholder := t.B.Bool(true)
	end := t.B.Cursor
	t.then(func() {
		t.in, t.B.Cursor, t.B.Line = header.end, end, line
		t.orderCases(cases, selector, otherwise)
		t.B.Jump(ir.OpBreak)
	})
	for _, each := range slices.Backward(cases) {
		if each.target.exitOf == nil {
			c.claim(each.target)
		}
		t.then(func() {
			t.B.Cursor, t.B.Line = end, line
			each.marker, c.running = t.B.If(placeholder), each
			if jumps(each.target) {
				t.arrive(each.target)
			} else {
				t.visit(each.target)
			}
		})
		c.cases[each.target] = each
	}
}

// readCases groups the literals by target. The default comes last, unless it shares a target.
func (t *translator) readCases() (cases []*switchCase) {
	byTarget := map[*block]*switchCase{}
	caseAt := func(at int) *switchCase {
		target := t.block(at)
		if byTarget[target] == nil {
			byTarget[target] = &switchCase{target: target}
			cases = append(cases, byTarget[target])
		}
		return byTarget[target]
	}
	for at := 2; t.has(at); at += 2 {
		each := caseAt(at + 1)
		each.literals = append(each.literals, t.word(at))
	}
	caseAt(1)
	return cases
}

func (t *translator) fallThrough(c *construct, to *block) {
	from, next := c.running, c.cases[to]
	if c != t.innermost() || from.next != next && (from.next != nil || next.fallenTo) {
		t.damaged("the control flow that reaches the case %%%d is not structured", to.label)
	}
	from.next, next.fallenTo = next, true
}

// orderCases moves each chain of cases to the cursor, and gives them their conditions.
func (t *translator) orderCases(cases []*switchCase, selector emit.Vec, otherwise *block) {
	matches := func(found emit.Vec, each *switchCase) emit.Vec {
		for _, literal := range each.literals {
			found = t.Op(ir.OpIOr, found, t.Op(ir.OpIEq, selector, emit.Uint(literal)))
		}
		t.checkLength()
		return found
	}
	placed := 0
	for _, first := range cases {
		entered := emit.Bool(false)
		for each := first; each != nil && !first.fallenTo; each = each.next {
			if each.target != otherwise {
				entered = matches(entered, each)
			} else {
				others := emit.Bool(false)
				for _, other := range cases {
					if other != each {
						others = matches(others, other)
					}
				}
				entered = t.Op(ir.OpIOr, entered, t.Op(ir.OpINot, others))
			}
			t.s.SetArg(each.marker, 0, t.Def(entered))
			if after := t.s.Next(t.s.End(each.marker)); after != t.B.Cursor {
				t.s.MoveBetween(t.s.Prev(each.marker), after, t.B.Cursor)
			}
			placed++
		}
	}
	t.expect(placed == len(cases), "cases that do not fall through in a circle")
}
