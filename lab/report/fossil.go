package report

import (
	"fmt"
	"slices"
)

// fossilStatistic is a line of fossil-db's layout.
type fossilStatistic struct {
	title string
	// The figures are those of a measure, by its number before, or else of derive.
	measure int
	derive  func(*side, int32) float64

	all, affected Pair
	down, up      float64
}

// fossilLines is what the layout has titles for, in its order. Other measures follow under their own names.
var fossilLines = []struct {
	title, measure string
	derive         func(*side, int32) float64 // for logs that lack the measure
}{
	{"Instrs", "instructions", nil},
	{"Cycles", "cycles", nil},
	{"Subgroup size", subgroupSize, func(s *side, row int32) float64 { return s.widths[s.rows[row].stage] }},
	{"Send messages", "sends", nil},
	{"Loop count", "loops", nil},
	{"Spill count", "spills", nil},
	{"Fill count", "fills", nil},
	{
		"Scratch Memory Size",
		"scratch",
		func(s *side, row int32) float64 { return float64(s.compiledAt(row).scratchBytes) },
	},
}

func (r *Report) fossilStatistics() (list []fossilStatistic) {
	for _, line := range fossilLines {
		if m := r.measure(line.measure); m != nil {
			list = append(list, fossilStatistic{title: line.title, measure: m.number})
		} else if line.derive != nil && len(r.options.Measures) == 0 {
			list = append(list, fossilStatistic{title: line.title, measure: none, derive: line.derive})
		}
	}
	for _, m := range r.Measures {
		if !slices.ContainsFunc(list, func(s fossilStatistic) bool { return s.measure == m.number }) {
			list = append(list, fossilStatistic{title: m.Name, measure: m.number})
		}
	}
	return list
}

// fossil takes a change of SIMD width as a change of one shader's statistics.
func (p *page) fossil(r *Report) {
	programs := r.programs
	wanted := slices.DeleteFunc(slices.Concat(programs.shared, programs.resized), func(m match) bool {
		return !r.wants(programs.before, m.before) || !r.wants(programs.after, m.after)
	})
	statistics := r.fossilStatistics()
	affected := programs.sumFossil(statistics, wanted)
	p.linef("Totals:")
	for _, s := range statistics {
		p.fossilLine(s, s.all)
	}
	p.blank()
	share := 100 * float64(affected) / float64(max(1, len(wanted)))
	p.linef("Totals from %d (%.2f%% of %d) affected shaders:", affected, share, len(wanted))
	for _, s := range statistics {
		p.fossilLine(s, s.affected)
	}
	p.blank()
	p.lostAndGained(r.Lost, r.Gained, !r.options.SummaryOnly)
	p.unseen(r)
}

// sumFossil adds programs to the statistics, and counts those in which any differs.
func (m *matching) sumFossil(statistics []fossilStatistic, programs []match) (affected int) {
	reader := figureReader{matching: m}
	byMeasure := make([]Pair, len(m.before.measures))
	pairs := make([]Pair, len(statistics))
	for _, program := range programs {
		clear(byMeasure)
		for _, figure := range reader.read(program) {
			byMeasure[figure.measure] = figure.Pair
		}
		for i := range statistics {
			if s := &statistics[i]; s.derive != nil {
				pairs[i] = Pair{s.derive(m.before, program.before), s.derive(m.after, program.after)}
			} else {
				pairs[i] = byMeasure[s.measure]
			}
		}
		isAffected := slices.ContainsFunc(pairs, Pair.changed)
		if isAffected {
			affected++
		}
		for i, pair := range pairs {
			statistics[i].add(pair, isAffected)
		}
	}
	return affected
}

func (s *fossilStatistic) add(pair Pair, isAffected bool) {
	s.all.add(pair)
	if isAffected {
		s.affected.add(pair)
	}
	s.down += min(0, pair.difference())
	s.up += max(0, pair.difference())
}

func (p *page) fossilLine(s fossilStatistic, total Pair) {
	if !total.changed() {
		return
	}
	change := fmt.Sprintf("%+.2f%%", 100*total.relative())
	if total.Before == 0 {
		change = "+inf%"
	} else if total.After == 0 {
		change = "-inf%"
	}
	split := ""
	if s.down != 0 && s.up != 0 {
		split = fmt.Sprintf("; split: %+.2f%%, %+.2f%%", 100*s.down/total.Before, 100*s.up/total.Before)
	}
	p.linef("%s: %s -> %s (%s)%s", s.title, number(total.Before), number(total.After), change, split)
}
