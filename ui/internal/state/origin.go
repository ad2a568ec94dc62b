package state

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"

	"nirlab/internal/switches"
	"nirlab/internal/textfile"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// Origin is the snapshot that a document was opened from.
type Origin struct {
	Snapshot *snapshot.Snapshot `json:"snapshot"`
	// Settings are the document's before the user changed any.
	Settings [2]map[string]string `json:"settings"`
	// Bases has the digests of the snapshot's, which the storage holds apart from it.
	Bases [2]string `json:"bases,omitzero"`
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
	isUntouchedCopy := func(d *Document) bool { return d.AsShared() && bytes.Equal(d.Origin.Snapshot.JSON(), data) }
	d, found := find(s.Documents, isUntouchedCopy)
	if found {
		s.open(d)
	} else {
		s.addSnapshot(shared)
	}
	s.restoreView(shared.View)
	// Only the built-in corpus can be run again, and an embed has no view of it.
	corpus := shared.Results.Corpus
	s.Corpus.Shown = s.Corpus.Shown && s.Embed == nil && corpus != nil && corpus.BuiltIn
	if s.Corpus.Shown {
		s.Corpus.use(protocol.BuiltIn)
	}
	if corpus != nil {
		s.Corpus.Layout = layoutOf(corpus)
	}
	s.notify("")
}

// addSnapshot adds a document for each source. The first is the one with results, and is added last so that it stays
// open.
func (s *State) addSnapshot(shared *snapshot.Snapshot) {
	bases := [2]string{s.internBase(shared.Experiment.Before.Base), s.internBase(shared.Experiment.After.Base)}
	for i := len(shared.Experiment.Sources) - 1; i > 0; i-- {
		s.add(documentOf(shared, i, bases))
	}
	d := documentOf(shared, 0, bases)
	d.Title = shared.Title
	d.Uniforms = uniformsOf(shared.View)
	d.Origin = &Origin{shared, cloneSettings(d.Settings), bases}
	s.add(d)
	s.dropDefaults()
}

// documentOf returns one source of a snapshot, with its switches as they were spelled out.
func documentOf(shared *snapshot.Snapshot, index int, bases [2]string) *Document {
	e := shared.Pinned()
	d := &Document{
		Name:      "shader",
		Platform:  cmp.Or(e.Platform, experiment.DefaultPlatform),
		Settings:  cloneSettings([2]map[string]string{e.Before.Set, e.After.Set}),
		Bases:     &bases,
		RulesSide: parseSide(shared.View[rulesSideKey]),
	}
	if corpus := shared.Results.Corpus; corpus != nil {
		d.Name = "report"
		d.Platforms = corpus.Platforms
		d.Defines = corpus.Defines
		d.IncludeFolders = strings.Join(corpus.IncludeFolders, "\n")
	}
	for _, side := range protocol.Sides {
		if order := side.Of(&e).Pipeline; order != "" {
			d.Pipelines[side] = new(editorLineEnds.Replace(order))
		}
	}
	if index < len(e.Sources) {
		d.takeSource(e.Sources[index])
	}
	if d.RulesSide.Of(&e).Rules == "" && d.RulesSide.Other().Of(&e).Rules != "" {
		d.RulesSide = d.RulesSide.Other()
	}
	d.Rules = editorLineEnds.Replace(d.RulesSide.Of(&e).Rules)
	d.OtherRules = editorLineEnds.Replace(d.RulesSide.Other().Of(&e).Rules)
	return d
}

func (d *Document) takeSource(source experiment.Source) {
	d.takeName(source.Name)
	d.Source = editorLineEnds.Replace(source.Text)
	d.Defines = source.Defines
}

// sortSettings returns the settings of a snapshot's side that its document keeps, and those that today's
// compiler does not take. The release and the driver are kept even as defaults, which may move.
// Until the catalogue comes, all are kept.
func (s *State) sortSettings(shared *snapshot.Snapshot, side protocol.Side) (kept map[string]string, unknown []string) {
	e := shared.Pinned()
	kept = maps.Clone(side.Of(&e).Set)
	target, err := s.Platforms().Choose(e.Platform, kept)
	if err != nil {
		target, err = s.Platforms().Choose(cmp.Or(kept[experiment.PlatformSetting], e.Platform), nil)
		if err != nil {
			return kept, nil
		}
	}
	table := append(target.Switches(), s.Platforms().TargetSwitches(target)...)
	for name, value := range kept {
		if (switches.Settings{name: value}).Check(table) != nil {
			unknown = append(unknown, name+"="+value)
			delete(kept, name)
		}
	}
	for _, option := range target.Switches() {
		if kept[option.Name] == option.Default {
			delete(kept, option.Name)
		}
	}
	if kept[experiment.PlatformSetting] == e.Platform {
		delete(kept, experiment.PlatformSetting)
	}
	return kept, unknown
}

// dropDefaults leaves each newly opened snapshot only the settings that a user would have
// made. The rest would carry one platform's defaults over to another.
func (s *State) dropDefaults() {
	for _, d := range s.Documents {
		for _, side := range protocol.Sides {
			isNew := d.Origin != nil && maps.Equal(d.Settings[side], side.Of(new(d.Origin.Snapshot.Pinned())).Set)
			if !isNew {
				continue
			}
			if kept, _ := s.sortSettings(d.Origin.Snapshot, side); len(kept) < len(d.Settings[side]) {
				d.Settings[side] = kept
				d.Origin.Settings[side] = maps.Clone(kept)
				d.saving.due = true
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
	original := documentOf(d.Origin.Snapshot, 0, d.Origin.Bases)
	original.Settings = d.Origin.Settings
	return d.sameExperiment(original)
}

// Recorded returns the results that the open document's author saw, for as long as they are about it.
func (s *State) Recorded() (results snapshot.Results, found bool) {
	if !s.Open.AsShared() {
		return results, false
	}
	results = s.Open.Origin.Snapshot.Results
	return results, results.HasFigures() || results.Corpus != nil
}

// ShowsOnlyRecord reports whether the results are a received report alone:
// there is no source to compile, or the user has asked for that.
func (s *State) ShowsOnlyRecord() bool {
	recorded, _ := s.Recorded()
	return recorded.Corpus != nil && (s.Open.Source == "" || s.readsRecord) && !s.Corpus.Shown
}

// Results returns today's statistics in a snapshot's form, once there are any for the experiment as it stands.
func (s *State) Results() (results snapshot.Results, found bool) {
	reply, current := s.Answer(s.Run())
	if !current || reply.Error != "" {
		return results, false
	}
	return reply.Results, true
}
