package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/excerpt"
	"nirlab/internal/jsonoutline"
	"nirlab/internal/limits"
)

// ErrTooLarge is a snapshot past the limit on its size.
var ErrTooLarge = fmt.Errorf("the snapshot is larger than the limit of %d MiB, unpacked", limits.SnapshotBytes>>20)

// mostValues is more than any release has written into one snapshot: in the
// canonical form, values average over seven bytes even when every text is empty.
const mostValues = limits.SnapshotBytes / 7

// Parse reads and validates a snapshot's JSON.
func Parse(data []byte) (*Snapshot, error) {
	if len(data) > limits.SnapshotBytes {
		return nil, ErrTooLarge
	}
	if err := checkVersion(data); err != nil {
		return nil, err
	}
	structure, whole := jsonoutline.Of(data, mostValues, limits.SnapshotBytes)
	if !whole {
		return nil, fmt.Errorf("the snapshot has more values than the limit of %d", mostValues)
	}
	// Only a Decoder finds unknown fields, and it copies what it reads several times. So it gets the outline.
	decoder := json.NewDecoder(bytes.NewReader(structure.JSON))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(new(stored)); err != nil {
		return nil, damaged(structure.JSON, err)
	}
	var s stored
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, damaged(data, err)
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	s.Experiment.Before.Base = cmp.Or(s.Experiment.Before.Base, s.Base)
	s.Experiment.After.Base = cmp.Or(s.Experiment.After.Base, s.Base)
	return &s.Snapshot, nil
}

// checkVersion also finds any mistake of syntax.
func checkVersion(data []byte) error {
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return damaged(data, err)
	}
	switch {
	case head.Version > Version:
		return fmt.Errorf("the snapshot has format version %d, and this nirlab reads up to %d: open it in a newer one",
			head.Version, Version)
	case head.Version < 1:
		return errors.New(`this is no nirlab snapshot: it has no "version"`)
	}
	return nil
}

func damaged(data []byte, err error) error {
	const longestCause = 200 // it may quote a key or a number
	cause := excerpt.Of(strings.TrimPrefix(err.Error(), "json: "), longestCause)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + bytes.Count(data[:syntax.Offset], []byte("\n"))
		return fmt.Errorf("the snapshot is damaged at line %d: %s", line, cause)
	}
	return fmt.Errorf("the snapshot is damaged: %s", cause)
}

// The bounds keep the views of a snapshot small, whatever its author put in it.
const (
	mostPrograms  = 64
	mostMeasures  = 32
	mostSwitches  = 1024
	mostPlatforms = 64
)

func (s *Snapshot) validate() error {
	e := &s.Experiment
	before, after := s.Results.Before, s.Results.After
	hasTooMany := func(f Figures) bool { return len(f.Measures) > mostMeasures }
	hasTooManyMeasures := slices.ContainsFunc(before, hasTooMany) || slices.ContainsFunc(after, hasTooMany)
	switch {
	case s.OfLogs() && len(s.Results.Corpus.Paths) != 2:
		return errors.New("the snapshot compares logs, but does not name two")
	case e.Platform == "" && !s.OfLogs():
		return errors.New("the snapshot names no platform")
	case s.Results.Corpus != nil && len(s.Results.Corpus.Platforms) > mostPlatforms:
		return fmt.Errorf("the snapshot names more than %d platforms", mostPlatforms)
	case max(len(e.Before.Set), len(e.After.Set)) > mostSwitches:
		return fmt.Errorf("the snapshot sets more than %d switches", mostSwitches)
	case len(before)+len(after) > 2*mostPrograms || hasTooManyMeasures:
		return fmt.Errorf("the snapshot records more than %d programs a side, or more than %d measures of one",
			mostPrograms, mostMeasures)
	}
	return nil
}
