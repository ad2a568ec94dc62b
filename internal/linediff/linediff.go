// Package linediff finds where two listings differ, for the page and the command alike.
package linediff

import (
	"slices"

	"github.com/aymanbagabas/go-udiff/lcs"

	"nirlab/lab/experiment"
)

// refinements bounds how often changed ranges are searched again for lines in common.
const refinements = 200

// Of returns the ranges of lines that differ, in order.
func Of(older, newer experiment.Listing, ignoreNumbering bool) []lcs.Diff {
	if ignoreNumbering {
		return changesBeyondNumbering(older, newer)
	}
	return changes(textsOf(older), textsOf(newer))
}

// Same reports whether two listings are one program, with the same numbers.
func Same(older, newer experiment.Listing) bool { return slices.Equal(textsOf(older), textsOf(newer)) }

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
