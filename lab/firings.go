package lab

import (
	"cmp"
	"slices"

	"nirlab/internal/ir"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
	"nirlab/passes"
)

// ShaderFirings counts the rewrites that one added rule made in one shader.
type ShaderFirings struct {
	// Rule is the rule's number, as CheckRule takes it.
	Rule int
	report.Site
}

// firingCounter counts for one source.
type firingCounter struct {
	name   string
	counts []ShaderFirings
}

func (c *firingCounter) add(rule int, in ir.Stage) {
	stage := in.Abbrev()
	i := slices.IndexFunc(c.counts, func(f ShaderFirings) bool { return f.Rule == rule && f.Stage == stage })
	if i < 0 {
		i = len(c.counts)
		c.counts = append(c.counts, ShaderFirings{rule, report.Site{Name: c.name, Stage: stage}})
	}
	c.counts[i].Fired++
}

// Firings gathers those of a corpus, on both sides.
type Firings struct{ before, after []ShaderFirings }

// Add takes the Firings of a source's statistics.
func (f *Firings) Add(before, after []ShaderFirings) {
	f.before = append(f.before, before...)
	f.after = append(f.after, after...)
}

// AddedRules says what each rule that a side adds did in a corpus, for a report's Rules.
func (c *Comparison) AddedRules(firings Firings) []report.AddedRule {
	return slices.Concat(
		c.Before.addedRules(experiment.SideBefore, firings.before),
		c.After.addedRules(experiment.SideAfter, firings.after),
	)
}

func (c *Compiler) addedRules(side string, firings []ShaderFirings) (list []report.AddedRule) {
	rules := c.side.Rules
	if rules == nil {
		return nil
	}
	config := c.side.Passes(passes.Config{})
	for i, rule := range rules.List() {
		list = append(list, report.AddedRule{
			Side: side, Text: rule.Text, Line: rule.Line, InBase: rule.InBase, Idle: rules.Idle(i, config),
		})
	}
	for _, f := range firings {
		rule := &list[f.Rule]
		rule.Fired += f.Fired
		rule.Shaders = append(rule.Shaders, f.Site)
	}
	for _, rule := range list {
		slices.SortFunc(rule.Shaders, func(a, b report.Site) int {
			return cmp.Or(b.Fired-a.Fired, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Stage, b.Stage))
		})
	}
	return list
}
