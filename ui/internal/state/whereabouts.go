package state

import (
	"encoding/json"
	"fmt"
	"maps"
	"strconv"

	"nirlab/ui/internal/protocol"
)

// The browser keeps the page's whereabouts with each entry of its history. So a reload comes back to the same view,
// and Back and Forward move between views. Neither undoes an edit: work is in the storage, and not here.

// Return goes back to earlier whereabouts, which are its value.
const Return Action = "return"

type whereabouts struct {
	Document string
	// View is as in a snapshot.
	View map[string]string
	File int
	// BuiltIn says that the user chose the built-in corpus, so that after a reload their own does not take its place.
	BuiltIn bool
	// Layout is that of the report on the corpus. Only a reload takes it from here.
	Layout int
}

// Whereabouts says what the page shows, as JSON. The landmark changes when that deserves an entry of its own.
func (s *State) Whereabouts() (place, landmark string) {
	view := s.viewWithoutSearches()
	// The user's own choice, which the results may not have yet.
	maps.Copy(view, map[string]string{
		sideKey: s.chosen.Side.String(), stageKey: s.chosen.Stage, variantKey: s.chosen.Variant,
		stepKey: strconv.Itoa(s.chosen.Step),
	})
	choseBuiltIn := s.Corpus.isChosen && s.Corpus.Input == protocol.BuiltIn
	place = protocol.JSON(whereabouts{s.Open.ID, view, s.file, choseBuiltIn, s.Corpus.Layout})
	if s.Corpus.Shown {
		return place, s.Open.ID
	}
	return place, fmt.Sprint(s.Open.ID, " ", s.Detail)
}

// returnTo stays with the open document if the other one is gone.
func (s *State) returnTo(place string) {
	var earlier whereabouts
	if json.Unmarshal([]byte(place), &earlier) != nil { // another release may have written it
		return
	}
	if d, found := s.document(earlier.Document); found && d != s.Open {
		s.open(d)
	}
	searches := maps.Clone(s.Searches)
	s.restoreView(earlier.View)
	s.Searches = searches
	s.file = max(0, earlier.File)
	s.Corpus.isChosen = s.Corpus.isChosen || earlier.BuiltIn
	if s.Catalogue == nil && 0 <= earlier.Layout && earlier.Layout < len(protocol.Layouts) {
		s.Corpus.Layout = earlier.Layout
	}
	s.Sharing, s.Palette = nil, nil
	s.forgetErrand()
}
