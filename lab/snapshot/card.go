package snapshot

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"

	"nirlab/internal/excerpt"
)

// A card has so much text, in a monospaced font.
const (
	cardColumns = 90 // characters
	cardRows    = 8
	cardCells   = 4
)

// The geometry of the SVG, in pixels.
const (
	cardMargin = 20
	lineHeight = 22
	charWidth  = 8
	baseline   = 15 // below the top of a line
)

// cardColours are red, green and blue, a byte each.
var cardColours = map[string]uint32{"": 0x1f2328, "quiet": 0x59636e, "helped": 0x116329, "hurt": 0xa40e26}

// CardLayout is the main figures of a snapshot, as texts on a grid of characters.
type CardLayout struct {
	Texts          []CardText
	Lines, Columns int
}

// CardText is one run of text on a card.
type CardText struct {
	Text         string
	Line, Column int
	Colour       uint32 // 0xRRGGBB
	Bold         bool
}

// CardLayout lays out the card, which Card draws as SVG and package preview as PNG.
func (s *Snapshot) CardLayout() CardLayout {
	var c CardLayout
	c.line(s.Heading(), "")
	c.Texts[0].Bold = true
	if differences := s.Differences(); differences != nil {
		c.line(strings.Join(differences, "; "), "quiet")
	}
	c.table(s.Results.table())
	if s.Results.Corpus != nil {
		c.reportTotals(s.Results.Corpus)
	}
	for _, summary := range s.Results.Summaries() {
		c.line(summary, "")
	}
	c.line(s.provenance(asItIs), "quiet")
	c.line(s.Notice(), "quiet")
	return c
}

// Card returns the main figures as an SVG image, for sites that take nothing else.
func (s *Snapshot) Card() string {
	c := s.CardLayout()
	width, height := 2*cardMargin+c.Columns*charWidth, 2*cardMargin+c.Lines*lineHeight
	return render(g.El("svg", g.Attr("xmlns", "http://www.w3.org/2000/svg"), g.Attr("role", "img"),
		number("width", width), number("height", height), g.Attr("viewBox", fmt.Sprint("0 0 ", width, " ", height)),
		g.Attr("font-family", "ui-monospace, Menlo, Consolas, monospace"), number("font-size", 13),
		g.El("title", g.Text(excerpt.Of(s.Heading(), cardColumns))),
		g.El("rect", number("x", 1), number("y", 1), number("width", width-2), number("height", height-2),
			number("rx", 8), g.Attr("fill", "#fff"), g.Attr("stroke", "#d1d9e0")),
		g.Map(c.Texts, CardText.svg)))
}

func (t CardText) svg() g.Node {
	x, y := cardMargin+t.Column*charWidth, cardMargin+t.Line*lineHeight+baseline
	return g.El("text", number("x", x), number("y", y), g.Attr("fill", fmt.Sprintf("#%06x", t.Colour)),
		g.If(t.Bold, g.Attr("font-weight", "bold")), g.Text(t.Text))
}

func number(name string, n int) g.Node { return g.Attr(name, strconv.Itoa(n)) }

// put writes text on the current line, and returns the column after it.
func (c *CardLayout) put(column int, text, colour string) int {
	text = excerpt.Of(text, cardColumns)
	c.Texts = append(c.Texts, CardText{Text: text, Line: c.Lines, Column: column, Colour: cardColours[colour]})
	end := column + len([]rune(text))
	c.Columns = max(c.Columns, end)
	return end
}

func (c *CardLayout) line(text, colour string) {
	c.put(0, text, colour)
	c.Lines++
}

// table shows the first few measures that changed, or the first few of all if none did.
func (c *CardLayout) table(table statisticsTable) {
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
	top := c.Lines
	end := 0
	for i, row := range rows {
		c.Lines = top + 1 + i
		end = max(end, c.put(0, row.Label(), ""))
	}
	for _, measure := range changed[:min(len(changed), cardCells)] {
		column := end + gap
		c.Lines = top
		end = c.put(column, table.Measures[measure], "quiet")
		for _, row := range rows {
			cell := row.Cells[measure]
			colour := ""
			c.Lines++
			if cell.Changed() {
				colour = cell.direction()
			}
			end = max(end, c.put(column, cell.String(), colour))
		}
	}
	c.Lines++
}

// reportTotals shows, of a report on several platforms, the first group under its heading.
func (c *CardLayout) reportTotals(corpus *Corpus) {
	report := corpus.Report
	if len(corpus.Platforms) > 0 {
		heading, _, _ := strings.Cut(report, "\n")
		c.line(heading, "quiet")
		report, _, _ = strings.Cut(report, "\nRelease: ")
	}
	shown := 0
	for line := range strings.Lines(report) {
		if strings.HasPrefix(line, "total ") && shown < cardRows {
			c.line(strings.TrimSpace(line), "")
			shown++
		}
	}
}
