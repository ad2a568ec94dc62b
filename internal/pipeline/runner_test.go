package pipeline

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"nirlab/internal/switches"
)

func mustPlan(t *testing.T, source string) *Plan[*toy] {
	t.Helper()
	planned, err := plan(newTable(), source)
	if err != nil {
		t.Fatal(err)
	}
	return planned
}

func runFrom(planned *Plan[*toy], at Place, text string, config Config) (*toy, error) {
	program := &toy{text: text}
	var runner Runner[*toy]
	runner.Start(planned, program, at, config)
	return program, runner.Finish()
}

func mustRun(t *testing.T, source, text string, config Config) *toy {
	t.Helper()
	program, err := runFrom(mustPlan(t, source), Start, text, config)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func (p *toy) expectSteps(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(p.steps, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestWhatRuns(t *testing.T) {
	for _, test := range []struct{ body, text, want string }{
		{"a_to_b b_to_c a_to_b", "a", "a_to_b! b_to_c! a_to_b"},
		{"repeat { a_to_b }", "aa", "a_to_b! a_to_b! a_to_b"},
		{"a_to_b if_changed { b_to_c }", "a", "a_to_b! b_to_c!"},
		{"a_to_b if_changed { b_to_c }", "b", "a_to_b"},
		{"{ a_to_b lower } if_changed { b_to_c }", "a", "a_to_b! lower b_to_c!"},
		{"a_to_b if_unchanged { lower } b_to_c", "a", "a_to_b! b_to_c!"},
		{"b_to_c if_unchanged { a_to_b }", "a", "b_to_c a_to_b!"},
		{"when long { a_to_b } b_to_c", "aa", "b_to_c"},
		{"when long { a_to_b } b_to_c", "aaa", "a_to_b! b_to_c!"},
		// A pass that has found nothing waits for a change.
		{"b_to_c b_to_c a_to_b b_to_c", "a", "b_to_c a_to_b! b_to_c!"},
		// Passes that undo each other are stopped.
		{"repeat { a_to_b b_to_a } seal", "a", strings.Repeat("a_to_b! b_to_a! ", toyRounds) + "seal!"},
	} {
		t.Run(test.body, func(t *testing.T) {
			mustRun(t, "phase p {"+test.body+"}", test.text, Config{}).expectSteps(t, test.want)
		})
	}
}

func TestSwitchesStopAllButLowerings(t *testing.T) {
	const source = "phase p { a_to_b b_to_c lower }"
	off := switches.Settings{"a_to_b": switches.Off, "lower": switches.Off}
	mustRun(t, source, "a", Config{Settings: off}).expectSteps(t, "b_to_c lower")
	mustRun(t, source, "a", Config{LoweringsOnly: true}).expectSteps(t, "lower")
}

func TestEachChangeDropsTheAnalysesThatItDoesNotKeep(t *testing.T) {
	if got := mustRun(t, "phase p { a_to_b lower b_to_c }", "a", Config{}).kept; !slices.Equal(got, []Analyses{0, 1}) {
		t.Errorf("kept %v", got)
	}
}

func TestAnErrorEndsTheRun(t *testing.T) {
	program, err := runFrom(mustPlan(t, "phase p { repeat { a_to_b fail } } phase q { seal }"), Start, "aa", Config{})
	program.expectSteps(t, "a_to_b!")
	if !errors.Is(err, errRefused) {
		t.Errorf("got %v", err)
	}
	_, err = runFrom(mustPlan(t, "phase p { spoil seal }"), Start, "a", Config{Validate: true})
	if err == nil || err.Error() != "invalid after spoil" {
		t.Errorf("got %v", err)
	}
}

func TestARunResumesFromEachOfItsSteps(t *testing.T) {
	planned := mustPlan(t, `
		phase p { lower repeat { shorten repeat { b_to_c if_changed { raise lower } } a_to_b } }
		phase q { { lower raise } if_changed { lower shorten } seal }`)
	changes := func(steps []string) []string {
		return slices.DeleteFunc(slices.Clone(steps), func(step string) bool { return !strings.HasSuffix(step, "!") })
	}
	whole, _ := runFrom(planned, Start, "abab", Config{})
	for i, place := range whole.places {
		position := planned.Position(place)
		at, known := planned.Find(position)
		rest, _ := runFrom(planned, at, whole.texts[i], Config{})
		if !known || rest.text != whole.text || !slices.Equal(changes(rest.steps), changes(whole.steps[i+1:])) {
			t.Errorf("from %+v: %v, want %v", position, rest.steps, whole.steps[i+1:])
		}
	}
}

func TestWhatLiesBehindAPlace(t *testing.T) {
	planned := mustPlan(t, "phase p { lower raise repeat { a_to_b b_to_c } } phase q { raise }")
	for position, want := range map[Position]string{
		{Phase: "p"}:                  "",
		{Phase: "p", After: "lower"}:  "lower",
		{Phase: "p", After: "b_to_c"}: "lower",
		{Phase: "q"}:                  "a_to_b b_to_c lower",
		{Phase: End}:                  "a_to_b b_to_c lower raise",
	} {
		at, known := planned.Find(position)
		if got := names(planned.Behind(at)); !known || got != want {
			t.Errorf("behind %+v lie %q, want %q", position, got, want)
		}
	}
	if _, known := planned.Find(Position{Phase: "p", After: "raise#2"}); known {
		t.Error("a mention of another phase was found")
	}
}

// varyings is an Interface that counts its versions.
type varyings struct {
	changes   int
	isSettled bool
}

func (v *varyings) IsSettled() bool { return v.isSettled }
func (v *varyings) Changed()        { v.changes++ }
func (v *varyings) Settle()         { v.isSettled = true }

func runStages(t *testing.T, planned *Plan[*toy], texts ...string) (stages []*toy, between varyings) {
	t.Helper()
	var runners []*Runner[*toy]
	for _, text := range texts {
		stage := &toy{text: text}
		runner := new(Runner[*toy])
		runner.Start(planned, stage, Start, Config{})
		stages = append(stages, stage)
		runners = append(runners, runner)
	}
	if err := RunStages(runners, &between); err != nil {
		t.Fatal(err)
	}
	return stages, between
}

func TestStagesMeetToLink(t *testing.T) {
	planned := mustPlan(t, "phase p { lower } link { repeat { drop_x if_changed { a_to_b } } } phase q { seal }")
	stages, between := runStages(t, planned, "xxa", "b")
	stages[0].expectSteps(t, "lower drop_x! a_to_b! drop_x! a_to_b drop_x seal!")
	stages[1].expectSteps(t, "lower drop_x! a_to_b drop_x! a_to_b drop_x seal!")
	if between != (varyings{changes: 2, isSettled: true}) {
		t.Errorf("the varyings are %+v", between)
	}
}
