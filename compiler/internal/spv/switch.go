package spv

import (
	"cmp"
	"slices"

	"nirlab/compiler/internal/glsl/emit"
	"nirlab/internal/ir"
)

// A switch becomes a loop that runs once, with an if for each case:
//
//	switch x {                     loop {
//	case 1: A  (falls through)         if x == 1 { A }
//	case 2: B; break           =>      if x == 1 || x == 2 { B; break }
//	}                                  break
//	                               }

// switchCase is a target of a switch. It becomes an if that is entered when it, or a case that falls into it, matches.
type switchCase struct {
	target   *block
	literals []uint64
	marker   ir.Value    // of its if; None until it is translated
	next     *switchCase // that it falls through to
	fallenTo bool
}

// switchOn translates the cases first, which shows where they fall through, and then puts them in order.
func (t *translator) switchOn(header *block) {
	t.expect(header.merge != nil && header.merge.Op == "SelectionMerge", "an OpSelectionMerge before it")
	selector := t.sizedInteger(0)
	otherwise := t.block(1)
	line := t.B.Line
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
		t.in = header.end
		t.B.Cursor, t.B.Line = end, line
		t.orderCases(cases, selector, otherwise)
		t.B.Jump(ir.OpBreak)
	})
	for _, each := range slices.Backward(cases) {
		if each.target.exitOf == nil {
			c.claim(each.target)
		}
		t.then(func() {
			t.B.Cursor, t.B.Line = end, line
			each.marker = t.B.If(placeholder)
			c.running = each
			if jumps(each.target) {
				t.arrive(each.target)
			} else {
				t.visit(each.target)
			}
		})
		c.cases[each.target] = each
	}
}

// noteLongResult remembers a 64-bit result. The labels of a switch are needed before its selector is translated.
func (t *translator) noteLongResult() {
	if !t.has(1) || t.types[t.word(0)] == nil || t.types[t.word(0)].glsl.Bits != 64 {
		return
	}
	if t.longResults == nil {
		t.longResults = map[id]bool{}
	}
	t.longResults[t.word(1)] = true
}

// literalWords is the length of each literal in the current switch.
func (t *translator) literalWords() int {
	selector := t.word(0)
	declared := cmp.Or(t.locals[selector].typ, t.globals[selector].typ)
	if t.longResults[selector] || declared != nil && declared.glsl.Bits == 64 {
		return 2
	}
	return 1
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
	words := t.literalWords()
	for at := 2; t.has(at); at += words + 1 {
		each := caseAt(at + words)
		each.literals = append(each.literals, t.literal(at, words))
	}
	caseAt(1)
	return cases
}

func (t *translator) fallThrough(c *construct, to *block) {
	from, next := c.running, c.cases[to]
	conflicts := from.next != next && (from.next != nil || next.fallenTo)
	if c != t.innermost() || conflicts {
		t.damaged("the control flow that reaches the case %%%d is not structured", to.label)
	}
	from.next = next
	next.fallenTo = true
}

// orderCases moves each chain of cases to the cursor, and gives them their conditions.
func (t *translator) orderCases(cases []*switchCase, selector emit.Vec, otherwise *block) {
	placed := 0
	for _, first := range cases {
		if first.fallenTo {
			continue
		}
		entered := emit.Bool(false)
		for each := first; each != nil; each = each.next {
			if each.target == otherwise {
				entered = t.Op(ir.OpIOr, entered, t.matchesNoOther(selector, each, cases))
			} else {
				entered = t.orMatches(entered, selector, each)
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

// orMatches extends a condition with the tests for the literals of a case.
func (t *translator) orMatches(found, selector emit.Vec, each *switchCase) emit.Vec {
	for _, literal := range each.literals {
		found = t.Op(ir.OpIOr, found, t.Op(ir.OpIEq, selector, emit.Const(selector.BitSize(), literal)))
	}
	t.checkLength()
	return found
}

// matchesNoOther is the condition of the default case.
func (t *translator) matchesNoOther(selector emit.Vec, own *switchCase, cases []*switchCase) emit.Vec {
	found := emit.Bool(false)
	for _, other := range cases {
		if other != own {
			found = t.orMatches(found, selector, other)
		}
	}
	return t.Op(ir.OpINot, found)
}
