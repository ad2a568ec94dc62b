package snapshot

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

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

// longestMarkdown is the most characters that GitHub takes in an issue or a comment.
const longestMarkdown = 65536

// document is the parts of the Markdown that can be long.
type document struct {
	link, report string
	attachments  []attachment
	// omitted says what has been left out.
	omitted []string
}

// Markdown returns the snapshot for a bug report, with a link to it and the command that repeats it.
// What GitHub would refuse for its length is shortened, and says so.
func (s *Snapshot) Markdown(link, command string) string {
	d := document{link: link, attachments: s.attachments(command)}
	if s.Results.Corpus != nil {
		d.report = s.Results.Corpus.Report
	}
	for {
		text := s.markdownOf(&d)
		excess := utf8.RuneCountInString(text) - longestMarkdown
		if excess <= 0 {
			return text
		}
		if !d.shorten(excess) { // the table or the messages alone are too long
			const ending = "\n**Cut off, to fit GitHub's limit.**\n"
			fitting := text[:longestMarkdown-len(ending)]
			return fitting[:strings.LastIndexByte(fitting, '\n')+1] + ending
		}
	}
}

// shorten leaves out one more part, and reports whether there was one. A link brings back all the rest,
// so it goes last, unless it would leave little room for anything.
func (d *document) shorten(excess int) bool {
	const longestLink = longestMarkdown * 3 / 4
	const reportLines = "the start of the report"
	bySize := func(a, b attachment) int { return cmp.Compare(len(a.text), len(b.text)) }
	switch files := d.attachments[1:]; {
	case len(d.link) > longestLink:
		d.link = ""
		d.omitted = append(d.omitted, "the full link (publish a short one, or attach the JSON file)")
	case len(files) > 0 && len(slices.MaxFunc(files, bySize).text) >= len(d.report):
		longest := slices.MaxFunc(files, bySize)
		d.attachments = slices.DeleteFunc(d.attachments, func(a attachment) bool { return a == longest })
		d.omitted = append(d.omitted, markdown.Code(longest.title))
	case d.report != "":
		// The totals are at the end, after the lines for single shaders.
		_, d.report, _ = strings.Cut(d.report[min(excess, len(d.report)):], "\n")
		if !slices.Contains(d.omitted, reportLines) {
			d.omitted = append(d.omitted, reportLines)
		}
	default:
		return false
	}
	return true
}

func (s *Snapshot) markdownOf(d *document) string {
	var text strings.Builder
	text.WriteString(markdown.Code(s.Heading()))
	if d.link != "" {
		address := strings.NewReplacer("<", "%3C", ">", "%3E", "\n", "%0A", `\`, "%5C").Replace(d.link)
		fmt.Fprintf(&text, ": [open in nirlab](<%s>)", address)
	}
	text.WriteString("\n\n")
	if d.omitted != nil {
		fmt.Fprintf(&text, "**Shortened to fit GitHub's 65,536 characters.** Left out: %s.\n\n",
			strings.Join(d.omitted, "; "))
	}
	if table := s.Results.table(); table.Rows != nil {
		text.WriteString(markdownTable(table) + "\n")
	}
	if caveats := s.Results.Caveats(); caveats != nil {
		text.WriteString(markdown.Block("", strings.Join(caveats, "\n")) + "\n")
	}
	if d.report != "" {
		text.WriteString(markdown.Block("", d.report) + "\n")
	}
	if differences := s.Differences(); differences != nil {
		fmt.Fprintf(&text, "Before → after: %s\n\n", markdown.Code(strings.Join(differences, "; ")))
	}
	fmt.Fprintf(&text, "%s %s\n\n", s.provenance(markdown.Code), s.Notice())
	text.WriteString("<details><summary>Command, sources and rules</summary>\n\n")
	for _, a := range d.attachments {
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
