package lab

import (
	"slices"

	"nirlab/lab/experiment"
)

// differences says in a few words each what sets the sides apart, besides their
// targets, and what both have in place of the defaults.
func (c *Comparison) differences() (apart, shared []string) {
	before, after := c.experiment.Before, c.experiment.After
	seen := map[string]bool{}
	for _, sw := range slices.Concat(c.After.platform.Switches(), c.Before.platform.Switches()) {
		if seen[sw.Name] || before.Set[sw.Name] == "" && after.Set[sw.Name] == "" {
			continue
		}
		seen[sw.Name] = true
		old, wasDefault := c.Before.setting(sw)
		now, isDefault := c.After.setting(sw)
		switch {
		case wasDefault && isDefault:
		case old == now:
			shared = append(shared, sw.Name+"="+now)
		default:
			apart = append(apart, sw.Name+" "+old+" -> "+now)
		}
	}
	textsApart, textsShared := differentTexts(before, after)
	return append(apart, textsApart...), append(shared, textsShared...)
}

func differentTexts(before, after experiment.Config) (apart, shared []string) {
	for _, part := range []struct {
		before, after string
		name          func(text string) string
	}{
		{before.Base, after.Base, func(string) string { return "a base of rules" }},
		{before.Rules, after.Rules, nameOfRules},
		{before.Pipeline, after.Pipeline, func(string) string { return "an edited order of passes" }},
	} {
		switch {
		case part.before == "" && part.after == "":
		case part.before == part.after:
			shared = append(shared, part.name(part.after))
		case part.before == "":
			apart = append(apart, "without and with "+part.name(part.after))
		case part.after == "":
			apart = append(apart, "with and without "+part.name(part.before))
		default:
			apart = append(apart, part.name(part.before)+" before, and another text after")
		}
	}
	return apart, shared
}

func nameOfRules(rules string) string {
	if subject := experiment.CommitSubject(rules); subject != "" {
		return `the commit "` + subject + `"`
	}
	return "the given rules"
}

// setting returns the value that a side has for a switch, and whether that is its target's default.
// For a switch that only the other side's target has, it is the default there.
func (c *Compiler) setting(sw experiment.Switch) (value string, isDefault bool) {
	own := c.platform.Switches()
	if i := slices.IndexFunc(own, func(s experiment.Switch) bool { return s.Name == sw.Name }); i >= 0 {
		sw = own[i]
	}
	value = c.side.Settings.Value(sw)
	return value, value == sw.Default
}
