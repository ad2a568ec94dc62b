package engine

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"nirlab/internal/textfile"
	"nirlab/lab/report"
	"nirlab/ui/internal/protocol"
)

func (w *Worker) summarize(task protocol.Task) (protocol.Result, error) {
	logs, err := w.logs(task)
	if err != nil {
		return protocol.Result{}, err
	}
	whole, err := report.Compare(logs[0], logs[1], report.Options{})
	short, shortErr := report.Compare(logs[0], logs[1], report.Options{SummaryOnly: true, ChangesOnly: true})
	if err := errors.Join(err, shortErr); err != nil {
		return protocol.Result{}, errors.New("no program compiled on the side before")
	}
	summary := &protocol.Summary{Lost: programs(whole.Lost), Gained: programs(whole.Gained), Unseen: programs(whole.Unseen)}
	for _, measure := range whole.Measures {
		summary.Measures = append(summary.Measures, measureOf(measure))
	}
	for _, layout := range protocol.Layouts {
		compared := whole
		if layout.Short {
			compared = short
		}
		text, err := report.Format(layout.Format, compared)
		if err != nil {
			return protocol.Result{}, err
		}
		summary.Texts = append(summary.Texts, text)
	}
	return protocol.Result{Summary: summary}, nil
}

func (w *Worker) logs(task protocol.Task) (logs [2]report.Log, err error) {
	if task.Input == protocol.PickedLogs {
		for side, name := range task.Logs {
			if logs[side], err = w.readLog(name); err != nil {
				return logs, fmt.Errorf("%s: %w", name, err)
			}
		}
		return logs, nil
	}
	for decoder := json.NewDecoder(strings.NewReader(task.Records)); decoder.More(); {
		var sides [2][]report.Record
		if err := decoder.Decode(&sides); err != nil {
			return logs, err
		}
		for side, records := range sides {
			logs[side].Records = append(logs[side].Records, records...)
		}
	}
	return logs, nil
}

func (w *Worker) readLog(name string) (log report.Log, err error) {
	data, err := w.files.Read(name)
	if err != nil {
		return log, err
	}
	text, err := textfile.Decode(data)
	if log = report.ParseLog(text); err == nil && log.Records == nil {
		err = errors.New(`no line has the form "NAME - STAGE shader: 12 inst, ..."`)
	}
	return log, err
}

func measureOf(m report.Measure) protocol.Measure {
	measure := protocol.Measure{
		Name: m.Name, Total: m.Total.String(), Affected: m.Affected.String(), Helped: changesOf(m.Helped), Hurt: changesOf(m.Hurt),
	}
	if c := m.Confidence; c != nil {
		measure.Verdict = c.Verdict
		measure.ValueInterval = [2]float64{c.Value.Low, c.Value.High}
		measure.RelativeInterval = [2]float64{c.Relative.Low, c.Relative.High}
	}
	return measure
}

func changesOf(list []report.Change) (converted []protocol.Change) {
	for _, c := range list {
		converted = append(converted, protocol.Change{Program: protocol.Program(c.Key), Before: c.Before, After: c.After})
	}
	return converted
}

func programs(keys []report.Key) (converted []protocol.Program) {
	for _, key := range keys {
		converted = append(converted, protocol.Program(key))
	}
	return converted
}
