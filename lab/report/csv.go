package report

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"
)

// sheet writes the rows of one report. Its writer keeps the first error for Flush.
type sheet struct {
	out      *csv.Writer
	platform string
}

func (s sheet) row(key Key, measure, outcome string, figures ...float64) {
	cells := []string{inert(s.platform), inert(key.Name), inert(key.Stage), inert(measure), outcome, "", ""}
	for i, figure := range figures {
		cells[5+i] = strconv.FormatFloat(figure, 'f', -1, 64)
	}
	_ = s.out.Write(cells)
}

// writeSpreadsheet has a row for each change, for each program lost or gained, and for what was left out.
func writeSpreadsheet(w io.Writer, reports []*Report) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"platform", "name", "stage", "measure", "outcome", "before", "after"})
	for _, r := range reports {
		s := sheet{out, r.Platform}
		if r.NoVerdict == "" {
			s.measures(r)
		} else {
			s.row(Key{}, r.NoVerdict, "no verdict")
		}
		for _, key := range r.Lost {
			s.row(key, "", "LOST")
		}
		for _, key := range r.Gained {
			s.row(key, "", "GAINED")
		}
		s.footer(r)
	}
	out.Flush()
	return out.Error()
}

func (s sheet) measures(r *Report) {
	for _, m := range r.Measures {
		s.row(Key{}, m.Name, "total", m.Total.Before, m.Total.After)
		if r.options.SummaryOnly {
			continue
		}
		for change := range m.changes(helped) {
			s.row(change.Key, m.Name, "helped", change.Before, change.After)
		}
		for change := range m.changes(hurt) {
			s.row(change.Key, m.Name, "HURT", change.Before, change.After)
		}
	}
}

// footer puts its texts in the column of measures.
func (s sheet) footer(r *Report) {
	for _, key := range r.Unseen {
		s.row(key, "", "code changed")
	}
	for _, caveat := range r.Caveats {
		s.row(Key{}, caveat.String(), "caveat")
	}
	s.addedRules(r)
	s.passTables(r.Passes)
	if r.Target != "" {
		s.row(Key{}, r.Target, "target")
	}
	if r.Coverage == nil {
		return
	}
	s.row(Key{}, r.Coverage.Summary(), "coverage")
	for _, cause := range r.Coverage.Causes() {
		for _, shader := range cause.Shaders {
			s.row(Key{shader.Name, shader.Stage}, cause.Text, cause.Outcome)
		}
	}
}

// inert keeps a spreadsheet from taking text for a formula.
func inert(text string) string {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		return "'" + text
	}
	return text
}
