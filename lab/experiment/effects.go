package experiment

import (
	"slices"
	"strconv"
	"strings"
)

// Two releases run other passes in another order, so their steps cannot be set side by side. What each pass did in
// all its runs can: a side's first size and its passes' effects add up to its last.

// PassTable says what each pass did to the size of a stage's IR, or of one of its variants in the back end.
type PassTable struct {
	// Program is such as "FS IR" or "FS SIMD16".
	Program string `json:"program"`
	// First and Last count the instructions, before and after. The first come from the front end, or from selection.
	First [2]int `json:"first"`
	Last  [2]int `json:"last"`
	// Passes are in the order in which they first ran.
	Passes []PassRow `json:"passes"`
}

// PassRow is one pass, before and after.
type PassRow struct {
	Pass  string        `json:"pass"`
	Sides [2]PassEffect `json:"sides"`
}

// PassEffect is what a pass did on one side.
type PassEffect struct {
	Runs    int `json:"runs"`
	Changes int `json:"changes"` // the runs that changed the program
	Added   int `json:"added"`   // instructions, less those that it removed
}

// PassLegend explains what PassEffect.String gives.
const PassLegend = `Instructions that each pass added or removed, in all its runs. ` +
	`"0" changed the program, "." changed nothing, and "-" did not run.`

func (e PassEffect) String() string {
	switch {
	case e.Runs == 0:
		return "-"
	case e.Changes == 0:
		return "."
	case e.Added > 0:
		return "+" + strconv.Itoa(e.Added)
	}
	return strconv.Itoa(e.Added)
}

// Active lists the passes that changed the program on some side.
func (t *PassTable) Active() []PassRow {
	isIdle := func(row PassRow) bool { return row.Sides[0].Changes+row.Sides[1].Changes == 0 }
	return slices.DeleteFunc(slices.Clone(t.Passes), isIdle)
}

// PassTables sums them over any number of sources.
type PassTables []PassTable

// Add takes in the programs of one source that both sides have. The stages are a trace's, with their steps.
func (list *PassTables) Add(before, after []Stage) {
	for _, later := range after {
		i := slices.IndexFunc(before, func(s Stage) bool { return s.Name == later.Name })
		if i < 0 {
			continue
		}
		earlier := before[i]
		list.add(later.Name+" IR", earlier.Steps, later.Steps)
		for _, variant := range later.Variants {
			if j := slices.IndexFunc(earlier.Variants, func(v Variant) bool { return v.Name == variant.Name }); j >= 0 {
				list.add(strings.TrimSpace(later.Name+" "+variant.Name), earlier.Variants[j].Steps, variant.Steps)
			}
		}
	}
}

func (list *PassTables) add(program string, before, after []Step) {
	if len(before) == 0 || len(after) == 0 {
		return
	}
	i := slices.IndexFunc(*list, func(t PassTable) bool { return t.Program == program })
	if i < 0 {
		i = len(*list)
		*list = append(*list, PassTable{Program: program})
	}
	(*list)[i].addSteps(1, after) // first, so that its order leads
	(*list)[i].addSteps(0, before)
}

func (t *PassTable) addSteps(side int, steps []Step) {
	size := steps[0].Size
	t.First[side] += size
	furthest := -1 // a pass that is new to the table goes behind all that have run
	for _, step := range steps[1:] {
		row := slices.IndexFunc(t.Passes, func(row PassRow) bool { return row.Pass == step.Pass })
		if row < 0 {
			row = furthest + 1
			t.Passes = slices.Insert(t.Passes, row, PassRow{Pass: step.Pass})
		}
		furthest = max(furthest, row)
		effect := &t.Passes[row].Sides[side]
		effect.Runs++
		if step.Changed {
			effect.Changes++
			effect.Added += step.Size - size
			size = step.Size
		}
	}
	t.Last[side] += size
}
