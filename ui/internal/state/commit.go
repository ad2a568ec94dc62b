package state

import (
	"cmp"
	"slices"

	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// PasteCommit takes a commit or a diff, which is its value, as the rules.
const PasteCommit Action = "paste-commit"

// pasteCommit also readies the run that a commit's message reports on.
func (s *State) pasteCommit(pasted string) {
	text, err := editable(pasted, nil)
	if err != nil {
		s.notify("The commit was not taken: " + err.Error() + ".")
		return
	}
	// An example's switches, or a stranger's, would be measured along with the commit.
	if from := s.Open; !from.Edited() || from.AsShared() {
		showsCorpus := s.Corpus.Shown
		s.addBlank()
		s.Corpus.Shown = showsCorpus
	}
	subject, earlierSubject := experiment.CommitSubject(text), experiment.CommitSubject(s.Open.Rules)
	s.replaceRules("the commit", text)
	d := s.Open
	d.droppedRules = "" // no file holds it
	d.saving.due = true
	if d.Title == earlierSubject {
		d.Title = subject
	}
	if d.Platforms == nil {
		d.Platforms = slices.Clone(experiment.UsualPlatforms)
		if !slices.Contains(d.Platforms, d.Platform) {
			d.Platforms = append(d.Platforms, d.Platform)
		}
	}
	s.Corpus.Layout = cmp.Or(s.Corpus.Layout, protocol.CommitLayout)
	s.Palette, s.Sharing = nil, nil
	s.Notice = "The commit is now the rules of the side " + d.RulesSide.String() + "."
	if !s.Corpus.Shown {
		run := func() { s.Update(ShowCorpus, CorpusID, "") }
		s.Remedies = slices.Insert(s.Remedies, 0, Remedy{"Run it on the corpus", run})
		s.Outbox.Focus = "#notice button"
	}
}
