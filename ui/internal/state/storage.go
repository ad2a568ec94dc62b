package state

import (
	"cmp"
	"slices"
	"strings"
)

// Tabs share the browser's storage, which has no lock, so an entry is never overwritten.
// A save removes the entry that this tab read, and writes one under a new key. When two
// tabs change one document, both results are therefore stored, and one becomes a copy.
//
//	both read K1;  A saves: K1 -> K2;  B saves: K1 -> K3;  K2 and K3 are two documents

// Storage is the browser's. Other tabs change it at any time.
type Storage interface {
	Keys() []string
	// Get returns nothing for a key that is not there.
	Get(key string) string
	// Put removes the entry if the value is empty.
	Put(key, value string) error
	// TabNote returns what NoteInTab was last given in this tab, before a reload too.
	TabNote() string
	NoteInTab(note string)
}

type entry struct{ key, value string }

// saving is how a document stands to the storage.
type saving struct {
	// entry is the one that this tab last read or wrote for the document, if any.
	entry entry
	// baseline is the document's encoding at that time.
	baseline string
	// due is set while the document may differ from its baseline.
	due bool
}

// keeping is what a tab knows of the storage, beside its documents.
type keeping struct {
	// released are entries whose documents are gone, and that the next save removes.
	released []entry
	// unreadable holds the keys of the entries that are left alone.
	unreadable map[string]bool
	// preferences holds the values that were last read or written, by key.
	preferences map[string]string
	// catchingUp is set once the user has asked for another tab's version of the open document.
	catchingUp bool
	// basePointer is the user's base as it was last read or written. baseDue is set while this tab has a later one.
	basePointer string
	baseDue     bool
	// heldBases has the digests that this tab's entries named at its last save.
	heldBases []string
}

func (d *Document) hasUnsavedChanges() bool {
	return d.saving.due && d.encode() != d.saving.baseline
}

// release gives up the entry of a document that is no longer kept.
func (s *State) release(d *Document) {
	s.keeping.released = append(s.keeping.released, d.saving.entry)
	d.saving = saving{}
}

// Restore takes up the work and the preferences in the storage, at the start of a visit.
func (s *State) Restore(storage Storage) {
	s.keeping.catchingUp = true
	s.Load(storage)
	if last, found := s.document(cmp.Or(storage.TabNote(), storage.Get(openKey))); found {
		s.open(last)
	}
	s.Theme = cmp.Or(storage.Get(themeKey), s.Theme)
	s.keeping.preferences = s.preferences()
}

func (s *State) preferences() map[string]string {
	return map[string]string{openKey: s.Open.ID, themeKey: s.Theme}
}

// Load takes in what other tabs have stored. The open document changes only when the user
// asks for that. An entry that cannot be read is named in the notice, and left as it is.
func (s *State) Load(storage Storage) {
	keys := storage.Keys()
	present := map[string]bool{}
	for _, key := range keys {
		present[key] = true
	}
	s.Outdated = false
	for _, d := range s.readNewEntries(storage, keys) {
		s.admit(d, present)
	}
	s.dropRemoved(present)
	s.loadBases(storage, present)
	s.keeping.catchingUp = false
}

// readNewEntries returns the documents whose entries this tab does not hold, in the order of their IDs.
func (s *State) readNewEntries(storage Storage, keys []string) []*Document {
	held := map[string]bool{}
	for _, d := range slices.Concat(s.Documents, s.Bin) {
		held[d.saving.entry.key] = true
	}
	for _, released := range s.keeping.released {
		held[released.key] = true
	}
	var documents []*Document
	var unread []string
	for _, key := range slices.Sorted(slices.Values(keys)) {
		name, isDocument := strings.CutPrefix(key, documentKey)
		if !isDocument || held[key] || s.keeping.unreadable[key] {
			continue
		}
		value := storage.Get(key)
		if d, ok := decode(entry{key, value}); ok {
			documents = append(documents, d)
		} else if value != "" { // or else another tab has just removed it
			s.keeping.unreadable[key] = true
			unread = append(unread, name)
		}
	}
	if len(unread) > 0 {
		names := strings.Join(unread, ", ")
		s.notify("Some saved work is damaged or comes from a newer nirlab, and was not opened: " + names + ".")
	}
	slices.SortStableFunc(documents, func(a, b *Document) int { return strings.Compare(a.ID, b.ID) })
	return documents
}

// admit takes in a stored document, which may be another tab's version of one that this tab has.
func (s *State) admit(theirs *Document, present map[string]bool) {
	present[theirs.saving.entry.key] = true
	mine, found := s.document(theirs.ID)
	if found {
		theirs.Example = mine.Example
	}
	switch {
	case theirs.Binned != nil:
		s.number(theirs)
		s.Bin = append(s.Bin, theirs)
	case !found:
		s.enlist(theirs)
	case mine.encode() == theirs.saving.baseline:
		s.mergeEqual(mine, theirs, present)
	case mine.holdsWork() && (mine.hasUnsavedChanges() || present[mine.saving.entry.key]):
		s.keepBoth(mine, theirs)
	case mine == s.Open && !s.keeping.catchingUp:
		s.Outdated = true
	default:
		s.release(mine)
		s.substitute(mine, theirs)
	}
}

// mergeEqual keeps one of two entries for the same content. Every tab picks the same one, so one stays.
func (s *State) mergeEqual(mine, theirs *Document, present map[string]bool) {
	if key := mine.saving.entry.key; !present[key] || key < theirs.saving.entry.key {
		mine.saving, theirs.saving = theirs.saving, mine.saving
	}
	s.release(theirs)
}

// keepBoth makes this tab's version a copy, and leaves the document's place to the other.
func (s *State) keepBoth(mine, theirs *Document) {
	s.number(theirs)
	s.Documents[slices.Index(s.Documents, mine)] = theirs
	s.makeOwn(mine)
	s.Documents = append(s.Documents, mine)
	if mine == s.Open {
		s.Revision++ // it compiles under another name
	}
	s.notify("Two tabs changed " + theirs.Name + ". Both versions are kept: this is the copy " + mine.Name + ".")
}

// dropRemoved lets go of the documents that another tab has removed. The open one stays on the screen.
func (s *State) dropRemoved(present map[string]bool) {
	removed := func(d *Document) bool {
		key := d.saving.entry.key
		return key != "" && !present[key] && d != s.Open && !d.hasUnsavedChanges()
	}
	s.Bin = slices.DeleteFunc(s.Bin, removed)
	for _, d := range slices.Clone(s.Documents) {
		if removed(d) {
			s.unlist(d)
		}
	}
}

// Save stores what this tab has changed, once it has seen what the others have.
func (s *State) Save(storage Storage) {
	s.Load(storage)
	for _, released := range s.keeping.released {
		remove(storage, released)
	}
	s.keeping.released = nil
	s.Unsaved = ""
	if err := s.saveBases(storage); err != nil {
		s.Unsaved = err.Error()
	}
	for _, d := range slices.Concat(s.Bin, s.Documents) {
		if err := d.save(storage); err != nil {
			s.Unsaved = err.Error()
		}
	}
	s.releaseBases(storage)
	storage.NoteInTab(s.Open.ID)
	for key, value := range s.preferences() {
		if value != s.keeping.preferences[key] && storage.Put(key, value) == nil {
			s.keeping.preferences[key] = value
		}
	}
}

// save removes the old entry first, so that a document may take more than half of the storage.
func (d *Document) save(storage Storage) error {
	if !d.saving.due {
		return nil
	}
	value := d.encode()
	if value == d.saving.baseline {
		d.saving.due = false
		return nil
	}
	old := d.saving.entry
	removed := remove(storage, old)
	var next entry
	if value != "" {
		next = entry{documentKey + uniqueName(), value}
		if err := storage.Put(next.key, next.value); err != nil {
			if removed {
				_ = storage.Put(old.key, old.value) // it had room a moment ago
			}
			return err
		}
	}
	d.saving = saving{entry: next, baseline: value}
	return nil
}

// remove removes an entry if it is as this tab saw it. A tab of the first release overwrites entries.
func remove(storage Storage, seen entry) (removed bool) {
	return seen.key != "" && storage.Get(seen.key) == seen.value && storage.Put(seen.key, "") == nil
}
