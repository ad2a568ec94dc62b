package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// page collects the lines of a layout.
type page struct{ strings.Builder }

func (p *page) linef(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

func (p *page) blank() { p.WriteByte('\n') }

func percent(fraction float64) string {
	if fraction != 0 && math.Abs(fraction) < 0.0001 {
		return "<.01%"
	}
	return fmt.Sprintf("%.2f%%", 100*fraction)
}

// number drops a fraction below a hundredth, as report.py does.
func number(x float64) string {
	if x-math.Floor(x) < 0.01 {
		return strconv.FormatFloat(math.Floor(x), 'f', 0, 64)
	}
	return strconv.FormatFloat(x, 'f', 2, 64)
}

// String gives the pair as report.py does, with a percentage unless either side is 0.
func (p Pair) String() string {
	text := number(p.Before) + " -> " + number(p.After)
	if p.Before != 0 && p.After != 0 {
		text += " (" + percent(p.After/p.Before-1) + ")"
	}
	return text
}

// full is report.py's layout.
func (p *page) full(r *Report) {
	if !r.options.SummaryOnly {
		for _, m := range r.Measures {
			p.changeLines(m.Name, "helped", m.Helped)
			p.changeLines(m.Name, "HURT", m.Hurt)
		}
		p.keyLines("LOST:   ", r.Lost)
		p.keyLines("GAINED: ", r.Gained)
	}
	for i := range r.Measures {
		if m := &r.Measures[i]; m.changed() || !r.options.ChangesOnly {
			p.totals(m)
			p.linef("helped: %d\nHURT: %d", len(m.Helped), len(m.Hurt))
			p.statistics(m)
			p.blank()
		}
	}
	switch {
	case !r.options.ChangesOnly || len(r.Lost)+len(r.Gained) > 0:
		p.linef("LOST:   %d\nGAINED: %d", len(r.Lost), len(r.Gained))
	case !r.changed():
		p.linef("No changes.")
	}
	p.unseen(r)
	p.linef("\nTotal CPU time (seconds): %s", r.Seconds)
}

func (p *page) changeLines(measure, direction string, changes []Change) {
	for _, change := range changes {
		p.linef("%s %s:   %-50s%s%s", measure, direction, change.Key.String()+": ", change.Pair, change.match.notes(measure))
	}
	if len(changes) > 0 {
		p.blank()
	}
}

// notes gives what may explain a change: spills, fills and the scheduler's mode.
func (m match) notes(measure string) (text string) {
	spills, _ := m.figure("spills")
	fills, _ := m.figure("fills")
	if measure != "spills" && measure != "fills" && spills.Before != 0 && fills.Before != 0 && (spills.changed() || fills.changed()) {
		text = fmt.Sprintf(" (spills: %s; fills: %s)", spills, fills)
	}
	switch before, after := m.before.Mode, m.after.Mode; {
	case before == "" || after == "":
	case before == after:
		text += " (scheduled: " + before + ")"
	default:
		text += " (scheduled: " + before + " -> " + after + ")"
	}
	return text
}

func (p *page) keyLines(label string, keys []Key) {
	for _, key := range keys {
		p.linef("%s%s", label, key)
	}
	if len(keys) > 0 {
		p.blank()
	}
}

func (p *page) totals(m *Measure) {
	p.linef("total %s in shared programs: %s", m.Name, m.Total)
	p.linef("%s in affected programs: %s", m.Name, m.Affected)
}

func (p *page) statistics(m *Measure) {
	if !m.hasStatistics() {
		return
	}
	p.spreads("helped stats (%s)", m.Helped, m.Hurt)
	p.spreads("HURT stats (%s)  ", m.Hurt, m.Helped)
	if c := m.Confidence; c != nil {
		p.linef("95%% mean confidence interval for %s value: %.2f %.2f", m.Name, c.Value.Low, c.Value.High)
		p.linef("95%% mean confidence interval for %s %%-change: %s %s", m.Name, percent(c.Relative.Low), percent(c.Relative.High))
		p.linef("%s", c.Verdict)
	}
}

// spreads follows report.py, which summarizes fewer than three changes only if some went the other way.
func (p *page) spreads(label string, changes, opposite []Change) {
	if len(changes) < 3 && (len(changes) == 0 || len(opposite) == 0) {
		return
	}
	abs, rel := spreadOf(changes, Pair.difference), spreadOf(changes, Pair.relative)
	if abs.least == math.Trunc(abs.least) && abs.most == math.Trunc(abs.most) {
		abs.median = math.Trunc(abs.median)
	}
	p.linef(label+" min: %s max: %s x̄: %.2f x̃: %s", "abs", number(abs.least), number(abs.most), abs.mean, number(abs.median))
	p.linef(label+" min: %s max: %s x̄: %s x̃: %s", "rel", percent(rel.least), percent(rel.most), percent(rel.mean), percent(rel.median))
}

func (p *page) unseen(r *Report) {
	if len(r.Unseen) > 0 {
		p.linef("\nPrograms whose code changed while their figures did not: %d", len(r.Unseen))
	}
}

// brief keeps the measures that changed, and no statistics.
func (p *page) brief(r *Report) {
	for i := range r.Measures {
		if m := &r.Measures[i]; m.changed() {
			p.totals(m)
			p.linef("helped: %d / HURT: %d\n", len(m.Helped), len(m.Hurt))
		}
	}
	if len(r.Lost)+len(r.Gained) > 0 {
		p.linef("LOST:   %d / GAINED: %d", len(r.Lost), len(r.Gained))
	} else if !r.changed() {
		p.linef("No changes.")
	}
	p.unseen(r)
}
