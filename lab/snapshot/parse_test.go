package snapshot

import (
	"slices"
	"strings"
	"testing"

	"nirlab/internal/limits"
	"nirlab/lab/experiment"
)

func TestValuesAreCountedBeforeTheyAreDecoded(t *testing.T) {
	text := `{"version":1,"experiment":{"platform":"tgl","sources":[{}` + strings.Repeat(",{}", mostValues) + `]}}`
	if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "more values than the limit") {
		t.Errorf("got %v", err)
	}
}

// Empty sources are the most values that version 1 could store in a byte.
func TestTheDensestStoredSnapshotOpens(t *testing.T) {
	s, data := fixture(t)
	more := (limits.SnapshotBytes - len(data)) / len(`{"name":"","text":""},`)
	s.Experiment.Sources = slices.Concat(s.Experiment.Sources, make([]experiment.Source, more))
	opened, err := Parse(s.JSON())
	if err != nil || len(opened.Experiment.Sources) != len(s.Experiment.Sources) {
		t.Errorf("got %v", err)
	}
}

func TestAMessageQuotesLittle(t *testing.T) {
	_, err := Parse([]byte(`{"version":1,"` + strings.Repeat("a", 10_000) + `":1}`))
	if err == nil || len(err.Error()) > 300 {
		t.Errorf("got %.400v", err)
	}
}
