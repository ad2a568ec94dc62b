package report

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"nirlab/lab/experiment"
)

func mustCompareFiles(t *testing.T, before, after string, options Options) *Report {
	t.Helper()
	r, err := CompareTables(mustRead(t, before), mustRead(t, after), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestEveryLayoutSaysWhatItLeftOut(t *testing.T) {
	const plain = "a - FS shader: 9 inst, 2 sends\nb - VS shader: 5 inst, 1 sends\n"
	for _, test := range []struct {
		before, after string
		options       Options
		want          string
	}{
		{plain, "a - FS shader: 1 inst, 2 sends\n" + plain, Options{}, "repeated in the log after with other figures"},
		{plain, "a - FS shader: 9 inst\nb - VS shader: 5 inst, 1 sends", Options{}, "lack some measure on one side"},
		{plain, "a - FS shader: 9 inst\nb - VS shader: 5 inst", Options{}, "Measures that only the log before has"},
		{plain + "c - FS shader: 1", plain, Options{}, "Damaged records in the log before"},
		{
			plain,
			strings.Replace(plain, "9", "8", 1),
			Options{Measures: []string{"sends"}},
			"changed and were not asked for",
		},
		{plain, strings.Replace(plain, "9", "8", 1), Options{Stage: "VS"}, "other stages that changed"},
		{plain, "b - VS shader: 5 inst, 1 sends", Options{Stage: "VS"}, "other stages that changed"},
		{plain, "c - VS shader: 5 inst, 1 sends", Options{}, "no shader has figures on both sides"},
		{plain, "a - FS shader: 9 alu\nb - VS shader: 5 alu", Options{}, "no measure has figures on both sides"},
	} {
		test.options.ChangesOnly = true
		r := mustCompareFiles(t, test.before, test.after, test.options)
		for _, format := range Formats() {
			alone, several := mustFormat(t, format, r), mustFormat(t, format, r, r)
			bothSayIt := strings.Contains(alone, test.want) && strings.Contains(several, test.want)
			if !bothSayIt || strings.Contains(alone+several, "No changes") {
				t.Errorf("%s: want %q, and no clean verdict, in\n%s\n%s", format, test.want, alone, several)
			}
		}
	}
}

func TestTheLoopExclusionHidesNothing(t *testing.T) {
	options := Options{Measures: []string{"inst"}, ChangesOnly: true}
	r := mustCompareFiles(t, "a - FS shader: 23 inst, 1 loops", "a - FS shader: 142 inst, 0 loops", options)
	for _, format := range Formats() {
		text := mustFormat(t, format, r)
		isExcluded := !layouts[format].keepsLoops
		saysSo, showsFigures := strings.Contains(text, loopsChanged), strings.Contains(text, "23 -> 142")
		if saysSo != isExcluded || showsFigures == isExcluded || strings.Contains(text, "No changes") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestEveryLayoutCountsLostAndGained(t *testing.T) {
	const kept = "a - FS SIMD8 shader: 9 inst\n"
	before, after := kept+"a - FS SIMD16 shader: 9 inst", kept+"b - VS shader: 1 inst"
	r := mustCompareFiles(t, before, after, Options{SummaryOnly: true})
	for _, format := range Formats() {
		text := strings.ToLower(mustFormat(t, format, r))
		if !strings.Contains(text, "lost") || !strings.Contains(text, "gained") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestEveryLayoutShowsAnyMeasureThatChanged(t *testing.T) {
	r := mustCompareFiles(t, "a - FS shader: 9 inst, 64 code size", "a - FS shader: 9 inst, 80 code size", Options{})
	for _, format := range Formats() {
		if text := mustFormat(t, format, r); !strings.Contains(text, "code size") || !strings.Contains(text, "80") {
			t.Errorf("%s:\n%s", format, text)
		}
	}
}

func TestACutRecordLosesNoMeasureOfTheOthers(t *testing.T) {
	const first = "a - FS shader: 7 inst, 786 cycles, 2 sends"
	for length := range len(first) {
		before := first[:length] + "\nb - FS shader: 5 inst, 20 cycles, 1 sends"
		r := mustCompareFiles(t, before, first+"\nb - FS shader: 5 inst, 20 cycles, 3 sends", Options{})
		var names []string
		for _, m := range r.Measures {
			names = append(names, m.Name)
		}
		if !slices.Equal(names, []string{"instructions", "cycles", "sends"}) || r.Measures[2].Affected != (Pair{1, 3}) {
			t.Errorf("cut to %q: got %+v", first[:length], r.Measures)
		}
	}
}

func TestOnePathSpelledInTwoWays(t *testing.T) {
	log := func(folder string) string {
		return folder + "x/1.frag - FS shader: 1 inst\n" + folder + "y/1.frag - FS shader: 2 inst\n"
	}
	for _, test := range []struct {
		before, after string
		compared      int
	}{
		{log(""), log("./"), 2},
		{log("./db/"), log("db//./"), 2},
		{log("db/"), strings.ReplaceAll(log("./db/"), "/", `\`), 2},
		{log("/home/me/db/"), log(""), 2},
		{log("/home/me/db/"), log("../db/"), 2},
		{log("one-game/"), log("another/"), 0},
	} {
		r := mustCompareFiles(t, test.before, test.after, Options{})
		if r.Compared != test.compared || r.Complete() != (test.compared > 0) {
			t.Errorf("%q and %q: got %+v", test.before, test.after, r)
		}
	}
}

func TestMoreWavesAreBetter(t *testing.T) {
	r := mustCompare(t,
		"a - Shader Stats: VGPRS: 48 Max Waves: 10 (PS, W64)",
		"a - Shader Stats: VGPRS: 40 Max Waves: 12 (PS, W64)",
		Options{Measures: []string{"vgprs", "max_waves"}})
	if len(r.Measures) != 2 || len(r.Measures[0].Helped) != 1 || len(r.Measures[1].Helped) != 1 {
		t.Errorf("got %+v", r.Measures)
	}
}

func TestAChangeOfWidthIsOneShaderInTheFossilLayout(t *testing.T) {
	const header = csvTitles + "Subgroup size,Instructions\n"
	before := header + "a.foz,GRAPHICS,a1,SIMD16 fragment,16,120"
	after := header + "a.foz,GRAPHICS,a1,SIMD32 fragment,32,200"
	r := mustCompareFiles(t, before, after, Options{})
	const want = "Totals:\nInstrs: 120 -> 200 (+66.67%)\nSubgroup size: 16 -> 32 (+100.00%)\n"
	if got := mustFormat(t, "fossil", r); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestAPlatformThatLostShadersStandsAlone(t *testing.T) {
	const kept = "a - FS SIMD8 shader: %d inst\n"
	before, after := fmt.Sprintf(kept, 9), fmt.Sprintf(kept, 8)
	plain := mustCompare(t, before, after, Options{})
	lost := mustCompare(t, before+"a - FS SIMD16 shader: 9 inst", after, Options{})
	failed := mustCompare(t, before, after, Options{})
	failed.Coverage = new(experiment.FailedFile("b", "no"))
	if got := mustFormat(t, "brief", lost, plain, failed); strings.Contains(got, "similar") {
		t.Errorf("got\n%s", got)
	}
}

func TestCausesStayTextInMarkdownAndSpreadsheets(t *testing.T) {
	r := mustCompare(t, "a - FS shader: 1 inst", "a - FS shader: 1 inst", Options{})
	r.Coverage = new(experiment.FailedFile("@all", "=<b>"))
	if got := mustFormat(t, "markdown", r); !strings.Contains(got, "- 1 failed: ` =<b> `\n  - ` @all `\n") {
		t.Errorf("got\n%s", got)
	}
	if got := mustFormat(t, "csv", r); !strings.Contains(got, ",'@all,,'=<b>,failed,,\n") {
		t.Errorf("got\n%s", got)
	}
}

// randomLog has some of a few programs, with small figures, so that two often agree.
func randomLog(random *rand.Rand) (text string) {
	for _, key := range []string{"a - FS SIMD8", "a - FS SIMD16", "b - VS"} {
		if random.IntN(8) > 0 {
			text += fmt.Sprintf("%s shader: %d inst, %d loops, %d code size\n",
				key, 1+random.IntN(6)/5, random.IntN(6)/5, random.IntN(6)/5)
		}
	}
	return text + "c - VS shader: 1 inst, 0 loops, 1 code size\n"
}

func TestOnlyEqualLogsHaveNoChanges(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	equal := 0
	for range 1000 {
		before, after := randomLog(random), randomLog(random)
		options := Options{
			Measures:    [][]string{nil, {"inst"}, {"loops"}}[random.IntN(3)],
			Stage:       []string{"", "VS"}[random.IntN(2)],
			IgnoreLoops: random.IntN(2) == 0,
		}
		r := mustCompare(t, before, after, options)
		if before == after {
			equal++
		}
		for format := range layouts {
			if text := mustFormat(t, format, r, r); strings.Contains(text, "No changes") != (before == after) {
				t.Fatalf("%s, %+v:\n%s\n%s\n%s", format, options, before, after, text)
			}
		}
		want, err := json.MarshalIndent([]*Report{r, r}, "", "  ")
		if got := mustFormat(t, "json", r, r); err != nil || got != string(want)+"\n" {
			t.Fatalf("got %s, want %s", got, want)
		}
	}
	if equal == 0 {
		t.Error("no two logs were equal")
	}
}
