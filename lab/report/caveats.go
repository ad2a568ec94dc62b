package report

import (
	"cmp"
	"slices"
)

// Caveat counts things of one kind that a report's figures leave out.
type Caveat struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	// Examples names the first few.
	Examples []string `json:"examples,omitempty"`

	harmless        bool // no change can hide behind it
	evident         bool // the flags or the figures show it, so report.py's layout can do without
	fromClassifying bool
}

const mostExamples = 3

const loopsChanged = "Programs that count under loops alone, since their number of loops changed"

// Add counts one more.
func (c *Caveat) Add(example string) {
	c.Count++
	if c.Count <= mostExamples {
		c.Examples = append(c.Examples, example)
	}
}

func (c *Caveat) addProgram(key Key) {
	if c.Count < mostExamples {
		c.Add(key.String())
	} else {
		c.Count++
	}
}

func (c Caveat) about(what string) Caveat {
	c.What = what
	return c
}

func withoutEmpty(list []Caveat) []Caveat {
	return slices.DeleteFunc(list, func(c Caveat) bool { return c.Count == 0 })
}

// caveats lists what is amiss in the logs themselves.
func (m *matching) caveats() []Caveat {
	list := slices.Concat(m.before.caveats("before", m.after), m.after.caveats("after", m.before))
	if m.before.folder != m.after.folder && len(m.shared)+len(m.resized) > 0 {
		folders := []string{cmp.Or(m.before.folder, "./"), cmp.Or(m.after.folder, "./")}
		list = append(list, Caveat{
			What:     "Folders taken to be the same one",
			Count:    2,
			Examples: folders,
			harmless: true,
		})
	}
	return withoutEmpty(list)
}

func (s *side) caveats(when string, other *side) []Caveat {
	var unmatched Caveat
	for _, name := range s.measures {
		if other.Len() > 0 && other.measure(name) == none {
			unmatched.Add(name)
		}
	}
	repeated := s.repeated
	repeated.harmless = true
	return []Caveat{
		s.damaged.about("Damaged records in the log " + when),
		s.varied.about("Programs repeated in the log " + when + " with other figures, of which the last count"),
		repeated.about("Programs repeated in the log " + when + " with the same figures"),
		unmatched.about("Measures that only the log " + when + " has"),
	}
}

// programGaps is the shared programs that some measure leaves out.
type programGaps struct{ partial, loops, otherStages Caveat }

// filterCaveats lists the changes that the options and the loop exclusion keep out of r's measures.
func (r *Report) filterCaveats(all []Measure, gaps programGaps) []Caveat {
	var otherMeasures, absent Caveat
	for i := range all {
		if all[i].changed() && r.measure(all[i].Name) == nil {
			otherMeasures.Add(all[i].Name)
		}
	}
	for _, name := range r.options.Measures {
		if r.Compared > 0 && r.measure(measureName(name)) == nil {
			absent.Add(name)
		}
	}
	r.addOtherStages(&gaps.otherStages, r.programs.before, r.programs.lost)
	r.addOtherStages(&gaps.otherStages, r.programs.after, r.programs.gained)

	// Beside a change, a filter misleads nobody. Beside none, it may be the whole reason.
	otherMeasures.evident = r.changed()
	gaps.otherStages.evident = r.changed()
	gaps.loops.evident = r.measure("loops") != nil
	list := withoutEmpty([]Caveat{
		gaps.partial.about("Programs that lack some measure on one side, and are left out of its totals"),
		gaps.loops.about(loopsChanged),
		absent.about("Measures that were asked for and have no figures"),
		otherMeasures.about("Measures that changed and were not asked for"),
		gaps.otherStages.about("Programs of other stages that changed, or were lost or gained"),
	})
	for i := range list {
		list[i].fromClassifying = true
	}
	return list
}

func (r *Report) addOtherStages(caveat *Caveat, s *side, rows []int32) {
	for _, row := range rows {
		if !r.wants(s, row) {
			caveat.addProgram(s.key(row))
		}
	}
}
