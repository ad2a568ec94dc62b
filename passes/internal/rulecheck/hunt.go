// Package rulecheck hunts for inputs on which a rewrite rule changes the result.
// Finding none proves nothing, so it only ever reports how many it tried.
package rulecheck

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/rules"
	"nirlab/passes/internal/ruletext"
)

// Verdict is the outcome of a hunt.
type Verdict string

// The verdicts.
const (
	NoCounterexample Verdict = "no_counterexample"
	NeedsTilde       Verdict = "needs_tilde" // wrong only in the ways that ~ permits
	Wrong            Verdict = "wrong"
	Unchecked        Verdict = "unchecked"
)

// Thorough is the effort at which one rule takes a fraction of a second. It
// covers every pair of 8-bit values, and every 16-bit value.
const Thorough = 1 << 16

// mostSizings bounds the combinations of bit sizes tried for one rule.
const mostSizings = 25

// Result is what a hunt found.
type Result struct {
	Verdict        Verdict
	Tried          int
	Summary        string
	Counterexample []string
	// LeftOut says what was not tried, where no counterexample was found.
	LeftOut []string
}

type hunter struct {
	rule   *rules.Rule
	random *rand.Rand
	result Result
}

// Hunt tries edge values, every value of small sizes, values that make two parts of the
// rule meet, and random values. Each of the four takes about the time of effort inputs.
func Hunt(rule *rules.Rule, effort int) Result {
	if rule.Never != "" {
		return Result{Verdict: Unchecked, Summary: "not checked: " + rule.Never}
	}
	sizings, allSizes := sizingsOf(rule)
	return hunt(rule, effort, sizings, allSizes)
}

// HuntAt is Hunt with the bit size of each node of the pattern given.
func HuntAt(rule *rules.Rule, sizes []uint8, effort int) Result {
	choice := make([]uint8, len(rule.Nodes))
	for i, n := range rule.Pattern() {
		if n.Size == 0 {
			choice[i] = sizes[i]
		}
	}
	return hunt(rule, effort, []*evaluator{newEvaluator(rule, choice)}, false)
}

func hunt(rule *rules.Rule, effort int, sizings []*evaluator, allSizes bool) Result {
	for _, n := range rule.Nodes {
		if n.Kind == ruletext.Operation && n.Ops[0].Is(ir.Derivative) {
			return Result{Verdict: Unchecked, Summary: fmt.Sprintf("not checked: `%s` depends on other pixels", n.Name)}
		}
		if slices.ContainsFunc(n.Tests, func(test *rules.Condition) bool { return test.Undefined }) {
			return Result{Verdict: Unchecked, Summary: fmt.Sprintf("not checked: `%s` is undefined", n.Name)}
		}
	}
	h := hunter{rule: rule, random: rand.New(rand.NewPCG(1, 1)), result: Result{Verdict: NoCounterexample}}
	for _, phase := range []func(*evaluator, int){h.tryEdges, h.tryEveryValue, h.trySolving, h.tryRandom} {
		for _, e := range sizings {
			phase(e, effort)
		}
	}
	if h.result.Verdict == NoCounterexample {
		h.result.LeftOut = leftOut(sizings, allSizes)
	}
	switch {
	case h.result.Tried == 0:
		return Result{Verdict: Unchecked, Summary: "not checked: no input was found that meets the conditions"}
	case h.result.Verdict == NoCounterexample && rule.MayRound:
		h.result.Summary = fmt.Sprintf("no counterexample in %d inputs, beyond what `~` permits", h.result.Tried)
	case h.result.Verdict == NoCounterexample:
		h.result.Summary = fmt.Sprintf("no counterexample in %d inputs", h.result.Tried)
	}
	return h.result
}

// sizingsOf returns an evaluator for each way to give the rule bit sizes, the
// one with 32 bits everywhere first, and whether those are all.
func sizingsOf(rule *rules.Rule) (evaluators []*evaluator, all bool) {
	all = true
	sizes := []uint8{32, 8, 16, 1, 64}
	if slices.ContainsFunc(rule.Nodes, func(n rules.Node) bool { return slices.Contains(n.Ops, ir.OpFPow) }) {
		sizes = sizes[:len(sizes)-1] // no shading language has a power of doubles
		all = !slices.ContainsFunc(rule.Pattern(), func(n rules.Node) bool { return n.Size == 0 })
	}
	choices := [][]uint8{make([]uint8, len(rule.Nodes))}
	for i, n := range rule.Pattern() {
		if n.Size != 0 || n.SizeOf != i {
			continue
		}
		var extended [][]uint8
		for _, size := range sizes {
			for _, choice := range choices {
				if size >= n.LeastSize {
					choice = slices.Clone(choice)
					choice[i] = size
					extended = append(extended, choice)
				}
			}
		}
		if len(extended) > mostSizings {
			extended = extended[:mostSizings]
			all = false
		}
		choices = extended
	}
	evaluators = make([]*evaluator, len(choices))
	for i, choice := range choices {
		evaluators[i] = newEvaluator(rule, choice)
		evaluators[i].unusual = i > 0
	}
	return evaluators, all
}

// share returns the part of the effort that a sizing gets: most goes to the
// sizes that shaders use.
func share(e *evaluator, effort int) int {
	if e.unusual {
		return effort / 8
	}
	return effort
}

func (h *hunter) tryEdges(e *evaluator, effort int) {
	domains := make([][]uint64, len(e.inputs))
	for i, in := range e.inputs {
		domains[i] = in.edges
	}
	effort = share(e, effort)
	if h.tryProduct(e, domains, effort) {
		e.exhausted = e.widestInput() <= 1
	} else {
		h.trySamples(e, effort, func(in input) uint64 { return in.edges[h.random.IntN(len(in.edges))] })
	}
}

// tryEveryValue runs through all values of the small inputs, against the edge
// values of any others, such as shift counts.
func (h *hunter) tryEveryValue(e *evaluator, effort int) {
	const smallSize = 16
	domains := make([][]uint64, len(e.inputs))
	anySmall := false
	for i, in := range e.inputs {
		domains[i] = in.edges
		if in.kind.Bits > 1 && in.kind.Bits <= smallSize && 1<<in.kind.Bits <= effort {
			domains[i] = in.everyValue()
			anySmall = true
		}
	}
	if anySmall && h.tryProduct(e, domains, effort) {
		e.exhausted = 1<<min(e.widestInput(), smallSize+1) <= min(effort, 1<<smallSize)
	}
}

func (h *hunter) tryRandom(e *evaluator, effort int) {
	if slices.ContainsFunc(e.inputs, func(in input) bool { return in.kind.Bits > 1 }) {
		h.trySamples(e, share(e, effort), func(in input) uint64 { return in.draw(h.random) })
	}
}

// tryProduct tries each combination of values, unless there are more than most.
func (h *hunter) tryProduct(e *evaluator, domains [][]uint64, most int) bool {
	combinations := 1
	for _, domain := range domains {
		combinations *= len(domain)
		if combinations > most {
			return false
		}
	}
	for n := 0; n < combinations && h.result.Verdict != Wrong; n++ {
		rest := n
		for i, domain := range domains {
			e.set(i, domain[rest%len(domain)])
			rest /= len(domain)
		}
		h.try(e)
	}
	return true
}

func (h *hunter) trySamples(e *evaluator, samples int, draw func(input) uint64) {
	if e.hasNoInput() {
		return
	}
	for n := 0; n < samples && h.result.Verdict != Wrong; n++ {
		for i, in := range e.inputs {
			e.set(i, draw(in))
		}
		h.try(e)
	}
}

// hasNoInput reports whether the conditions of some variable contradict each other.
func (e *evaluator) hasNoInput() bool {
	return slices.ContainsFunc(e.inputs, func(in input) bool { return len(in.edges) == 0 })
}

// try judges the inputs that the evaluator holds.
func (h *hunter) try(e *evaluator) {
	e.evaluate(asIs)
	if !e.meetsConditions() {
		return
	}
	h.result.Tried++
	e.tried++
	if e.agrees() || e.agreesButForZeros() {
		return
	}
	switch cause := e.excuse(); {
	case cause == "":
		h.result.Verdict, h.result.Summary = Wrong, "wrong"
		if e.unusual {
			h.result.Summary = "wrong at these bit sizes, " +
				"which the pattern matches unless it names a size such as `@32`"
		}
	case !h.rule.MayRound && h.result.Verdict == NoCounterexample:
		h.result.Verdict, h.result.Summary = NeedsTilde, "needs `~`: the result changes with "+cause
	default:
		return
	}
	h.result.Counterexample = e.describe()
}
