package pipeline

import (
	"errors"
	"slices"
	"strings"

	"nirlab/internal/switches"
)

// The tests run on a toy compiler, whose program is a string and whose passes replace letters.

type toy struct {
	text   string
	steps  []string // each run of a pass, with a ! if it changed something
	places []Place  // after each step
	texts  []string // likewise
	kept   []Analyses
}

func (p *toy) Size() int             { return len(p.text) }
func (p *toy) Changed(kept Analyses) { p.kept = append(p.kept, kept) }

func (p *toy) Validate(blamed *Row) error {
	if strings.Contains(p.text, "?") {
		return errors.New("invalid after " + blamed.Name)
	}
	return nil
}

func (p *toy) Record(step Step) {
	name := step.Name
	if step.Changed {
		name += "!"
	}
	p.steps = append(p.steps, name)
	p.places = append(p.places, step.Place)
	p.texts = append(p.texts, p.text)
}

// optional makes a pass that replaces the first occurrence of some letters.
func optional(name, from, to string, contract Contract) *Pass[*toy] {
	return &Pass[*toy]{
		Row: Row{Name: name, Switch: switches.Toggle(name, true, ""), Contract: contract},
		Run: func(p *toy) (Outcome, error) {
			changed := strings.Contains(p.text, from)
			p.text = strings.Replace(p.text, from, to, 1)
			return ChangedIf(changed), nil
		},
	}
}

func required(name, from, to string, contract Contract) *Pass[*toy] {
	pass := optional(name, from, to, contract)
	pass.Switch = switches.Lowering(name, "")
	return pass
}

const (
	small  Fact = "small letters"
	sealed Fact = "a sealed text"
)

const toyRounds = 5

var errRefused = errors.New("refused")

func newTable() *Table[*toy] {
	keeping := optional("b_to_c", "b", "c", Contract{})
	keeping.Keeps = 1
	failing := optional("fail", "", "", Contract{})
	failing.Run = func(*toy) (Outcome, error) { return Unchanged, errRefused }
	return &Table[*toy]{
		Passes: []*Pass[*toy]{
			optional("a_to_b", "a", "b", Contract{}),
			optional("b_to_a", "b", "a", Contract{}),
			optional("spoil", "a", "?", Contract{}),
			optional("raise", "c", "C", Contract{Undoes: Facts{small}}),
			optional("maybe_lower", "C", "c", Contract{Gives: Facts{small}}),
			optional("shorten", "cc", "c", Contract{Needs: Facts{small}, Before: Facts{sealed}}),
			required("lower", "C", "c", Contract{Gives: Facts{small}}),
			required("seal", "", ".", Contract{Before: Facts{sealed}, Gives: Facts{sealed}}),
			keeping,
			failing,
			linking("drop_x", "x"),
		},
		Conditions: map[string]func(*toy) bool{"long": func(p *toy) bool { return len(p.text) > 2 }},
		MostRounds: toyRounds,
	}
}

func linking(name, dropped string) *Pass[*toy] {
	pass := optional(name, dropped, "", Contract{})
	pass.Links = func(*toy) bool { return true }
	return pass
}

func plan(table *Table[*toy], source string) (*Plan[*toy], error) {
	text, err := Parse(source)
	if err != nil {
		return nil, err
	}
	return table.Plan(text)
}

func names(passes []*Pass[*toy]) string {
	var list []string
	for _, pass := range passes {
		list = append(list, pass.Name)
	}
	return strings.Join(slices.Sorted(slices.Values(list)), " ")
}
