package engine

import (
	"slices"
	"strings"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// listedBase is the rules of a base alone, on a target. Listing them takes longer than a compile.
type listedBase struct {
	job
	rules []experiment.ListedRule
}

// listBase makes e.base that of a side.
func (e *Engine) listBase(side job) error {
	wanted := job{platform: side.platform, config: experiment.Config{Set: side.config.Set, Base: side.config.Base}}
	if e.base.equal(wanted) {
		return nil
	}
	compiler, err := lab.NewCompiler(wanted.platform, wanted.config)
	if err == nil {
		e.base = listedBase{wanted, compiler.Rules()}
	}
	return err
}

func (e *Engine) countBase(side job) (*protocol.Reply, error) {
	if err := e.listBase(side); err != nil {
		return nil, err
	}
	counts := &protocol.BaseCounts{Rules: len(e.base.rules)}
	for _, rule := range e.base.rules {
		if rule.Idle != "" {
			counts.Idle++
		}
		if rule.Refused != "" {
			counts.Refused++
		}
	}
	return &protocol.Reply{BaseCounts: counts}, nil
}

// baseRules lists those that match a search. The ones that fired, are removed or are refused come first.
func (e *Engine) baseRules(side traced, search string) (*protocol.Reply, error) {
	if err := e.listBase(side.job); err != nil {
		return nil, err
	}
	inForce := map[experiment.Rule]bool{}
	rules := e.base.rules
	if side.config.Rules != "" {
		rules = side.compiler.Rules()
	}
	for _, rule := range rules {
		inForce[rule.Normal] = true
	}
	fired := map[experiment.Rule]bool{}
	for _, report := range side.Outcome.Rules {
		fired[report.Rule] = fired[report.Rule] || !report.Added
	}
	var first, rest []protocol.BaseRule
	for _, listed := range e.base.rules {
		rule := protocol.BaseRule{
			Rule: listed.Normal, Line: listed.Line, Idle: listed.Idle, Refused: listed.Refused,
			Removed: !inForce[listed.Normal],
		}
		switch {
		case !protocol.Matches(search, searchedText(rule)):
		case fired[rule.Rule] && rule.Idle == "" || rule.Removed || rule.Refused != "":
			first = append(first, rule)
		default:
			rest = append(rest, rule)
		}
	}
	found := slices.Concat(first, rest)
	list := protocol.List[protocol.BaseRule]{Count: len(found), Items: found[:min(len(found), protocol.MostRules)]}
	return &protocol.Reply{BaseRules: list}, nil
}

// searchedText has the words by which a search finds a rule.
func searchedText(rule protocol.BaseRule) string {
	words := []string{rule.Text, rule.Stage}
	if rule.Idle != "" {
		words = append(words, "idle")
	}
	if rule.Refused != "" {
		words = append(words, "refused")
	}
	return strings.Join(words, " ")
}
