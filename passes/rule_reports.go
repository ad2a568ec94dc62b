package passes

import (
	"fmt"
	"slices"

	"nirlab/internal/pipeline"
	"nirlab/passes/internal/algebra"
	"nirlab/passes/internal/rules"
)

// RuleReport says what one rule did in a compile.
type RuleReport struct {
	Rule  Rule
	Fired int
	Miss  string // why a user's rule never fired
}

// ruleWatcher serves a Config's OnRewrite and OnRules.
type ruleWatcher struct {
	config Config
	set    *rules.Set // or nil
	user   []*rules.Rule
	misses []rules.Miss
	fired  map[*rules.Rule]int
}

// startRules hands the user's rules to the engine. The result ends the compile's use of it.
func (c *compile) startRules() (finish func()) {
	w, engine := &ruleWatcher{config: c.Config}, algebra.Engine(&c.context)
	if c.Rules != nil {
		w.set, w.user = c.Rules.set, c.Rules.set.User
	}
	if c.OnRules != nil {
		w.misses, w.fired = make([]rules.Miss, len(w.user)), map[*rules.Rule]int{}
	}
	engine.Start(w.set, w.observe, w.misses)
	return func() {
		engine.Start(nil, nil, nil)
		if c.OnRules != nil {
			c.OnRules(w.reports(c.plan))
		}
	}
}

func (w *ruleWatcher) observe(firing rules.Firing) {
	if w.fired != nil {
		w.fired[firing.Rule]++
	}
	if w.config.OnRewrite != nil {
		w.config.OnRewrite(Rewrite{
			Rule:    describe(firing.Rule),
			Shader:  firing.Shader,
			Line:    int(firing.Line),
			Matched: slices.Clone(firing.Matched),
			Made:    slices.Clone(firing.Made),
			Result:  firing.Result,
			Sizes:   slices.Clone(firing.Sizes),
		})
	}
}

// reports covers each of the user's rules, then the built-in ones that fired, busiest first.
func (w *ruleWatcher) reports(plan *pipeline.Plan[*stage]) []RuleReport {
	var reports []RuleReport
	for i, rule := range w.user {
		report, miss := w.report(rule), w.misses[i]
		applier := applierOf(rule.Source.Stage)
		switch {
		case report.Fired > 0:
		case w.config.LoweringsOnly || !w.config.Settings.On(algebra.Algebraic.Switch):
			report.Miss = "`algebraic` is off"
		case !plan.Mentions(applier):
			report.Miss = fmt.Sprintf("the pipeline has no `%s`", applier)
		case miss.Reason == "":
			report.Miss = fmt.Sprintf("no `%s` reaches the %s rules", rule.Nodes[0].Name, rule.Source.Stage)
		default:
			report.Miss = miss.Reason
		}
		reports = append(reports, report)
	}
	for _, rule := range w.set.Given() {
		if w.fired[rule] > 0 {
			reports = append(reports, w.report(rule))
		}
	}
	slices.SortStableFunc(reports[len(w.user):], func(a, b RuleReport) int { return b.Fired - a.Fired })
	return reports
}

func (w *ruleWatcher) report(rule *rules.Rule) RuleReport {
	return RuleReport{Rule: describe(rule), Fired: w.fired[rule]}
}
