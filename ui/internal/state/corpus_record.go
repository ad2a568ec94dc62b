package state

import (
	"cmp"
	"slices"

	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
)

// includeFolders returns those that apply. The built-in corpus has no folders.
func (s *State) includeFolders() []string {
	if s.Corpus.Input != protocol.PickedShaders {
		return nil
	}
	return lines(s.Open.IncludeFolders)
}

// corpusRecipe returns what the command for the report needs.
func (s *State) corpusRecipe() *snapshot.Corpus {
	c := &s.Corpus
	layout := protocol.Layouts[c.Layout]
	recipe := &snapshot.Corpus{
		BuiltIn: c.Input == protocol.BuiltIn,
		Logs:    c.Input == protocol.PickedLogs,
		Short:   layout.Short,
	}
	if layout.Format != c.usualFormat() {
		recipe.Format = layout.Format
	}
	if recipe.Logs {
		recipe.Paths = slices.Clone(c.Logs)
		return recipe
	}
	if !recipe.BuiltIn {
		recipe.Paths = slices.Clone(c.Picked)
	}
	if s.SpansPlatforms() {
		recipe.Platforms = s.CorpusPlatforms()
	}
	recipe.Defines = s.Open.defines()
	recipe.IncludeFolders = s.includeFolders()
	return recipe
}

func (c *Corpus) usualFormat() string {
	if c.Summary() == nil {
		return protocol.Layouts[0].Format
	}
	return c.Outcome.Summary.UsualFormat
}

// ReportText returns the current report in the chosen layout, or nothing.
func (s *State) ReportText() string {
	if !s.CorpusCurrent() || s.Corpus.Outcome.Summary == nil {
		return ""
	}
	return s.Corpus.Outcome.Summary.Texts[s.Corpus.Layout]
}

// layoutOf returns the place in protocol.Layouts of a recorded report's layout.
func layoutOf(recorded *snapshot.Corpus) int {
	format := cmp.Or(recorded.Format, protocol.Layouts[0].Format)
	isRecorded := func(l protocol.Layout) bool { return l.Format == format && l.Short == recorded.Short }
	return max(0, slices.IndexFunc(protocol.Layouts[:], isRecorded))
}

// CorpusRecord returns the report on the screen, as a snapshot holds it, or nil if none is current.
func (s *State) CorpusRecord() *snapshot.Corpus {
	o := s.Corpus.Outcome
	if s.ReportText() == "" {
		return nil
	}
	record := s.corpusRecipe()
	record.Programs = len(o.Names)
	record.Report = s.ReportText()
	record.Covered = o.Summary.Covered
	return record
}

// RepeatsRecord reports whether the built-in corpus has been run again, and whether it gave a recorded report.
func (s *State) RepeatsRecord(recorded *snapshot.Corpus) (ran, same bool) {
	o := s.Corpus.Outcome
	if !s.CorpusCurrent() || o.Summary == nil || o.Run.Input != protocol.BuiltIn {
		return false, false
	}
	return true, recorded.SameReport(o.Summary.Texts[layoutOf(recorded)])
}
