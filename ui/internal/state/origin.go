package state

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"nirlab/internal/switches"
	"nirlab/internal/textfile"
	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// Origin is the snapshot that a document was opened from.
type Origin struct {
	Snapshot *snapshot.Snapshot `json:"snapshot"`
	// Settings are the document's before the user changed any.
	Settings [2]map[string]string `json:"settings"`
}

// parseSnapshotFile reads a snapshot's JSON, however an editor has saved it.
func parseSnapshotFile(content string) (*snapshot.Snapshot, error) {
	text, err := textfile.Decode([]byte(content))
	if err != nil {
		return nil, err
	}
	return snapshot.Parse([]byte(text))
}

// openSnapshot opens a snapshot as a document, unless there is an untouched one of it already.
func (s *State) openSnapshot(shared *snapshot.Snapshot) {
	data := shared.JSON()
	d, found := find(s.Documents, func(d *Document) bool { return d.AsShared() && bytes.Equal(d.Origin.Snapshot.JSON(), data) })
	if found {
		s.open(d)
	} else {
		// A document has one source. The first is the one with results, and is added last so that it stays open.
		sources := shared.Experiment.Sources
		for i := len(sources) - 1; i > 0; i-- {
			s.addCopy(documentOf(shared, i))
		}
		s.addCopy(documentOf(shared, 0))
		s.Open.Origin = &Origin{shared, documentOf(shared, 0).Settings}
		s.dropDefaults()
	}
	s.restoreView(shared.View)
	// Only the built-in corpus can be run again, and an embed has no view of it.
	corpus := shared.Results.Corpus
	s.Corpus.Shown = s.Corpus.Shown && s.Embed == nil && corpus != nil && corpus.BuiltIn
	if s.Corpus.Shown {
		s.Corpus.use(protocol.BuiltIn)
	}
	s.notify("")
}

func (s *State) addCopy(d Document) {
	s.add(d.Name, d.Extension, d.Source)
	d.ID, d.Name = s.Open.ID, s.Open.Name
	*s.Open = d
}

// documentOf returns one source of a snapshot, with its switches as they were spelled out.
func documentOf(shared *snapshot.Snapshot, index int) Document {
	e := shared.Experiment
	source := experiment.Source{Name: "shader"}
	if index < len(e.Sources) {
		source = e.Sources[index]
	}
	extension := path.Ext(source.Name)
	d := Document{
		Name:      strings.TrimSuffix(source.Name, extension),
		Source:    editorLineEnds.Replace(source.Text),
		Platform:  e.Platform,
		Settings:  [2]map[string]string{maps.Clone(e.Before.Set), maps.Clone(e.After.Set)},
		RulesSide: parseSide(shared.View[rulesSideKey]),
	}
	if extension != ".glsl" {
		d.Extension = extension
	}
	if d.RulesSide.Of(&e).Rules == "" && d.RulesSide.Other().Of(&e).Rules != "" {
		d.RulesSide = d.RulesSide.Other()
	}
	d.Rules, d.OtherRules = editorLineEnds.Replace(d.RulesSide.Of(&e).Rules), editorLineEnds.Replace(d.RulesSide.Other().Of(&e).Rules)
	return d
}

// sortSettings returns the settings of a snapshot's side that differ from today's defaults, and those that
// today's compiler does not take. Until it knows the platform's switches, it keeps all.
func (s *State) sortSettings(shared *snapshot.Snapshot, side protocol.Side) (kept map[string]string, unknown []string) {
	kept = maps.Clone(side.Of(&shared.Experiment).Set)
	table := s.platformNamed(shared.Experiment.Platform).Switches()
	if len(table) == 0 {
		return kept, nil
	}
	for name, value := range kept {
		if (switches.Settings{name: value}).Check(table) != nil {
			unknown = append(unknown, name+"="+value)
			delete(kept, name)
		}
	}
	for _, option := range table {
		if kept[option.Name] == option.Default {
			delete(kept, option.Name)
		}
	}
	return kept, unknown
}

// dropDefaults leaves each newly opened snapshot only the settings that a user would have
// made. The rest would carry one platform's defaults over to another.
func (s *State) dropDefaults() {
	for _, d := range s.Documents {
		for _, side := range protocol.Sides {
			if d.Origin != nil && maps.Equal(d.Settings[side], side.Of(&d.Origin.Snapshot.Experiment).Set) {
				d.Settings[side], _ = s.sortSettings(d.Origin.Snapshot, side)
				d.Origin.Settings[side] = maps.Clone(d.Settings[side])
			}
		}
	}
}

// UnknownSettings lists the settings of the open snapshot that today's compiler does not take.
func (s *State) UnknownSettings() []string {
	_, before := s.sortSettings(s.Open.Origin.Snapshot, protocol.Before)
	_, after := s.sortSettings(s.Open.Origin.Snapshot, protocol.After)
	return slices.Compact(slices.Sorted(slices.Values(append(before, after...))))
}

// AsShared reports whether the document is a snapshot that has not been changed.
func (d *Document) AsShared() bool {
	if d.Origin == nil {
		return false
	}
	original := documentOf(d.Origin.Snapshot, 0)
	return d.Source == original.Source && d.Extension == original.Extension && d.Platform == original.Platform &&
		maps.Equal(d.Settings[0], d.Origin.Settings[0]) && maps.Equal(d.Settings[1], d.Origin.Settings[1]) &&
		d.rulesBySide() == original.rulesBySide()
}

// Recorded returns the results that the open document's author saw, for as long as they are about it.
func (s *State) Recorded() (results snapshot.Results, found bool) {
	if !s.Open.AsShared() {
		return results, false
	}
	results = s.Open.Origin.Snapshot.Results
	return results, results.Before != nil || results.After != nil
}

// Results returns today's statistics in a snapshot's form, once there are any for the experiment as it stands.
func (s *State) Results() (results snapshot.Results, found bool) {
	reply, current := s.Answer(s.Run())
	if !current || reply.Error != "" {
		return results, false
	}
	results.Before = snapshot.FiguresOf(reply.Outcomes[protocol.Before].Stages)
	results.After = snapshot.FiguresOf(reply.Outcomes[protocol.After].Stages)
	return results, true
}

// Snapshot records the open experiment, the view and the results.
func (s *State) Snapshot() *snapshot.Snapshot {
	d := s.Open
	results, ran := s.Results()
	if d.AsShared() && !ran {
		return new(*d.Origin.Snapshot)
	}
	e := s.Experiment(d.Platform)
	for _, side := range protocol.Sides {
		config := side.Of(&e)
		if s.Catalogue == nil {
			config.Set = d.Settings[side]
		}
		*config = s.Platform().SpellOut(*config)
	}
	shared := &snapshot.Snapshot{Version: snapshot.Version, Engine: version.Engine(), Experiment: e, View: s.view(), Results: results}
	shared.Results.Corpus = s.CorpusRecord()
	switch {
	case d.AsShared():
		shared.Title = d.Origin.Snapshot.Title
		// A report is passed on only under the name of the engine that made it.
		if shared.Results.Corpus == nil && d.Origin.Snapshot.Engine == shared.Engine {
			shared.Results.Corpus = d.Origin.Snapshot.Results.Corpus
		}
	case !d.Edited():
		shared.Title = d.Example.Title
	}
	return shared
}
