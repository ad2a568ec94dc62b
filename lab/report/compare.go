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
	Measures    []string // by default those of the first record before
	Stage       string   // the whole text, such as "FS SIMD8"
	IgnoreLoops bool
	SummaryOnly bool
	ChangesOnly bool
}

// Report is the comparison of two logs.
type Report struct {
	// Platform is the heading, where there are reports for several.
	Platform string    `json:"platform,omitempty"`
	Measures []Measure `json:"measures"`
	Lost     []Key     `json:"lost"`
	Gained   []Key     `json:"gained"`
	// Unseen lists the programs whose code changed while their figures did not.
	Unseen  []Key `json:"unseen,omitempty"`
	Seconds Pair  `json:"cpuSeconds"`
	// CompileTime, if set, is a result of CompareTimes.
	CompileTime string `json:"compileTime,omitempty"`

	options Options
	shared  []match // those in both logs
	lost    []*Record
	gained  []*Record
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

// Measure is what became of one statistic, in the programs that both logs have.
type Measure struct {
	Name     string `json:"name"`
	Total    Pair   `json:"total"`
	Affected Pair   `json:"affected"`
	// Helped and Hurt are in report.py's order: for most measures, the largest change last.
	Helped []Change `json:"helped"`
	Hurt   []Change `json:"hurt"`
	// Confidence is absent with fewer than four changes, and for spills and fills.
	Confidence *Confidence `json:"confidence,omitempty"`
}

func (m *Measure) changed() bool { return len(m.Helped)+len(m.Hurt) > 0 }

// Change is one program's change in one measure.
type Change struct {
	Key
	Pair
	match match
}

// match is a program before and after.
type match struct{ before, after *Record }

func (m match) figure(measure string) (Pair, bool) {
	before, had := m.before.figure(measure)
	after, has := m.after.figure(measure)
	return Pair{before, after}, had && has
}

// Compare classifies each program for each measure. A program whose number of
// loops changed counts under loops alone, since its other figures are not comparable.
func Compare(before, after Log, options Options) (*Report, error) {
	r := &Report{options: options, Seconds: Pair{before.Seconds, after.Seconds}, Lost: []Key{}, Gained: []Key{}}
	earlier, earlierOrder := before.programs(options.Stage)
	later, laterOrder := after.programs(options.Stage)
	if options.Stage != "" && len(earlier)+len(later) == 0 {
		return nil, fmt.Errorf("no program's stage is %q; give the whole text, such as \"FS SIMD8\"", options.Stage)
	}
	for _, key := range earlierOrder {
		m := match{earlier[key], later[key]}
		if m.after == nil {
			r.Lost, r.lost = append(r.Lost, key), append(r.lost, m.before)
			continue
		}
		r.shared = append(r.shared, m)
		if m.before.Code != m.after.Code && slices.Equal(m.before.Figures, m.after.Figures) {
			r.Unseen = append(r.Unseen, key)
		}
	}
	for _, key := range laterOrder {
		if earlier[key] == nil {
			r.Gained, r.gained = append(r.Gained, key), append(r.gained, later[key])
		}
	}
	byText := func(a, b Key) int { return strings.Compare(a.String(), b.String()) }
	slices.SortFunc(r.Lost, byText)
	slices.SortFunc(r.Gained, byText)

	measures, err := chooseMeasures(before, options.Measures)
	for _, name := range measures {
		r.Measures = append(r.Measures, r.classify(name, !options.IgnoreLoops && name != "loops"))
	}
	return r, err
}

func chooseMeasures(before Log, asked []string) ([]string, error) {
	if len(before.Records) == 0 {
		return nil, errors.New("there are no statistics from before")
	}
	var names []string
	if asked == nil {
		for _, f := range before.Records[0].Figures {
			names = append(names, f.Measure)
		}
	}
	for _, name := range asked {
		name = measureName(strings.TrimSpace(name))
		if !slices.ContainsFunc(before.Records, func(r Record) bool { _, ok := r.figure(name); return ok }) {
			return nil, fmt.Errorf("no program has a measure named %q", name)
		}
		names = append(names, name)
	}
	return names, nil
}

func (r *Report) classify(name string, excludeLoops bool) Measure {
	m := Measure{Name: name, Helped: []Change{}, Hurt: []Change{}}
	for _, program := range r.shared {
		pair, ok := program.figure(name)
		if loops, counted := program.figure("loops"); !ok || (excludeLoops && counted && loops.changed()) {
			continue
		}
		if m.Total.add(pair); !pair.changed() {
			continue
		}
		m.Affected.add(pair)
		if change := (Change{program.before.Key, pair, program}); (pair.After > pair.Before) == experiment.HigherIsBetter(name) {
			m.Helped = append(m.Helped, change)
		} else {
			m.Hurt = append(m.Hurt, change)
		}
	}
	sortChanges(m.Helped, -1)
	sortChanges(m.Hurt, 1)
	m.Confidence = confidenceOf(&m)
	return m
}

func sortChanges(changes []Change, sign float64) {
	rank := func(c Change) float64 {
		if c.Before == 0 {
			return c.After
		}
		return sign * c.relative()
	}
	slices.SortStableFunc(changes, func(a, b Change) int { return cmp.Compare(rank(a), rank(b)) })
}

// changed reports whether any figure changed, or any program was lost or gained.
func (r *Report) changed() bool {
	return len(r.Lost)+len(r.Gained) > 0 || slices.ContainsFunc(r.Measures, func(m Measure) bool { return m.changed() })
}
