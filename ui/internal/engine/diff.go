package engine

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

const (
	// contextLines stay in sight around a change when only changes are shown.
	contextLines = 3
	// refinements bounds how often changed ranges are searched again for lines in common.
	refinements = 200
)

// row is one line of a listing or a diff.
type row struct {
	mark byte
	experiment.Line
}

func rowsOf(listing experiment.Listing) []row {
	rows := make([]row, len(listing.Lines))
	for i, line := range listing.Lines {
		rows[i] = row{protocol.Same, line}
	}
	return rows
}

// textsOf returns the lines as they are compared. How far the pipeline has come is no part of the program.
func textsOf(listing experiment.Listing) []string {
	texts := make([]string, len(listing.Lines))
	for i, line := range listing.Lines {
		if !line.IsProgress() {
			texts[i] = line.Text
		}
	}
	return texts
}

// diffRows merges two listings, given the ranges that differ. The other lines show as in the newer.
func diffRows(older, newer []row, differences []lcs.Diff) []row {
	var merged []row
	add := func(mark byte, rows []row) {
		for _, r := range rows {
			r.mark = mark
			merged = append(merged, r)
		}
	}
	done := 0
	for _, change := range differences {
		add(protocol.Same, newer[done:change.ReplStart])
		add(protocol.Removed, older[change.Start:change.End])
		add(protocol.Added, newer[change.ReplStart:change.ReplEnd])
		done = change.ReplEnd
	}
	add(protocol.Same, newer[done:])
	return merged
}

// changes returns the ranges that differ, in order. The library gives up after a
// hundred edits and calls all the rest changed, so what it leaves is searched again.
func changes(a, b []string) []lcs.Diff {
	var found []lcs.Diff
	pending := []lcs.Diff{{End: len(a), ReplEnd: len(b)}} // a stack, with the first range on top
	budget := refinements * (len(a) + len(b))
	for len(pending) > 0 {
		whole := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		older, newer := a[whole.Start:whole.End], b[whole.ReplStart:whole.ReplEnd]
		budget -= len(older) + len(newer)
		if budget < 0 {
			found = append(found, whole)
			continue
		}
		parts := lcs.DiffLines(older, newer)
		if len(parts) == 1 && parts[0] == (lcs.Diff{End: len(older), ReplEnd: len(newer)}) {
			found = append(found, whole)
			continue
		}
		for i := len(parts) - 1; i >= 0; i-- {
			pending = append(pending, within(whole, parts[i]))
		}
	}
	return found
}

// within returns a part of a range, counted from the start of the listings.
func within(whole, part lcs.Diff) lcs.Diff {
	return lcs.Diff{
		Start: whole.Start + part.Start, End: whole.Start + part.End,
		ReplStart: whole.ReplStart + part.ReplStart, ReplEnd: whole.ReplStart + part.ReplEnd,
	}
}

// onlyChanges replaces each long run of unchanged rows by a row that counts them.
func onlyChanges(rows []row) []row {
	var kept []row
	for start := 0; start < len(rows); {
		end := start
		for end < len(rows) && rows[end].mark == protocol.Same {
			end++
		}
		from, to := start, end
		if start > 0 {
			from += contextLines
		}
		if end < len(rows) {
			to -= contextLines
		}
		if to-from > 1 {
			kept = append(kept, rows[start:from]...)
			note := experiment.Line{Text: fmt.Sprintf("// %d unchanged lines", to-from)}
			kept = append(kept, row{protocol.Skipped, note})
			start = to
		}
		end = min(end+1, len(rows))
		kept = append(kept, rows[start:end]...)
		start = end
	}
	return kept
}

func countMarks(rows []row) protocol.Changes {
	var count protocol.Changes
	for _, r := range rows {
		switch r.mark {
		case protocol.Added:
			count.Added++
		case protocol.Removed:
			count.Removed++
		}
	}
	return count
}

func pack(rows []row, instructionSet string) *protocol.Rows {
	packed := &protocol.Rows{
		InstructionSet: instructionSet,
		SourceLines:    make([]int32, len(rows)),
		Stalls:         make([]int, len(rows)),
	}
	lines, marks := make([]string, len(rows)), make([]byte, len(rows))
	for i, r := range rows {
		lines[i] = r.Text
		marks[i] = r.mark
		packed.SourceLines[i] = r.Source
		packed.Stalls[i] = r.Stall
	}
	packed.Text = strings.Join(lines, "\n")
	packed.Marks = string(marks)
	return packed
}
