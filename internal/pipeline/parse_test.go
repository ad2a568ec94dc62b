package pipeline

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"nirlab/internal/diag"
	"nirlab/internal/limits"
)

// expectFault compares an error with "LINE:COLUMN text", of which the end may be left out. An empty one is none.
func expectFault(t *testing.T, source string, err error, want string) {
	t.Helper()
	got := ""
	if fault, hasPlace := errors.AsType[diag.Diagnostic](err); hasPlace {
		got = fmt.Sprintf("%d:%d %s", fault.Line, fault.Column, fault.Text)
	} else if err != nil {
		got = "no place: " + err.Error()
	}
	if !strings.HasPrefix(got, want) || want == "" && got != "" {
		t.Errorf("%.80q\n got %s\nwant %s", source, got, want)
	}
}

func TestBadTextIsRefusedAtItsPlace(t *testing.T) {
	for source, want := range map[string]string{
		"# nothing":                           "1:1 there is no pass to run",
		"define d { a_to_b }":                 "1:20 there is no pass to run",
		"a_to_b":                              "1:1 expected `phase`, `link`, `back_end` or `define`",
		"phase { a_to_b }":                    `1:7 expected a name after ` + "`phase`" + `, not "{"`,
		"phase p":                             "1:8 expected `{`, but the text ends",
		"phase p {\n repeat {\n}\nphase q {}": "1:9 this `{` is not closed by line 4",
		"phase p { } }":                       "1:13 this `}` closes nothing",
		"phase p { }\nphase p { }":            "2:7 p is on line 1 already",
		"phase p { if_changed { } }":          "1:11 `if_changed` goes straight after",
		"phase p { a_to_b() }":                `1:17 expected a pass, not "("`,
		"phase p { # 😀\r\n  a_to_b é }":       `2:10 expected a pass, not "é"`,
		"phase p { a_to_d }":                  `1:11 the IR has no pass "a_to_d"; the nearest is a_to_b`,
		"phase p { nir_opt_seal }":            `1:11 the IR has no pass "nir_opt_seal"; here it is called seal`,
		"phase p { when lung { } }":           `1:16 the IR has no condition "lung"; the nearest is long`,
		"define d { d } phase p { d }":        "1:12 d can be used only below its definition",
		"define seal { } phase p { }":         "1:8 seal is a pass, so a definition needs another name",
		"phase p { drop_x }":                  "1:11 drop_x works on all stages at once",
		"link { a_to_b }":                     "1:8 a_to_b works on one stage",
		"link { { drop_x } if_changed { } }":  "1:19 in `link`, `if_changed` follows a single pass",
		"back_end other { }":                  "1:1 the pipeline has no order for the passes of the IR",
	} {
		_, err := plan(newTable(), source)
		expectFault(t, source, err, want)
	}
}

func TestLimits(t *testing.T) {
	nested := func(opening string, depth int) string {
		return "phase p {" + strings.Repeat(opening, depth) + strings.Repeat("}", depth+1)
	}
	doubling := "define d0 { a_to_b a_to_b a_to_b a_to_b }"
	for i := range 8 {
		doubling += fmt.Sprintf("define d%d { %s }", i+1, strings.Repeat(fmt.Sprintf("d%d ", i), 10))
	}
	for source, want := range map[string]string{
		strings.Repeat(" ", limits.PipelineBytes+1): "longer than the limit",
		nested("{", 100_000):                        "blocks nest deeper",
		nested("repeat {", limits.PipelineLoops+1):  "loops nest deeper",
		doubling + "phase p { d8 }":                 "with its definitions written out",
	} {
		if _, err := plan(newTable(), source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", source, err, want)
		}
	}
}

func TestTextAsPeopleSaveItRunsAlike(t *testing.T) {
	const clean = "# a comment {\nphase p {\n  a_to_b\n  b_to_c\n}\n"
	for _, source := range []string{
		clean,
		"\ufeff" + clean,
		strings.ReplaceAll(clean, "\n", "\r\n"),
		strings.ReplaceAll(clean, "\n", "\r"),
		strings.ReplaceAll(clean, " ", "\u00a0\t"),
		"phase p{a_to_b,b_to_c;}",
	} {
		if got := mustRun(t, source, "a", Config{}); got.text != "c" {
			t.Errorf("%q gives %q", source, got.text)
		}
	}
}

func TestAUsersTextLeavesTheRestToTheTarget(t *testing.T) {
	backEnd := newTable()
	backEnd.BackEnd = "toy"
	base := MustParse("phase p { a_to_b } back_end toy { seal }")
	for source, want := range map[string][2]string{
		"phase q { raise }":       {"raise", "seal"},
		"back_end toy { lower }":  {"a_to_b", "lower"},
		"back_end scalar { any }": {"a_to_b", "seal"},
	} {
		text, err := ParseOver(source, base)
		if err != nil {
			t.Fatal(err)
		}
		for i, table := range []*Table[*toy]{newTable(), backEnd} {
			if got, err := table.Plan(text); err != nil || !got.Mentions(want[i]) {
				t.Errorf("%q: %s is not planned (%v)", source, want[i], err)
			}
		}
	}
	_, err := ParseOver("back_end tox { }", base)
	expectFault(t, "a misspelled back end", err, `1:10 there is no back end "tox"; the nearest is toy`)
}

func TestAnyWordsGiveAPlanOrAPlace(t *testing.T) {
	words := strings.Fields("phase link define back_end repeat when if_changed { { { } } } d long a_to_b seal drop_x")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		source := []string{"phase p {", "link {", "define d {"}[random.IntN(3)]
		for range random.IntN(10) {
			source += " " + words[random.IntN(len(words))]
		}
		source += " }"
		planned, err := plan(newTable(), source)
		if err == nil {
			runStages(t, planned, "axa", "xb")
		} else if fault, _ := errors.AsType[diag.Diagnostic](err); fault.Line != 1 || fault.Column == 0 {
			t.Fatalf("%q: %v has no place", source, err)
		}
	}
}
