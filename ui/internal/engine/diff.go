package engine

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"nirlab/internal/linediff"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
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
			from += linediff.Context
		}
		if end < len(rows) {
			to -= linediff.Context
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
