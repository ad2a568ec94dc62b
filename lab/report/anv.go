package report

import (
	"fmt"
	"slices"
)

var anvTitles = []string{"Instructions", "SENDs", "Loops", "Cycles", "Spills", "Fills"}

// anv is the layout of the Vulkan driver's own script. Measures that the script lacks follow its own, if they changed.
func (p *page) anv(r *Report) {
	var shown []*Measure
	for _, title := range anvTitles {
		if m := r.measure(title); m != nil {
			p.anvBlock(title, m)
			shown = append(shown, m)
		}
	}
	for i := range r.Measures {
		if m := &r.Measures[i]; !slices.Contains(shown, m) && (m.changed() || shown == nil) {
			p.anvBlock(m.Name, m)
		}
	}
	p.count("Gained", len(r.Gained))
	p.count("Lost", len(r.Lost))
	p.unseen(r)
}

func (p *page) anvBlock(title string, m *Measure) {
	change := "0.0%"
	if m.Total.Before != 0 && m.Total.After != 0 {
		change = fmt.Sprintf("%+.1f%%", 100*m.Total.relative())
	}
	p.linef("%s in all programs: %s -> %s (%s)", title, number(m.Total.Before), number(m.Total.After), change)
	p.count(title+" helped", m.helped)
	p.count(title+" hurt", m.hurt)
	p.blank()
}

func (p *page) count(label string, n int) {
	if n > 0 {
		p.linef("%s: %d", label, n)
	}
}
