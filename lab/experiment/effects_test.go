package experiment

import (
	"fmt"
	"slices"
	"testing"
)

func TestPassTables(t *testing.T) {
	before := []Stage{{Name: "FS", Steps: []Step{
		{"front_end", true, 20}, {"graft", true, 18}, {"cse", true, 15}, {"dce", false, 0}, {"cse", true, 14},
		{"old_sink", true, 14},
	}, Variants: []Variant{{Name: "SIMD8", Steps: []Step{{"select", true, 9}}}}}}
	after := []Stage{{Name: "FS", Steps: []Step{
		{"front_end", true, 20}, {"cse", true, 16}, {"idle", false, 0}, {"dce", true, 17},
	}, Variants: []Variant{{Name: "SIMD16", Steps: []Step{{"select", true, 9}}}}}, {Name: "VS"}}
	var tables PassTables
	tables.Add(before, after)
	tables.Add(before, after)
	if len(tables) != 1 || tables[0].First != [2]int{40, 40} || tables[0].Last != [2]int{28, 34} {
		t.Fatalf("got %+v", tables)
	}
	var rows []string
	for _, row := range tables[0].Active() {
		rows = append(rows, fmt.Sprint(row.Pass, " ", row.Sides[0], " ", row.Sides[1]))
	}
	if want := []string{"graft -4 -", "cse -8 -8", "dce . +2", "old_sink 0 -"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
}
