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

// ruleWatcher serves a Config's OnRewrite, OnAddedRule and OnRules.
type ruleWatcher struct {
	config Config
	set    *rules.Set // or nil
	user   []*rules.Rule
	survey *rules.Survey // or nil
	fired  map[*rules.Rule]int
}

// startRules hands the user's rules to the engine. The result ends the compile's use of it.
func (c *compile) startRules() (finish func()) {
	w, engine := &ruleWatcher{config: c.Config}, algebra.Engine(&c.context)
	if c.Rules != nil {
		w.set, w.user = c.Rules.set, c.Rules.set.User
	}
	if c.OnRules != nil {
		w.fired = map[*rules.Rule]int{}
	}
	if c.OnRules != nil && len(w.user) > 0 {
		w.survey = rules.NewSurvey(w.set, c.context.Exact, &c.Options)
		for _, shader := range c.context.Program.Shaders {
			w.survey.Step(shader, "")
		}
	}
	c.survey = w.survey
	engine.Start(w.set, w.observe, w.survey)
	return func() {
		c.survey = nil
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
	if w.config.OnAddedRule != nil && firing.Rule.Topic == "" {
		w.config.OnAddedRule(slices.Index(w.user, firing.Rule), firing.Shader.Stage)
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
	for _, rule := range w.user {
		report := w.report(rule)
		if report.Fired == 0 {
			report.Miss = w.whyNot(rule, plan)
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

// whyNot explains a rule that never fired.
func (w *ruleWatcher) whyNot(rule *rules.Rule, plan *pipeline.Plan[*stage]) string {
	if w.config.LoweringsOnly || !w.config.Settings.On(algebra.Algebraic.Switch) {
		return "`algebraic` is off"
	}
	if idle := rule.Idle(w.config.selection()); idle != "" {
		return "it is idle on this target, since " + idle
	}
	own, elsewhere := w.survey.Findings(rule)
	list := rule.Source.Stage
	root := rule.Nodes[0].Name
	switch {
	case !plan.Mentions(applierOf(list)):
		own = fmt.Sprintf("the pipeline has no `%s`", applierOf(list))
	case !w.config.Settings.On(passOfStage[list].Switch):
		own = fmt.Sprintf("`%s` is off", applierOf(list))
	case own == "" && elsewhere == "":
		own = fmt.Sprintf("there is no `%s` at any point of the pipeline", root)
	case own == "":
		own = fmt.Sprintf("no `%s` reaches the %s rules", root, list)
	case elsewhere != "":
		return fmt.Sprintf("%s. Where the %s rules run, %s", elsewhere, list, own)
	}
	if elsewhere == "" {
		return own
	}
	return own + ", but " + elsewhere
}
