package lab

import (
	"fmt"
	"slices"

	"nirlab/internal/backend"
	"nirlab/internal/ir"
	"nirlab/internal/limits"
	"nirlab/lab/experiment"
)

// Listing returns the program as a step left it. Steps are numbered as
// Outcome.Steps returns them: those of the IR, and then those of the variant.
func (t *Trace) Listing(stage, variant string, step int) (experiment.Listing, error) {
	irSteps, backEndSteps := t.Outcome.Steps(stage, variant)
	last := len(irSteps) + len(backEndSteps) - 1
	switch {
	case step < 0 || step > last:
		return experiment.Listing{}, fmt.Errorf("%s %s has no step %d", stage, variant, step)
	case step == len(irSteps)-1:
		shader, _ := t.find(stage, variant)
		final := printWithin(func() experiment.Listing { return irListing(shader) })
		return final.Listing, final.err
	case step == last:
		_, compiled := t.find(stage, variant)
		listing := machineListing(compiled.Listing())
		listing.Values = compiled.Values()
		return listing, nil
	case step < len(irSteps):
		return t.replay(track{stage: stage}, irSteps, step)
	}
	return t.replay(track{stage, variant, true}, backEndSteps, step-len(irSteps))
}

// replay prints a step by compiling again, which keeps a trace small whatever the
// shader's size. It prints the neighbouring changes too, as those are asked for next.
func (t *Trace) replay(on track, steps []experiment.Step, step int) (experiment.Listing, error) {
	const instructionsToPrint = 50_000
	var changes []int
	for i := range steps {
		if steps[i].Changed || i == t.linkedAt[on] { // the text says whether the stage is linked
			changes = append(changes, i)
		}
	}
	next, _ := slices.BinarySearch(changes, step+1)
	wanted := position{on, changes[next-1]} // the first step of a track counts as a change
	if known, found := t.printed[wanted]; found {
		return known.Listing, known.err
	}

	reach := 1 + instructionsToPrint/2/max(t.sizes[on.stage], 1)
	nearby := changes[max(next-1-reach, 0):min(next+reach, len(changes))]
	t.printed = map[position]printout{}
	seen, lines := 0, 0
	hooks := watcher(func(current track, _ experiment.Step, _ int, list func() experiment.Listing) {
		if current == on {
			// A back end's listings may be far longer than the IR, from which the reach is guessed.
			hasRoom := lines < 2*instructionsToPrint
			if here := (position{on, seen}); here == wanted || hasRoom && slices.Contains(nearby, seen) {
				t.printed[here] = printWithin(list)
				lines += len(t.printed[here].Lines)
			}
			seen++
		}
	}).hooks(false)
	hooks.Skip = func(s *ir.Shader) bool { return on == (track{stage: on.stage}) || s.Stage.Abbrev() != on.stage }
	t.compiler.side.Compile(t.source, hooks)
	return t.printed[wanted].Listing, t.printed[wanted].err
}

// printout is a listing, or why there is none.
type printout struct {
	experiment.Listing
	err error
}

func printWithin(list func() experiment.Listing) (result printout) {
	if exceeded := limits.Within(func() { result.Listing = list() }); exceeded != nil {
		result.err = fmt.Errorf("the listing would pass %w", exceeded)
	}
	return result
}

func irListing(shader *ir.Shader) experiment.Listing { return listingOf(shader.Lines()) }

func listingOf(lines []ir.Line) experiment.Listing {
	var listing experiment.Listing
	for _, line := range lines {
		listing.Lines = append(listing.Lines, experiment.Line{Text: line.Text, Source: line.Source})
	}
	return listing
}

func machineListing(lines []backend.Line) experiment.Listing {
	listing := experiment.Listing{Machine: true}
	for _, line := range lines {
		listed := experiment.Line{Text: line.Text, Source: line.SourceLine, Stall: line.Stall}
		listing.Lines = append(listing.Lines, listed)
	}
	return listing
}
