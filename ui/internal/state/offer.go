package state

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"nirlab/internal/version"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// Part is something that the user can put into a snapshot or leave out.
type Part string

// The parts.
const (
	SourcePart   Part = "source"
	ReportPart   Part = "report"
	ReceivedPart Part = "received"
)

// Contents says what a snapshot is made of.
type Contents struct {
	// Source and Report put in the open document's source, and the report on the corpus or the logs.
	Source, Report bool
	// Received passes on the snapshot that the document came from, with its author's results, in place of both.
	Received bool
}

func (c *Contents) choose(part Part, wanted bool) {
	switch part {
	case SourcePart:
		c.Source = wanted
	case ReportPart:
		c.Report = wanted
	case ReceivedPart:
		c.Received = wanted
	}
}

// defaultContents shares the results that are on the screen. A file of the user's corpus has to be asked for.
func (s *State) defaultContents() Contents {
	d, corpus := s.Open, &s.Corpus
	recorded, _ := s.Recorded()
	repeatsRecord := recorded.Corpus != nil && recorded.Corpus.BuiltIn && corpus.Input == protocol.BuiltIn
	return Contents{
		Source:   !corpus.Shown && !d.FromCorpus,
		Report:   corpus.Shown,
		Received: d.AsShared() && (!corpus.Shown || repeatsRecord),
	}
}

// Forwards reports whether the contents are a snapshot as it was received.
func (s *State) Forwards(c Contents) bool { return c.Received && s.Open.AsShared() }

// SharesLogs reports whether the contents are a comparison of two logs, which has no experiment.
func (s *State) SharesLogs(c Contents) bool {
	return !s.Forwards(c) && c.Report && s.Corpus.Input == protocol.PickedLogs
}

func (s *State) title(c Contents) *string {
	if s.SharesLogs(c) {
		return &s.Open.LogsTitle
	}
	return &s.Open.Title
}

// TypedTitle returns the text of the share dialog's title field.
func (s *State) TypedTitle() string { return *s.title(s.Sharing.Contents) }

// Snapshot records what the screen shows, as the share dialog would at first.
func (s *State) Snapshot() *snapshot.Snapshot { return s.snapshotOf(s.defaultContents()) }

// NamedTarget gives a snapshot's chip and release. Where its author named no release, that is the one in force.
func (s *State) NamedTarget(shared *snapshot.Snapshot) string {
	named := *shared
	if shared.Pinned().After.Set[experiment.ReleaseSetting] == "" {
		named.Experiment = s.spelledOut()
	}
	return named.Target()
}

func (s *State) snapshotOf(c Contents) *snapshot.Snapshot {
	d := s.Open
	shared := &snapshot.Snapshot{Version: snapshot.Version, Engine: version.Engine()}
	switch {
	case s.Forwards(c):
		*shared = *d.Origin.Snapshot
	case s.SharesLogs(c):
		shared.Results.Corpus = s.CorpusRecord()
	default:
		shared.Experiment = s.spelledOut()
		if c.Source {
			shared.Results, _ = s.Results()
		} else {
			shared.Experiment.Sources = nil
		}
		if c.Report {
			shared.Results.Corpus = s.CorpusRecord()
		}
	}
	shared.Title = strings.TrimSpace(*s.title(c))
	if shared.Experiment.Platform == "" {
		return shared
	}
	if !d.Edited() {
		shared.Title = cmp.Or(shared.Title, d.Example.Title)
	}
	// Before the first run, the page does not know the stage and the step that the author chose.
	if _, ran := s.Results(); ran || !s.Forwards(c) {
		shared.View = s.view()
		if len(shared.Experiment.Sources) > 0 {
			maps.Copy(shared.View, s.viewOfSource())
		}
	}
	return shared
}

// spelledOut returns the open experiment with a value for every switch.
func (s *State) spelledOut() experiment.Experiment {
	e := s.Experiment()
	for _, side := range protocol.Sides {
		config := side.Of(&e)
		if s.Catalogue == nil {
			config.Set = s.Open.Settings[side]
		} else {
			*config = s.Target(side).SpellOut(*config)
		}
	}
	return e
}

// Recipe returns a snapshot whose command prints the results that are on the screen, or that will be.
func (s *State) Recipe() *snapshot.Snapshot {
	if s.ShowsOnlyRecord() {
		return s.Open.Origin.Snapshot
	}
	recipe := &snapshot.Snapshot{Experiment: s.Experiment()}
	if s.Corpus.Shown {
		recipe.Experiment.Sources = nil
		recipe.Results.Corpus = s.corpusRecipe()
	}
	if recipe.OfLogs() {
		recipe.Experiment = experiment.Experiment{}
	}
	return recipe
}

// Command returns the lines for a shell that print a snapshot's results.
func (s *State) Command(shared *snapshot.Snapshot) string {
	return shared.Command(s.Platforms())
}

// Offer is what the share dialog hands out.
type Offer struct {
	*snapshot.Snapshot
	// Link is the short link if there is one, and then ID is set. Otherwise it is the full link.
	Link, ID string
	Command  string
	// Publishing is set while the endpoint has yet to answer.
	Publishing bool
}

// Offer returns the snapshot that the dialog shares.
func (s *State) Offer() Offer {
	shared := s.snapshotOf(s.Sharing.Contents)
	offer := Offer{Snapshot: shared, Command: s.Command(shared)}
	digest := digestOf(shared)
	_, offer.Publishing = s.posts[digest]
	if short, found := find(s.Open.Published, func(p Publication) bool { return p.Digest == digest }); found {
		offer.Link = short.Link
		offer.ID = path.Base(short.Link)
	} else {
		offer.Link = s.FullLink(shared)
	}
	return offer
}

// packedLink is the last full link, with the JSON in it.
type packedLink struct{ json, fragment string }

// FullLink returns the link to a snapshot. Compressing a base takes longer than drawing the page,
// so it is done once for each snapshot.
func (s *State) FullLink(shared *snapshot.Snapshot) string {
	if json := string(shared.JSON()); json != s.link.json {
		s.link = packedLink{json, shared.Link("")}
	}
	return s.Site.URL + s.link.fragment
}

// Empty reports whether there is nothing to share: logs were chosen, and their report is not there.
func (o Offer) Empty() bool { return o.Experiment.Platform == "" && !o.OfLogs() }

// Typed lists the texts in the snapshot's view that someone typed.
func (o Offer) Typed() []string { return typedInView(o.View) }

// export names the file after the source only if that is in it.
func (o Offer) export(extension string) *File {
	name := "nirlab"
	if len(o.Experiment.Sources) > 0 {
		source := o.Files()[0].Name
		name = strings.TrimSuffix(source, path.Ext(source))
	}
	switch extension {
	case ".html":
		return &File{name + extension, o.HTML(o.Link, o.Command)}
	case ".svg":
		return &File{name + extension, o.Card()}
	}
	return &File{name + extension, string(o.JSON())}
}
