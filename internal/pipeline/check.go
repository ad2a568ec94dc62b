package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// The checker follows the facts along every path through a plan, whatever the program and the switches:
//
//	lower_alu                          gives "lowered"
//	peephole_ffma                      undoes it,
//	if_changed { lower_alu }           but only on the path that gives it again,
//	...                                so it holds here.

// status is what is known of a fact at one point.
type status struct {
	holds bool // on every path
	// givenBy may have given the fact on some path. undoneBy is why it does not hold, if it once did.
	givenBy, undoneBy *slot
}

type state map[Fact]status

// join adds the paths of another state.
func (s state) join(other state) {
	for fact := range other {
		if _, isKnown := s[fact]; !isKnown {
			s[fact] = status{}
		}
	}
	for fact, mine := range s {
		theirs := other[fact]
		s[fact] = status{
			holds:    mine.holds && theirs.holds,
			givenBy:  cmp.Or(mine.givenBy, theirs.givenBy),
			undoneBy: cmp.Or(mine.undoneBy, theirs.undoneBy),
		}
	}
}

func (s state) give(at *slot) {
	for _, fact := range at.Gives {
		known := s[fact]
		if at.Switch.Required {
			known = status{holds: true}
		}
		known.givenBy = at
		s[fact] = known
	}
}

func (s state) undo(at *slot) {
	for _, fact := range at.Undoes {
		if known := s[fact]; known.holds {
			s[fact] = status{givenBy: known.givenBy, undoneBy: at}
		}
	}
}

// check returns the first constraint that the order breaks. What is lacking at the end is reported at a word.
func (p *Plan[P]) check(end word) error {
	facts := state{}
	for _, ph := range p.phases {
		if err := p.follow(ph.node, facts); err != nil {
			return err
		}
	}
	subject := "the back end"
	if p.table.BackEnd != "" {
		subject = "the finished program"
	}
	for _, fact := range p.table.Result {
		if !facts[fact].holds {
			return end.errorf("%s %s", subject, p.explainNeed(fact, facts[fact]))
		}
	}
	return nil
}

func (p *Plan[P]) followAll(nodes []*node, facts state) error {
	for _, n := range nodes {
		if err := p.follow(n, facts); err != nil {
			return err
		}
	}
	return nil
}

// follow takes the facts from before a node to after it.
func (p *Plan[P]) follow(n *node, facts state) error {
	if n.kind == onePass {
		return p.followPass(p.slots[n.first], facts)
	}
	before := maps.Clone(facts)
	if err := p.followAll(n.body, facts); err != nil {
		return err
	}
	switch n.kind {
	case loop:
		// A third round could find nothing new. A loop may be cut short, so it promises no more than a round does.
		facts.join(before)
		return p.followAll(n.body, facts)
	case conditional:
		facts.join(before)
	case followUp:
		p.followUnchanged(n.body, before)
		entering := facts
		if n.isFallback() {
			entering = before
		}
		if err := p.followAll(n.then, entering); err != nil {
			return err
		}
		facts.join(before)
	case onePass, sequence:
	}
	return nil
}

// followUnchanged takes the path on which no pass changes anything, so that none undoes anything.
func (p *Plan[P]) followUnchanged(nodes []*node, facts state) {
	for _, n := range nodes {
		switch n.kind {
		case onePass:
			facts.give(p.slots[n.first])
		case sequence, loop, followUp:
			p.followUnchanged(n.body, facts)
		case conditional:
		}
	}
}

func (p *Plan[P]) followPass(at *slot, facts state) error {
	for _, fact := range at.Before {
		giver := facts[fact].givenBy
		switch {
		case giver == nil:
		case giver == at:
			return at.errorf("may run only once, so it cannot be inside `repeat`")
		case giver.Row == at.Row:
			return at.errorf("may run only once, and follows %s", giver.describe())
		default:
			return at.errorf("cannot take %s, so it may not run after %s", fact, giver.describe())
		}
	}
	for _, fact := range at.Needs {
		if !facts[fact].holds {
			return at.errorf("%s", p.explainNeed(fact, facts[fact]))
		}
	}
	facts.undo(at)
	facts.give(at)
	return nil
}

// explainNeed says why a fact may not hold, and what would give it.
func (p *Plan[P]) explainNeed(fact Fact, known status) string {
	i := slices.IndexFunc(p.table.Passes, func(pass *Pass[P]) bool {
		// What has been undone must come from a pass that can run again.
		canRun := known.undoneBy == nil || !pass.runsOnce()
		return pass.Switch.Required && canRun && slices.Contains(pass.Gives, fact)
	})
	giver := p.table.Passes[i].Name
	switch {
	case known.undoneBy != nil:
		return fmt.Sprintf("needs %s, which %s may undo: run %s after that", fact, known.undoneBy.describe(), giver)
	case known.givenBy != nil:
		return fmt.Sprintf("needs %s, but %s does not always run", fact, known.givenBy.describe())
	}
	return fmt.Sprintf("needs %s: run %s first", fact, giver)
}
