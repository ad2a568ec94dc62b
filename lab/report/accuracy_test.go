package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

func tableOf(t *testing.T, lines ...string) *Table {
	t.Helper()
	table, err := Read(strings.NewReader(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestAccuracyFigures(t *testing.T) {
	// Eleven variants of 100 instructions. Five are exact, and the rest are off by 1, -2, 3, -4, 5 and -6.
	var mesa, ours, files []string
	for i, count := range []int{100, 100, 100, 100, 100, 101, 98, 103, 96, 105, 94} {
		files = append(files, fmt.Sprint("s", i))
		mesa = append(mesa, fmt.Sprintf("s%d - FS SIMD8 shader: 100 inst, 7 cycles", i))
		ours = append(ours, fmt.Sprintf("s%d - FS SIMD8 shader: %d inst, 1 sends", i, count))
	}
	mesa = append(mesa, "s0 - FS SIMD16 shader: 9 inst", "s1 - VS SIMD8 shader: 9 inst")
	ours = append(ours, "s2 - FS SIMD32 shader: 9 inst", "s3 - GS SIMD8 shader: 9 inst")
	a, err := CompareWithMesa(tableOf(t, mesa...), tableOf(t, ours...), files, AccuracyOptions{Worst: 2})
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprintf("%d %d %d %d %v %v %v", a.Shaders, a.Compiled, a.SameWidths, a.Compared,
		a.OnlyMesa, a.OnlyNirlab, a.Caveats)
	const want = "12 11 9 11 [s0 FS SIMD16 s1 VS SIMD8] [s2 FS SIMD32] " +
		"[Variants of shaders that the log does not have: 1 (s3 GS SIMD8)]"
	if got != want || len(a.Measures) != 1 {
		t.Fatalf("got %s, and %d measures", got, len(a.Measures))
	}
	m := a.Measures[0]
	got = fmt.Sprintf("%.3f %.3f %.3f %.4f %s %s", m.Equal, m.Median, m.P90, m.Summed, m.Worst[0].Name, m.Worst[1].Name)
	if got != "0.455 0.010 0.050 0.0191 s10 s9" {
		t.Errorf("got %s", got)
	}
}

func TestMatchFiles(t *testing.T) {
	for _, test := range []struct{ logged, given, want string }{
		{"db/a/1 db/b/1", "./db/a/1", "db/a/1=./db/a/1"},
		{"db/a/1 db/b/1", "/home/me/db/b/1", "db/b/1=/home/me/db/b/1"},
		{"/ci/db/a/1 /ci/db/a/2 /ci/db/b/1", "1 2", "/ci/db/a/1=1 /ci/db/a/2=2"},
		{`C:\db\a\1 C:\db\a\2`, "/home/a/1 /home/a/2", "C:/db/a/1=/home/a/1 C:/db/a/2=/home/a/2"},
		// Every game has a file 1.
		{"db/a/1 db/b/1", "1", ""},
		{"db/a/1", "db/c/1", ""},
		{"db/a/1 db/a/2 other/c/1", "db/a/1 db/a/2 db/c/1", "db/a/1=db/a/1 db/a/2=db/a/2"},
	} {
		var lines, pairs []string
		for name := range strings.FieldsSeq(test.logged) {
			lines = append(lines, name+" - FS SIMD8 shader: 1 inst")
		}
		fileOf := matchFiles(sideOf(tableOf(t, lines...)), strings.Fields(test.given))
		for _, name := range slices.Sorted(maps.Keys(fileOf)) {
			pairs = append(pairs, name+"="+fileOf[name])
		}
		if got := strings.Join(pairs, " "); got != test.want {
			t.Errorf("%s in %s: got %q, want %q", test.given, test.logged, got, test.want)
		}
	}
}
