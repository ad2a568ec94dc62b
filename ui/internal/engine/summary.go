package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

// outcome is what a report is made from: the records of one platform, or two logs.
type outcome struct {
	// sides is nil for logs.
	sides         *lab.Comparison
	before, after *report.Table
	coverage      experiment.Coverage
	firings       lab.Firings
}

func (o *outcome) add(program programRecords) {
	if program.IsSame {
		program.After = program.Before
	}
	o.before.Add(program.Before...)
	o.after.Add(program.After...)
	o.coverage.Add(program.Coverage)
	o.firings.Add(program.Firings[protocol.Before], program.Firings[protocol.After])
}

// report drops the error, which is only ever about options that name measures or a stage.
func (o *outcome) report(options report.Options) *report.Report {
	if o.sides == nil {
		r, _ := report.CompareTables(o.before, o.after, options)
		return r
	}
	r, _ := o.sides.Report(o.before, o.after, o.coverage, options)
	r.Rules = o.sides.AddedRules(o.firings)
	return r
}

func (w *Worker) summarize(task protocol.Task) (protocol.Result, error) {
	read := w.readRecords
	if task.Input == protocol.PickedLogs {
		read = w.readLogs
	}
	outcomes, err := read(task)
	if err != nil {
		return protocol.Result{}, err
	}
	var whole, short []*report.Report
	for _, o := range outcomes {
		whole = append(whole, o.report(report.Options{}))
		short = append(short, o.report(report.Options{SummaryOnly: true, ChangesOnly: true}))
	}
	if !slices.ContainsFunc(whole, func(r *report.Report) bool { return r.NoVerdict == "" }) {
		return protocol.Result{Error: whole[0].NoVerdict, Coverage: outcomes[0].coverage}, nil
	}
	summary := summaryOf(whole, task.Platforms)
	summary.UsualFormat = outcomes[0].before.Layout()
	for i, layout := range protocol.Layouts {
		reports := whole
		if layout.Short {
			reports = short
		}
		summary.Texts[i], err = format(layout.Format, reports)
		if err != nil {
			return protocol.Result{}, err
		}
	}
	return protocol.Result{Summary: summary}, nil
}

func (w *Worker) readRecords(task protocol.Task) (outcomes []*outcome, err error) {
	if err := w.prepare(task); err != nil {
		return nil, err
	}
	for _, sides := range w.pairs {
		o := &outcome{sides: sides.Comparison, before: &report.Table{}, after: &report.Table{}}
		o.coverage.Add(task.Coverage)
		outcomes = append(outcomes, o)
	}
	for decoder := json.NewDecoder(strings.NewReader(task.Records)); decoder.More(); {
		var platforms []programRecords
		if err := decoder.Decode(&platforms); err != nil {
			return nil, err
		}
		for i, program := range platforms {
			outcomes[i].add(program)
		}
	}
	return outcomes, nil
}

func (w *Worker) readLogs(task protocol.Task) ([]*outcome, error) {
	before, err := w.readLog(task.Logs[protocol.Before])
	if err != nil {
		return nil, err
	}
	after, err := w.readLog(task.Logs[protocol.After])
	return []*outcome{{before: before, after: after}}, err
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
func format(layout string, reports []*report.Report) (string, error) {
	var written boundedText
	err := report.Write(&written, layout, reports...)
	if written.overflowed {
		return "", nil
	}
	return string(written.text), err
}
