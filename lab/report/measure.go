package report

import (
	"cmp"
	"iter"
	"slices"

	"nirlab/lab/experiment"
)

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

	programs       *matching
	number         int     // in the table before
	helped, hurt   []int32 // in programs.shared
	higherIsBetter bool
	hasFigures     bool
}

// Change is one program's change in one measure.
type Change struct {
	Key
	Pair
	match match
}

// Changes lists the programs that were helped and hurt.
func (m *Measure) Changes() (helped, hurt []Change) {
	helped = slices.AppendSeq(make([]Change, 0, len(m.helped)), m.changes(m.helped))
	hurt = slices.AppendSeq(make([]Change, 0, len(m.hurt)), m.changes(m.hurt))
	return helped, hurt
}

// changes unpacks some lists of programs, one program at a time.
func (m *Measure) changes(lists ...[]int32) iter.Seq[Change] {
	return func(yield func(Change) bool) {
		for _, list := range lists {
			for _, i := range list {
				program := m.programs.shared[i]
				if !yield(Change{m.programs.before.key(program.before), m.pair(i), program}) {
					return
				}
			}
		}
	}
}

func (m *Measure) pair(i int32) Pair { return m.programs.figure(m.programs.shared[i], m.number) }

func (m *Measure) changed() bool { return len(m.helped)+len(m.hurt) > 0 }

func (m *Measure) add(program int32, pair Pair) {
	m.Total.add(pair)
	if !pair.changed() {
		return
	}
	m.Affected.add(pair)
	if (pair.After > pair.Before) == m.higherIsBetter {
		m.helped = append(m.helped, program)
	} else {
		m.hurt = append(m.hurt, program)
	}
}

func (m *Measure) sort(programs []int32, sign float64) {
	type ranked struct {
		rank    float64
		program int32
	}
	list := make([]ranked, len(programs))
	for i, program := range programs {
		pair := m.pair(program)
		list[i] = ranked{sign * pair.relative(), program}
		if pair.Before == 0 {
			list[i].rank = pair.After
		}
	}
	slices.SortFunc(list, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.program, b.program)) })
	for i := range list {
		programs[i] = list[i].program
	}
}

// classify fills in the measures, and what they leave out.
func (r *Report) classify() {
	programs := r.programs
	all := make([]Measure, len(programs.before.measures))
	for i, name := range programs.before.measures {
		all[i] = Measure{Name: name, programs: programs, number: i, higherIsBetter: experiment.HigherIsBetter(name)}
	}
	gaps := r.sortPrograms(all)
	r.Measures = r.chooseMeasures(all)
	for i := range r.Measures {
		m := &r.Measures[i]
		m.sort(m.helped, -1)
		m.sort(m.hurt, 1)
		m.Confidence = confidenceOf(m)
	}
	r.Caveats = append(r.Caveats, r.filterCaveats(all, gaps)...)
}

// sortPrograms hands each figure of the shared programs to its measure.
func (r *Report) sortPrograms(all []Measure) (gaps programGaps) {
	programs := r.programs
	loops := programs.before.measure("loops")
	reader := figureReader{matching: programs}
	r.Compared, r.Unseen = 0, nil
	for i, program := range programs.shared {
		key := programs.before.key(program.before)
		pairs := reader.read(program)
		hasChanged := slices.ContainsFunc(pairs, figurePair.changed)
		if !r.wants(programs.before, program.before) {
			if hasChanged {
				gaps.otherStages.addProgram(key)
			}
			continue
		}
		r.Compared++
		if reader.lacksAFigure() {
			gaps.partial.addProgram(key)
		}
		if !hasChanged && programs.before.compiledAt(program.before).code != programs.after.compiledAt(program.after).code {
			r.Unseen = append(r.Unseen, key)
		}
		isExcluded := !r.options.IgnoreLoops && slices.ContainsFunc(pairs, func(p figurePair) bool { return p.measure == loops && p.changed() })
		if isExcluded {
			gaps.loops.addProgram(key)
		}
		for _, pair := range pairs {
			all[pair.measure].hasFigures = true
			if !isExcluded || pair.measure == loops {
				all[pair.measure].add(int32(i), pair.Pair)
			}
		}
	}
	return gaps
}

// chooseMeasures takes those that were asked for, or all. One that no program has on both sides is
// passed over, such as the stump at the end of a cut line: its total of 0 would be no measurement.
func (r *Report) chooseMeasures(all []Measure) []Measure {
	names := r.options.Measures
	if len(names) == 0 {
		names = r.programs.before.measures
	}
	chosen := []Measure{}
	for _, name := range names {
		number := r.programs.before.measure(name)
		if number != none && (all[number].hasFigures || r.Compared == 0) {
			chosen = append(chosen, all[number])
		}
	}
	return chosen
}

// measure returns nil if the report has none of that name.
func (r *Report) measure(name string) *Measure {
	for i := range r.Measures {
		if experiment.MeasureKey(r.Measures[i].Name) == experiment.MeasureKey(name) {
			return &r.Measures[i]
		}
	}
	return nil
}
