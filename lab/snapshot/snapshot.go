// Package snapshot is the stored form of an experiment, with the results that
// its author saw. Every release reads the snapshots of all earlier ones. The
// package links no compiler.
package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Version is the format that this release writes.
const Version = 2

// Snapshot is an experiment as its author saw it.
type Snapshot struct {
	Version int    `json:"version"`
	Engine  string `json:"engine"`
	Title   string `json:"title,omitempty"`
	// Experiment spells out every switch, so that a change of defaults does not change it.
	Experiment experiment.Experiment `json:"experiment"`
	// View says what the page showed. A reader ignores the keys that it does not know.
	View    map[string]string `json:"view,omitempty"`
	Results Results           `json:"results"`
}

// Results are what the engine gave for the first source, and for a corpus.
type Results struct {
	Before []Figures `json:"before"`
	After  []Figures `json:"after"`
	// Coverage says which of the first source's shaders have no figures. Format 1 has none.
	Coverage *experiment.Coverage `json:"coverage,omitempty"`
	// Messages are the errors and warnings about that source and about the rules.
	Messages []string `json:"messages,omitempty"`
	Corpus   *Corpus  `json:"corpus,omitempty"`
}

// HasFigures reports whether a source was run, even if nothing of it compiled.
func (r Results) HasFigures() bool { return r.Before != nil || r.After != nil }

// Summaries says in a line each what the results for the source and for the corpus cover.
func (r Results) Summaries() []string {
	var list []string
	if r.Coverage != nil {
		list = append(list, r.Coverage.Summary()+".")
	}
	if r.Corpus != nil && r.Corpus.Covered != "" {
		list = append(list, r.Corpus.Covered)
	}
	return list
}

// Caveats says what the table of figures covers, and why it lacks anything.
func (r Results) Caveats() []string {
	if r.Coverage == nil {
		return r.Messages
	}
	list := []string{r.Coverage.Summary() + "."}
	for _, cause := range r.Coverage.Causes() {
		namesCause := func(message string) bool { return strings.Contains(message, cause.Text) }
		isInMessages := slices.ContainsFunc(r.Messages, namesCause)
		for _, shader := range cause.Shaders {
			line := shader.Place() + " " + cause.Outcome
			if !isInMessages {
				line += ": " + cause.Text
			}
			list = append(list, line)
		}
	}
	return append(list, r.Messages...)
}

// Figures are the statistics of one variant, such as "FS SIMD16".
type Figures struct {
	Program  string               `json:"program"`
	Measures []experiment.Measure `json:"measures"`
}

// FiguresOf flattens one side's stages.
func FiguresOf(stages []experiment.Stage) []Figures {
	list := []Figures{}
	for _, stage := range stages {
		for _, variant := range stage.Variants {
			list = append(list, Figures{strings.TrimSpace(stage.Name + " " + variant.Name), variant.Measures})
		}
	}
	return list
}

// Corpus is the report on a corpus or on two logs. A snapshot holds neither: unless
// it was the built-in corpus, the run cannot be repeated from the snapshot alone.
type Corpus struct {
	BuiltIn  bool   `json:"builtIn"`
	Programs int    `json:"programs"`
	Report   string `json:"report"`
	// Covered says in a sentence how much the report rests on.
	Covered string `json:"covered,omitempty"`

	// The rest is what the command that prints the report needs. Format 1 has none of it.

	// Platforms lists the chips, if there were several. They take the place of the experiment's.
	Platforms []string `json:"platforms,omitempty"`
	// Paths names the author's files and folders. With Logs, they are the logs before and after.
	Paths []string `json:"paths,omitempty"`
	Logs  bool     `json:"logs,omitempty"`
	// Defines are as in a source, and IncludeFolders are where #include looked.
	Defines        string   `json:"defines,omitempty"`
	IncludeFolders []string `json:"includeFolders,omitempty"`
	// Format is the report's layout. A Short report has no single shaders and no unchanged measures.
	Format string `json:"format,omitempty"`
	Short  bool   `json:"short,omitempty"`
}

// SameReport reports whether today's text is the recorded one. Format 1 had no word of what a report covers.
func (c *Corpus) SameReport(today string) bool {
	if c.Covered == "" {
		return strings.Contains(today, strings.TrimSpace(c.Report))
	}
	return today == c.Report
}

// OfLogs reports whether the snapshot is a comparison of two logs. It then has no experiment.
func (s *Snapshot) OfLogs() bool { return s.Results.Corpus != nil && s.Results.Corpus.Logs }

// firstTarget is what a snapshot of format 1 was compiled with, which it does not say.
var firstTarget = map[string]string{experiment.ReleaseSetting: "22.3", experiment.DriverSetting: "gl"}

// PinFirstTarget returns the settings of a side from before a side had a target of its own, with the target that it
// had.
func PinFirstTarget(set map[string]string) map[string]string {
	pinned := maps.Clone(firstTarget)
	maps.Copy(pinned, set)
	return pinned
}

// Pinned returns the experiment to run, whatever the snapshot's format. It names the release that the author used.
func (s *Snapshot) Pinned() experiment.Experiment {
	e := s.Experiment
	if s.Version == 1 {
		e.Before.Set = PinFirstTarget(e.Before.Set)
		e.After.Set = PinFirstTarget(e.After.Set)
	}
	return e
}

// Platform names the chip, the chips before and after, or those of a report that stands alone.
func (s *Snapshot) Platform() string {
	if corpus := s.Results.Corpus; corpus != nil && len(corpus.Platforms) > 0 && len(s.Experiment.Sources) == 0 {
		return strings.Join(corpus.Platforms, ", ")
	}
	return s.setting(experiment.PlatformSetting, s.Experiment.Platform)
}

// Target names the release too, as in "tgl, Mesa 22.3 → 26.1".
func (s *Snapshot) Target() string {
	return s.Platform() + ", Mesa " + s.setting(experiment.ReleaseSetting, "default")
}

// setting gives the value that both sides have, or that before and that after.
func (s *Snapshot) setting(name, usual string) string {
	e := s.Pinned()
	before := cmp.Or(e.Before.Set[name], usual)
	after := cmp.Or(e.After.Set[name], usual)
	if before != after {
		return before + " → " + after
	}
	return before
}

// stored is a snapshot as JSON has it. A base that both sides share is there once, since it is most of a link.
type stored struct {
	Snapshot
	Base string `json:"base,omitempty"`
}

// JSON returns the canonical form: equal snapshots give equal bytes.
func (s *Snapshot) JSON() []byte {
	form := stored{Snapshot: *s}
	if e := &form.Experiment; e.Before.Base == e.After.Base {
		form.Base = e.After.Base
		e.Before.Base, e.After.Base = "", ""
	}
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(form); err != nil {
		panic(err) // it holds only strings, integers and booleans
	}
	return data.Bytes()
}

// Heading returns the title, or else says what the experiment is about.
func (s *Snapshot) Heading() string {
	switch {
	case s.Title != "":
		return s.Title
	case len(s.Experiment.Sources) > 0:
		return s.Experiment.Sources[0].Name + " on " + s.Platform()
	case s.OfLogs():
		return strings.Join(s.Results.Corpus.Paths, " → ")
	case s.Results.Corpus != nil:
		return "A corpus on " + s.Platform()
	}
	return "Switches and rules for " + s.Platform()
}

// Differences lists what differs between the sides, as in "cse: on → off".
func (s *Snapshot) Differences() []string {
	before, after := s.Experiment.Before, s.Experiment.After
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.Set)), maps.Keys(after.Set))
	slices.Sort(names)
	// A target comes first, since it brings its own defaults.
	isOfTarget := func(name string) bool { return slices.Contains(experiment.TargetSettings, name) }
	names = slices.Concat(experiment.TargetSettings, slices.DeleteFunc(names, isOfTarget))
	value := func(config experiment.Config, name string) string {
		if value, isSet := config.Set[name]; isSet {
			return value
		}
		return "default"
	}
	var list []string
	for _, name := range slices.Compact(names) {
		if before.Set[name] != after.Set[name] {
			list = append(list, name+": "+value(before, name)+" → "+value(after, name))
		}
	}
	if before.Rules != after.Rules || before.Base != after.Base {
		list = append(list, "rewrite rules")
	}
	if before.Pipeline != after.Pipeline {
		list = append(list, "the order of the passes")
	}
	return list
}

// provenance says where the figures come from. quote sets the author's words.
func (s *Snapshot) provenance(quote func(string) string) string {
	if s.OfLogs() {
		return fmt.Sprintf("Compared by nirlab %s.", quote(s.Engine))
	}
	return fmt.Sprintf("Platform %s, nirlab %s.", quote(s.Target()), quote(s.Engine))
}

func asItIs(text string) string { return text }

// Disclaimer goes with every export of nirlab's own figures.
const Disclaimer = "The figures come from nirlab's model, not from Mesa."

// Notice says whose figures the snapshot holds.
func (s *Snapshot) Notice() string {
	if s.OfLogs() {
		return "The figures are those of the two logs."
	}
	return Disclaimer
}
