package state

import (
	"slices"
	"strconv"
)

// Whatever removes or replaces work first puts the document, as it was, in the bin.
// The notice offers to undo that in place. Later, and after a reload, the bin brings it back.

// The actions of the bin.
const (
	ShowBin   Action = "bin"
	BringBack Action = "bring-back" // target: Document.Handle
	Forget    Action = "forget"     // target: Document.Handle, or none for the whole bin
)

// Binned says how a document came into the bin.
type Binned struct {
	Why string `json:"why"`
	// At is the time in milliseconds since 1970.
	At int64 `json:"at"`
}

// Handle names a document as the target of an action.
func (d *Document) Handle() string { return strconv.Itoa(d.serial) }

func (s *State) updateBin(action Action, target string) {
	d, found := find(s.Bin, func(d *Document) bool { return d.Handle() == target })
	switch {
	case action == ShowBin:
		s.BinShown = !s.BinShown
	case action == BringBack && found:
		s.bringBack(d, "")
		s.notify("")
	case action == Forget && found:
		s.forget(d)
	case action == Forget && target == "":
		s.forget(slices.Clone(s.Bin)...)
	}
}

// putInBin takes a document that has left the menu. It keeps its entry in the
// storage until the new one is written, so a full storage loses nothing.
func (s *State) putInBin(d *Document, why string) {
	s.number(d)
	d.Binned = &Binned{Why: why, At: now()}
	d.saving.due = true
	s.Bin = append(s.Bin, d)
}

func (s *State) takeFromBin(d *Document) {
	s.Bin = slices.DeleteFunc(s.Bin, func(other *Document) bool { return other == d })
}

// discard restores an edited case study, or removes a document of the user's own.
func (s *State) discard() {
	d := s.Open
	if !d.holdsWork() {
		return
	}
	notice := "Removed " + d.Name + "."
	why := "removed"
	if d.Example != nil {
		notice = "Restored the original of " + d.Name + "."
		why = "before its original was restored"
	}
	s.unlist(d)
	s.putInBin(d, why)
	s.offerUndo(notice, func() { s.bringBack(d, "") })
}

// revise makes a change that replaces some of the open document. If what it replaces is
// the user's work, the bin gets the document as it was, and why says what happened to it.
func (s *State) revise(notice, why string, replacesWork bool, change func(*Document)) {
	earlier := s.Open
	revised := earlier.clone()
	s.substitute(earlier, revised)
	if replacesWork {
		s.putInBin(earlier, why)
	} else {
		revised.saving = earlier.saving
		earlier.saving = saving{}
	}
	change(revised)
	left := revised.encode()
	s.offerUndo(notice, func() { s.bringBack(earlier, left) })
}

// bringBack opens an earlier state of a document. It takes the place of the present
// one only if that holds no work, or is still stored as left. Otherwise it is a copy.
func (s *State) bringBack(d *Document, left string) {
	s.takeFromBin(d)
	d.Binned = nil
	d.saving.due = true
	present, found := s.document(d.ID)
	switch {
	case !found:
		s.enlist(d)
	case present.encode() == left:
		s.release(present)
		s.substitute(present, d)
	default:
		s.makeOwn(d)
		s.enlist(d)
	}
	if s.Open != d {
		s.open(d)
	}
}

// forget takes documents out of the bin and the storage. Only the notice can still undo that.
func (s *State) forget(documents ...*Document) {
	for _, d := range documents {
		s.takeFromBin(d)
		s.release(d)
	}
	s.offerUndo("Deleted from this browser.", func() {
		for _, d := range documents {
			d.saving.due = true
		}
		s.Bin = append(s.Bin, documents...)
	})
}

// Remedy is a button in the notice.
type Remedy struct {
	Label string
	apply func()
}

func (s *State) notify(text string) {
	s.Notice = text
	s.noticeIsOfResults = false
	s.Remedies = nil
}

func (s *State) offerUndo(notice string, undo func()) {
	s.notify(notice)
	s.Remedies = []Remedy{{"Undo", undo}}
}

func (s *State) applyRemedy(label string) {
	if remedy, found := find(s.Remedies, func(r Remedy) bool { return r.Label == label }); found {
		s.notify("")
		remedy.apply()
	}
}
