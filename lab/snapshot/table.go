package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"nirlab/lab/experiment"
)

// statisticsTable is recorded statistics, laid out with a row for each program and a column for each measure.
type statisticsTable struct {
	Measures []string
	Rows     []tableRow
}

// tableRow is one program.
type tableRow struct {
	Program string
	// Fate is LOST or GAINED for a program that only one side has.
	Fate  string
	Cells []tableCell
}

// tableCell is one measure of one program. Where only one side has it, both values are that side's.
type tableCell struct {
	Before, After int
	Helped        bool
	// Absent is set where the program's back end has no such measure.
	Absent bool
}

// Changed reports whether the sides differ.
func (c tableCell) Changed() bool { return c.Before != c.After }

func (c tableCell) String() string {
	if c.Absent {
		return ""
	}
	if !c.Changed() {
		return strconv.Itoa(c.Before)
	}
	return fmt.Sprintf("%d → %d (%+d)", c.Before, c.After, c.After-c.Before)
}

// Label is the program's name, with its fate.
func (r tableRow) Label() string {
	if r.Fate == "" {
		return r.Program
	}
	return r.Program + " " + r.Fate
}

// table lays out the results.
func (r Results) table() statisticsTable {
	var table statisticsTable
	programs := slices.Concat(r.Before, r.After)
	for _, figures := range programs {
		for _, measure := range figures.Measures {
			if len(table.Measures) < mostMeasures && !slices.Contains(table.Measures, measure.Name) {
				table.Measures = append(table.Measures, measure.Name)
			}
		}
	}
	for _, figures := range programs {
		if !slices.ContainsFunc(table.Rows, func(row tableRow) bool { return row.Program == figures.Program }) {
			table.Rows = append(table.Rows, r.row(figures.Program, table.Measures))
		}
	}
	return table
}

func (r Results) row(program string, measures []string) tableRow {
	row := tableRow{Program: program}
	before, had := measuresOf(r.Before, program)
	after, has := measuresOf(r.After, program)
	if !has {
		row.Fate = "LOST"
		after = before
	} else if !had {
		row.Fate = "GAINED"
		before = after
	}
	for _, name := range measures {
		row.Cells = append(row.Cells, cellOf(name, before, after))
	}
	return row
}

func measuresOf(side []Figures, program string) ([]experiment.Measure, bool) {
	for _, figures := range side {
		if figures.Program == program {
			return figures.Measures, true
		}
	}
	return nil, false
}

func cellOf(name string, before, after []experiment.Measure) tableCell {
	isOther := func(m experiment.Measure) bool { return m.Name != name }
	found := slices.DeleteFunc(slices.Concat(before, after), isOther)
	if len(found) == 0 {
		return tableCell{Absent: true}
	}
	first, last := found[0], found[len(found)-1]
	cell := tableCell{Before: first.Value, After: last.Value}
	cell.Helped = cell.Changed() && (cell.After > cell.Before) == last.RiseHelps()
	return cell
}

// Text lays out the figures for a terminal. It is empty if there are none.
func (r Results) Text() string {
	table := r.table()
	if table.Rows == nil {
		return ""
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	fmt.Fprintln(columns, "\t"+strings.Join(table.Measures, "\t"))
	for _, row := range table.Rows {
		fmt.Fprint(columns, row.Label())
		for _, cell := range row.Cells {
			if cell.Changed() {
				fmt.Fprintf(columns, "\t%d -> %d", cell.Before, cell.After)
			} else {
				fmt.Fprint(columns, "\t", cell.String())
			}
		}
		fmt.Fprintln(columns)
	}
	_ = columns.Flush() // a builder takes every write
	return text.String()
}

// Changes lists the changed figures, as in "FS SIMD8 sends 5 → 3 (-2)", and the programs lost and gained.
func (r Results) Changes() []string {
	t := r.table()
	var list []string
	for _, row := range t.Rows {
		if row.Fate != "" {
			list = append(list, row.Label())
		}
		for i, cell := range row.Cells {
			if cell.Changed() {
				list = append(list, row.Program+" "+t.Measures[i]+" "+cell.String())
			}
		}
	}
	return list
}

// Drift lists how today's statistics differ from the recorded ones.
func (r Results) Drift(today Results) []string {
	if !r.HasFigures() {
		return nil
	}
	var list []string
	for _, change := range (Results{Before: r.Before, After: today.Before}).Changes() {
		list = append(list, "before: "+change)
	}
	for _, change := range (Results{Before: r.After, After: today.After}).Changes() {
		list = append(list, "after: "+change)
	}
	return list
}
