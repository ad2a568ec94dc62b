// Package snapshot is the stored form of an experiment, with the results that
// its author saw. Every release reads the snapshots of all earlier ones. The
// package links no compiler.
package snapshot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"nirlab/lab/experiment"
)

// Version is the format that this release writes.
const Version = 1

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
	Corpus *Corpus   `json:"corpus,omitempty"`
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

// Corpus is the report of a corpus run. A snapshot holds no corpus: unless it
// was the built-in one, the run cannot be repeated from the snapshot alone.
type Corpus struct {
	BuiltIn  bool   `json:"builtIn"`
	Programs int    `json:"programs"`
	Report   string `json:"report"`
}

// JSON returns the canonical form: equal snapshots give equal bytes.
func (s *Snapshot) JSON() []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s); err != nil {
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
		return s.Experiment.Sources[0].Name + " on " + s.Experiment.Platform
	}
	return "A corpus on " + s.Experiment.Platform
}

// Differences lists what differs between the sides, as in "cse: on → off".
func (s *Snapshot) Differences() []string {
	before, after := s.Experiment.Before, s.Experiment.After
	names := slices.AppendSeq(slices.Collect(maps.Keys(before.Set)), maps.Keys(after.Set))
	slices.Sort(names)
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
	if before.Rules != after.Rules {
		list = append(list, "rewrite rules")
	}
	return list
}

// provenance says where the figures come from.
func (s *Snapshot) provenance() string {
	return fmt.Sprintf("Platform %s, nirlab %s.", s.Experiment.Platform, s.Engine)
}

// Disclaimer goes with every export.
const Disclaimer = "The figures come from nirlab's model, not from Mesa."
