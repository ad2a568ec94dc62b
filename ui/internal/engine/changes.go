package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

// changeCollector gathers the changes of all platforms into one table, and finds the worst.
type changeCollector struct {
	platforms []string
	measures  []protocol.MeasureChanges
	// numbers are given to the variants as they come.
	numbers map[protocol.Program]int

	worst       *protocol.Harm
	worstChange report.Change
}

func (c *changeCollector) add(on chip, r *report.Report) {
	for i := range r.Measures {
		m := &r.Measures[i]
		helped, hurt := m.Changes()
		c.list(on, m, helped)
		c.list(on, m, hurt)
		if len(hurt) == 0 {
			continue
		}
		if worst := slices.MinFunc(hurt, largerFirst); c.worst == nil || largerFirst(worst, c.worstChange) < 0 {
			c.worst = &protocol.Harm{Program: on.program(worst.Key), Measure: m.Name, Change: worst.Pair.String()}
			c.worstChange = worst
		}
	}
}

// largerFirst goes by the change for a variant's size, which is infinite from 0.
func largerFirst(a, b report.Change) int {
	difference := func(c report.Change) float64 { return math.Abs(c.After - c.Before) }
	return cmp.Or(
		cmp.Compare(difference(b)/b.Before, difference(a)/a.Before),
		cmp.Compare(difference(b), difference(a)),
	)
}

func (c *changeCollector) list(on chip, m *report.Measure, changes []report.Change) {
	if len(changes) == 0 {
		return
	}
	i := slices.IndexFunc(c.measures, func(known protocol.MeasureChanges) bool { return known.Name == m.Name })
	if i < 0 {
		i = len(c.measures)
		c.measures = append(c.measures, protocol.MeasureChanges{Name: m.Name, HigherIsBetter: m.HigherIsBetter()})
	}
	measure := &c.measures[i]
	if len(changes) > protocol.MostChanges {
		slices.SortStableFunc(changes, largerFirst)
		measure.Omitted += len(changes) - protocol.MostChanges
		changes = changes[:protocol.MostChanges]
	}
	for _, change := range changes {
		number := float64(c.number(on.program(change.Key)))
		measure.Changes = append(measure.Changes, [3]float64{number, change.Before, change.After})
	}
}

func (c *changeCollector) number(variant protocol.Program) int {
	if c.numbers == nil {
		c.numbers = map[protocol.Program]int{}
	}
	if _, known := c.numbers[variant]; !known {
		c.numbers[variant] = len(c.numbers)
	}
	return c.numbers[variant]
}

// table sorts the variants, so that the page never has to compare names.
func (c *changeCollector) table() string {
	if c.measures == nil {
		return ""
	}
	table := protocol.ChangeTable{
		Variants:  slices.SortedFunc(maps.Keys(c.numbers), c.byName),
		Measures:  c.measures,
		First:     c.measures[0].Name,
		Platforms: c.platforms,
	}
	if c.worst != nil {
		table.First = c.worst.Measure
	}
	places := make([]float64, len(table.Variants))
	for place, variant := range table.Variants {
		places[c.numbers[variant]] = float64(place)
	}
	for _, measure := range table.Measures {
		for i := range measure.Changes {
			number := &measure.Changes[i][0]
			*number = places[int(*number)]
		}
		slices.SortFunc(measure.Changes, func(a, b [3]float64) int { return cmp.Compare(a[0], b[0]) })
	}
	return protocol.JSON(table)
}

func (c *changeCollector) byName(a, b protocol.Program) int {
	return cmp.Or(
		strings.Compare(a.Name, b.Name),
		len(a.Stage)-len(b.Stage), // a smaller width is shorter
		strings.Compare(a.Stage, b.Stage),
		slices.Index(c.platforms, a.Platform)-slices.Index(c.platforms, b.Platform),
	)
}
