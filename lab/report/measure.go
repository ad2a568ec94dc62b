package report

import (
	"cmp"
	"iter"
	"slices"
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

	// The lists of changes can outweigh the logs, so they are counted here, and made when needed.
	programs       *matching
	counted        []match // the shared programs that the stage and the loop exclusion leave it
	number         int     // in the table before
	helped, hurt   int
	higherIsBetter bool
	hasFigures     bool
}

// Change is one program's change in one measure.
type Change struct {
	Key
	Pair
	match match
}

// direction is which way a program changed.
type direction int

const (
	helped direction = -1
	hurt   direction = 1
)

// Changes lists the programs that were helped and hurt.
func (m *Measure) Changes() (helpedList, hurtList []Change) {
	helpedList = slices.AppendSeq(make([]Change, 0, m.helped), m.changes(helped))
	hurtList = slices.AppendSeq(make([]Change, 0, m.hurt), m.changes(hurt))
	return helpedList, hurtList
}

// Counts says how many programs were helped and hurt.
func (m *Measure) Counts() (helpedCount, hurtCount int) { return m.helped, m.hurt }

func (m *Measure) changed() bool { return m.helped+m.hurt > 0 }

func (m *Measure) count(way direction) int {
	if way == helped {
		return m.helped
	}
	return m.hurt
}

func (m *Measure) directionOf(pair Pair) direction {
	if (pair.After > pair.Before) == m.higherIsBetter {
		return helped
	}
	return hurt
}

func (m *Measure) add(pair Pair) {
	m.Total.add(pair)
	if !pair.changed() {
		return
	}
	m.Affected.add(pair)
	if m.directionOf(pair) == helped {
		m.helped++
	} else {
		m.hurt++
	}
}

// affected gives the programs that changed one way, in the order of the log.
func (m *Measure) affected(way direction) iter.Seq2[match, Pair] {
	return func(yield func(match, Pair) bool) {
		left := m.count(way)
		for i := 0; left > 0; i++ {
			pair := m.programs.figure(m.counted[i], m.number)
			if !pair.changed() || m.directionOf(pair) != way {
				continue
			}
			left--
			if !yield(m.counted[i], pair) {
				return
			}
		}
	}
}

// changes gives them in report.py's order.
func (m *Measure) changes(way direction) iter.Seq[Change] {
	type ranked struct {
		rank  float64
		match match
	}
	return func(yield func(Change) bool) {
		list := make([]ranked, 0, m.count(way))
		for program, pair := range m.affected(way) {
			rank := float64(way) * pair.relative()
			if pair.Before == 0 {
				rank = pair.After
			}
			list = append(list, ranked{rank, program})
		}
		slices.SortFunc(list, func(a, b ranked) int {
			if a.rank != b.rank {
				return cmp.Compare(a.rank, b.rank)
			}
			return m.programs.compareOrder(a.match, b.match)
		})
		for _, item := range list {
			key := m.programs.before.key(item.match.before)
			if !yield(Change{key, m.programs.figure(item.match, m.number), item.match}) {
				return
			}
		}
	}
}

// HigherIsBetter reports whether a rise counts as helped.
func (m *Measure) HigherIsBetter() bool { return m.higherIsBetter }
