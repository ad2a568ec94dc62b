package snapshot

import (
	"strings"
	"testing"
)

func TestExportsQuoteOnlyShortFilesOfRules(t *testing.T) {
	var s Snapshot
	s.Experiment.Before.Base = strings.Repeat("# long\n", longestQuotedRules)
	s.Experiment.After.Base = "# short\n"
	s.Experiment.After.Rules = s.Experiment.Before.Base
	for _, export := range []string{s.Markdown("", ""), s.HTML("", "")} {
		if strings.Contains(export, "# long") || !strings.Contains(export, "# short") {
			t.Errorf("the export is %.1000s", export)
		}
	}
}
