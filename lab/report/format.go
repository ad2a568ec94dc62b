package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"nirlab/internal/markdown"
)

// Formats lists the layouts that Format knows. The first is report.py's.
func Formats() []string { return []string{"full", "brief", "fossil", "anv", "markdown", "csv", "json"} }

// layout is a format for people.
type layout struct {
	body          func(*page, *Report)
	isReportPy    bool
	isMarkdown    bool
	listsPrograms bool
	keepsLoops    bool // it has no loop exclusion
}

var layouts = map[string]layout{
	"full":     {body: (*page).full, isReportPy: true, listsPrograms: true},
	"brief":    {body: (*page).brief},
	"fossil":   {body: (*page).fossil, keepsLoops: true},
	"anv":      {body: (*page).anv, keepsLoops: true},
	"markdown": {body: (*page).markdown, isMarkdown: true, listsPrograms: true},
}

// Format lays out the reports of one or more platforms. The layouts for people
// show one report for each run of neighbours with the same verdicts and the same coverage.
func Format(format string, reports ...*Report) (string, error) {
	var text strings.Builder
	err := Write(&text, format, reports...)
	return text.String(), err
}

// Write is Format, without the whole text in memory.
func Write(w io.Writer, format string, reports ...*Report) error {
	out := bufio.NewWriter(w)
	var err error
	switch l, isForPeople := layouts[format]; {
	case isForPeople:
		l.write(out, reports)
	case format == "csv":
		err = writeSpreadsheet(out, reports)
	case format == "json":
		err = writeJSON(out, reports)
	default:
		err = fmt.Errorf("the format must be one of %s, not %q", strings.Join(Formats(), ", "), format)
	}
	return cmp.Or(err, out.Flush())
}

func (l layout) write(out *bufio.Writer, reports []*Report) {
	p := &page{out: out, quote: asIs}
	if l.isMarkdown {
		p.quote = markdown.Code
	}
	if l.keepsLoops {
		reports = slices.Clone(reports)
		for i := range reports {
			reports[i] = reports[i].withoutLoopExclusion()
		}
	}
	for _, group := range groupSimilar(reports) {
		if len(reports) == 1 {
			l.alone(p, group[0])
		} else {
			l.underHeading(p, group)
		}
		p.footer(group[0], l, len(reports) > 1)
		p.blank()
	}
	for _, r := range reports {
		if r.CompileTime != "" {
			p.linef("Compile time for %s: %s", r.Platform, r.CompileTime)
			p.blank()
		}
	}
}

func (l layout) alone(p *page, r *Report) {
	if r.NoVerdict == "" {
		l.body(p, r)
		return
	}
	p.linef("No verdict: %s.", r.NoVerdict)
	p.blank()
	p.lostAndGained(r.Lost, r.Gained, l.isReportPy && !r.options.SummaryOnly)
}

func (l layout) underHeading(p *page, group []*Report) {
	r := group[0]
	switch {
	case !r.changed() && r.Complete():
		p.linef("No changes on %s.", listPlatforms(group, "or"))
		p.unseen(r)
		return
	case len(group) > 1 && r.changed():
		p.linef("%s (%s shown)", similar(group), r.Platform)
	default:
		p.linef("%s", listPlatforms(group, "and"))
	}
	if l.isMarkdown {
		p.blank()
	}
	if r.changed() || r.NoVerdict != "" {
		l.alone(p, r)
	} else {
		p.unchanged(r)
		p.unseen(r)
	}
}

// Similar has a sentence for each run of platforms whose changes the layouts show as one.
func Similar(reports []*Report) (sentences []string) {
	for _, group := range groupSimilar(reports) {
		if len(group) > 1 && group[0].changed() {
			sentences = append(sentences, similar(group))
		}
	}
	return sentences
}

func similar(group []*Report) string { return listPlatforms(group, "and") + " had similar results." }

func groupSimilar(reports []*Report) (groups [][]*Report) {
	for i, r := range reports {
		if i == 0 || !slices.Equal(r.verdicts(), reports[i-1].verdicts()) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

// verdicts is what two reports must share for one to stand for the other.
// It has, for a measure with too few changes for a verdict, the direction of its total.
func (r *Report) verdicts() []string {
	list := []string{r.Release, r.NoVerdict, fmt.Sprint(len(r.Lost) > 0, len(r.Gained) > 0, r.Coverage)}
	list = append(list, fmt.Sprint(r.Differences, r.OnBothSides))
	for _, m := range r.Measures {
		if m.Confidence != nil {
			verdict, _, _ := strings.Cut(m.Confidence.Verdict, " (")
			list = append(list, m.Name, verdict)
		} else if m.changed() {
			list = append(list, m.Name, fmt.Sprint(cmp.Compare(m.Total.After, m.Total.Before)))
		}
	}
	for _, caveat := range r.Caveats {
		list = append(list, caveat.What)
	}
	for _, rule := range r.Rules {
		list = append(list, fmt.Sprint(rule.Fired > 0, rule.Idle))
	}
	// With no change, the heading does not say whose counts are shown.
	if !r.changed() {
		list = append(list, fmt.Sprint(len(r.Unseen), r.Caveats, r.Rules))
	}
	return list
}

func listPlatforms(group []*Report, conjunction string) string {
	names := make([]string, len(group))
	for i, r := range group {
		names[i] = r.Platform
	}
	if last := len(names) - 1; last > 1 {
		return strings.Join(names[:last], ", ") + ", " + conjunction + " " + names[last]
	}
	return strings.Join(names, " "+conjunction+" ")
}
