package verifier

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

// Drawn inputs seldom pass a guard such as key == 5000. For each goal that they have missed, steering
// runs an input, has the solver change the word that turned the run away, and runs it again:
//
//	if (a == 7) { if (b > 900) goal }    (a 2, b 0)  ->  (a 7, b 0)  ->  (a 7, b 901)
//
// Only an input that would meet its goal is then run on every form and compared.

const (
	// constantInputs is how many inputs are made of the constants of the shader and the rules.
	constantInputs = 8
	// A goal is approached from up to steeringRounds inputs, each time by up to mostTurns runs.
	steeringRounds = 6
	mostTurns      = 8
	// Steering gets runsForChange runs. Without a change there are many more goals that cannot be
	// met, and it gets runsPerInput for each drawn input. Long runs count as several, of stepsPerRun.
	runsForChange = 512
	runsPerInput  = 12
	stepsPerRun   = 1 << 10
	// firstSteered numbers the inputs that steering starts from, apart from those that are drawn.
	firstSteered = 1 << 20
)

// steering is what has been spent on it, and what may be.
type steering struct {
	starts, runs, steps int
	mostRuns            int
	// longest is the most steps that the source took on a drawn input, and ended.
	longest int
}

func (s *search) isAltered() bool { return slices.Contains(s.altered[:], true) }

// canSteer reports whether there is reason and room to go on.
func (s *search) canSteer() bool {
	hasRoom := max(s.steering.runs, s.steering.steps/stepsPerRun) < s.steering.mostRuns
	return hasRoom && s.err == nil && !s.result.Miscompiled()
}

// steer tries inputs that are made to meet the goals that drawn ones have missed.
func (s *search) steer() {
	s.steering.mostRuns = runsForChange
	if !s.isAltered() {
		s.steering.mostRuns = min(runsPerInput*cmp.Or(s.Inputs, max(s.result.Conclusive, fewestInputs)), runsForChange)
	}
	for round := range steeringRounds {
		for _, f := range s.forms {
			s.steerRound(f, round)
		}
		if round == 0 {
			s.tryConstants()
		}
	}
}

// start returns an input to steer from: a known one if that is not nil, or else a new one.
func (s *search) start(known *input) *input {
	// Steering often makes a loop all but endless, so that should not cost much.
	const leastBudget, margin = 1 << 13, 4
	s.steering.starts++
	in := *cmp.Or(known, s.draw(firstSteered+s.steering.starts, true))
	in.budget = min(in.budget, leastBudget+margin*s.steering.longest)
	return &in
}

// tryConstants is for what solving cannot see: a guard on a loop's counter, or one value that a rule gets wrong.
func (s *search) tryConstants() {
	if !s.isAltered() && !s.forms[0].isOpen() {
		return
	}
	var ofShader, ofRules constants
	for _, f := range s.forms {
		ofShader.addProgram(f.program)
	}
	pools := []*constants{&ofShader}
	if rules := s.user.Passes.Rules; rules != nil {
		ofShader.addRules(rules)
		ofRules.addRules(rules)
		pools = append(pools, &ofRules)
	}
	for i := 0; i < constantInputs && s.canSteer(); i++ {
		s.trySteered(s.start(nil).withConstants(pools[i%len(pools)]))
	}
}

// steerRound makes an attempt on each open goal, though goals of one line mostly stand or fall
// together. Every other attempt starts from an input that came to the goal, or to one before it.
// A round gives way to the next once many attempts in a row have failed.
func (s *search) steerRound(f *form, round int) {
	type place struct {
		stage ir.Stage
		line  int32
		ran   bool
	}
	const triesPerLine, mostFailuresInARow = 2, 12
	failures := map[place]int{}
	inARow := 0
	for _, i := range order(len(f.goals), round) {
		g := f.goals[i]
		at := place{g.stage, f.program.Stage(g.stage).At(g.value).Line, g.seen != 0}
		if g.isMet() || failures[at] == triesPerLine {
			continue
		}
		if inARow == mostFailuresInARow || !s.canSteer() {
			return
		}
		var known *input
		if s.steering.starts%2 == 1 {
			known = f.nearestInput(i)
		}
		s.approach(f, g, s.start(known))
		if g.isMet() {
			inARow = 0
		} else {
			failures[at]++
			inARow++
		}
	}
}

// order returns the order in which a round takes n goals. The first goes backwards, since what
// hides a late instruction hides early ones too. The second goes forwards, and the rest anyhow.
func order(n, round int) []int {
	list := rand.New(rand.NewPCG(uint64(round), 0)).Perm(n)
	if round < 2 {
		slices.Sort(list)
	}
	if round == 0 {
		slices.Reverse(list)
	}
	return list
}

// nearestInput returns an input on which goal i ran, or else the nearest goal before it, or nil.
func (f *form) nearestInput(i int) *input {
	for _, g := range slices.Backward(f.goals[:i+1]) {
		if g.ranOn != nil {
			return g.ranOn
		}
	}
	return nil
}

// approach runs an input, changes it where the run turned away from the goal, and runs it again.
func (s *search) approach(f *form, g *goal, in *input) {
	for turn := 0; turn < mostTurns && s.canSteer(); turn++ {
		traced := in.follow(f)
		s.steering.runs++
		s.steering.steps += traced.trace.Steps
		if traced.err != nil {
			return
		}
		if g.wouldMeet(traced) {
			s.trySteered(in)
			return
		}
		more := solve(f, g, traced, in.seed.Named("solver").At(uint64(s.steering.runs)))
		if len(more) == 0 {
			return
		}
		in = in.pinned(more)
	}
}

func (s *search) trySteered(in *input) {
	reference := s.try(in)
	s.steering.runs++
	// The other forms cost about as much as the source each.
	s.steering.steps += reference.watch.Steps * (2 + len(s.user.variants))
	if reference.err == nil && reference.hazard() == interp.Exact {
		s.result.Steered++
	}
}
