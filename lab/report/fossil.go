package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// fossilStatistic is a line of fossil-db's layout.
type fossilStatistic struct {
	title string
	of    func(*Record) float64
}

func logged(measure string) func(*Record) float64 {
	return func(r *Record) float64 {
		value, _ := r.figure(measure)
		return value
	}
}

var fossilStatistics = []fossilStatistic{
	{"Instrs", logged("instructions")},
	{"Cycles", logged("cycles")},
	{"Subgroup size", func(r *Record) float64 { _, width := splitWidth(r.Key); return float64(width) }},
	{"Send messages", logged("sends")},
	{"Loop count", logged("loops")},
	{"Spill count", logged("spills")},
	{"Fill count", logged("fills")},
	{"Scratch Memory Size", func(r *Record) float64 { return float64(r.ScratchBytes) }},
}

func splitWidth(key Key) (shader Key, width int) {
	stage, digits, _ := strings.Cut(key.Stage, " SIMD")
	width, _ = strconv.Atoi(digits)
	return Key{key.Name, stage}, width
}

// fossil has no loop exclusion, and takes a change of SIMD width as a change of one shader's statistics.
func (p *page) fossil(r *Report) {
	all, gained := slices.Clone(r.shared), map[Key]*Record{}
	for _, record := range r.gained {
		shader, _ := splitWidth(record.Key)
		gained[shader] = record
	}
	for _, record := range r.lost {
		if shader, _ := splitWidth(record.Key); gained[shader] != nil {
			all = append(all, match{record, gained[shader]})
			delete(gained, shader)
		}
	}
	affected := slices.DeleteFunc(slices.Clone(all), func(m match) bool {
		return !slices.ContainsFunc(fossilStatistics, func(s fossilStatistic) bool { return s.of(m.before) != s.of(m.after) })
	})
	p.linef("Totals:")
	p.fossilTotals(all)
	p.linef("\nTotals from %d (%.2f%% of %d) affected shaders:", len(affected), 100*float64(len(affected))/float64(max(1, len(all))), len(all))
	p.fossilTotals(affected)
}

func (p *page) fossilTotals(programs []match) {
	for _, statistic := range fossilStatistics {
		var total Pair
		var down, up float64
		for _, m := range programs {
			pair := Pair{statistic.of(m.before), statistic.of(m.after)}
			total.add(pair)
			down, up = down+min(0, pair.difference()), up+max(0, pair.difference())
		}
		if !total.changed() {
			continue
		}
		change := fmt.Sprintf("%+.2f%%", 100*total.relative())
		if total.Before == 0 {
			change = "+inf%"
		} else if total.After == 0 {
			change = "-inf%"
		}
		split := ""
		if down != 0 && up != 0 {
			split = fmt.Sprintf("; split: %+.2f%%, %+.2f%%", 100*down/total.Before, 100*up/total.Before)
		}
		p.linef("%s: %s -> %s (%s)%s", statistic.title, number(total.Before), number(total.After), change, split)
	}
}
