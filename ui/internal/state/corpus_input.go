package state

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"nirlab/ui/internal/protocol"
)

// The actions that say what a report is made from. The browser holds the files, and keeps a copy of the corpus.
const (
	UseBuiltInCorpus Action = "built-in-corpus"
	ChooseCorpus     Action = "choose-corpus" // value: input
	ReadingFolder    Action = "reading-folder"
	PickShaders      Action = "pick-shaders" // value: the names of the files and folders, as JSON
	PickLogs         Action = "pick-logs"    // value: the same, oldest first
	FoundCorpus      Action = "found-corpus" // the date of the browser's copy, the same
	ForgetCorpus     Action = "forget-corpus"
	SwapLogs         Action = "swap-logs"
)

func (s *State) updateCorpusInput(action Action, target, value string) {
	c := &s.Corpus
	switch action {
	case UseBuiltInCorpus:
		c.use(protocol.BuiltIn)
	case ChooseCorpus:
		input, _ := strconv.Atoi(value) // written by the view
		c.use(protocol.Input(input))
	case ReadingFolder:
		s.notify("Reading the folder…")
	case PickShaders:
		c.takeShaders(value, "")
		c.use(protocol.PickedShaders)
		s.notify("")
	case PickLogs:
		c.Logs = c.take(value)
		slices.SortStableFunc(c.Logs, func(a, b string) int { return cmp.Compare(logRank(a), logRank(b)) })
		c.use(protocol.PickedLogs)
		s.notify("")
	case FoundCorpus:
		c.takeShaders(value, target)
		if !c.isChosen {
			c.Input = protocol.PickedShaders
		}
	case ForgetCorpus:
		s.forgetCorpus()
	case SwapLogs:
		slices.Reverse(c.Logs)
		c.cancelled = 0
	}
}

func (c *Corpus) use(input protocol.Input) {
	if input != c.Input {
		c.Outcome, c.Opening = nil, nil
	}
	c.Shown = true
	c.Input = input
	c.isChosen = true
	c.cancelled = 0
}

// take drops what was made of earlier files, and returns the names of the new ones.
func (c *Corpus) take(list string) (names []string) {
	c.Picks++
	c.rereading = false
	c.Outcome = nil
	c.Opening = nil
	_ = json.Unmarshal([]byte(list), &names) // written by the host
	return names
}

func (c *Corpus) takeShaders(list, keptSince string) {
	c.Picked = c.take(list)
	slices.Sort(c.Picked)
	c.KeptSince = keptSince
}

func (s *State) forgetCorpus() {
	c := &s.Corpus
	c.takeShaders("null", "")
	if c.Input == protocol.PickedShaders {
		c.Input = protocol.BuiltIn
	}
	s.Outbox.ForgetCorpus = true
	s.Outbox.Focus = "#corpus-input"
	s.notify("This browser has forgotten your corpus and every baseline. The files on your disk are as they were.")
}

// logRank orders logs whose names say which side they are.
func logRank(name string) int {
	says := func(word string) bool { return strings.Contains(strings.ToLower(name), word) }
	switch {
	case says("before"):
		return -1
	case says("after"):
		return 1
	}
	return 0
}

// ShowsLogs reports whether the results are a report on two logs, with which no switch or rule has to do.
func (s *State) ShowsLogs() bool {
	if s.Corpus.Shown {
		return s.Corpus.Input == protocol.PickedLogs
	}
	return s.ShowsOnlyRecord() && s.Open.Origin.Snapshot.OfLogs()
}
