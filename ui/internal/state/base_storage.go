package state

import (
	"encoding/json"
	"slices"
	"strings"

	"nirlab/ui/internal/protocol"
)

// A base is too long to be written at each keystroke, or once for each document. Its text has an entry under
// its digest, which never changes. A tab removes one only when it stops using it, and nothing stored names it.
// Should another tab have begun to use it at that very moment, that one still has the text, and puts it back.

// loadBases reads the texts that documents name, and follows what other tabs do to the user's base.
func (s *State) loadBases(storage Storage, present map[string]bool) {
	k := &s.keeping
	if pointer := storage.Get(baseKey); pointer != k.basePointer {
		k.basePointer = pointer
		s.followBase(storage, pointer)
	}
	for _, digest := range s.storedBases() {
		switch isPresent := present[baseTextKey+digest]; {
		case isPresent && s.baseTexts[digest] == "":
			s.baseTexts[digest] = storage.Get(baseTextKey + digest)
			s.Revision++
		case !isPresent && slices.Contains(k.heldBases, digest):
			_ = storage.Put(baseTextKey+digest, s.baseTexts[digest]) // the next save says if there is no room
		}
	}
	for _, d := range slices.Concat(s.Documents, s.Bin) {
		for _, side := range protocol.Sides {
			if d.Origin != nil && d.Origin.Bases[side] != "" {
				side.Of(&d.Origin.Snapshot.Experiment).Base = s.baseTexts[d.Origin.Bases[side]]
			}
		}
	}
}

// followBase takes up the stored base at the start of a visit. Later the tab changes its own only when asked.
func (s *State) followBase(storage Storage, pointer string) {
	var stored Base
	_ = json.Unmarshal([]byte(pointer), &stored) // none, or a damaged one, is the built-in rules
	if stored.Digest != "" && s.baseTexts[stored.Digest] == "" {
		s.baseTexts[stored.Digest] = storage.Get(baseTextKey + stored.Digest)
	}
	switch {
	case s.keeping.preferences == nil:
		s.Base = stored
	case stored.Digest == s.Base.Digest:
	case stored.Digest == "":
		s.Notice = "Another tab has removed your base. This one keeps it until a reload."
		s.Remedies = s.baseRemedies("Remove it here too", stored)
	default:
		s.Notice = "Another tab has made " + stored.Name + " your base. This one keeps its rules until a reload."
		s.Remedies = s.baseRemedies("Use it here too", stored)
	}
}

func (s *State) baseRemedies(label string, stored Base) []Remedy {
	return []Remedy{
		{label, func() { s.useBase(stored) }},
		{"Keep this tab's", func() { s.keeping.baseDue = true }},
	}
}

// storedBases returns the digests that this tab's entries name, or will once they are saved.
func (s *State) storedBases() (digests []string) {
	if s.keeping.baseDue || s.keeping.basePointer == s.Base.encode() {
		digests = append(digests, s.Base.Digest)
	}
	for _, d := range slices.Concat(s.Documents, s.Bin) {
		if d.Bases != nil {
			digests = append(digests, d.Bases[:]...)
		}
		if d.Origin != nil {
			digests = append(digests, d.Origin.Bases[:]...)
		}
	}
	slices.Sort(digests)
	return slices.DeleteFunc(slices.Compact(digests), func(digest string) bool { return digest == "" })
}

func (b Base) encode() string {
	if b.Digest == "" {
		return ""
	}
	return protocol.JSON(b)
}

// saveBases goes before the documents, which name the texts.
func (s *State) saveBases(storage Storage) (err error) {
	k := &s.keeping
	if digests := s.storedBases(); digests != nil {
		keys := storage.Keys()
		for _, digest := range digests {
			if err == nil && !slices.Contains(keys, baseTextKey+digest) && s.baseTexts[digest] != "" {
				err = storage.Put(baseTextKey+digest, s.baseTexts[digest])
			}
		}
	}
	if err != nil || !k.baseDue {
		return err
	}
	if err := storage.Put(baseKey, s.Base.encode()); err != nil {
		return err
	}
	var replaced Base
	_ = json.Unmarshal([]byte(k.basePointer), &replaced) // it may be another tab's
	k.heldBases = append(k.heldBases, replaced.Digest)
	k.basePointer = s.Base.encode()
	k.baseDue = false
	return nil
}

// releaseBases goes after the documents, and removes the texts that this tab was the last to name.
func (s *State) releaseBases(storage Storage) {
	held := s.storedBases()
	for _, digest := range s.keeping.heldBases {
		namesIt := func(key string) bool {
			return !strings.HasPrefix(key, baseTextKey) && strings.Contains(storage.Get(key), digest)
		}
		if digest != "" && !slices.Contains(held, digest) && !slices.ContainsFunc(storage.Keys(), namesIt) {
			_ = storage.Put(baseTextKey+digest, "") // one that stays only takes room
		}
	}
	s.keeping.heldBases = held
}
