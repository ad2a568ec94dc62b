package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Coverage says what a verdict rests on. It counts shaders: each stage of a
// program is one, at however many SIMD widths it is compiled. A file whose
// stages are not known, such as one that cannot be read, counts as one.
type Coverage struct {
	// Compiled counts the shaders that have figures: in a comparison, on both sides.
	Compiled int `json:"compiled"`
	// Failed lists those that an error stopped, and Skipped those that were not tried.
	Failed  []Omission `json:"failed,omitempty"`
	Skipped []Omission `json:"skipped,omitempty"`
}

// Omission is a shader that has no figures.
type Omission struct {
	Name string `json:"name"`
	// Stage is as in a shader-db log, and empty where it is not known.
	Stage string `json:"stage,omitempty"`
	// Side is SideBefore or SideAfter if the other side does have figures.
	Side  string `json:"side,omitempty"`
	Line  int    `json:"line,omitempty"`
	Cause string `json:"cause"`
}

// The sides of an experiment.
const (
	SideBefore = "before"
	SideAfter  = "after"
)

// Place gives the file, and the line and stage where they are known.
func (o Omission) Place() string {
	place := o.Name
	if o.Line > 0 {
		place += fmt.Sprint(":", o.Line)
	}
	if o.Stage != "" {
		place += " " + o.Stage
	}
	return place
}

// FailedFile is the coverage of a file that could not be read.
func FailedFile(name, cause string) Coverage {
	return Coverage{Failed: []Omission{{Name: name, Cause: cause}}}
}

// SkippedFile is the coverage of a file that was passed over.
func SkippedFile(name, cause string) Coverage {
	return Coverage{Skipped: []Omission{{Name: name, Cause: cause}}}
}

// Add takes in the coverage of other sources.
func (c *Coverage) Add(other Coverage) {
	c.Compiled += other.Compiled
	c.Failed = append(c.Failed, other.Failed...)
	c.Skipped = append(c.Skipped, other.Skipped...)
}

// Complete reports whether nothing was left out.
func (c Coverage) Complete() bool { return len(c.Failed)+len(c.Skipped) == 0 }

// Summary gives the counts, as in "12 shaders compiled, 1 failed, 0 skipped".
func (c Coverage) Summary() string {
	noun := "shaders"
	if c.Compiled == 1 {
		noun = "shader"
	}
	return fmt.Sprintf("%d %s compiled, %d failed, %d skipped", c.Compiled, noun, len(c.Failed), len(c.Skipped))
}

// Cause is the shaders that were left out for one reason.
type Cause struct {
	// Outcome is "failed" or "skipped", with the side if it is only one: "failed only after".
	Outcome string     `json:"outcome"`
	Text    string     `json:"text"`
	Shaders []Omission `json:"shaders"`
}

// Causes groups what was left out. What befell only one side comes first, since the change did
// that. Then come failures before skips, and common causes before rare ones. The order in which
// sources were added does not matter.
func (c Coverage) Causes() []Cause {
	causes := slices.Concat(groupByCause("failed", c.Failed), groupByCause("skipped", c.Skipped))
	// A side's name sorts after the empty one.
	slices.SortStableFunc(causes, func(a, b Cause) int { return strings.Compare(b.Shaders[0].Side, a.Shaders[0].Side) })
	return causes
}

func groupByCause(outcome string, omissions []Omission) []Cause {
	sorted := slices.SortedStableFunc(slices.Values(omissions), func(a, b Omission) int {
		return cmp.Or(
			strings.Compare(a.Side, b.Side),
			strings.Compare(a.Cause, b.Cause),
			strings.Compare(a.Name, b.Name),
		)
	})
	var causes []Cause
	for i, omission := range sorted {
		if i == 0 || omission.Side != sorted[i-1].Side || omission.Cause != sorted[i-1].Cause {
			cause := Cause{Outcome: outcome, Text: omission.Cause}
			if omission.Side != "" {
				cause.Outcome += " only " + omission.Side
			}
			causes = append(causes, cause)
		}
		last := &causes[len(causes)-1]
		last.Shaders = append(last.Shaders, omission)
	}
	slices.SortStableFunc(causes, func(a, b Cause) int { return len(b.Shaders) - len(a.Shaders) })
	return causes
}
