package state

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nirlab/ui/internal/protocol"
)

// The browser's storage has an entry for each document, so that two tabs that
// work on different ones do not overwrite each other.
const (
	documentKey    = "nirlab.document."
	openKey        = "nirlab.open"
	themeKey       = "nirlab.theme"
	storageVersion = 1
)

type storedDocument struct {
	Version int `json:"version"`
	*Document
}

// Restore takes up the work in the browser's storage. An entry that it cannot
// read is named in the notice, and left as it is.
func (s *State) Restore(entries map[string]string) {
	var unread []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		id, isDocument := strings.CutPrefix(key, documentKey)
		if !isDocument {
			continue
		}
		stored := storedDocument{Document: &Document{ID: id}}
		err := json.Unmarshal([]byte(entries[key]), &stored)
		if err != nil || stored.Version != storageVersion || !slices.Contains(protocol.Sides[:], stored.RulesSide) ||
			stored.Origin != nil && stored.Origin.Snapshot == nil {
			unread = append(unread, id)
			continue
		}
		s.put(stored.Document)
	}
	if len(unread) > 0 {
		s.notify("Some saved work is damaged or comes from a newer nirlab, and was not opened: " + strings.Join(unread, ", ") + ".")
	}
	last, found := s.document(entries[openKey])
	if !found {
		last = s.Documents[0]
	}
	s.open(last)
	if theme, found := entries[themeKey]; found {
		s.Theme = theme
	}
}

// Entries returns what the storage should hold of the preferences and of some documents.
// An empty value is an entry that should not be there.
func (s *State) Entries(documents ...*Document) map[string]string {
	entries := map[string]string{openKey: s.Open.ID, themeKey: s.Theme}
	if s.Undo != nil {
		entries[documentKey+s.Undo.ID] = ""
	}
	for _, d := range documents {
		entries[documentKey+d.ID] = ""
		if d.Edited() {
			entries[documentKey+d.ID] = protocol.JSON(storedDocument{storageVersion, d})
		}
	}
	return entries
}
