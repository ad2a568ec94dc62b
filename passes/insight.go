package passes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"nirlab/internal/ir"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/rules"
)

// RuleReport says what one rule did in a compile.
type RuleReport struct {
	Rule   Rule     `json:"rule"`
	Fired  int      `json:"fired"`
	Places []Firing `json:"places,omitempty"`
	// Miss says why a user's rule never fired, and MissLine where it came nearest, if anywhere.
	Miss     string `json:"miss,omitempty"`
	MissLine int    `json:"missLine,omitempty"`
	// Nearness orders the misses of one rule in several programs: greater is nearer.
	Nearness int `json:"nearness,omitempty"`
}

// Firing counts the rewrites of one rule on one line of source.
type Firing struct {
	Stage string `json:"stage"` // vertex, fragment or compute
	Line  int    `json:"line"`
	Count int    `json:"count"`
}

// ruleWatcher serves a Config's OnRewrite and OnRules.
type ruleWatcher struct {
	config Config
	user   []*rules.Rule
	misses []rules.Miss
	fired  map[*rules.Rule]map[place]int
}

type place struct {
	stage ir.Stage
	line  int32
}

// startRules hands the user's rules to the engine. The result ends the compile's use of it.
func (r *runner) startRules() (finish func()) {
	w, engine := &ruleWatcher{config: r.Config}, algebra.Engine(&r.context)
	var set *rules.Set
	if r.Rules != nil {
		set, w.user = r.Rules.set, r.Rules.set.User
	}
	if r.OnRules != nil {
		w.misses, w.fired = make([]rules.Miss, len(w.user)), map[*rules.Rule]map[place]int{}
	}
	engine.Start(set, w.observe, w.misses)
	return func() {
		engine.Start(nil, nil, nil)
		if r.OnRules != nil {
			r.OnRules(w.reports(r.enabled(algebra.Algebraic)))
		}
	}
}

func (w *ruleWatcher) observe(rule *rules.Rule, s *ir.Shader, line int32) {
	if w.fired != nil {
		if w.fired[rule] == nil {
			w.fired[rule] = map[place]int{}
		}
		w.fired[rule][place{s.Stage, line}]++
	}
	if w.config.OnRewrite != nil {
		w.config.OnRewrite(Rewrite{describe(rule), s, int(line)})
	}
}

// reports covers each of the user's rules, then the built-in ones that fired, busiest first.
func (w *ruleWatcher) reports(algebraicOn bool) []RuleReport {
	var reports []RuleReport
	for i, rule := range w.user {
		report, miss := w.report(rule), w.misses[i]
		switch {
		case report.Fired > 0:
		case !algebraicOn:
			report.Miss = "`algebraic` is off"
		case miss.Reason == "":
			report.Miss = fmt.Sprintf("no `%s` reaches the %s rules", rule.Nodes[0].Name, rule.Source.Stage)
		default:
			report.Miss, report.MissLine, report.Nearness = miss.Reason, int(miss.Line), miss.Closeness
		}
		reports = append(reports, report)
	}
	for _, topic := range rules.Builtin() {
		for _, rule := range topic.Rules {
			if w.fired[rule] != nil {
				reports = append(reports, w.report(rule))
			}
		}
	}
	slices.SortStableFunc(reports[len(w.user):], func(a, b RuleReport) int { return cmp.Compare(b.Fired, a.Fired) })
	return reports
}

func (w *ruleWatcher) report(rule *rules.Rule) RuleReport {
	report, counts := RuleReport{Rule: describe(rule)}, w.fired[rule]
	inSourceOrder := func(a, b place) int { return cmp.Or(cmp.Compare(a.stage, b.stage), cmp.Compare(a.line, b.line)) }
	for _, at := range slices.SortedFunc(maps.Keys(counts), inSourceOrder) {
		report.Fired += counts[at]
		report.Places = append(report.Places, Firing{at.stage.String(), int(at.line), counts[at]})
	}
	return report
}
