package engine

import (
	"slices"
	"strings"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// at returns the program at a place, which is empty for the zero place.
func (e *Engine) at(place protocol.Place) (experiment.Listing, error) {
	if !place.Exists() {
		return experiment.Listing{}, nil
	}
	return e.last[place.Side].Listing(place.Stage, place.Variant, place.Step)
}

// listing lays out the diff of a query's two places, or its one place alone.
func (e *Engine) listing(query protocol.Query) (*protocol.Reply, error) {
	older, err := e.at(query.Old)
	if err != nil {
		return nil, err
	}
	newer, err := e.at(query.New)
	if err != nil {
		return nil, err
	}
	var rows []row
	if query.Old.Exists() && query.New.Exists() {
		key := func(line string) string { return line }
		if query.Loose {
			key = withoutNumbering
		}
		rows = diffRows(rowsOf(older), rowsOf(newer), key)
		if query.OnlyChanges {
			rows = onlyChanges(rows)
		}
	} else {
		rows = append(rowsOf(older), rowsOf(newer)...)
	}
	instructionSet := "ir"
	if older.Machine || newer.Machine {
		instructionSet = "eu"
	}
	packed := pack(rows, instructionSet)
	if query.Focus > 0 {
		packed.Focus = 1 + slices.IndexFunc(rows, func(r row) bool { return r.mark != protocol.Same && int(r.Source) == query.Focus })
	}
	return &protocol.Reply{Changes: countMarks(rows), Rows: protocol.JSON(packed)}, nil
}

// text returns the IR at a place as a source, with the other stage while linking still needs it.
func (e *Engine) text(place protocol.Place) *protocol.Reply {
	var text strings.Builder
	for _, stage := range e.last[place.Side].Program(map[string]int{place.Stage: place.Step}) {
		for _, line := range stage.Listing.Lines {
			text.WriteString(line.Text + "\n")
		}
	}
	return &protocol.Reply{Text: text.String()}
}

// parting walks the steps that changed a variant on both sides at once, up to the
// first pair with different results. Where those are runs of different passes,
// it blames the one that came sooner: the other side ran it to no effect, or not at all.
func (e *Engine) parting(of protocol.Place) (*protocol.Reply, error) {
	var changes [2][]protocol.Place
	for _, side := range protocol.Sides {
		for i, step := range slices.Concat(e.last[side].Outcome.Steps(of.Stage, of.Variant)) {
			if step.Changed {
				changes[side] = append(changes[side], protocol.Place{Side: side, Stage: of.Stage, Variant: of.Variant, Step: i})
			}
		}
	}
	before, after := changes[protocol.Before], changes[protocol.After]
	for ; len(before) > 0 && len(after) > 0; before, after = before[1:], after[1:] {
		older, err := e.at(before[0])
		if err != nil {
			return nil, err
		}
		newer, err := e.at(after[0])
		if err != nil {
			return nil, err
		}
		if !slices.EqualFunc(older.Lines, newer.Lines, func(a, b experiment.Line) bool { return a.Text == b.Text || a.IsProgress() }) {
			break
		}
	}
	switch {
	case len(before) > 0 && (len(after) == 0 || before[0].Step < after[0].Step):
		return &protocol.Reply{Parting: before[0]}, nil
	case len(after) > 0:
		return &protocol.Reply{Parting: after[0]}, nil
	}
	return &protocol.Reply{}, nil
}
