package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"nirlab/internal/excerpt"
)

// The card's geometry, in pixels. Its font is monospaced, so that text can be measured here.
const (
	cardMargin = 20
	lineHeight = 22
	charWidth  = 8
	baseline   = 15 // below the top of a line

	cardColumns = 90 // characters
	cardRows    = 8
	cardCells   = 4
)

var cardColours = map[string]string{"": "#1f2328", "quiet": "#59636e", "helped": "#116329", "hurt": "#a40e26"}

// card is an SVG image that is written a line at a time.
type card struct {
	nodes        []g.Node
	lines, width int
}

// Card returns the main figures as an SVG image, for sites that take nothing else.
func (s *Snapshot) Card() string {
	var c card
	c.line(s.Heading(), "", g.Attr("font-weight", "bold"))
	if differences := s.Differences(); differences != nil {
		c.line(strings.Join(differences, "; "), "quiet")
	}
	c.table(s.Results.table())
	if s.Results.Corpus != nil {
		c.reportTotals(s.Results.Corpus.Report)
	}
	for _, summary := range s.Results.Summaries() {
		c.line(summary, "")
	}
	c.line(s.provenance(asItIs), "quiet")
	c.line(s.Notice(), "quiet")
	width, height := 2*cardMargin+c.width*charWidth, 2*cardMargin+c.lines*lineHeight
	return render(g.El("svg", g.Attr("xmlns", "http://www.w3.org/2000/svg"), g.Attr("role", "img"),
		number("width", width), number("height", height), g.Attr("viewBox", fmt.Sprint("0 0 ", width, " ", height)),
		g.Attr("font-family", "ui-monospace, Menlo, Consolas, monospace"), number("font-size", 13),
		g.El("title", g.Text(excerpt.Of(s.Heading(), cardColumns))),
		g.El("rect", number("x", 1), number("y", 1), number("width", width-2), number("height", height-2),
			number("rx", 8), g.Attr("fill", "#fff"), g.Attr("stroke", "#d1d9e0")),
		g.Group(c.nodes)))
}

func number(name string, n int) g.Node { return g.Attr(name, strconv.Itoa(n)) }

// put writes text on the current line, and returns the column after it.
func (c *card) put(column int, text, colour string, more ...g.Node) int {
	text = excerpt.Of(text, cardColumns)
	x, y := cardMargin+column*charWidth, cardMargin+c.lines*lineHeight+baseline
	c.nodes = append(c.nodes, g.El("text", number("x", x), number("y", y),
		g.Attr("fill", cardColours[colour]), g.Group(more), g.Text(text)))
	end := column + len([]rune(text))
	c.width = max(c.width, end)
	return end
}

func (c *card) line(text, colour string, more ...g.Node) {
	c.put(0, text, colour, more...)
	c.lines++
}

// table shows the first few measures that changed, or the first few of all if none did.
func (c *card) table(table statisticsTable) {
	const gap = 3
	rows := table.Rows[:min(len(table.Rows), cardRows)]
	var all, changed []int
	for i := range table.Measures {
		all = append(all, i)
		if slices.ContainsFunc(rows, func(row tableRow) bool { return row.Cells[i].Changed() }) {
			changed = append(changed, i)
		}
	}
	if all == nil {
		return
	}
	if changed == nil {
		changed = all
	}
	top := c.lines
	end := 0
	for i, row := range rows {
		c.lines = top + 1 + i
		end = max(end, c.put(0, row.Label(), ""))
	}
	for _, measure := range changed[:min(len(changed), cardCells)] {
		column := end + gap
		c.lines = top
		end = c.put(column, table.Measures[measure], "quiet")
		for _, row := range rows {
			cell := row.Cells[measure]
			colour := ""
			c.lines++
			if cell.Changed() {
				colour = cell.direction()
			}
			end = max(end, c.put(column, cell.String(), colour))
		}
	}
	c.lines++
}

func (c *card) reportTotals(report string) {
	shown := 0
	for line := range strings.Lines(report) {
		if strings.HasPrefix(line, "total ") && shown < cardRows {
			c.line(strings.TrimSpace(line), "")
			shown++
		}
	}
}
