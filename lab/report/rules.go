package report

import (
	"fmt"
	"strings"

	"nirlab/lab/experiment"
)

// AddedRule is what a rule that one side adds did in a corpus.
type AddedRule struct {
	Side string `json:"side"`
	Text string `json:"text"`
	// Line is in the side's rules, or else InBase.
	Line   int  `json:"line"`
	InBase bool `json:"inBase,omitempty"`
	// Idle says why the rule can never apply to the target.
	Idle  string `json:"idle,omitempty"`
	Fired int    `json:"fired"`
	// Shaders are those in which it fired, the busiest first.
	Shaders []Site `json:"shaders,omitempty"`
}

// Site is a shader in which a rule fired. Rules run before a stage is compiled at any SIMD width.
type Site struct {
	Name  string `json:"name"`
	Stage string `json:"stage"`
	Fired int    `json:"fired"`
}

// Place says where the rule is written, as in "line 3 of the base".
func (r AddedRule) Place() string {
	place := fmt.Sprint("line ", r.Line)
	if r.InBase {
		place += " of the base"
	}
	if r.Side == experiment.SideBefore {
		place += ", before"
	}
	return place
}

// Outcome says what the rule did, as in "fired 4 times in 1 shader".
func (r AddedRule) Outcome() string {
	switch {
	case r.Fired > 0:
		return fmt.Sprintf("fired %s in %s", counted(r.Fired, "time"), counted(len(r.Shaders), "shader"))
	case r.Idle != "":
		return "idle"
	}
	return "never fired"
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// addedRules is plain text that is also a list in Markdown. A summary has only the first of those that never fired.
func (p *page) addedRules(rules []AddedRule, namesAll bool) {
	var fired, unfired []AddedRule
	for _, rule := range rules {
		if rule.Fired > 0 {
			fired = append(fired, rule)
		} else {
			unfired = append(unfired, rule)
		}
	}
	p.linef("%s, %d fired.", counted(len(rules), "added rule"), len(fired))
	for _, rule := range fired {
		p.addedRule(rule, namesAll)
	}
	for i, rule := range unfired {
		if i == mostCauses && !namesAll {
			p.linef("- Others that never fired: %d", len(unfired)-i)
			break
		}
		p.addedRule(rule, namesAll)
	}
}

func (p *page) addedRule(rule AddedRule, namesAll bool) {
	p.linef("- %s, %s: %s", rule.Place(), rule.Outcome(), p.quote(rule.Text))
	if rule.Idle != "" {
		p.linef("  - %s", p.quote(strings.ReplaceAll(rule.Idle, "`", "")))
	}
	for i, site := range rule.Shaders {
		if i == mostExamples && !namesAll {
			p.linef("  - and %d more", len(rule.Shaders)-i)
			break
		}
		p.linef("  - %d in %s", site.Fired, p.quote(site.Name+" "+site.Stage))
	}
}

// addedRules has a row for each rule's total and for each of its shaders, with the count in the column of its side.
func (s sheet) addedRules(r *Report) {
	for _, rule := range r.Rules {
		name := rule.Place() + ": " + rule.Text
		counts := func(fired int) []float64 {
			if rule.Side == experiment.SideBefore {
				return []float64{float64(fired), 0}
			}
			return []float64{0, float64(fired)}
		}
		outcome := "rule"
		if rule.Idle != "" {
			outcome = "idle rule"
		}
		s.row(Key{}, name, outcome, counts(rule.Fired)...)
		if r.options.SummaryOnly {
			continue
		}
		for _, site := range rule.Shaders {
			s.row(Key{site.Name, site.Stage}, name, "fired", counts(site.Fired)...)
		}
	}
}
