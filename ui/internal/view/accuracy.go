package view

import (
	"nirlab/lab/snapshot"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// accuracy says where the figures come from, and how far to trust them.
func accuracy(s *state.State) string {
	before, after := s.Target(protocol.Before).About, s.Target(protocol.After).About
	switch {
	case s.Catalogue == nil:
		return snapshot.Disclaimer
	case before == after:
		return after
	}
	return "Before: " + before + " After: " + after
}
