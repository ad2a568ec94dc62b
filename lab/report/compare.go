package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Options choose what is compared, and how much of it is printed.
type Options struct {
	Measures    []string // by default all that some program has on both sides
	Stage       string   // the whole text, such as "FS SIMD8"
	IgnoreLoops bool
	SummaryOnly bool
	ChangesOnly bool
	// HigherIsBetter names measures that a rise helps, besides those known from the drivers' logs.
	HigherIsBetter []string
}

// Report is the comparison of two logs.
type Report struct {
	// Platform is the heading, where there are reports for several.
	Platform string `json:"platform,omitempty"`
	// Release is the Mesa that nirlab modelled, and Target names both. A report on two logs has none of the three.
	Release string `json:"mesa,omitempty"`
	Target  string `json:"target,omitempty"`
	// Differences says what else sets the sides apart, and OnBothSides what both have in place of the defaults.
	Differences []string `json:"differences,omitempty"`
	OnBothSides []string `json:"onBothSides,omitempty"`
	// NoVerdict, if nothing could be compared, says why.
	NoVerdict string `json:"noVerdict,omitempty"`
	// Compared counts the programs that both logs have.
	Compared int       `json:"compared"`
	Measures []Measure `json:"measures"`
	Lost     []Key     `json:"lost"`
	Gained   []Key     `json:"gained"`
	// Unseen lists the programs whose code changed while their figures did not.
	Unseen []Key `json:"unseen,omitempty"`
	// Caveats says what the figures leave out of the logs. Whoever knows of more can add to it.
	Caveats []Caveat `json:"caveats,omitempty"`
	// Rules, if set by whoever compiled the shaders, says what each added rule did.
	Rules []AddedRule `json:"rules,omitempty"`
	// Passes, likewise, says what each pass did.
	Passes experiment.PassTables `json:"passes,omitempty"`
	// Coverage, if set by whoever compiled the shaders, says which of them are not in the logs.
	Coverage *experiment.Coverage `json:"coverage,omitempty"`
	Seconds  Pair                 `json:"cpuSeconds"`
	// CompileTime, if set, is a result of CompareTimes.
	CompileTime string `json:"compileTime,omitempty"`

	options  Options
	programs *matching
}

// Pair is a quantity before and after.
type Pair struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
}

func (p *Pair) add(q Pair) { p.Before, p.After = p.Before+q.Before, p.After+q.After }

func (p Pair) changed() bool { return p.Before != p.After }

func (p Pair) difference() float64 { return p.After - p.Before }

// relative is 0 where there was nothing before.
func (p Pair) relative() float64 {
	if p.Before == 0 {
		return 0
	}
	return p.difference() / p.Before
}

// Compare classifies each program for each measure. A program whose number of
// loops changed counts under loops alone, since its other figures are not comparable.
func Compare(before, after Log, options Options) (*Report, error) {
	if len(before.Records) == 0 {
		return nil, errors.New("there are no statistics from before")
	}
	earlier, later := &Table{Seconds: before.Seconds}, &Table{Seconds: after.Seconds}
	earlier.Add(before.Records...)
	later.Add(after.Records...)
	r, err := CompareTables(earlier, later, options)
	for i := range r.Measures {
		m := &r.Measures[i]
		m.Helped, m.Hurt = m.Changes()
	}
	return r, err
}

// CompareTables is Compare, except that it leaves each measure's Helped and Hurt to its method Changes.
// There is always a report. The error says that the options ask for what the logs do not have.
func CompareTables(before, after *Table, options Options) (*Report, error) {
	m := matchTables(before, after)
	r := &Report{options: options, programs: m, Seconds: Pair{before.Seconds, after.Seconds}}
	r.Lost = r.keys(m.before, m.lost)
	r.Gained = r.keys(m.after, m.gained)
	r.Caveats = m.caveats()
	r.classify()
	r.NoVerdict = r.whyNoVerdict()
	return r, r.checkOptions()
}

// wants reports whether a program is of the stage that was asked for.
func (r *Report) wants(s *side, row int32) bool {
	return r.options.Stage == "" || s.stage(row) == r.options.Stage
}

func (r *Report) keys(s *side, rows []int32) []Key {
	keys := make([]Key, 0, len(rows))
	for _, row := range rows {
		if r.wants(s, row) {
			keys = append(keys, s.key(row))
		}
	}
	slices.SortFunc(keys, func(a, b Key) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(a.Stage, b.Stage))
	})
	return keys
}

func (r *Report) whyNoVerdict() string {
	m := r.programs
	switch {
	case len(m.shared)+len(m.resized) == 0:
		return "no shader has figures on both sides"
	case r.Compared+len(r.Lost)+len(r.Gained) == 0:
		return "no program is of the stage that was asked for"
	case r.Compared > 0 && len(r.Measures) == 0:
		return "no measure has figures on both sides"
	}
	return ""
}

func (r *Report) checkOptions() error {
	before, after := r.programs.before, r.programs.after
	if before.Len()+after.Len() == 0 {
		return nil
	}
	if r.options.Stage != "" && r.Compared+len(r.Lost)+len(r.Gained) == 0 {
		return fmt.Errorf("no program's stage is %q; give the whole text, such as \"FS SIMD8\"", r.options.Stage)
	}
	for _, name := range r.options.Measures {
		if before.measure(name) == none && after.measure(name) == none {
			return fmt.Errorf("no program has a measure named %q", name)
		}
	}
	return nil
}

// withoutLoopExclusion is the report for the layouts that have none.
func (r *Report) withoutLoopExclusion() *Report {
	if !slices.ContainsFunc(r.Caveats, func(c Caveat) bool { return c.What == loopsChanged }) {
		return r
	}
	again := *r
	again.options.IgnoreLoops = true
	again.Caveats = slices.DeleteFunc(slices.Clone(r.Caveats), func(c Caveat) bool { return c.fromClassifying })
	again.classify()
	return &again
}

// changed reports whether any figure changed, or any program was lost or gained.
func (r *Report) changed() bool {
	return len(r.Lost)+len(r.Gained) > 0 || slices.ContainsFunc(r.Measures, func(m Measure) bool { return m.changed() })
}

// Complete reports whether the figures leave nothing out.
func (r *Report) Complete() bool {
	hasGap := slices.ContainsFunc(r.Caveats, func(c Caveat) bool { return !c.harmless })
	return r.NoVerdict == "" && !hasGap && (r.Coverage == nil || r.Coverage.Complete())
}

// Counts sums the programs helped, and those hurt, over the measures.
func (r *Report) Counts() (helpedCount, hurtCount int) {
	for i := range r.Measures {
		helpedCount += r.Measures[i].helped
		hurtCount += r.Measures[i].hurt
	}
	return helpedCount, hurtCount
}
