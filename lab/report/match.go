package report

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Each log's rows are sorted by key, and the two lists are walked together, as in a merge:
//
//	before:  a  b     d
//	after:   a     c  d    a and d are shared, b is lost, and c is gained

// side is a table, with what matching has found out about it.
type side struct {
	*Table
	programs []int32 // a row for each key, in the order of the keys
	// first gives, for the row of a program, the first row with its key.
	first []int32
	// folder starts every clean name, and is no part of the key.
	folder           string
	widths           []float64 // the SIMD width in each label
	repeated, varied Caveat
}

func sideOf(table *Table) *side {
	s := &side{Table: table, first: make([]int32, table.Len())}
	for _, label := range table.labels {
		_, width := splitWidth(label)
		s.widths = append(s.widths, width)
	}
	sorted := make([]int32, table.Len())
	for i := range sorted {
		sorted[i] = int32(i)
	}
	slices.SortFunc(sorted, func(a, b int32) int { return cmp.Or(compareKeys(s, a, s, b), cmp.Compare(a, b)) })
	s.programs = sorted[:0]
	for len(sorted) > 0 {
		first, n := sorted[0], 1
		varies := false
		for ; n < len(sorted) && compareKeys(s, first, s, sorted[n]) == 0; n++ {
			varies = varies || s.figures.at(sorted[n]) != s.figures.at(first)
		}
		if varies {
			s.varied.addProgram(s.key(first))
		} else if n > 1 {
			s.repeated.addProgram(s.key(first))
		}
		last := sorted[n-1] // it wins, as in report.py
		s.first[last] = first
		s.programs = append(s.programs, last)
		sorted = sorted[n:]
	}
	return s
}

func (s *side) name(i int32) string { return s.cleanName(i)[len(s.folder):] }

func compareKeys(s *side, i int32, t *side, j int32) int {
	if order := strings.Compare(s.name(i), t.name(j)); order != 0 {
		return order
	}
	return strings.Compare(s.stage(i), t.stage(j))
}

// commonFolder is the longest that holds every program, with its final slash.
func (s *side) commonFolder() string {
	if len(s.programs) == 0 {
		return ""
	}
	first, last := s.cleanName(s.programs[0]), s.cleanName(s.programs[len(s.programs)-1])
	folder, _ := path.Split(first)
	for !strings.HasPrefix(last, folder) {
		folder, _ = path.Split(strings.TrimSuffix(folder, "/"))
	}
	return folder
}

// match is the rows of a program, before and after.
type match struct{ before, after int32 }

// matching is which programs two logs share.
type matching struct {
	before, after *side
	shared        []match // in the order of the log before
	lost, gained  []int32
	// resized pairs a lost program with a gained one that is the same shader at another SIMD width.
	resized []match
	// measureAfter gives the number after of each measure before.
	measureAfter []int
}

func matchTables(before, after *Table) *matching {
	m := &matching{before: sideOf(before), after: sideOf(after)}
	for _, name := range before.measures {
		m.measureAfter = append(m.measureAfter, after.measure(name))
	}
	m.merge()
	if len(m.shared)+len(m.resized) == 0 {
		m.mergeWithoutFolders()
	}
	slices.SortFunc(m.shared, m.compareOrder)
	return m
}

// compareOrder goes by where the log before first has each program.
func (m *matching) compareOrder(a, b match) int {
	return cmp.Compare(m.before.first[a.before], m.before.first[b.before])
}

func (m *matching) merge() {
	earlier, later := m.before.programs, m.after.programs
	m.shared = make([]match, 0, min(len(earlier), len(later)))
	m.lost, m.gained = nil, nil
	for len(earlier) > 0 && len(later) > 0 {
		switch order := compareKeys(m.before, earlier[0], m.after, later[0]); {
		case order < 0:
			m.lost = append(m.lost, earlier[0])
			earlier = earlier[1:]
		case order > 0:
			m.gained = append(m.gained, later[0])
			later = later[1:]
		default:
			m.shared = append(m.shared, match{earlier[0], later[0]})
			earlier, later = earlier[1:], later[1:]
		}
	}
	m.lost = append(m.lost, earlier...)
	m.gained = append(m.gained, later...)
	m.pairWidths()
}

// mergeWithoutFolders matches runs on one folder by two paths, such as /home/a/shaders and shaders.
// Folders of different names stay apart: every game has a 1.shader_test.
func (m *matching) mergeWithoutFolders() {
	earlier, later := m.before.commonFolder(), m.after.commonFolder()
	mayBeOne := earlier == "" || later == "" || path.Base(earlier) == path.Base(later)
	if earlier == later || !mayBeOne {
		return
	}
	m.before.folder, m.after.folder = earlier, later
	m.merge()
}

func (m *matching) pairWidths() {
	m.resized = nil
	gained := m.gained
	taken := map[int32]bool{}
	for _, lost := range m.lost {
		name := m.before.name(lost)
		for len(gained) > 0 && m.after.name(gained[0]) < name {
			gained = gained[1:]
			clear(taken)
		}
		// No real file has so many programs, and the bound keeps the search linear.
		const mostTried = 32
		for _, candidate := range gained[:min(len(gained), mostTried)] {
			if m.after.name(candidate) != name {
				break
			}
			if !taken[candidate] && withoutWidth(m.after.stage(candidate)) == withoutWidth(m.before.stage(lost)) {
				taken[candidate] = true
				m.resized = append(m.resized, match{lost, candidate})
				break
			}
		}
	}
}

// splitWidth takes shader-db's "FS SIMD16" and fossil-db's "SIMD16 fragment". The width is 0 if there is none.
func splitWidth(stage string) (shader string, width float64) {
	before, rest, _ := strings.Cut(stage, "SIMD")
	number, after, _ := strings.Cut(rest, " ")
	width, _ = parseNumber(number)
	return strings.TrimSpace(before + after), width
}

func withoutWidth(stage string) string {
	shader, _ := splitWidth(stage)
	return shader
}

// figurePair is a measure of one program, by its number before.
type figurePair struct {
	measure int
	Pair
}

// figureReader unpacks one program after another into the same memory.
type figureReader struct {
	*matching
	earlier, later []numbered
	pairs          []figurePair
}

// read lists the measures that a program has on both sides.
func (r *figureReader) read(program match) []figurePair {
	r.earlier = r.before.appendFigures(r.earlier[:0], program.before)
	r.later = r.after.appendFigures(r.later[:0], program.after)
	r.pairs = r.pairs[:0]
	for _, earlier := range r.earlier {
		wanted := r.measureAfter[earlier.measure]
		if i := slices.IndexFunc(r.later, func(later numbered) bool { return later.measure == wanted }); i >= 0 {
			r.pairs = append(r.pairs, figurePair{earlier.measure, Pair{earlier.value, r.later[i].value}})
		}
	}
	return r.pairs
}

// lacksAFigure reports whether the last program has, on one side only, a measure that both logs know.
func (r *figureReader) lacksAFigure() bool {
	if len(r.pairs) == len(r.earlier) && len(r.pairs) == len(r.later) {
		return false
	}
	known := 0
	for _, figure := range r.earlier {
		if r.measureAfter[figure.measure] != none {
			known++
		}
	}
	for _, figure := range r.later {
		if slices.Contains(r.measureAfter, figure.measure) {
			known++
		}
	}
	return known > 2*len(r.pairs)
}

// figure is zero unless both sides have it.
func (m *matching) figure(program match, measure int) Pair {
	if measure == none {
		return Pair{}
	}
	before, had := m.before.figure(program.before, measure)
	after, has := m.after.figure(program.after, m.measureAfter[measure])
	if !had || !has {
		return Pair{}
	}
	return Pair{before, after}
}
