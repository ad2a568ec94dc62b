package snapshot

import (
	"fmt"
	"strings"

	"nirlab/internal/markdown"
)

// attachment is a text that an export shows in full.
type attachment struct{ title, language, text string }

func (s *Snapshot) attachments(command string) []attachment {
	e := s.Experiment
	list := []attachment{{"Command", "sh", command}}
	for _, source := range e.Sources {
		list = append(list, attachment{source.Name, "glsl", source.Text})
	}
	if e.Before.Rules != "" {
		list = append(list, attachment{"Rules before", "python", e.Before.Rules})
	}
	if e.After.Rules != "" {
		list = append(list, attachment{"Rules after", "python", e.After.Rules})
	}
	return list
}

// Markdown returns the snapshot for a bug report, with a link to it and the command that repeats it.
func (s *Snapshot) Markdown(link, command string) string {
	var text strings.Builder
	address := strings.NewReplacer("<", "%3C", ">", "%3E", "\n", "%0A", `\`, "%5C").Replace(link)
	fmt.Fprintf(&text, "%s: [open in nirlab](<%s>)\n\n", markdown.Code(s.Heading()), address)
	if table := s.Results.table(); table.Rows != nil {
		text.WriteString(markdownTable(table) + "\n")
	}
	if s.Results.Corpus != nil {
		text.WriteString(markdown.Block("", s.Results.Corpus.Report) + "\n")
	}
	if differences := s.Differences(); differences != nil {
		fmt.Fprintf(&text, "Before → after: %s\n\n", markdown.Code(strings.Join(differences, "; ")))
	}
	fmt.Fprintf(&text, "Platform %s, nirlab %s. %s\n\n", markdown.Code(s.Experiment.Platform), markdown.Code(s.Engine), Disclaimer)
	text.WriteString("<details><summary>Command, sources and rules</summary>\n\n")
	for _, a := range s.attachments(command) {
		fmt.Fprintf(&text, "%s\n\n%s\n", markdown.Code(a.title), markdown.Block(a.language, a.text))
	}
	return text.String() + "</details>\n"
}

func markdownTable(table statisticsTable) string {
	var text strings.Builder
	text.WriteString("| |")
	for _, measure := range table.Measures {
		text.WriteString(" " + markdown.Cell(measure) + " |")
	}
	text.WriteString("\n|---|" + strings.Repeat("--:|", len(table.Measures)) + "\n")
	for _, row := range table.Rows {
		text.WriteString("| " + markdown.Cell(row.Label()) + " |")
		for _, cell := range row.Cells {
			if cell.Changed() {
				text.WriteString(" **" + cell.String() + "** |")
			} else {
				text.WriteString(" " + cell.String() + " |")
			}
		}
		text.WriteString("\n")
	}
	return text.String()
}
