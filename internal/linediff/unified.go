package linediff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"nirlab/lab/experiment"
)

// Context is the number of lines that stay in sight on each side of a change.
const Context = 3

// Unified returns the hunks of a unified diff, without its two headings. Lines that count as the same are the newer's.
func Unified(older, newer experiment.Listing, ignoreNumbering bool) string {
	older.Lines = slices.DeleteFunc(slices.Clone(older.Lines), experiment.Line.IsProgress)
	newer.Lines = slices.DeleteFunc(slices.Clone(newer.Lines), experiment.Line.IsProgress)
	var text strings.Builder
	for differences := Of(older, newer, ignoreNumbering); len(differences) > 0; {
		near := 1
		for near < len(differences) && differences[near].Start-differences[near-1].End <= 2*Context {
			near++
		}
		writeHunk(&text, older.Lines, newer.Lines, differences[:near])
		differences = differences[near:]
	}
	return text.String()
}

func writeHunk(text *strings.Builder, older, newer []experiment.Line, differences []lcs.Diff) {
	write := func(mark string, lines []experiment.Line) {
		for _, line := range lines {
			text.WriteString(mark + line.Text + "\n")
		}
	}
	first, last := differences[0], differences[len(differences)-1]
	above := min(Context, first.Start)
	below := min(Context, len(older)-last.End)
	fmt.Fprintf(text, "@@ -%s +%s @@\n",
		span(first.Start-above, last.End+below), span(first.ReplStart-above, last.ReplEnd+below))
	done := first.ReplStart - above
	for _, d := range differences {
		write(" ", newer[done:d.ReplStart])
		write("-", older[d.Start:d.End])
		write("+", newer[d.ReplStart:d.ReplEnd])
		done = d.ReplEnd
	}
	write(" ", newer[done:done+below])
}

// span counts lines from 1. An empty one is named by the line before it.
func span(start, end int) string {
	if start == end {
		return fmt.Sprint(start, ",0")
	}
	return fmt.Sprint(start+1, ",", end-start)
}
