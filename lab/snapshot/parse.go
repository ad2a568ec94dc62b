package snapshot

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"nirlab/internal/limits"
)

// ErrTooLarge is a snapshot past the limit on its size.
var ErrTooLarge = fmt.Errorf("the snapshot is larger than the limit of %d MiB, unpacked", limits.SnapshotBytes>>20)

// Parse reads and validates a snapshot's JSON.
func Parse(data []byte) (*Snapshot, error) {
	if len(data) > limits.SnapshotBytes {
		return nil, ErrTooLarge
	}
	var head struct {
		Version int `json:"version"`
	}
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, damaged(data, err)
	}
	switch {
	case head.Version > Version:
		return nil, fmt.Errorf("the snapshot has format version %d, and this nirlab reads up to %d: open it in a newer one", head.Version, Version)
	case head.Version < 1:
		return nil, errors.New(`this is no nirlab snapshot: it has no "version"`)
	}
	var s Snapshot
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return nil, damaged(data, err)
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	return &s, nil
}

func damaged(data []byte, err error) error {
	cause := strings.TrimPrefix(err.Error(), "json: ")
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("the snapshot is damaged at line %d: %s", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), cause)
	}
	return fmt.Errorf("the snapshot is damaged: %s", cause)
}

// The bounds keep the views of a snapshot small, whatever its author put in it.
const (
	mostPrograms = 64
	mostMeasures = 32
	mostSwitches = 1024
)

func (s *Snapshot) validate() error {
	e := &s.Experiment
	all := slices.Concat(s.Results.Before, s.Results.After)
	switch {
	case e.Platform == "":
		return errors.New("the snapshot names no platform")
	case len(e.Sources) == 0 && s.Results.Corpus == nil:
		return errors.New("the snapshot has neither a source nor a corpus report")
	case max(len(e.Before.Set), len(e.After.Set)) > mostSwitches:
		return fmt.Errorf("the snapshot sets more than %d switches", mostSwitches)
	case len(all) > 2*mostPrograms || slices.ContainsFunc(all, func(f Figures) bool { return len(f.Measures) > mostMeasures }):
		return fmt.Errorf("the snapshot records more than %d programs a side, or more than %d measures of one", mostPrograms, mostMeasures)
	}
	return nil
}
