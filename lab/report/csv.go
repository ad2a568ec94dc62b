package report

import (
	"encoding/csv"
	"strconv"
	"strings"
)

// spreadsheet has a row for each change, and for each program lost or gained.
func spreadsheet(reports []*Report) (string, error) {
	rows := [][]string{{"platform", "name", "stage", "measure", "outcome", "before", "after"}}
	for _, r := range reports {
		row := func(key Key, measure, outcome string, figures ...float64) {
			cells := []string{inert(r.Platform), inert(key.Name), inert(key.Stage), inert(measure), outcome, "", ""}
			for i, figure := range figures {
				cells[5+i] = strconv.FormatFloat(figure, 'f', -1, 64)
			}
			rows = append(rows, cells)
		}
		for _, m := range r.Measures {
			row(Key{}, m.Name, "total", m.Total.Before, m.Total.After)
			if r.options.SummaryOnly {
				continue
			}
			for _, change := range m.Helped {
				row(change.Key, m.Name, "helped", change.Before, change.After)
			}
			for _, change := range m.Hurt {
				row(change.Key, m.Name, "HURT", change.Before, change.After)
			}
		}
		for _, key := range r.Lost {
			row(key, "", "LOST")
		}
		for _, key := range r.Gained {
			row(key, "", "GAINED")
		}
	}
	var text strings.Builder
	err := csv.NewWriter(&text).WriteAll(rows)
	return text.String(), err
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}
