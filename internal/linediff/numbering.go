package linediff

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"nirlab/lab/experiment"
)

// To ignore numbering is to allow one consistent renaming of values, and no more. The lines
// are matched by their text without numbers. A matched pair then counts as the same only
// if each of its values is, everywhere, matched with the same value of the other listing.
//
//	%3 = fsub %1, %2  |  %7 = fsub %5, %6    the same, if %1 is %5 and %2 is %6
//	%3 = fsub %1, %2  |  %7 = fsub %6, %5    a change

// unnumbered is a listing with the numbers taken out of its text.
type unnumbered struct {
	texts []string
	// values holds those of each line. A negative one is no serial number, and cannot be renamed.
	values [][]int32
}

// irValues returns the numbers that follow a per cent sign.
func irValues(line string) []int32 {
	var values []int32
	for _, rest := range strings.Split(line, "%")[1:] {
		digits := strings.TrimSuffix(rest, strings.TrimLeft(rest, "0123456789"))
		if number, err := strconv.Atoi(digits); err == nil {
			values = append(values, int32(number))
		}
	}
	return values
}

func unnumber(listing experiment.Listing) unnumbered {
	u := unnumbered{values: make([][]int32, len(listing.Lines))}
	copy(u.values, listing.Values)
	for i, text := range textsOf(listing) {
		u.texts = append(u.texts, withoutNumbering(text))
		u.values[i] = append(u.values[i], irValues(text)...)
	}
	return u
}

// keys describes each line by its text, and by the lines that its values come from. Those are
// described in the same way, or with shallow set, by their text alone.
func (u unnumbered) keys(shallow bool) []string {
	keys := make([]string, len(u.texts))
	origins := map[int32]string{}
	for i, text := range u.texts {
		hash := fnv.New64a()
		fmt.Fprint(hash, text)
		for _, value := range u.values[i] {
			fmt.Fprint(hash, " ", min(value, 0), origins[value])
		}
		keys[i] = string(hash.Sum(nil))
		origin := keys[i]
		if shallow {
			origin = text
		}
		for _, value := range u.values[i] {
			origins[value] = cmp.Or(origins[value], origin)
		}
	}
	return keys
}

// changesBeyondNumbering returns the ranges that differ, in order.
func changesBeyondNumbering(olderListing, newerListing experiment.Listing) []lcs.Diff {
	older, newer := unnumber(olderListing), unnumber(newerListing)
	// Many lines read alike without their numbers, so the surest matches are made first.
	differences := changes(older.keys(false), newer.keys(false))
	differences = narrow(differences, older.keys(true), newer.keys(true))
	differences = narrow(differences, older.texts, newer.texts)

	names := renaming{map[int32]int32{}, map[int32]int32{}}
	var found []lcs.Diff
	add := func(d lcs.Diff) {
		if last := len(found) - 1; last >= 0 && found[last].End == d.Start {
			found[last].End, found[last].ReplEnd = d.End, d.ReplEnd
		} else {
			found = append(found, d)
		}
	}
	a, b := 0, 0
	matchUpTo := func(end int) {
		for ; a < end; a, b = a+1, b+1 {
			if !names.extend(older.values[a], newer.values[b]) {
				add(lcs.Diff{Start: a, End: a + 1, ReplStart: b, ReplEnd: b + 1})
			}
		}
	}
	for _, d := range differences {
		matchUpTo(d.Start)
		add(d)
		a, b = d.End, d.ReplEnd
	}
	matchUpTo(len(older.texts))
	return found
}

// narrow searches each range that differs for lines whose keys are equal.
func narrow(differences []lcs.Diff, older, newer []string) []lcs.Diff {
	var found []lcs.Diff
	for _, whole := range differences {
		for _, part := range changes(older[whole.Start:whole.End], newer[whole.ReplStart:whole.ReplEnd]) {
			found = append(found, within(whole, part))
		}
	}
	return found
}

// renaming matches the values of two listings, one to one.
type renaming struct{ forward, backward map[int32]int32 }

// extend matches the values of two lines, and reports whether that agrees with all that went before.
// It matches what it can even so, or one changed operand would spread to every line that uses the result.
func (r renaming) extend(older, newer []int32) (agrees bool) {
	agrees = len(older) == len(newer)
	for i := range min(len(older), len(newer)) {
		a, b := older[i], newer[i]
		partner, aIsMatched := r.forward[a]
		_, bIsMatched := r.backward[b]
		switch {
		case a < 0 || b < 0:
			agrees = agrees && a == b
		case aIsMatched || bIsMatched:
			agrees = agrees && aIsMatched && partner == b
		default:
			r.forward[a] = b
			r.backward[b] = a
		}
	}
	return agrees
}

// withoutNumbering drops from a line what one inserted instruction changes in all
// later ones: the numbers of values, registers, blocks and labels, scoreboard
// annotations, and alignment.
func withoutNumbering(line string) string {
	line, _, _ = strings.Cut(line, "{ align")
	var key []byte
	word := 0 // where the current word starts in key
	for i := range len(line) {
		c := line[i]
		switch {
		case c == ' ' || c == '\t':
			word = len(key)
		case '0' <= c && c <= '9':
			if !numberedNames[string(key[word:])] {
				key = append(key, c)
			}
		case 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_' || c == '%':
			key = append(key, c)
		default:
			key = append(key, c)
			word = len(key)
		}
	}
	return string(key)
}

// numberedNames are the words that a mere serial number follows.
var numberedNames = map[string]bool{
	"%": true, "g": true, "m": true, "v": true, "vgrf": true, "b": true, "B": true, "LABEL": true,
}
