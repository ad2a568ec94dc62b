package snapshot

import (
	"strings"
	"testing"
	"unicode/utf8"

	"nirlab/lab/experiment"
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

func TestMarkdownFitsGitHub(t *testing.T) {
	long := strings.Repeat("é line of text\n", 10000)
	withSource := func(text string) *Snapshot {
		return &Snapshot{Experiment: experiment.Experiment{Sources: []experiment.Source{{Name: "a.frag", Text: text}}}}
	}
	withReport := withSource("void main() {}")
	withReport.Results.Corpus = &Corpus{Report: long + "total instructions: 1 -> 2\n"}
	for _, test := range []struct {
		snapshot   *Snapshot
		link       string
		has, lacks string
	}{
		{withSource(long[:60000]), "#z=1", "é line", "Shortened"},
		{withSource(long), "#z=1", "Left out: ` a.frag `.", "é line"},
		{withSource("void main() {}"), "#z=" + strings.Repeat("A", 70000), "void main", "open in nirlab"},
		{withReport, "#z=1", "total instructions", "a.frag `;"},
		{withReport, "#z=1", "Left out: the start of the report.", "Cut off"},
		{&Snapshot{Results: Results{Messages: []string{long}}}, "#z=1", "Cut off", "</details>"},
	} {
		text := test.snapshot.Markdown(test.link, "nirlab")
		fits := utf8.RuneCountInString(text) <= longestMarkdown && utf8.ValidString(text)
		if !fits || !strings.Contains(text, test.has) || strings.Contains(text, test.lacks) {
			t.Errorf("with %q and without %q, got %d bytes: %.300s", test.has, test.lacks, len(text), text)
		}
	}
}
