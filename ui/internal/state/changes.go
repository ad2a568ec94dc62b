package state

import (
	"cmp"
	"math"
	"slices"

	"nirlab/ui/internal/protocol"
)

// Column is one by which the helped and the HURT programs can be sorted.
type Column string

// The columns.
const (
	ByName       Column = "name"
	ByBefore     Column = "before"
	ByAfter      Column = "after"
	ByDifference Column = "difference"
	ByPercentage Column = "percentage"
)

const (
	firstRows = 20
	// plotColumns bounds the bars of the plot.
	plotColumns = 240
)

// ChangeList is the programs that changed in one measure. It is sorted
// when that is asked for, and not at each drawing, since it can be long.
type ChangeList struct {
	// Measure has no name if nothing changed.
	Measure protocol.Measure
	// Numbers sort from the largest in size, and names from the first, unless Reversed.
	Column   Column
	Reversed bool
	// Rows is how many rows each list of the report shows.
	Rows int
	// Plot samples the changes evenly, from the lowest to the highest. They
	// are percentages, unless a program began at 0, which makes them Absolute.
	Plot     []float64
	Absolute bool
}

func (l *ChangeList) update(action Action, target string, summary *protocol.Summary) {
	switch action {
	case ShowMoreRows:
		l.Rows *= 5
		return
	case ShowMeasure:
		l.Measure.Name = target
	case SortChanges:
		l.Reversed = l.Column == Column(target) && !l.Reversed
		l.Column = Column(target)
	}
	l.arrange(summary)
}

// arrange takes from a summary the measure that is in view, or else the first that changed.
func (l *ChangeList) arrange(summary *protocol.Summary) {
	l.Rows = firstRows
	if summary == nil {
		return
	}
	isInView := func(m protocol.Measure) bool { return m.Changed() && m.Name == l.Measure.Name }
	measure, found := find(summary.Measures, isInView)
	if !found {
		measure, _ = find(summary.Measures, protocol.Measure.Changed)
	}
	l.Measure = measure
	l.Column = cmp.Or(l.Column, ByPercentage)
	slices.SortFunc(measure.Helped.Items, l.compare)
	slices.SortFunc(measure.Hurt.Items, l.compare)
	l.plot(slices.Concat(measure.Helped.Items, measure.Hurt.Items))
}

func (l *ChangeList) compare(a, b protocol.Change) int {
	if l.Reversed {
		a, b = b, a
	}
	if order := cmp.Compare(l.Column.size(b), l.Column.size(a)); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Stage, b.Stage))
}

func (c Column) size(change protocol.Change) float64 {
	switch c {
	case ByBefore:
		return change.Before
	case ByAfter:
		return change.After
	case ByDifference:
		return math.Abs(change.After - change.Before)
	case ByPercentage:
		return math.Abs(Percentage(change))
	}
	return 0
}

// Percentage returns the relative change, which is infinite from 0.
func Percentage(c protocol.Change) float64 { return 100 * (c.After - c.Before) / c.Before }

func (l *ChangeList) plot(changes []protocol.Change) {
	l.Absolute = slices.ContainsFunc(changes, func(c protocol.Change) bool { return c.Before == 0 })
	values := make([]float64, len(changes))
	for i, change := range changes {
		values[i] = change.After - change.Before
		if !l.Absolute {
			values[i] = Percentage(change)
		}
	}
	slices.Sort(values)
	l.Plot = make([]float64, min(len(values), plotColumns))
	for i := range l.Plot {
		l.Plot[i] = values[i*(len(values)-1)/max(1, len(l.Plot)-1)]
	}
}
