package report

import (
	"bufio"
	"fmt"
	"math"
	"strconv"
)

// page writes the lines of a layout. Its writer keeps the first error for Flush.
type page struct {
	out *bufio.Writer
	// quote sets off a text that came from the user.
	quote func(string) string
	// A blank line waits for the next line, so that none starts or ends a page, and none is doubled.
	isStarted, owesBlank bool
}

func (p *page) linef(format string, args ...any) {
	if p.owesBlank {
		_ = p.out.WriteByte('\n')
	}
	p.isStarted = true
	p.owesBlank = false
	_, _ = fmt.Fprintf(p.out, format+"\n", args...)
}

func (p *page) blank() { p.owesBlank = p.isStarted }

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
		for i := range r.Measures {
			m := &r.Measures[i]
			p.changeLines(m, "helped", helped)
			p.changeLines(m, "HURT", hurt)
		}
		p.keyLines("LOST:   ", r.Lost)
		p.keyLines("GAINED: ", r.Gained)
	}
	for i := range r.Measures {
		if m := &r.Measures[i]; m.changed() || !r.options.ChangesOnly {
			p.totals(m)
			p.linef("helped: %d\nHURT: %d", m.helped, m.hurt)
			p.statistics(m)
			p.blank()
		}
	}
	switch {
	case !r.options.ChangesOnly || len(r.Lost)+len(r.Gained) > 0:
		p.linef("LOST:   %d\nGAINED: %d", len(r.Lost), len(r.Gained))
	case !r.changed():
		p.unchanged(r)
	}
	p.unseen(r)
	p.blank()
	p.linef("Total CPU time (seconds): %s", r.Seconds)
}

func (p *page) changeLines(m *Measure, label string, way direction) {
	spills, fills := m.programs.before.measure("spills"), m.programs.before.measure("fills")
	for change := range m.changes(way) {
		notes := m.notes(change.match, spills, fills)
		p.linef("%s %s:   %-50s%s%s", m.Name, label, change.Key.String()+": ", change.Pair, notes)
	}
	if m.count(way) > 0 {
		p.blank()
	}
}

// notes gives what may explain a change: spills, fills and the scheduler's mode.
func (m *Measure) notes(program match, spillsNumber, fillsNumber int) (text string) {
	spills := m.programs.figure(program, spillsNumber)
	fills := m.programs.figure(program, fillsNumber)
	if m.hasStatistics() && spills.Before != 0 && fills.Before != 0 && (spills.changed() || fills.changed()) {
		text = fmt.Sprintf(" (spills: %s; fills: %s)", spills, fills)
	}
	before, after := m.programs.before.mode(program.before), m.programs.after.mode(program.after)
	switch {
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

// lostAndGained prints nothing if there are none.
func (p *page) lostAndGained(lost, gained []Key, withNames bool) {
	if withNames {
		p.keyLines("LOST:   ", lost)
		p.keyLines("GAINED: ", gained)
	}
	if len(lost)+len(gained) > 0 {
		p.linef("LOST:   %d / GAINED: %d", len(lost), len(gained))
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
	p.spreads(m, "helped stats (%s)", helped)
	p.spreads(m, "HURT stats (%s)  ", hurt)
	if c := m.Confidence; c != nil {
		p.linef("95%% mean confidence interval for %s value: %.2f %.2f", m.Name, c.Value.Low, c.Value.High)
		p.linef("95%% mean confidence interval for %s %%-change: %s %s",
			m.Name, percent(c.Relative.Low), percent(c.Relative.High))
		p.linef("%s", c.Verdict)
	}
}

// spreads follows report.py, which summarizes fewer than three changes only if some went the other way.
func (p *page) spreads(m *Measure, label string, way direction) {
	changes, opposite := m.count(way), m.count(-way)
	if changes < 3 && (changes == 0 || opposite == 0) {
		return
	}
	differences, ratios := m.sample(way)
	abs, rel := spreadOf(differences), spreadOf(ratios)
	if abs.least == math.Trunc(abs.least) && abs.most == math.Trunc(abs.most) {
		abs.median = math.Trunc(abs.median)
	}
	p.linef(label+" min: %s max: %s x̄: %.2f x̃: %s",
		"abs", number(abs.least), number(abs.most), abs.mean, number(abs.median))
	p.linef(label+" min: %s max: %s x̄: %s x̃: %s",
		"rel", percent(rel.least), percent(rel.most), percent(rel.mean), percent(rel.median))
}

// unchanged claims no more than the report knows.
func (p *page) unchanged(r *Report) {
	if r.Complete() {
		p.linef("No changes.")
	} else {
		p.linef("The figures compared are the same, but not everything was compared.")
	}
}

func (p *page) unseen(r *Report) {
	if len(r.Unseen) > 0 {
		p.blank()
		p.linef("Programs whose code changed while their figures did not: %d", len(r.Unseen))
	}
}

// brief keeps the measures that changed, and no statistics.
func (p *page) brief(r *Report) {
	for i := range r.Measures {
		if m := &r.Measures[i]; m.changed() {
			p.totals(m)
			p.linef("helped: %d / HURT: %d", m.helped, m.hurt)
			p.blank()
		}
	}
	p.lostAndGained(r.Lost, r.Gained, false)
	if !r.changed() {
		p.unchanged(r)
	}
	p.unseen(r)
}
