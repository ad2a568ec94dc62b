package report

import (
	"bufio"
	"fmt"
	"slices"
	"strings"
)

// listedByDefault are the measures whose worst variants a reader wants to see. JSON has those of all.
var listedByDefault = []string{"instructions", "cycles"}

// suspectError is a median error in instructions that no target has against its own Mesa.
const suspectError = 0.03

// Text lays the result out for a terminal. The options are those that made it.
func (a *Accuracy) Text(options AccuracyOptions) string {
	var text strings.Builder
	p := &page{out: bufio.NewWriter(&text), quote: asIs}
	if a.Target != nil {
		p.linef("Target: %s.", a.Target)
		p.blank()
	}
	if a.NoVerdict == "" {
		p.accuracyTable(a)
	} else {
		p.linef("No verdict: %s.", a.NoVerdict)
	}
	for _, m := range a.Measures {
		if options.Measures != nil || slices.Contains(listedByDefault, m.Name) {
			p.worst(m)
		}
	}
	p.someVariants("Only Mesa has", a.OnlyMesa, options.Worst)
	p.someVariants("Only nirlab has", a.OnlyNirlab, options.Worst)
	for _, caveat := range a.Caveats {
		p.blank()
		p.linef("%s", caveat)
	}
	if a.Coverage != nil && !a.Coverage.Complete() {
		p.blank()
		p.coverage(*a.Coverage, false)
	}
	if a.suggestsAnotherTarget() {
		p.blank()
		p.linef("A log does not name its chip or its release. Are -p and --set mesa= those that made this one?")
	}
	_ = p.out.Flush() // a builder cannot fail
	return text.String()
}

func (a *Accuracy) suggestsAnotherTarget() bool {
	isFarOff := func(m MeasureAccuracy) bool { return m.Name == "instructions" && m.Median > suspectError }
	return slices.ContainsFunc(a.Measures, isFarOff) || 2*a.SameWidths < a.Compiled
}

func (p *page) accuracyTable(a *Accuracy) {
	p.linef("Shaders in the log: %d. nirlab compiled %d, and %d at the same SIMD widths.",
		a.Shaders, a.Compiled, a.SameWidths)
	p.linef("Variants on both sides: %d.", a.Compared)
	p.blank()
	const row = "%-14s%8s%15s%12s%15s"
	p.linef(row, "", "equal", "median error", "p90 error", "summed error")
	share := func(fraction float64) string { return fmt.Sprintf("%.1f%%", 100*fraction) }
	for _, m := range a.Measures {
		p.linef(row, m.Name, share(m.Equal), share(m.Median), share(m.P90), share(m.Summed))
	}
}

func (p *page) worst(m MeasureAccuracy) {
	if len(m.Worst) == 0 {
		return
	}
	p.blank()
	p.linef("Worst in %s, as Mesa -> nirlab:", m.Name)
	for _, miss := range m.Worst {
		p.linef("  %s: %s", miss.Key, Pair{miss.Mesa, miss.Nirlab})
	}
}

func (p *page) someVariants(heading string, keys []Key, most int) {
	if len(keys) == 0 {
		return
	}
	p.blank()
	p.linef("%s: %d", heading, len(keys))
	for _, key := range keys[:min(len(keys), most)] {
		p.linef("  %s", key)
	}
}
