package report

import (
	"fmt"
	"strings"
)

// anv is the layout of the Vulkan driver's own script. It has no loop exclusion.
func (p *page) anv(r *Report) {
	for _, title := range []string{"Instructions", "SENDs", "Loops", "Cycles", "Spills", "Fills"} {
		m := r.classify(strings.ToLower(title), false)
		change := "0.0%"
		if m.Total.Before != 0 && m.Total.After != 0 {
			change = fmt.Sprintf("%+.1f%%", 100*m.Total.relative())
		}
		p.linef("%s in all programs: %s -> %s (%s)", title, number(m.Total.Before), number(m.Total.After), change)
		p.count(title+" helped", len(m.Helped))
		p.count(title+" hurt", len(m.Hurt))
		p.blank()
	}
	p.count("Gained", len(r.Gained))
	p.count("Lost", len(r.Lost))
}

func (p *page) count(label string, n int) {
	if n > 0 {
		p.linef("%s: %d", label, n)
	}
}
