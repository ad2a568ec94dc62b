package engine

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/linediff"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

func plainListing(lines []string) (listing experiment.Listing) {
	for _, line := range lines {
		listing.Lines = append(listing.Lines, experiment.Line{Text: line})
	}
	return listing
}

func plainDiff(olderLines, newerLines []string) []row {
	older, newer := plainListing(olderLines), plainListing(newerLines)
	return diffRows(rowsOf(older), rowsOf(newer), linediff.Of(older, newer, false))
}

func TestDiffHoldsBothListings(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	listing := func() []string {
		lines := make([]string, random.IntN(400))
		for i := range lines {
			lines[i] = fmt.Sprint(random.IntN(12))
		}
		return lines
	}
	for range 100 {
		older, newer := listing(), listing()
		var gotOlder, gotNewer []string
		for _, r := range plainDiff(older, newer) {
			if r.mark != protocol.Added {
				gotOlder = append(gotOlder, r.Text)
			}
			if r.mark != protocol.Removed {
				gotNewer = append(gotNewer, r.Text)
			}
		}
		if !slices.Equal(gotOlder, older) || !slices.Equal(gotNewer, newer) {
			t.Fatalf("the diff of %v and %v holds %v and %v", older, newer, gotOlder, gotNewer)
		}
	}
}

func TestDiffStaysSmallWithManyScatteredChanges(t *testing.T) {
	var older, newer []string
	for i := range 3000 {
		older = append(older, fmt.Sprint(i))
		newer = append(newer, fmt.Sprint(i))
		if i%5 == 0 {
			newer[i] = "changed"
		}
	}
	got := countMarks(plainDiff(older, newer))
	if want := (protocol.Changes{Added: 600, Removed: 600}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyChanges(t *testing.T) {
	older := strings.Fields("a b c d e f g h i j k l m n o p q r s t")
	newer := strings.Fields("a b c d e f G h i j k l m n o p q s t")
	var got []string
	for _, r := range onlyChanges(plainDiff(older, newer)) {
		got = append(got, strings.TrimSpace(string(r.mark)+r.Text))
	}
	const want = "@// 3 unchanged lines|d|e|f|-g|+G|h|i|j|@// 4 unchanged lines|o|p|q|-r|s|t"
	if strings.Join(got, "|") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, "|"), want)
	}
}

func TestCondenseKeepsPeaksAndSpills(t *testing.T) {
	profile := experiment.Profile{Live: make([]int, 10*plotColumns), Scratch: []int{10*plotColumns - 1}}
	profile.Live[25] = 99
	columns := condense(profile).Columns
	keepsPeak := len(columns) == plotColumns && columns[2].Live == 99 && columns[3].Live == 0
	if !keepsPeak || !columns[plotColumns-1].Scratch || columns[0].Scratch {
		t.Errorf("got %d columns: %v ... %v", len(columns), columns[:4], columns[len(columns)-1])
	}
}
