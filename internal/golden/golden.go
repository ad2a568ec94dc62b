// Package golden runs tests whose input and expected output share a file:
//
//	// set: loop_unroll.alternate=on
//	the input
//	-- want --
//	the output
//
// Where the output is the input itself, the second part is "-- unchanged --".
// "go test -update" rewrites the second parts; review the difference.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"nirlab/internal/ir"
	"nirlab/internal/switches"
)

var update = flag.Bool("update", false, "rewrite the expected output of golden tests")

const (
	wantMark      = "-- want --\n"
	unchangedMark = "-- unchanged --\n"
	setDirective  = "// set:"
)

// Transform turns a test's input into its output. It returns "" for an unchanged input.
type Transform func(t *testing.T, input string, settings switches.Settings) string

// Run makes a subtest of each file that matches the pattern.
func Run(t *testing.T, pattern string, transform Transform) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { runFile(t, path, transform) })
	}
}

func runFile(t *testing.T, path string, transform Transform) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	input, _, _ := strings.Cut(string(data), wantMark)
	input, _, _ = strings.Cut(input, unchangedMark)
	got := input + unchangedMark
	if output := transform(t, input, settingsOf(t, input)); output != "" {
		got = input + wantMark + output
	}
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if got != string(data) {
		t.Error(udiff.Unified("want", "got", string(data), got))
	}
}

func settingsOf(t *testing.T, input string) switches.Settings {
	var assignments []string
	for line := range strings.Lines(input) {
		if rest, ok := strings.CutPrefix(line, setDirective); ok {
			assignments = append(assignments, strings.Fields(rest)...)
		}
	}
	settings, err := switches.Parse(assignments)
	if err != nil {
		t.Fatal(err)
	}
	return settings
}

// RunPass is Run for a pass over each stage of IR text. The result must be
// valid, and the pass must report a change exactly when it made one.
func RunPass(t *testing.T, pattern string, pass func(*ir.Shader, switches.Settings) bool) {
	t.Helper()
	Run(t, pattern, func(t *testing.T, input string, settings switches.Settings) string {
		program, faults := ir.Parse(input)
		if faults != nil {
			t.Fatal(faults)
		}
		before, reported := program.String(), false
		for _, s := range program.Shaders {
			reported = pass(s, settings) || reported
			if err := s.Validate(); err != nil {
				t.Fatalf("%v\n%s", err, s)
			}
		}
		after := program.String()
		if reported != (after != before) {
			t.Errorf("the pass reported change=%v, which is wrong", reported)
		}
		if after == before {
			return ""
		}
		return after
	})
}
