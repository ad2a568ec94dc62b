package verifier

import (
	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

// follow runs a form on the input, and traces the goals that have yet to show.
func (in *input) follow(f *form) *outcome {
	trace := interp.NewTrace(func(stage ir.Stage, v ir.Value) bool {
		g := f.byValue[stage][v]
		return g != nil && g.mustShow && !g.shown
	})
	program := in.interpreters(f.program, nil)
	for _, stage := range program {
		if interpreter, isThere := stage.Executor.(*interp.Interpreter); isThere {
			interpreter.Follow(trace)
		}
	}
	return in.runWithin(&outcome{trace: trace}, in.budget*tracedMargin, program)
}

// tracedMargin is budgetMargin for IR, which does not spill.
const tracedMargin = 4

// credit notes which goals an input has met, once the source and the user's compile have been compared on it.
func (s *search) credit(reference, optimized *outcome) {
	for _, f := range s.forms {
		if f.isOpen() {
			f.credit(reference.follow(f), reference, optimized)
		}
	}
}

func (f *form) credit(traced, reference, optimized *outcome) {
	if traced.err != nil {
		return
	}
	isConclusive := reference.hazard() == interp.Exact
	for _, g := range f.goals {
		seen := traced.trace.Stages[g.stage].Seen[g.value]
		g.seen |= seen
		if seen != 0 && isConclusive {
			g.ranOn = reference.input
		}
	}
	// A walk passes over what earlier ones met, so the results that were compared go first.
	var others []site
	for at := range sites(reference, traced, reference) {
		origin := traced.origin(at)
		if origin == 0 {
			continue
		}
		if !wasCompared(reference, optimized, at) {
			others = append(others, at)
			continue
		}
		traced.trace.Walk(origin, func(stage ir.Stage, v ir.Value) { f.byValue[stage][v].shown = true })
	}
	for _, at := range others {
		slack := reference.slack(at)
		traced.trace.Walk(traced.origin(at), func(stage ir.Stage, v ir.Value) {
			if g := f.byValue[stage][v]; g.hidden == interp.Exact && slack.Cause() != interp.Unwritten {
				g.hidden = slack
			}
		})
	}
}

// wasCompared reports whether the user's compile was seen to give the source's result at a
// site. A difference that was let pass because anything goes there shows nothing.
func wasCompared(reference, optimized *outcome, at site) bool {
	slack := reference.slack(at)
	isDropped := at.area == pixelOutput && optimized.bits(site{area: coverage, invocation: at.invocation}) == 0
	if slack < 0 || isDropped {
		return false
	}
	from, to := reference.bits(at), optimized.bits(at)
	return from == to || areClose(at.bits(), from, to) || slack != interp.Unbounded
}

// wouldMeet reports whether a traced run would bring a goal nearer, were its results all compared.
func (g *goal) wouldMeet(traced *outcome) bool {
	seen := traced.trace.Stages[g.stage].Seen[g.value]
	if !g.mustShow || g.shown {
		return seen&g.needs&^g.seen != 0
	}
	shows := false
	for at := range sites(traced, traced, traced) {
		traced.trace.Walk(traced.origin(at), func(stage ir.Stage, v ir.Value) {
			shows = shows || stage == g.stage && v == g.value
		})
	}
	return shows
}
