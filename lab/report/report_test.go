package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/golden"
	"nirlab/internal/switches"
)

func mustCompare(t *testing.T, before, after string, options Options) *Report {
	t.Helper()
	r, err := Compare(ParseLog(before), ParseLog(after), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func mustFormat(t *testing.T, format string, reports ...*Report) string {
	t.Helper()
	text, err := Format(format, reports...)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestLayouts(t *testing.T) {
	golden.Run(t, "testdata/*.txt", func(t *testing.T, input string, _ switches.Settings) string {
		before, after, _ := strings.Cut(input, "-- after --\n")
		r := mustCompare(t, before, after, Options{})
		var text string
		for _, format := range slices.DeleteFunc(Formats(), func(name string) bool { return name == "json" }) {
			text += "== " + format + "\n" + mustFormat(t, format, r)
		}
		return text
	})
}

func logs(measure string, pairs ...[2]float64) (before, after string) {
	for i, pair := range pairs {
		before += fmt.Sprintf("%d - CS shader: %v %s\r\n", i, pair[0], measure)
		after += fmt.Sprintf("%d - CS shader: %v %s\r\n", i, pair[1], measure)
	}
	return before, after
}

// The lines are those that Mesa's script printed for these five programs.
func TestPublishedStatistics(t *testing.T) {
	before, after := logs("sends",
		[2]float64{35, 26}, [2]float64{83, 50}, [2]float64{87, 50}, [2]float64{159, 72}, [2]float64{159, 72})
	got := mustFormat(t, "full", mustCompare(t, before, after, Options{SummaryOnly: true}))
	for _, want := range []string{
		"sends in affected programs: 523 -> 270 (-48.37%)",
		"helped: 5",
		"HURT: 0",
		"helped stats (abs) min: 9 max: 87 x̄: 50.60 x̃: 37",
		"helped stats (rel) min: 25.71% max: 54.72% x̄: 43.49% x̃: 42.53%",
		"95% mean confidence interval for sends value: -93.95 -7.25",
		"95% mean confidence interval for sends %-change: -58.48% -28.50%",
		"Sends are helped.",
	} {
		if !strings.Contains(got, want+"\n") {
			t.Errorf("no line %q in\n%s", want, got)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct {
		measure string
		pairs   [][2]float64
		want    string
	}{
		{"cycles", [][2]float64{{10, 9}, {10, 11}, {10, 9}, {10, 11}}, "value mean confidence interval includes 0"},
		{
			"cycles",
			[][2]float64{{2, 1}, {1000, 999}, {1000, 999}, {1000, 999}},
			"%-change mean confidence interval includes 0",
		},
		{"cycles", append(repeat(40, 10000, 9900), repeat(20, 1, 2)...), "disagree"},
		{"cycles", repeat(4, 10, 11), "Cycles are HURT."},
		{"threads", repeat(4, 10, 11), "Threads are helped."},
		{"étapes", repeat(4, 10, 9), "Étapes are helped."},
	} {
		before, after := logs(test.measure, test.pairs...)
		got := mustCompare(t, before, after, Options{}).Measures[0].Confidence.Verdict
		if !strings.Contains(got, test.want) {
			t.Errorf("got %q, want %q", got, test.want)
		}
	}
}

func repeat(n int, before, after float64) (pairs [][2]float64) {
	for range n {
		pairs = append(pairs, [2]float64{before, after})
	}
	return pairs
}

func TestNeighboursWithOneVerdictAreGrouped(t *testing.T) {
	var reports []*Report
	for i, figure := range []float64{9, 8, 7, 11, 10, 10} {
		before, after := logs("inst", repeat(4, 10, figure)...)
		reports = append(reports, mustCompare(t, before, after, Options{}))
		reports[i].Platform = string(rune('A' + i))
	}
	got := mustFormat(t, "brief", reports...)
	for _, want := range []string{
		"A, B, and C had similar results. (A shown)\ntotal instructions in shared programs: 40 -> 36",
		"\n\nD\ntotal",
		"\n\nNo changes on E or F.\n",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestChangedCodeIsCounted(t *testing.T) {
	before, after := ParseLog("a - VS shader: 1 inst"), ParseLog("a - VS shader: 1 inst")
	after.Records[0].Code = 1
	r, err := Compare(before, after, Options{})
	if err != nil || r.changed() || !strings.Contains(mustFormat(t, "brief", r), "figures did not: 1") {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestCompareTimes(t *testing.T) {
	// t(0.975, 4) = 2.776, so the margin is 2.776 * 1 * sqrt(2/3) / 10.
	got := CompareTimes([]float64{9, 10, 11}, []float64{11, 12, 13})
	want := "+20.0% ± 22.67% (n = 3, pooled s = 1)"
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParseLog(f *testing.F) {
	f.Add("a b - FS SIMD8 shader: 3 inst, 1:2 spills:fills, scheduled with mode lifo\nn - type: 1, gpr: 4\n" +
		"Thread 0 took 1.5 seconds")
	f.Fuzz(func(t *testing.T, text string) {
		if r, err := Compare(ParseLog(text), ParseLog(text), Options{}); err == nil && r.changed() {
			t.Error("a log differs from itself")
		}
	})
}

func TestALogFromAWebPageKeepsItsRecords(t *testing.T) {
	log := ParseLog("a\u00a0- VS shader:\u00a03\u00a0inst\rb – VS shader: 4 inst\r\n")
	if len(log.Records) != 2 {
		t.Errorf("got %+v", log)
	}
}
