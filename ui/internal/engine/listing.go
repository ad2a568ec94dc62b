package engine

import (
	"slices"
	"strings"

	"nirlab/internal/linediff"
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
		rows = diffRows(rowsOf(older), rowsOf(newer), linediff.Of(older, newer, query.Loose))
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
		isFocused := func(r row) bool { return r.mark != protocol.Same && int(r.Source) == query.Focus }
		packed.Focus = 1 + slices.IndexFunc(rows, isFocused)
	}
	return &protocol.Reply{Changes: countMarks(rows), Rows: protocol.JSON(packed)}, nil
}

// text returns the IR at a place as a source, with the other stage while linking still needs it.
func (e *Engine) text(place protocol.Place) *protocol.Reply {
	var text strings.Builder
	for _, stage := range e.last[place.Side].Program(map[string]int{place.Stage: place.Step}) {
		if stage.Err != nil {
			return &protocol.Reply{Error: stage.Err.Error()}
		}
		for _, line := range stage.Listing.Lines {
			text.WriteString(line.Text + "\n")
		}
	}
	return &protocol.Reply{Text: text.String()}
}
