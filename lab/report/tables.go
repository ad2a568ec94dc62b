package report

import (
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"nirlab/internal/markdown"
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

func (p *page) markdown(r *Report) {
	p.linef("| Measure | All shared programs | Affected programs | Helped | HURT | Verdict |\n|---|---|---|--:|--:|---|")
	cell := strings.NewReplacer("->", "→", "<", "&lt;").Replace
	for i := range r.Measures {
		m, verdict := &r.Measures[i], ""
		if m.Confidence != nil {
			// A conclusive verdict starts with the measure's name, which comes from the log.
			if _, verdict, _ = cutLast(m.Confidence.Verdict, " are "); verdict == "" {
				verdict = m.Confidence.Verdict
			}
		}
		if m.changed() || !r.options.ChangesOnly {
			p.linef("| %s | %s | %s | %d | %d | %s |", markdown.Cell(m.Name), cell(m.Total.String()), cell(m.Affected.String()), len(m.Helped), len(m.Hurt), verdict)
		}
	}
	p.linef("\nLOST: %d. GAINED: %d.", len(r.Lost), len(r.Gained))
	p.unseen(r)
	if r.options.SummaryOnly || !r.Changed() {
		return
	}
	p.linef("\n| Program | Measure | Change |\n|---|---|---|")
	for _, m := range r.Measures {
		for _, change := range slices.Concat(m.Helped, m.Hurt) {
			p.linef("| %s | %s | %s |", markdown.Cell(change.Key.String()), markdown.Cell(m.Name), cell(change.Pair.String()))
		}
	}
	for _, key := range r.Lost {
		p.linef("| %s | | LOST |", markdown.Cell(key.String()))
	}
	for _, key := range r.Gained {
		p.linef("| %s | | GAINED |", markdown.Cell(key.String()))
	}
}
