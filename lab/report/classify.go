package report

import (
	"slices"

	"nirlab/lab/experiment"
)

// classify fills in the measures, and what they leave out.
func (r *Report) classify() {
	programs := r.programs
	all := make([]Measure, len(programs.before.measures))
	for i, name := range programs.before.measures {
		riseHelps := experiment.HigherIsBetter(name) || slices.Contains(r.options.HigherIsBetter, name)
		all[i] = Measure{Name: name, programs: programs, number: i, higherIsBetter: riseHelps}
	}
	gaps := r.addPrograms(all)
	r.Measures = r.chooseMeasures(all)
	for i := range r.Measures {
		r.Measures[i].Confidence = confidenceOf(&r.Measures[i])
	}
	r.Caveats = append(r.Caveats, r.filterCaveats(all, gaps)...)
}

// addPrograms hands each figure of the shared programs to its measure.
func (r *Report) addPrograms(all []Measure) (gaps programGaps) {
	programs := r.programs
	loops := programs.before.measure("loops")
	reader := figureReader{matching: programs}
	r.Compared = 0
	r.Unseen = nil
	var excluded []match // from all measures but loops
	for _, program := range programs.shared {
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
		if !hasChanged && programs.codeDiffers(program) {
			r.Unseen = append(r.Unseen, key)
		}
		changesLoops := func(p figurePair) bool { return p.measure == loops && p.changed() }
		isExcluded := !r.options.IgnoreLoops && slices.ContainsFunc(pairs, changesLoops)
		if isExcluded {
			gaps.loops.addProgram(key)
			excluded = append(excluded, program)
		}
		addFigures(all, pairs, func(measure int) bool { return !isExcluded || measure == loops })
	}
	r.noteCounted(all, excluded)
	return gaps
}

// addFigures hands one program's figures to the measures under which it counts.
func addFigures(all []Measure, pairs []figurePair, counts func(measure int) bool) {
	for _, pair := range pairs {
		all[pair.measure].hasFigures = true
		if counts(pair.measure) {
			all[pair.measure].add(pair.Pair)
		}
	}
}

func (m *matching) codeDiffers(program match) bool {
	return m.before.compiledAt(program.before).code != m.after.compiledAt(program.after).code
}

// noteCounted tells each measure which programs it counts. The excluded ones count under loops alone.
func (r *Report) noteCounted(all []Measure, excluded []match) {
	before := r.programs.before
	ofStage := r.programs.shared
	if r.options.Stage != "" {
		ofStage = slices.DeleteFunc(slices.Clone(ofStage), func(m match) bool { return !r.wants(before, m.before) })
	}
	counted := without(ofStage, excluded)
	for i := range all {
		all[i].counted = counted
	}
	if loops := before.measure("loops"); loops != none {
		all[loops].counted = ofStage
	}
}

// without leaves out some programs, which are in the same order as all.
func without(all, some []match) []match {
	if len(some) == 0 {
		return all
	}
	rest := make([]match, 0, len(all)-len(some))
	for _, program := range all {
		if len(some) > 0 && some[0] == program {
			some = some[1:]
		} else {
			rest = append(rest, program)
		}
	}
	return rest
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
