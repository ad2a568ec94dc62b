package protocol

import (
	"strings"

	"nirlab/lab/experiment"
)

// The marks of a row.
const (
	Same    = ' '
	Added   = '+'
	Removed = '-'
	Skipped = '@' // stands for unchanged rows that were left out
)

// Rows is a listing or a diff, as ui/web/viewer.js shows it.
type Rows struct {
	Text        string  `json:"text"`
	Marks       string  `json:"marks"`       // one for each line
	SourceLines []int32 `json:"sourceLines"` // one for each line; 0 for none
	Stalls      []int   `json:"stalls"`      // one for each line: the cycles that it waits
	// Focus is the line to put the cursor on, from 1; 0 for none.
	Focus int `json:"focus"`
	// InstructionSet is "ir" or "eu", and picks the help for opcodes.
	InstructionSet string `json:"instructionSet"`
}

// Changes counts the lines of a diff.
type Changes struct{ Added, Removed int }

// Pressure is what one variant asks of the machine.
type Pressure struct {
	// Instructions is the length of the program; 0 when the side lacks the variant.
	Instructions int
	// Columns divide the program evenly. A long one has several instructions to a column.
	Columns []Column
	// Limit is the number of registers that a thread has.
	Limit int
	// Units gives the cycles for which each unit is busy.
	Units []experiment.Measure
}

// Column is a stretch of a program.
type Column struct {
	Live    int  // the most registers live at once
	Scratch bool // whether it spills or fills
}

// Pictures is what the fragment shader draws.
type Pictures struct {
	// Sides and Difference are images, as data URLs.
	Sides      [2]string
	Difference string
	// Differing counts the pixels that are not the same on both sides.
	Differing int
}

// MostRules is how many rules the page lists of a base, and checks of the user's.
const MostRules = 100

// BaseCounts is the last line of "nirlab rules" for a base alone.
type BaseCounts struct{ Rules, Idle, Refused int }

// BaseRule is one expanded rule of a base.
type BaseRule struct {
	experiment.Rule
	Line          int
	Idle, Refused string
	// Removed says that the user's rules take it out.
	Removed bool
}

// Matches reports whether a text has every word of a search.
func Matches(search, text string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(search)) {
		if !strings.Contains(strings.ToLower(text), word) {
			return false
		}
	}
	return true
}
