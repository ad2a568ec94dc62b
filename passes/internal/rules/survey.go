package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// A survey tries the user's rules at every point of the pipeline, only to see how far each gets. What it
// finds where a rule's own list runs is one answer. The stretch in which the rule comes nearest is the other.
//
//	algebraic ... peephole_ffma [ ffma matches ... algebraic_late ... ]   =>  late_optimizations would see it

// Survey finds out why rules do not fire, in one compile. It changes nothing.
type Survey struct {
	options ir.Options
	traces  map[*Rule]*trace
	// waiting has the traces of the rules that have not fired, under the opcodes of their roots.
	waiting [ir.OpCount][]*trace
	// matcher is not the engine's, since an answer of the analyses depends on those before it.
	matcher matcher
}

// trace is what is known of one rule.
type trace struct {
	rule *Rule
	// own is the nearest miss while the rule's list runs, and here that at the present point.
	own, here Miss
	// open has the stretch that each shader is in, and best the nearest of those that have ended.
	open [ir.StageCount]stretch
	best stretch
	// fleeting is a match that the running list has both made and rewritten.
	fleeting stretch
}

// stretch is a part of the pipeline in all of which a rule comes equally near.
type stretch struct {
	Miss
	// from and until are the passes that begin and end it. They are empty at the ends of the pipeline.
	from, until string
	// lists are those that run in it, and obstacle is what would stop the rule in them too.
	lists    []ruletext.Stage
	obstacle string
}

// NewSurvey prepares one for the user's rules of a set. exact is as in a Selection.
func NewSurvey(set *Set, exact bool, options *ir.Options) *Survey {
	survey := &Survey{traces: map[*Rule]*trace{}, options: *options}
	survey.matcher.exactAll = exact
	for _, rule := range set.User {
		t := &trace{rule: rule}
		survey.traces[rule] = t
		for _, op := range rule.Nodes[0].Ops {
			survey.waiting[op] = append(survey.waiting[op], t)
		}
	}
	return survey
}

// Step looks at a shader that a pass has changed, or with no pass at one that enters the pipeline.
func (survey *Survey) Step(s *ir.Shader, pass string) {
	survey.look(s, func(*trace) bool { return false })
	for _, t := range survey.traces {
		open := &t.open[s.Stage]
		if t.here.closeness != open.closeness {
			open.until = pass
			t.best = nearer(t.best, *open)
			*open = stretch{Miss: t.here, from: pass}
		}
		t.fleeting.from = pass
		t.fleeting.until = pass
		t.best = nearer(t.best, t.fleeting)
		t.fleeting = stretch{}
	}
}

// beforeList looks at a shader that a list of rules is about to get.
func (survey *Survey) beforeList(s *ir.Shader, sel Selection) {
	isOwn := func(t *trace) bool { return t.rule.Source.Stage == sel.Stage }
	survey.look(s, isOwn)
	for _, t := range survey.traces {
		open := &t.open[s.Stage]
		switch {
		case t.here.closeness == 0:
		case isOwn(t) && t.here.isWhole():
			t.own = t.here.butFor(cmp.Or(sel.obstacle(t.rule), "another rule changes it first"), wholeMatch)
		case isOwn(t):
			t.own = t.here
		case t.here.closeness == open.closeness && !slices.Contains(open.lists, sel.Stage):
			open.Miss = t.here
			open.lists = append(open.lists, sel.Stage)
			open.obstacle = sel.obstacle(t.rule)
		}
	}
}

// look sets each trace's here to the nearest miss in a shader. It leaves out those that could tell nothing new.
func (survey *Survey) look(s *ir.Shader, isOwn func(*trace) bool) {
	if len(survey.traces) == 0 {
		return
	}
	for _, t := range survey.traces {
		t.here = Miss{closeness: t.own.closeness}
		if !isOwn(t) {
			t.here.closeness = max(t.own.closeness, t.best.closeness-1)
		}
	}
	m := survey.matcherFor(s)
	for v := range s.All() {
		for _, t := range survey.waiting[s.Op(v)] {
			m.nearest = &t.here
			if t.here.closeness < wholeMatch && !s.Unused(v) && m.match(t.rule, v) {
				t.here = m.whole()
			}
		}
	}
	for _, t := range survey.traces {
		if t.here.Reason == "" {
			t.here = Miss{}
		}
	}
}

func (survey *Survey) matcherFor(s *ir.Shader) *matcher {
	m := &survey.matcher
	m.hasDefaultFlags = s.HasDefaultFlags(&survey.options)
	m.s = s
	m.nearest = nil
	m.ranges.Reset(s)
	return m
}

// beforeRewrite is told of a match that is about to be applied, and tries the waiting rules on its instructions.
func (survey *Survey) beforeRewrite(winner *matcher, sel Selection) {
	survey.drop(winner.rule)
	m := survey.matcherFor(winner.s)
	for i, n := range winner.rule.Pattern() {
		if n.Kind != ruletext.Operation {
			continue
		}
		v := winner.at[i].Value
		for _, t := range survey.waiting[m.s.Op(v)] {
			if t.own.closeness < takenByAnother && m.match(t.rule, v) {
				t.loseTo(winner.rule, m.whole(), sel)
			}
		}
	}
}

// drop ends the search for a rule that fires.
func (survey *Survey) drop(rule *Rule) {
	t, isWaiting := survey.traces[rule]
	if !isWaiting {
		return
	}
	delete(survey.traces, rule)
	for _, op := range rule.Nodes[0].Ops {
		survey.waiting[op] = slices.DeleteFunc(survey.waiting[op], func(other *trace) bool { return other == t })
	}
}

// loseTo notes that the rule matches what another is about to rewrite.
func (t *trace) loseTo(winner *Rule, match Miss, sel Selection) {
	obstacle := sel.obstacle(t.rule)
	switch {
	case t.rule.Source.Stage == sel.Stage && obstacle != "":
		t.own = match.butFor(obstacle, wholeMatch)
	case t.rule.Source.Stage == sel.Stage:
		taker := fmt.Sprintf("another rule takes it first (%s): `%s`", winner.Origin(), winner.Text())
		t.own = match.butFor(taker, takenByAnother)
	case !t.open[sel.Shader].isWhole():
		t.fleeting = stretch{Miss: match, lists: []ruletext.Stage{sel.Stage}, obstacle: obstacle}
	}
}

// nearer prefers the earlier of two stretches that come equally near, unless a list runs only in the later.
func nearer(earlier, later stretch) stretch {
	gainsList := later.closeness == earlier.closeness && earlier.lists == nil && later.lists != nil
	if later.closeness > earlier.closeness || gainsList {
		return later
	}
	return earlier
}

// Findings says how near a rule that never fired came while its list ran, and where else it came nearer.
// Both are empty if no instruction ever had the opcode of its root.
func (survey *Survey) Findings(rule *Rule) (own, elsewhere string) {
	t, isWaiting := survey.traces[rule]
	if !isWaiting {
		return "", ""
	}
	best := t.best
	for _, open := range t.open {
		best = nearer(best, open)
	}
	switch {
	case best.closeness <= t.own.closeness:
		return t.own.Reason, ""
	case best.isWhole():
		return t.own.Reason, fmt.Sprintf("%s matches %s; %s", best.Reason, best.extent(), best.advice())
	}
	return t.own.Reason, fmt.Sprintf("it comes nearest %s, where %s; %s", best.extent(), best.Reason, best.advice())
}

func (s stretch) extent() string {
	switch {
	case s.from == "" && s.until == "":
		return "from start to end"
	case s.from == "":
		return fmt.Sprintf("from the start until `%s`", s.until)
	case s.until == "":
		return fmt.Sprintf("from `%s` on", s.from)
	case s.from == s.until:
		return fmt.Sprintf("for a time in `%s`", s.from)
	}
	return fmt.Sprintf("from `%s` until `%s`", s.from, s.until)
}

func (s stretch) advice() string {
	if s.lists == nil {
		return "no list of rules runs then"
	}
	var names []string
	for _, list := range s.lists {
		names = append(names, "`"+list.List()+"`")
	}
	advice := "a rule in " + strings.Join(names, " or ") + " would see it"
	if s.obstacle != "" {
		advice += ", but " + s.obstacle
	}
	return advice
}
