package snapshot

import (
	"fmt"
	"path"
	"strings"

	"nirlab/internal/markdown"
)

// longestQuotedRules keeps a whole nir_opt_algebraic.py from burying a bug report.
const longestQuotedRules = 32 << 10

// attachment is a text that an export shows in full.
type attachment struct{ title, language, text string }

// attachments are the command, and the files that it reads under the names that it gives them.
func (s *Snapshot) attachments(command string) []attachment {
	list := []attachment{{"Command", "sh", command}}
	for _, file := range s.Files() {
		if path.Ext(file.Name) == ".py" && len(file.Text) > longestQuotedRules {
			const note = "# These %d lines are in the link, and `nirlab compare LINK` runs it."
			file.Text = fmt.Sprintf(note, strings.Count(file.Text, "\n"))
		}
		language := "glsl"
		switch path.Ext(file.Name) {
		case ".py":
			language = "python"
		case ".pipeline":
			language = "text"
		}
		list = append(list, attachment{file.Name, language, file.Text})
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
	if caveats := s.Results.Caveats(); caveats != nil {
		text.WriteString(markdown.Block("", strings.Join(caveats, "\n")) + "\n")
	}
	if s.Results.Corpus != nil {
		text.WriteString(markdown.Block("", s.Results.Corpus.Report) + "\n")
	}
	if differences := s.Differences(); differences != nil {
		fmt.Fprintf(&text, "Before → after: %s\n\n", markdown.Code(strings.Join(differences, "; ")))
	}
	fmt.Fprintf(&text, "%s %s\n\n", s.provenance(markdown.Code), s.Notice())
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
