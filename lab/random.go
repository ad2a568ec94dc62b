package lab

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"nirlab/internal/randomglsl"
	"nirlab/internal/switches"
	"nirlab/lab/experiment"
	"nirlab/lab/internal/compile"
)

// Trial is a random program, with a random way to compile it.
type Trial struct {
	Source   experiment.Source
	Platform string
	Set      map[string]string
	Width    int // 0 for those that the back end keeps

	number uint64
	// later lists the targets that it may move to.
	later experiment.Platforms
}

// RandomTrial returns the trial that belongs to a number.
func RandomTrial(number uint64) *Trial { return RandomTrialAmong(number, platforms()) }

// RandomTrialAmong is RandomTrial on one of some targets, which are in the order of Platforms.
func RandomTrialAmong(number uint64, targets experiment.Platforms) *Trial {
	random := rand.New(rand.NewPCG(number, 1))
	chosen := random.IntN(len(targets))
	platform := targets[chosen]
	trial := &Trial{
		Source: randomSource(number),
		number: number,
		Set:    map[string]string{},
		Width:  pick(random, append([]int{0}, targetOf(platform).Backend.Widths()...)),
		later:  targets[chosen+1:],
	}
	trial.moveTo(platform)
	// Few changes keep the passes that are left busy; many leave them code that they seldom see.
	oneIn := pick(random, []int{3, 10, 30})
	for _, sw := range slices.Concat(platform.IRSwitches, platform.BackEndSwitches) {
		if value := randomValue(random, sw); random.IntN(oneIn) == 0 && value != sw.Default {
			trial.Set[sw.Name] = value
		}
	}
	return trial
}

func randomSource(number uint64) experiment.Source {
	return experiment.Source{Name: fmt.Sprintf("random-%d.shader_test", number), Text: randomglsl.Program(number)}
}

func randomValue(random *rand.Rand, sw switches.Switch) string {
	if sw.Values != nil {
		return pick(random, sw.Values)
	}
	const small = 8 // larger factors and limits make programs huge, and show no more
	usual, _ := strconv.Atoi(sw.Default)
	return strconv.Itoa(random.IntN(min(max(2*usual, small), sw.Max) + 1))
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// Verify looks for a miscompile in the trial, with the IR and the EU programs validated. While
// its platform lacks a stage or an operation that the program uses, the trial moves to a later one.
// If there is none, it takes another program.
func (t *Trial) Verify(inputs int) experiment.Verification {
	result := t.verify(inputs)
	for _, later := range t.later {
		if hasUnsupported(result.Diagnostics) && later.Name != t.Platform && !later.Estimated {
			t.moveTo(later)
			result = t.verify(inputs)
		}
	}
	// The spares lie far from any number that is counted up to.
	const mostSpares, spacing = 50, 1_000_000_000_000
	for spare := uint64(1); spare <= mostSpares && hasUnsupported(result.Diagnostics); spare++ {
		t.Source = randomSource(t.number + spare*spacing)
		result = t.verify(inputs)
	}
	return result
}

func (t *Trial) moveTo(target experiment.Platform) {
	t.Platform = target.Name
	t.Set[experiment.ReleaseSetting] = target.Release
	t.Set[experiment.DriverSetting] = target.Driver
}

func (t *Trial) verify(inputs int) experiment.Verification {
	compiler, err := NewCompiler(t.Platform, experiment.Config{Set: t.Set})
	if err != nil {
		return experiment.Verification{
			Name:        t.Source.Name,
			Diagnostics: []experiment.Diagnostic{compile.Diagnose(t.Source.Name, err)},
			Coverage:    experiment.FailedFile(t.Source.Name, err.Error()),
		}
	}
	compiler.Validate = true
	// The switches are no change to check, but a way to try the whole compiler.
	options := VerifyOptions{Inputs: inputs, Width: t.Width, MiscompilesOnly: true, Base: compiler}
	return compiler.Verify(t.Source, options)
}
