package snapshot

import (
	_ "embed"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"
)

//go:embed export.css
var exportStyle string

// HTML returns one static page, which needs neither scripts nor a network.
func (s *Snapshot) HTML(link, command string) string {
	body := []g.Node{h.H1(g.Text(s.Heading()))}
	if differences := s.Differences(); differences != nil {
		body = append(body, h.P(g.Text("Before → after: "), h.Code(g.Text(strings.Join(differences, "; ")))))
	}
	if table := s.Results.table(); table.Rows != nil {
		body = append(body, htmlTable(table))
	}
	if caveats := s.Results.Caveats(); caveats != nil {
		body = append(body, h.Pre(g.Text(strings.Join(caveats, "\n"))))
	}
	if s.Results.Corpus != nil {
		body = append(body, h.Pre(g.Text(s.Results.Corpus.Report)))
	}
	origin := s.provenance(asItIs) + " " + s.Notice() + " "
	body = append(body, h.P(g.Text(origin), h.A(h.Href(link), g.Text("Open in nirlab"))))
	for _, a := range s.attachments(command) {
		body = append(body, h.H2(g.Text(a.title)), h.Pre(h.Code(g.Text(a.text))))
	}
	const policy = "default-src 'none'; style-src 'unsafe-inline'"
	return render(h.Doctype(h.HTML(h.Lang("en"),
		h.Head(
			h.Meta(h.Charset("utf-8")),
			h.Meta(h.Name("viewport"), h.Content("width=device-width, initial-scale=1")),
			h.Meta(g.Attr("http-equiv", "Content-Security-Policy"), h.Content(policy)),
			h.TitleEl(g.Text(s.Heading())),
			h.StyleEl(g.Raw(exportStyle)),
		),
		h.Body(body...),
	)))
}

func htmlTable(table statisticsTable) g.Node {
	return h.Table(
		h.THead(h.Tr(h.Td(), g.Map(table.Measures, func(name string) g.Node { return h.Th(g.Text(name)) }))),
		h.TBody(g.Map(table.Rows, func(row tableRow) g.Node {
			return h.Tr(h.Th(g.Text(row.Label())), g.Map(row.Cells, func(cell tableCell) g.Node {
				return h.Td(g.If(cell.Changed(), h.Class(cell.direction())), g.Text(cell.String()))
			}))
		})),
	)
}

func (c tableCell) direction() string {
	if c.Helped {
		return "helped"
	}
	return "hurt"
}

func render(node g.Node) string {
	var text strings.Builder
	_ = node.Render(&text) // a builder takes every write
	return text.String() + "\n"
}
