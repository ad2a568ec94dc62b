package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/lab"
	"nirlab/lab/experiment"
	"nirlab/lab/snapshot"
)

func isSnapshot(path string) bool {
	return snapshot.IsLink(path) || isAddress(path) || strings.EqualFold(filepath.Ext(path), ".json")
}

func isAddress(path string) bool {
	return strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://")
}

func readSnapshot(cmd *cobra.Command, path string) (s *snapshot.Snapshot, err error) {
	if len(includeFolders(cmd)) > 0 {
		return nil, errors.New("-I does not apply to a snapshot, which holds the files that it includes")
	}
	if snapshot.IsLink(path) || isAddress(path) {
		s, err = followLink(path)
		if err != nil {
			return nil, failure{err}
		}
		return s, nil
	}
	text, err := readWhole(cmd, path)
	if err != nil {
		return nil, failure{err}
	}
	s, err = snapshot.Parse([]byte(text))
	if err != nil {
		return nil, failure{fmt.Errorf("%s: %w", path, err)}
	}
	return s, nil
}

// experimentOf returns a snapshot's experiment with only the switches that its author set,
// so that another platform keeps its own defaults.
func experimentOf(s *snapshot.Snapshot) experiment.Experiment {
	e := s.Pinned()
	e.Before = lab.Platforms().WithoutDefaults(e.Platform, e.Before)
	e.After = lab.Platforms().WithoutDefaults(e.Platform, e.After)
	e.Sources = slices.Clone(e.Sources)
	return e
}

// commandOf returns the lines for a shell that print a snapshot's results.
func commandOf(s *snapshot.Snapshot) string {
	return s.Command(lab.Platforms())
}
