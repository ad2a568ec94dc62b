package view

import (
	"slices"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// movement is what became of one measure, in the programs that both sides have.
type movement struct {
	name          string
	before, after int
	helped, hurt  int // programs
}

func movementsOf(pairs []state.Pair) (list []movement) {
	for _, name := range measureNames(pairs) {
		m := movement{name: name}
		for _, pair := range pairs {
			m.add(pair.Measures(name))
		}
		if m.helped+m.hurt > 0 {
			list = append(list, m)
		}
	}
	return list
}

func (m *movement) add(sides []experiment.Measure) {
	if len(sides) != len(protocol.Sides) {
		return
	}
	before, after := sides[protocol.Before].Value, sides[protocol.After].Value
	m.before += before
	m.after += after
	switch {
	case before == after:
	case (after > before) == sides[protocol.After].RiseHelps():
		m.helped++
	default:
		m.hurt++
	}
}

// shaderVerdict sums the table up in a line. What failed is said first, since the figures then leave it out.
func shaderVerdict(s *state.State, pairs []state.Pair) g.Node {
	var helped, hurt bool
	var details g.Group
	movements := movementsOf(pairs)
	isMajor := func(m movement) bool { return !slices.Contains(s.Target(protocol.After).MinorMeasures, m.name) }
	hasMajor := slices.ContainsFunc(movements, isMajor)
	for _, m := range movements {
		if isMajor(m) || !hasMajor {
			helped = helped || m.helped > 0
			hurt = hurt || m.hurt > 0
		}
		text := m.name + " " + change(m.before, m.after)
		if m.helped > 0 && m.hurt > 0 {
			text += " (both ways)"
		}
		details = append(details, Span(g.Text(text)))
	}
	fates := map[string]bool{}
	for _, pair := range pairs {
		fates[pair.Fate()] = true
		details = append(details, g.If(pair.Fate() != "", Span(g.Text(pair.Name()+" "+pair.Fate()))))
	}
	class, word := verdictWord(helped || fates[state.Gained], hurt || fates[state.Lost], fates[state.FailedSide])
	isCompared := func(p state.Pair) bool { return p.Sides != [2]*experiment.Variant{} }
	if !slices.ContainsFunc(pairs, isCompared) {
		return nil
	}
	return Div(ID("shader-verdict"), Class("verdict"),
		P(Strong(Class(class), g.Text(word)), details),
		button("Where the sides part", state.FindParting, "", g.If(!s.Chosen().Exists(), Disabled()),
			Title("The first run of a pass whose result the other side does not share (Alt+Shift+W)")),
	)
}

func verdictWord(helped, hurt, failed bool) (class, word string) {
	switch {
	case failed:
		return "hurt", "One side fails"
	case helped && hurt:
		return "warning", "Mixed"
	case helped:
		return "helped", "Helped"
	case hurt:
		return "hurt", "HURT"
	}
	return "muted", "No figure changed"
}
