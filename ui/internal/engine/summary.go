package engine

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"nirlab/lab"
	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

// comparer makes the report on a task's records or logs.
type comparer func(report.Options) (*report.Report, error)

func (w *Worker) summarize(task protocol.Task) (protocol.Result, error) {
	var firings lab.Firings
	tables, err := w.tables(task, &firings)
	if err != nil {
		return protocol.Result{}, err
	}
	compare, err := w.comparer(task, tables, firings)
	if err != nil {
		return protocol.Result{}, err
	}
	whole, wholeErr := compare(report.Options{})
	short, shortErr := compare(report.Options{SummaryOnly: true, ChangesOnly: true})
	if whole.NoVerdict != "" {
		return protocol.Result{}, errors.New(strings.TrimSuffix(whole.NoVerdict, "."))
	}
	if err := errors.Join(wholeErr, shortErr); err != nil {
		return protocol.Result{}, err
	}
	summary := summaryOf(whole)
	summary.UsualFormat = tables[protocol.Before].Layout()
	for _, layout := range protocol.Layouts {
		compared := whole
		if layout.Short {
			compared = short
		}
		text, err := format(layout.Format, compared)
		if err != nil {
			return protocol.Result{}, err
		}
		summary.Texts = append(summary.Texts, text)
	}
	return protocol.Result{Summary: summary}, nil
}

func (w *Worker) comparer(task protocol.Task, tables [2]*report.Table, firings lab.Firings) (comparer, error) {
	before, after := tables[protocol.Before], tables[protocol.After]
	if task.Input == protocol.PickedLogs {
		return func(options report.Options) (*report.Report, error) {
			return report.CompareTables(before, after, options)
		}, nil
	}
	err := w.prepare(task.Experiment)
	return func(options report.Options) (*report.Report, error) {
		r, err := w.sides.Report(before, after, task.Coverage, options)
		r.Rules = w.sides.AddedRules(firings)
		return r, err
	}, err
}

// tables also adds what the rules did to firings.
func (w *Worker) tables(task protocol.Task, firings *lab.Firings) (tables [2]*report.Table, err error) {
	if task.Input == protocol.PickedLogs {
		for side, name := range task.Logs {
			tables[side], err = w.readLog(name)
			if err != nil {
				return tables, err
			}
		}
		return tables, nil
	}
	tables = [2]*report.Table{{}, {}}
	for decoder := json.NewDecoder(strings.NewReader(task.Records)); decoder.More(); {
		var program programRecords
		if err := decoder.Decode(&program); err != nil {
			return tables, err
		}
		firings.Add(program.Firings[protocol.Before], program.Firings[protocol.After])
		for side, records := range program.Records {
			tables[side].Add(records...)
		}
	}
	return tables, nil
}

func (w *Worker) readLog(name string) (*report.Table, error) {
	table, err := report.Read(w.files.Stream(name))
	switch {
	case errors.Is(err, report.ErrNoRecords):
		return nil, fmt.Errorf("%s %w", name, err)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return table, nil
}

var errTooLong = errors.New("the text is too long")

// boundedText takes no more than protocol.LongestReport.
type boundedText struct {
	text       []byte
	overflowed bool
}

func (b *boundedText) Write(more []byte) (int, error) {
	if len(b.text)+len(more) > protocol.LongestReport {
		b.overflowed = true
		return 0, errTooLong
	}
	b.text = append(b.text, more...)
	return len(more), nil
}

// format returns a report's text, or nothing if that is too long for the page.
func format(layout string, r *report.Report) (string, error) {
	var written boundedText
	err := report.Write(&written, layout, r)
	if written.overflowed {
		return "", nil
	}
	return string(written.text), err
}

func summaryOf(r *report.Report) *protocol.Summary {
	summary := &protocol.Summary{
		Lost:     programs(r.Lost),
		Gained:   programs(r.Gained),
		Unseen:   programs(r.Unseen),
		Rules:    rulesOf(r.Rules),
		Complete: r.Complete(),
		Covered:  fmt.Sprintf("Programs: %d compared, %d lost, %d gained.", r.Compared, len(r.Lost), len(r.Gained)),
	}
	if r.Coverage != nil {
		summary.Covered = r.Coverage.Summary() + "."
	}
	for _, caveat := range r.Caveats {
		summary.Caveats = append(summary.Caveats, caveat.String())
	}
	for i := range r.Measures {
		summary.Measures = append(summary.Measures, measureOf(&r.Measures[i]))
	}
	return summary
}

// rulesOf puts those that fired first. They share the bound on the length of a list.
func rulesOf(rules []report.AddedRule) protocol.List[protocol.AddedRule] {
	const leastShaders = 10
	mostShaders := max(leastShaders, protocol.MostListed/max(1, len(rules)))
	firedFirst := func(a, b report.AddedRule) int { return min(b.Fired, 1) - min(a.Fired, 1) }
	sorted := slices.SortedStableFunc(slices.Values(rules), firedFirst)
	return listOf(sorted, func(r report.AddedRule) protocol.AddedRule {
		shaders := listOf(r.Shaders[:min(len(r.Shaders), mostShaders)], func(site report.Site) protocol.Site {
			return protocol.Site{Program: protocol.Program{Name: site.Name, Stage: site.Stage}, Fired: site.Fired}
		})
		shaders.Count = len(r.Shaders)
		return protocol.AddedRule{
			Side: r.Side, Text: r.Text, Line: r.Line, Place: r.Place(), Outcome: r.Outcome(), Idle: r.Idle,
			Shaders: shaders,
		}
	})
}

func measureOf(m *report.Measure) protocol.Measure {
	helped, hurt := m.Changes()
	measure := protocol.Measure{
		Name:     m.Name,
		Total:    m.Total.String(),
		Affected: m.Affected.String(),
		Helped:   largest(helped),
		Hurt:     largest(hurt),
	}
	measure.HigherIsBetter = m.HigherIsBetter()
	if c := m.Confidence; c != nil {
		measure.Verdict = c.Verdict
		measure.ValueInterval = [2]float64{c.Value.Low, c.Value.High}
		measure.RelativeInterval = [2]float64{c.Relative.Low, c.Relative.High}
	}
	return measure
}

// largest counts changes, and lists those that are the largest for their program's size.
func largest(changes []report.Change) protocol.List[protocol.Change] {
	size := func(c report.Change) float64 { return math.Abs((c.After - c.Before) / c.Before) }
	if len(changes) > protocol.MostListed {
		slices.SortStableFunc(changes, func(a, b report.Change) int { return cmp.Compare(size(b), size(a)) })
	}
	return listOf(changes, func(c report.Change) protocol.Change {
		return protocol.Change{Program: protocol.Program(c.Key), Before: c.Before, After: c.After}
	})
}

func programs(keys []report.Key) protocol.List[protocol.Program] {
	return listOf(keys, func(key report.Key) protocol.Program { return protocol.Program(key) })
}

func listOf[From, To any](all []From, convert func(From) To) protocol.List[To] {
	list := protocol.List[To]{Count: len(all)}
	for _, item := range all[:min(len(all), protocol.MostListed)] {
		list.Items = append(list.Items, convert(item))
	}
	return list
}
