package report

import (
	"strings"

	"nirlab/internal/markdown"
)

// markdown has a table of totals, and one of single programs.
func (p *page) markdown(r *Report) {
	p.linef("| Measure | All shared programs | Affected programs | Helped | HURT | Verdict |")
	p.linef("|---|---|---|--:|--:|---|")
	cell := strings.NewReplacer("->", "→", "<", "&lt;").Replace
	for i := range r.Measures {
		m := &r.Measures[i]
		verdict := ""
		if m.Confidence != nil {
			// A conclusive verdict starts with the measure's name, which comes from the log.
			_, verdict, _ = cutLast(m.Confidence.Verdict, " are ")
			if verdict == "" {
				verdict = m.Confidence.Verdict
			}
		}
		if m.changed() || !r.options.ChangesOnly {
			p.linef("| %s | %s | %s | %d | %d | %s |",
				markdown.Cell(m.Name), cell(m.Total.String()), cell(m.Affected.String()), m.helped, m.hurt, verdict)
		}
	}
	p.blank()
	p.linef("LOST: %d. GAINED: %d.", len(r.Lost), len(r.Gained))
	p.unseen(r)
	if r.options.SummaryOnly || !r.changed() {
		return
	}
	p.blank()
	p.linef("| Program | Measure | Change |\n|---|---|---|")
	for _, m := range r.Measures {
		for _, way := range []direction{helped, hurt} {
			for change := range m.changes(way) {
				p.linef("| %s | %s | %s |",
					markdown.Cell(change.Key.String()), markdown.Cell(m.Name), cell(change.Pair.String()))
			}
		}
	}
	for _, key := range r.Lost {
		p.linef("| %s | | LOST |", markdown.Cell(key.String()))
	}
	for _, key := range r.Gained {
		p.linef("| %s | | GAINED |", markdown.Cell(key.String()))
	}
}
