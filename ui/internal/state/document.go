package state

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"nirlab/lab/examples"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// Document is an experiment as the user edits it. Each case study and each
// opened file is one, and keeps its own edits, so opening one never overwrites another.
// Its JSON form is stored in browsers: see docs/page.md before changing it.
type Document struct {
	ID string `json:"-"`
	// Name is the source's file name, less its extension.
	Name string `json:"name"`
	// Extension can fix the stage of a lone shader. Otherwise the text decides.
	Extension string `json:"extension"`
	Source    string `json:"source"`
	Platform  string `json:"platform"`
	// Settings holds the switches that were set, for before and for after.
	Settings  [2]map[string]string `json:"settings"`
	Rules     string               `json:"rules"`
	RulesSide protocol.Side        `json:"rulesSide"`
	// OtherRules are those of the other side, which only a snapshot can bring.
	OtherRules string `json:"otherRules,omitzero"`
	// Origin is set for a document that was shared with the user.
	Origin *Origin `json:"origin,omitzero"`

	// Example is the case study that the document began as, if any.
	Example *examples.Example `json:"-"`
}

const firstShader = `#version 330
in vec2 uv;
out vec4 color;
uniform sampler2D image;
uniform float gain = 0.5;

void main() {
    color = texture(image, uv) * gain + 0.5;
}
`

func caseStudies() []*Document {
	var documents []*Document
	for _, example := range examples.All() {
		documents = append(documents, fromExample(&example))
	}
	return documents
}

func fromExample(example *examples.Example) *Document {
	e := example.Experiment
	extension := path.Ext(e.Sources[0].Name)
	name := strings.TrimSuffix(e.Sources[0].Name, extension)
	return &Document{
		ID:        example.Case + "/" + name,
		Name:      name,
		Extension: extension,
		Source:    e.Sources[0].Text,
		Platform:  e.Platform,
		Settings:  [2]map[string]string{maps.Clone(e.Before.Set), maps.Clone(e.After.Set)},
		RulesSide: protocol.After,
		Example:   example,
	}
}

// Edited reports whether the document holds any of the user's work.
func (d *Document) Edited() bool {
	if d.Example == nil {
		return true
	}
	original := fromExample(d.Example)
	return d.Source != original.Source || d.Extension != original.Extension || d.Platform != original.Platform || d.rulesBySide() != [2]string{} ||
		!maps.Equal(d.Settings[0], original.Settings[0]) || !maps.Equal(d.Settings[1], original.Settings[1])
}

// takeSides gives the document another's switches and rules.
func (d *Document) takeSides(from *Document) {
	d.Settings = [2]map[string]string{maps.Clone(from.Settings[0]), maps.Clone(from.Settings[1])}
	d.Rules, d.OtherRules, d.RulesSide = from.Rules, from.OtherRules, from.RulesSide
}

// rulesBySide returns the rules of before and of after.
func (d *Document) rulesBySide() (rules [2]string) {
	rules[d.RulesSide], rules[d.RulesSide.Other()] = d.Rules, d.OtherRules
	return rules
}

// FileName is the name under which the source compiles.
func (d *Document) FileName() string {
	return d.Name + cmp.Or(d.Extension, ".glsl")
}

// Experiment returns the open document as the engine takes it on a platform.
// Switches that the platform lacks stay in the document, for when the user switches back.
func (s *State) Experiment(platform string) experiment.Experiment {
	d := s.Open
	e := experiment.Experiment{Sources: []experiment.Source{{Name: d.FileName(), Text: d.Source}}, Platform: platform}
	for _, side := range protocol.Sides {
		set := map[string]string{}
		for _, known := range s.platformNamed(platform).Switches() {
			if value, isSet := d.Settings[side][known.Name]; isSet {
				set[known.Name] = value
			}
		}
		*side.Of(&e) = experiment.Config{Set: set, Rules: d.rulesBySide()[side]}
	}
	return e
}

// Setting returns the value of a switch on one side.
func (s *State) Setting(side protocol.Side, option experiment.Switch) string {
	if value, isSet := s.Open.Settings[side][option.Name]; isSet {
		return value
	}
	return option.Default
}

func (s *State) set(side protocol.Side, name, value string) {
	settings := &s.Open.Settings[side]
	if *settings == nil {
		*settings = map[string]string{}
	}
	(*settings)[name] = value
	option, _ := find(s.Platform().Switches(), func(o experiment.Switch) bool { return o.Name == name })
	if value == option.Default || value == "" {
		delete(*settings, name)
	}
	s.Revision++
}

func (s *State) document(id string) (*Document, bool) {
	return find(s.Documents, func(d *Document) bool { return d.ID == id })
}

func (s *State) open(d *Document) {
	s.Open = d
	s.Revision++
	s.Loads[SourceEditor]++
	s.Loads[RulesEditor]++
	s.answers = map[string]answer{}
	s.Uniforms = map[string]string{}
	s.chosen = protocol.Place{Side: protocol.After}
}

// add opens a new document on the current platform, under a name that no other of the user's has.
func (s *State) add(name, extension, source string) {
	d := &Document{Name: name, Extension: extension, Source: source, Platform: s.Open.Platform, RulesSide: protocol.After}
	nameTaken := func(other *Document) bool { return other.Example == nil && other.Name == d.Name }
	for n := 2; slices.ContainsFunc(s.Documents, nameTaken); n++ {
		d.Name = name + "-" + strconv.Itoa(n)
	}
	// The time keeps documents in order, and apart from those that another tab makes.
	d.ID = "own/" + strconv.FormatInt(time.Now().UnixMilli(), 10) + "/" + d.Name
	s.Documents = append(s.Documents, d)
	s.open(d)
}

// discard restores an edited case study, or removes a document of the user's own.
func (s *State) discard() {
	d := s.Open
	i := slices.Index(s.Documents, d)
	if d.Example != nil {
		s.Documents[i] = fromExample(d.Example)
		s.Notice = "Restored the original of " + d.Name + "."
	} else {
		s.Documents = slices.Delete(s.Documents, i, i+1)
		s.Notice = "Removed " + d.Name + "."
		i = 0
	}
	s.Undo = d
	s.open(s.Documents[i])
}

// put adds a document, in place of any with the same ID.
func (s *State) put(d *Document) {
	if old, found := s.document(d.ID); found {
		d.Example = old.Example
		s.Documents[slices.Index(s.Documents, old)] = d
	} else {
		s.Documents = append(s.Documents, d)
	}
}
