package state

import (
	"cmp"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"nirlab/internal/excerpt"
	"nirlab/lab/examples"
	"nirlab/ui/internal/protocol"
)

// Document is an experiment as the user edits it. Each case study and each
// opened file is one, and keeps its own edits, so opening one never overwrites another.
// Its JSON form is stored in browsers: see docs/page.md before changing it.
type Document struct {
	ID string `json:"id"`
	// Name is the source's file name, less its extension.
	Name string `json:"name"`
	// Extension can fix the stage of a lone shader. Otherwise the text decides.
	Extension string `json:"extension"`
	Source    string `json:"source"`
	// Defines has a line for each macro, for the source and for a corpus.
	Defines string `json:"defines,omitzero"`
	// IncludeFolders has a line for each folder of a corpus in which #include looks.
	IncludeFolders string `json:"includeFolders,omitzero"`
	// Platform is the chip of each side that does not set its own.
	Platform string `json:"platform"`
	// Platforms lists the chips that a corpus runs on, if there are several. The slice never changes.
	Platforms []string `json:"platforms,omitempty"`
	// Settings holds the switches that were set, for before and for after.
	Settings  [2]map[string]string `json:"settings"`
	Rules     string               `json:"rules"`
	RulesSide protocol.Side        `json:"rulesSide"`
	// OtherRules are those of the other side, which only a snapshot can bring.
	OtherRules string `json:"otherRules,omitzero"`
	// Bases, if set, has the digests of the bases before and after, in place of the user's. An empty one is the
	// built-in rules. Only a snapshot can bring them. The array never changes.
	Bases *[2]string `json:"bases,omitzero"`
	// Pipelines holds the order of the passes, before and after, where it was edited.
	Pipelines [2]*string `json:"pipelines,omitzero"`
	// Uniforms holds what was typed for the image's uniforms, by name.
	Uniforms map[string]string `json:"uniforms,omitempty"`

	// Title names the experiment, here and in what is shared.
	Title string `json:"title,omitzero"`
	// LogsTitle is the one that was typed for a comparison of logs, which is not about the document.
	LogsTitle string `json:"logsTitle,omitzero"`
	// Published lists the short links to the document, oldest first.
	Published []Publication `json:"published,omitempty"`
	// FromCorpus marks a source that came out of the user's corpus. It is shared only when chosen.
	FromCorpus bool `json:"fromCorpus,omitzero"`
	// Origin is set for a document that was shared with the user.
	Origin *Origin `json:"origin,omitzero"`
	// Binned is set for a document in the bin.
	Binned *Binned `json:"binned,omitzero"`

	// Example is the case study, or other example, that the document began as, if any.
	Example *examples.Example `json:"-"`

	// serial names the document within this tab, and the undo history of its source.
	serial int
	// rulesHistory names the undo history of its rules.
	rulesHistory int
	// rulesSwapped is set while the editor holds what were the other side's rules.
	rulesSwapped bool
	// droppedRules is the text of the files of rules that were last dropped.
	droppedRules string
	saving       saving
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
		Settings:  cloneSettings([2]map[string]string{e.Before.Set, e.After.Set}),
		RulesSide: protocol.After,
		Example:   example,
	}
}

func cloneSettings(settings [2]map[string]string) [2]map[string]string {
	return [2]map[string]string{maps.Clone(settings[0]), maps.Clone(settings[1])}
}

// clone returns a copy that shares nothing that can change, and is not in the storage.
func (d *Document) clone() *Document {
	twin := *d
	twin.Settings = cloneSettings(d.Settings)
	twin.Uniforms = maps.Clone(d.Uniforms)
	twin.Published = slices.Clone(d.Published)
	if d.Origin != nil {
		twin.Origin = &Origin{d.Origin.Snapshot, cloneSettings(d.Origin.Settings), d.Origin.Bases}
	}
	twin.saving = saving{}
	return &twin
}

// sameExperiment reports whether two documents compile the same text in the same ways.
func (d *Document) sameExperiment(other *Document) bool {
	sameSource := d.Source == other.Source && d.Extension == other.Extension
	samePreprocessing := d.Defines == other.Defines && d.IncludeFolders == other.IncludeFolders
	sameSwitches := maps.Equal(d.Settings[0], other.Settings[0]) && maps.Equal(d.Settings[1], other.Settings[1])
	sameSides := sameSwitches && d.Platform == other.Platform && d.rulesBySide() == other.rulesBySide()
	sameOrder := d.pipelinesBySide() == other.pipelinesBySide()
	sameBases := reflect.DeepEqual(d.Bases, other.Bases)
	samePlatforms := slices.Equal(d.Platforms, other.Platforms)
	return sameSource && samePreprocessing && sameSides && sameOrder && sameBases && samePlatforms
}

// Edited reports whether the document is anything but a case study's experiment.
func (d *Document) Edited() bool {
	if d.Example == nil {
		return true
	}
	original := fromExample(d.Example)
	return d.Name != original.Name || !d.sameExperiment(original)
}

// Label names the document in a menu.
func (d *Document) Label() string {
	const longestTitle = 60
	switch {
	case d.Title != "":
		return excerpt.Of(d.Title, longestTitle) + " (" + d.Name + ")"
	case d.Example != nil:
		return d.Example.Case + ": " + d.Name
	}
	return d.Name
}

// annotated reports whether the user has added to the document beside its experiment.
func (d *Document) annotated() bool {
	return d.Title != "" || d.LogsTitle != "" || len(d.Published) > 0 || len(d.Uniforms) > 0
}

// holdsWork reports whether anything would be lost with the document.
func (d *Document) holdsWork() bool { return d.Edited() || d.annotated() }

// takeSetup gives the document all of another's experiment but the source.
func (d *Document) takeSetup(from *Document) {
	d.Defines = from.Defines
	d.IncludeFolders = from.IncludeFolders
	d.Platform = from.Platform
	d.Platforms = from.Platforms
	d.Settings = cloneSettings(from.Settings)
	d.Pipelines = from.Pipelines
	d.Bases = from.Bases
	d.Rules = from.Rules
	d.OtherRules = from.OtherRules
	d.RulesSide = from.RulesSide
	d.droppedRules = from.droppedRules
}

// rulesBySide returns the rules of before and of after.
func (d *Document) rulesBySide() (rules [2]string) {
	rules[d.RulesSide] = d.Rules
	rules[d.RulesSide.Other()] = d.OtherRules
	return rules
}

// pipelinesBySide returns them as a configuration has them, in which an empty one is the target's own.
func (d *Document) pipelinesBySide() (pipelines [2]string) {
	for side, text := range d.Pipelines {
		if text != nil {
			pipelines[side] = cmp.Or(*text, "\n")
		}
	}
	return pipelines
}

// FileName is the name under which the source compiles.
func (d *Document) FileName() string {
	return d.Name + cmp.Or(d.Extension, ".glsl")
}

// lines returns the lines of a field that are not blank, without the space around them.
func lines(text string) []string {
	var list []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" {
			list = append(list, line)
		}
	}
	return list
}

// defines returns the macros as a source holds them.
func (d *Document) defines() string { return strings.Join(lines(d.Defines), "\n") }

// setEntry puts a value into a map that may be nil. An empty value removes the entry.
func setEntry(entries *map[string]string, key, value string) {
	if *entries == nil {
		*entries = map[string]string{}
	}
	(*entries)[key] = value
	if value == "" {
		delete(*entries, key)
	}
}
