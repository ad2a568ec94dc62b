package rules

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"nirlab/internal/ir"
	"nirlab/passes/internal/ruletext"
)

// A run sweeps the shader backward once, and applies at each instruction the first rule that matches.
// It then goes forward over what the rewrites touched. A budget ends rules that undo each other.
//
//	%2 = ineg %1; %3 = ineg %2; use %3   =>  use %1

// A run may rewrite each instruction many times over before it counts as
// looping: the built-in rules stay under a quarter of this.
const (
	rewritesPerInstruction = 16
	spareRewrites          = 1000
	// mostBusyRuns is how many runs in a row may apply a user's rules. More means
	// that another pass keeps undoing them.
	mostBusyRuns = 64
	// recentRewrites is how far back the rules of a loop are looked for.
	recentRewrites = 64
)

var builtinOnly = &Set{}

// Engine applies rules to the shaders of one compile, and keeps its buffers for
// the next. The zero Engine applies the built-in rules.
type Engine struct {
	set     *Set
	observe func(Firing)
	survey  *Survey // or nil

	selection Selection // of this run
	matcher   matcher
	replacer  replacer
	active    *byOpcode
	changed   []bool     // by Value: it or a source is new since it was last tried
	queue     []ir.Value // in place of changed, under a base
	budget    int
	rewrites  int
	recent    [recentRewrites]*Rule
	userRun   bool // a user's rule has fired in this run
	busyRuns  int

	// Of the latest Firing.
	matched, made []ir.Value
	sizes         []uint8
}

// Firing is one application of a rule. Its slices last until the next one.
type Firing struct {
	Rule   *Rule
	Shader *ir.Shader
	Line   int32
	// Matched holds the instructions of the pattern, the root first. The root is
	// rewritten or removed, and the others are removed unless something still reads them, or a base is in force.
	Matched []ir.Value
	// Made holds the new instructions, and the root if it lives on in its new form.
	Made []ir.Value
	// Result is what the root's readers now read.
	Result ir.Value
	// Sizes has the bit size of each node of the pattern.
	Sizes []uint8
}

// Start prepares a compile. observe is called after each rewrite, and the
// survey is told of each run and each rewrite. Any may be nil.
func (e *Engine) Start(set *Set, observe func(Firing), survey *Survey) {
	e.set = set
	e.observe = observe
	e.survey = survey
	e.busyRuns = 0
	e.matcher.s = nil
	e.matcher.ranges.Reset(nil)
	clear(e.recent[:])
}

// Run applies the selected rules, and reports whether any fired. It fails if
// they would go on for ever; the shader is then still valid.
func (e *Engine) Run(s *ir.Shader, sel Selection) (bool, error) {
	if e.set == nil {
		e.set = builtinOnly
	}
	e.matcher.s = s
	e.userRun = false
	e.replacer.matcher = &e.matcher
	e.replacer.options = sel.Options
	e.matcher.exactAll = sel.Exact
	e.matcher.inMesasOrder = sel.Queue
	e.matcher.hasDefaultFlags = s.HasDefaultFlags(&sel.Options)
	e.matcher.err = nil
	e.matcher.ranges.Reset(s)
	e.changed = e.changed[:0]
	budget := spareRewrites + rewritesPerInstruction*s.Len()
	e.budget = budget
	e.selection = sel
	if e.survey != nil && !sel.LoweringsOnly {
		e.survey.beforeList(s, sel)
	}

	index := e.set.indexFor(sel)
	e.replacer.asMesa = (e.set.Base != nil || sel.Queue) && !sel.LoweringsOnly && e.busyRuns < mostRunsAsMesa
	if e.replacer.asMesa {
		e.runAsMesa(&index.all, sel.Stage)
	} else {
		e.runToRest(index)
	}
	if e.budget == budget {
		e.busyRuns = 0
		return false, e.matcher.err
	}

	e.busyRuns++
	if !e.userRun {
		e.busyRuns = 0
	}
	switch {
	case !e.userRun:
		// The built-in rules end by themselves, if need be in the next run.
	case e.budget == 0:
		const problem = "rules undo each other, or never stop growing the %s shader: after %d rewrites these still fire"
		return true, e.loopError(fmt.Sprintf(problem, s.Stage, budget))
	case e.busyRuns > mostBusyRuns:
		const problem = "another pass undoes these rules, which still fire on the %s shader after %d rounds"
		return true, e.loopError(fmt.Sprintf(problem, s.Stage, mostBusyRuns))
	}
	return true, e.matcher.err
}

// runToRest is one run that leaves nothing for the next.
func (e *Engine) runToRest(index *index) {
	if e.matcher.s.Contains(ir.OpFSub, ir.OpISub) {
		e.sweep(&index.subtractions)
	}
	e.sweep(&index.all)
	if len(e.changed) > 0 {
		e.settle()
	}
}

// sweep tries each instruction. Going backward, it meets the root of a large
// pattern before a small one can take a part of it away. What a rule builds
// waits for settle, so that its sources are simplified first, unless it carries
// on a chain of one op: a constant that sinks must catch up with the next.
func (e *Engine) sweep(active *byOpcode) {
	s := e.matcher.s
	e.active = active
	if !s.Contains(active.roots...) {
		return
	}
	firstNew := ir.Value(s.NumValues())
	chain := ir.OpRemoved
	for after := s.Prev(ir.None); s.Prev(after) != ir.None; {
		v := s.Prev(after)
		if op := s.Op(v); len(active.rules[op]) > 0 && (v < firstNew || op == chain) && e.rewrite(v) {
			chain = op
		} else {
			after = v
		}
	}
}

// settle retries what the rewrites have touched. It goes forward, so that a
// change travels along a chain of any length in one sweep.
func (e *Engine) settle() {
	s := e.matcher.s
	for v := s.Next(ir.None); v != ir.None; {
		if int(v) >= len(e.changed) || !e.changed[v] {
			v = s.Next(v)
			continue
		}
		e.changed[v] = false
		before := s.Prev(v)
		if e.rewrite(v) {
			// Step back over the new instructions. A removed one still knows its neighbours.
			v = before
			for s.Op(v) == ir.OpRemoved && v != ir.None {
				v = s.Prev(v)
			}
		}
	}
}

// rewrite applies the first rule that matches at v, and reports whether one did.
func (e *Engine) rewrite(v ir.Value) bool {
	s := e.matcher.s
	if len(e.active.rules[s.Op(v)]) == 0 || s.Unused(v) || e.budget == 0 {
		return false
	}
	has := signature(0)
	signed := false
	for sv := e.active.sieveFor(s.Op(v)); sv != nil; sv = sv.next {
		for left := sv.sift(s, s.Srcs(v)); left != 0; left &= left - 1 {
			c := &sv.candidates[bits.TrailingZeros64(uint64(left))]
			if c.needs != 0 && !signed {
				has = instrSignature(s, v)
				signed = true
			}
			if c.needs&^has == 0 && e.matcher.match(c.rule, v) {
				e.apply(c.rule, v)
				return true
			}
		}
	}
	return false
}

func (e *Engine) apply(rule *Rule, root ir.Value) {
	s := e.matcher.s
	if e.survey != nil && !e.selection.LoweringsOnly {
		e.survey.beforeRewrite(&e.matcher, e.selection)
	}
	line := s.At(root).Line
	firstNew := s.NumValues()
	for use := range s.Uses(root) {
		e.revisit(s.User(use))
	}
	result := e.replacer.replace(root)
	// Mesa's output shows a remainder lowered all the way before its loop is weighed for unrolling.
	if !e.replacer.asMesa || rule.Nodes[0].Ops[0] == ir.OpFMod {
		e.revisit(root)
		for v := firstNew; v < s.NumValues(); v++ {
			e.revisit(ir.Value(v))
		}
	}
	e.matcher.ranges.Reset(s)

	e.budget--
	e.rewrites++
	e.recent[e.rewrites%recentRewrites] = rule
	e.userRun = e.userRun || rule.Topic == "" || rule.Topic == BaseTopic
	if e.observe != nil {
		e.observe(e.describeFiring(line, ir.Value(firstNew), result))
	}
}

func (e *Engine) describeFiring(line int32, firstNew, result ir.Value) Firing {
	m := &e.matcher
	e.matched = e.matched[:0]
	e.sizes = e.sizes[:0]
	for i, n := range m.rule.Pattern() {
		e.sizes = append(e.sizes, m.sizeOf(&n))
		if n.Kind == ruletext.Operation {
			e.matched = append(e.matched, m.at[i].Value)
		}
	}
	e.made = e.made[:0]
	for v := firstNew; int(v) < m.s.NumValues(); v++ {
		if m.s.Op(v) != ir.OpRemoved {
			e.made = append(e.made, v)
		}
	}
	if root := e.matched[0]; result == root {
		e.made = append(e.made, root)
	}
	return Firing{
		Rule: m.rule, Shader: m.s, Line: line, Matched: e.matched, Made: e.made, Result: result, Sizes: e.sizes,
	}
}

func (e *Engine) markChanged(v ir.Value) {
	if missing := int(v) + 1 - len(e.changed); missing > 0 {
		e.changed = append(e.changed, make([]bool, missing)...)
	}
	e.changed[v] = true
}

func (e *Engine) loopError(problem string) error {
	var lines []string
	for _, rule := range e.recent {
		if rule != nil {
			lines = append(lines, fmt.Sprintf("  %s: %s", rule.Origin(), rule.Text()))
		}
	}
	slices.Sort(lines)
	return fmt.Errorf("%s:\n%s", problem, strings.Join(slices.Compact(lines), "\n"))
}
