package report

import (
	"bufio"
	"encoding/json"
	"iter"
	"slices"
	"strings"
)

// writeJSON writes what json.MarshalIndent would. The lists that grow with the logs are
// marshalled empty, and filled in an item at a time as their lines go by.
func writeJSON(out *bufio.Writer, reports []*Report) error {
	outlines := make([]Report, len(reports))
	var lists []iter.Seq[any] // in the order of the text
	for i, r := range reports {
		outlines[i] = *r
		outline := &outlines[i]
		outline.Measures = slices.Clone(r.Measures)
		for j := range outline.Measures {
			m := &outline.Measures[j]
			m.Helped, m.Hurt = []Change{}, []Change{}
			lists = append(lists, asAny(m.changes(helped)), asAny(m.changes(hurt)))
		}
		outline.Lost, outline.Gained = []Key{}, []Key{}
		lists = append(lists, asAny(slices.Values(r.Lost)), asAny(slices.Values(r.Gained)))
	}
	data, err := json.MarshalIndent(outlines, "", "  ")
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(data) + "\n") {
		field, rest, _ := strings.Cut(line, ": []")
		name := strings.TrimLeft(field, " ")
		if slices.Contains([]string{`"helped"`, `"hurt"`, `"lost"`, `"gained"`}, name) {
			_, _ = out.WriteString(field + ": ") // the writer keeps the first error for Flush
			if err := writeList(out, lists[0], strings.TrimSuffix(field, name)); err != nil {
				return err
			}
			lists = lists[1:]
			line = rest
		}
		_, _ = out.WriteString(line)
	}
	return nil
}

func writeList(out *bufio.Writer, items iter.Seq[any], indent string) error {
	start, end := "[", "[]"
	for item := range items {
		data, err := json.MarshalIndent(item, indent+"  ", "  ")
		if err != nil {
			return err
		}
		_, _ = out.WriteString(start + "\n  " + indent)
		_, _ = out.Write(data)
		start, end = ",", "\n"+indent+"]"
	}
	_, err := out.WriteString(end)
	return err
}

func asAny[T any](items iter.Seq[T]) iter.Seq[any] {
	return func(yield func(any) bool) {
		items(func(item T) bool { return yield(item) })
	}
}
