package report

import (
	"bufio"
	"fmt"
	"strings"

	"nirlab/lab/experiment"
)

// mostCauses is how many causes a summary gives.
const mostCauses = 10

// DescribeCoverage gives the counts, and the commonest causes with a few shaders each.
func DescribeCoverage(coverage experiment.Coverage) string {
	var text strings.Builder
	p := page{out: bufio.NewWriter(&text), quote: asIs}
	p.coverage(coverage, false)
	_ = p.out.Flush() // a builder cannot fail
	return text.String()
}

// coverage is plain text that is also a list in Markdown.
func (p *page) coverage(coverage experiment.Coverage, namesAll bool) {
	p.linef("%s.", coverage.Summary())
	causes := coverage.Causes()
	for i, cause := range causes {
		if i == mostCauses && !namesAll {
			p.linef("- Other causes: %d", len(causes)-i)
			break
		}
		p.linef("- %d %s: %s", len(cause.Shaders), cause.Outcome, p.quote(cause.Text))
		for j, shader := range cause.Shaders {
			if j == mostExamples && !namesAll {
				p.linef("  - and %d more", len(cause.Shaders)-j)
				break
			}
			p.linef("  - %s", p.quote(shader.Place()))
		}
	}
}

func (c Caveat) text(quote func(string) string) string {
	var examples []string
	for _, example := range c.Examples {
		examples = append(examples, quote(example))
	}
	if len(examples) == 0 {
		return fmt.Sprintf("%s: %d", c.What, c.Count)
	}
	if c.Count > len(examples) {
		examples = append(examples, "...")
	}
	return fmt.Sprintf("%s: %d (%s)", c.What, c.Count, strings.Join(examples, ", "))
}

// String gives the caveat as a line of a report.
func (c Caveat) String() string { return c.text(asIs) }

func asIs(text string) string { return text }

// footer says what a report covers.
func (p *page) footer(r *Report, l layout, hasHeading bool) {
	if len(r.Passes) > 0 {
		p.blank()
		p.passTables(r.Passes, l.isMarkdown)
	}
	staysReportPy := l.isReportPy && r.Coverage == nil
	for _, caveat := range r.Caveats {
		if !caveat.evident || !staysReportPy {
			p.blank()
			p.linef("%s", caveat.text(p.quote))
		}
	}
	if len(r.Rules) > 0 {
		p.blank()
		p.addedRules(r.Rules, l.listsPrograms && !r.options.SummaryOnly)
	}
	p.blank()
	p.list("Compared", r.Differences)
	p.list("On both sides", r.OnBothSides)
	switch {
	case r.Release == "":
	case hasHeading:
		p.linef("Release: Mesa %s.", r.Release)
	default:
		p.linef("Target: %s.", r.Target)
	}
	if r.Coverage != nil {
		p.coverage(*r.Coverage, l.listsPrograms && !r.options.SummaryOnly)
	}
}

// list writes no line if there is no item.
func (p *page) list(label string, items []string) {
	if len(items) > 0 {
		p.linef("%s: %s.", label, p.quote(strings.Join(items, "; ")))
	}
}
