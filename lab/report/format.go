package report

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Formats lists the layouts that Format knows. The first is report.py's.
func Formats() []string { return []string{"full", "brief", "fossil", "anv", "markdown", "csv", "json"} }

// Format lays out the reports of one or more platforms. The layouts for people
// show one report for each run of neighbours with the same verdicts.
func Format(format string, reports ...*Report) (string, error) {
	switch format {
	case "full":
		return forPeople(reports, (*page).full, "\n"), nil
	case "brief":
		return forPeople(reports, (*page).brief, "\n"), nil
	case "fossil":
		return forPeople(reports, (*page).fossil, "\n"), nil
	case "anv":
		return forPeople(reports, (*page).anv, "\n"), nil
	case "markdown":
		return forPeople(reports, (*page).markdown, "\n\n"), nil
	case "csv":
		return spreadsheet(reports)
	case "json":
		data, err := json.MarshalIndent(reports, "", "  ")
		return string(data) + "\n", err
	}
	return "", fmt.Errorf("the format must be one of %s, not %q", strings.Join(Formats(), ", "), format)
}

func forPeople(reports []*Report, layout func(*page, *Report), afterHeading string) string {
	var sections []string
	for _, group := range groupSimilar(reports) {
		var p page
		if len(reports) > 1 {
			p.WriteString(heading(group) + afterHeading)
		}
		if len(reports) == 1 || group[0].changed() {
			layout(&p, group[0])
		} else {
			p.unseen(group[0])
		}
		sections = append(sections, strings.TrimRight(p.String(), "\n")+"\n")
	}
	for _, r := range reports {
		if r.CompileTime != "" {
			sections = append(sections, fmt.Sprintf("Compile time for %s: %s\n", r.Platform, r.CompileTime))
		}
	}
	return strings.Join(sections, "\n")
}

func groupSimilar(reports []*Report) (groups [][]*Report) {
	for i, r := range reports {
		if i == 0 || !slices.Equal(r.verdicts(), reports[i-1].verdicts()) {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

// verdicts has, for a measure with too few changes for a verdict, the direction of its total.
func (r *Report) verdicts() []string {
	list := []string{fmt.Sprint(r.changed())}
	for _, m := range r.Measures {
		if m.Confidence != nil {
			verdict, _, _ := strings.Cut(m.Confidence.Verdict, " (")
			list = append(list, m.Name, verdict)
		} else if m.changed() {
			list = append(list, m.Name, fmt.Sprint(cmp.Compare(m.Total.After, m.Total.Before)))
		}
	}
	return list
}

func heading(group []*Report) string {
	switch {
	case !group[0].changed():
		return "No changes on " + listPlatforms(group, "or") + "."
	case len(group) == 1:
		return group[0].Platform
	}
	return fmt.Sprintf("%s had similar results. (%s shown)", listPlatforms(group, "and"), group[0].Platform)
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
