package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"nirlab/lab/snapshot"
)

func isSnapshot(path string) bool {
	return snapshot.IsLink(path) || strings.EqualFold(filepath.Ext(path), ".json")
}

func readSnapshot(cmd *cobra.Command, path string) (s *snapshot.Snapshot, err error) {
	if snapshot.IsLink(path) {
		if s, err = snapshot.ParseLink(path); err != nil {
			return nil, failure{err}
		}
		return s, nil
	}
	text, err := readWhole(cmd, path)
	if err != nil {
		return nil, failure{err}
	}
	if s, err = snapshot.Parse([]byte(text)); err != nil {
		return nil, failure{fmt.Errorf("%s: %w", path, err)}
	}
	return s, nil
}
