package state

import (
	"cmp"
	"errors"
	"strings"

	"nirlab/internal/textfile"
	"nirlab/lab/experiment"
	"nirlab/ui/internal/protocol"
)

// The user has one base, which serves every document but those that came with bases of their own, or with
// none: a snapshot has to give its author's results. Both name a text by its digest.

// The actions of the base.
const (
	PickBase   Action = "pick-base" // file name, its bytes
	RemoveBase Action = "remove-base"
	UseOwnBase Action = "own-base"
)

// Base is the user's nir_opt_algebraic.py. The zero Base is the built-in rules.
type Base struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// IsWholeFile reports whether a text is a whole nir_opt_algebraic.py, as opposed to rules or a patch.
func IsWholeFile(text string) bool {
	if isPatch(text) {
		return false
	}
	makesPass := false
	for line := range strings.Lines(text) {
		code, _, _ := strings.Cut(line, "#")
		makesPass = makesPass || strings.Contains(code, "AlgebraicPass(")
	}
	return makesPass
}

// isPatch reports whether a text has the hunks of a diff.
func isPatch(text string) bool {
	return strings.HasPrefix(text, "@@ ") || strings.Contains(text, "\n@@ ")
}

// internBase returns the digest under which the state has a text. The empty text has the empty digest.
func (s *State) internBase(text string) string {
	if text == "" {
		return ""
	}
	digest := digestOfBytes([]byte(text))
	// The hash is not cryptographic, and a link must not be able to stand in for the user's file.
	for s.baseTexts[digest] != "" && s.baseTexts[digest] != text {
		digest += "+"
	}
	s.baseTexts[digest] = text
	return digest
}

// baseDigests returns those that are in force before and after.
func (s *State) baseDigests() [2]string {
	if own := s.Open.Bases; own != nil {
		return *own
	}
	return [2]string{s.Base.Digest, s.Base.Digest}
}

// BaseInForce describes the base of the open document.
type BaseInForce struct {
	// Name is empty under the built-in rules.
	Name string
	// Foreign says that the document has another base than the user's, and Differs that its sides have two.
	Foreign, Differs bool
	// Missing says that the storage has lost the text.
	Missing bool
}

// BaseInForce describes the base of the side that the editor's rules apply to.
func (s *State) BaseInForce() BaseInForce {
	digests := s.baseDigests()
	digest := digests[s.Open.RulesSide]
	base := BaseInForce{
		Foreign: digests != [2]string{s.Base.Digest, s.Base.Digest},
		Differs: digests[protocol.Before] != digests[protocol.After],
		Missing: digest != "" && s.baseTexts[digest] == "",
	}
	if digest == s.Base.Digest {
		base.Name = s.Base.Name
	} else if digest != "" {
		base.Name = experiment.BaseFile
	}
	return base
}

// HasBase reports whether the editor's rules apply to a base.
func (s *State) HasBase() bool { return s.baseText() != "" }

func (s *State) baseText() string { return s.baseTexts[s.baseDigests()[s.Open.RulesSide]] }

func (s *State) updateBase(action Action) {
	switch action {
	case RemoveBase:
		s.setBase(Base{}, "The base is removed, and the built-in rules apply.")
	case UseOwnBase:
		if s.Open.Bases != nil {
			s.rebase(s.Base.Digest, "This experiment now has your base, "+s.Base.Name+".")
		}
	}
}

// openBase takes a file that the user has picked as the base.
func (s *State) openBase(name string, data []byte) error {
	text, err := editable(textfile.Decode(data))
	switch {
	case err != nil:
		return err
	case !IsWholeFile(text):
		return errors.New("a base is a whole nir_opt_algebraic.py, and this makes no AlgebraicPass")
	}
	s.takeBase(name, text)
	return nil
}

func (s *State) takeBase(name, text string) {
	s.setBase(Base{name, s.internBase(text)}, name+" is now the base of both sides, in place of "+s.baseWords()+".")
}

func (s *State) baseWords() string {
	if s.HasBase() {
		return "the earlier one"
	}
	return "the built-in rules"
}

// setBase changes the base that is in force. A document with its own keeps the change to itself,
// unless the user has none.
func (s *State) setBase(base Base, notice string) {
	earlier := s.Base
	if s.Open.Bases == nil {
		s.useBase(base)
		s.offerUndo(notice, func() { s.useBase(earlier) })
		return
	}
	s.useBase(cmp.Or(earlier, base))
	s.rebase(base.Digest, notice)
	undo := s.Remedies[0].apply
	s.offerUndo(notice, func() {
		undo()
		s.useBase(earlier)
	})
}

func (s *State) useBase(base Base) {
	s.keeping.baseDue = s.keeping.baseDue || base != s.Base
	s.Base = base
	s.Revision++
}

// rebase gives both sides of a document with its own bases another.
func (s *State) rebase(digest, notice string) {
	d := s.Open
	isRecoverable := d.Origin != nil && *d.Bases == d.Origin.Bases
	losesBase := !isRecoverable && *d.Bases != [2]string{}
	s.revise(notice, "before its base was changed", losesBase, func(revised *Document) {
		revised.Bases = &[2]string{digest, digest}
		if revised.Origin == nil && digest == s.Base.Digest {
			revised.Bases = nil
		}
		revised.saving.due = true
	})
}

// dropWholeFile takes the first whole file as the base, and a later one as rules that are compared with it.
func (s *State) dropWholeFile(name, text string) {
	switch {
	case !s.HasBase():
		s.takeBase(name, text)
	case text == s.baseText() && !IsWholeFile(s.Open.Rules):
		s.notify(name + " is the base already.")
	default:
		earlierRules := s.Open.Rules
		if IsWholeFile(earlierRules) {
			earlierRules = ""
		}
		s.replaceRules(name, text)
		s.Notice = name + " is now the rules of the side " + s.Open.RulesSide.String() + ", against the base."
		revised := s.Open
		s.Remedies = append(s.Remedies, Remedy{"Make it the base", func() {
			if revised.Rules == text {
				revised.Rules = earlierRules
				revised.saving.due = true
			}
			s.takeBase(name, text)
		}})
	}
}
