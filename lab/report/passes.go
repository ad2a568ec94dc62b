package report

import (
	"fmt"
	"strconv"
	"strings"

	"nirlab/internal/markdown"
	"nirlab/lab/experiment"
)

// passTables says what each pass did on each side.
func (p *page) passTables(tables experiment.PassTables, isMarkdown bool) {
	p.linef("%s", experiment.PassLegend)
	for i := range tables {
		text := passTableText(&tables[i])
		if isMarkdown {
			text = markdown.Block("", text)
		}
		p.blank()
		p.linef("%s", strings.TrimSuffix(text, "\n"))
	}
}

func passTableText(table *experiment.PassTable) string {
	var text strings.Builder
	line := func(name, before, after string) { fmt.Fprintf(&text, "%-36s%9s%9s\n", name, before, after) }
	line(table.Program, experiment.SideBefore, experiment.SideAfter)
	line("at first", strconv.Itoa(table.First[0]), strconv.Itoa(table.First[1]))
	for _, row := range table.Active() {
		line("  "+row.Pass, row.Sides[0].String(), row.Sides[1].String())
	}
	line("at last", strconv.Itoa(table.Last[0]), strconv.Itoa(table.Last[1]))
	return text.String()
}

func (s sheet) passTables(tables experiment.PassTables) {
	for i := range tables {
		for _, row := range tables[i].Active() {
			before, after := float64(row.Sides[0].Added), float64(row.Sides[1].Added)
			s.row(Key{Stage: tables[i].Program}, row.Pass, "pass", before, after)
		}
	}
}
