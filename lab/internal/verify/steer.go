package verify

import (
	"nirlab/internal/interp"
	"nirlab/internal/ir"
)

const (
	// constantInputs is how many inputs are made of the constants of the shader and the rules.
	constantInputs = 8
	// A goal is approached from up to steeringRounds inputs, each time by up to mostTurns runs.
	steeringRounds, mostTurns = 4, 8
	// Steering stops after so many runs, or so many executed instructions.
	mostSteeredRuns, mostSteeredSteps = 200, 1 << 19
	// firstSteered numbers the inputs that steering starts from, apart from those that are drawn.
	firstSteered = 1 << 20
)

// steering is what has been spent on it.
type steering struct {
	starts, runs, steps int
}

// canSteer reports whether there is reason and room to go on.
func (s *search) canSteer() bool {
	hasRoom := s.steering.runs < mostSteeredRuns && s.steering.steps < mostSteeredSteps
	return hasRoom && s.err == nil && !s.result.Miscompiled()
}

// steer tries inputs that are made to meet the goals that drawn ones have missed.
func (s *search) steer() {
	for round := range steeringRounds {
		for _, f := range s.forms {
			s.steerRound(f)
		}
		if round == 0 {
			s.tryConstants()
		}
	}
}

// start returns an input to steer from.
func (s *search) start() *input {
	s.steering.starts++
	in := s.draw(firstSteered+s.steering.starts, true)
	in.budget = min(in.budget, quickBudget)
	return in
}

// tryConstants is for what solving cannot see: a guard on a loop's counter, or one value that a rule gets wrong.
func (s *search) tryConstants() {
	if s.altered == [len(s.altered)]bool{} && !s.forms[0].isOpen() {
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
		s.trySteered(s.start().withConstants(pools[i%len(pools)]))
	}
}

// steerRound makes one attempt on each open goal. Goals of one line mostly stand or fall together.
func (s *search) steerRound(f *form) {
	type place struct {
		stage ir.Stage
		line  int32
		seen  bool
	}
	const triesPerLine = 2
	failures := map[place]int{}
	for _, g := range f.goals {
		at := place{g.stage, f.program.Stage(g.stage).At(g.value).Line, g.seen != 0}
		if g.isMet() || failures[at] == triesPerLine || !s.canSteer() {
			continue
		}
		s.approach(f, g)
		if !g.isMet() {
			failures[at]++
		}
	}
}

// approach runs an input, changes it where the run turned away from the goal, and runs it again.
func (s *search) approach(f *form, g *goal) {
	in := s.start()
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
		more := solve(f, g, traced, in.seed.Named("solver").At(uint64(turn)))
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
