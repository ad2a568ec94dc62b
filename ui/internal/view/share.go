package view

import (
	"fmt"
	"html"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/internal/excerpt"
	"nirlab/internal/limits"
	"nirlab/ui/internal/state"
)

// longLink is the length from which mail and chat programs are apt to cut a link.
const longLink = 4000

// longestComment is the most characters that GitHub takes in a comment.
const longestComment = 65536

var shareTabs = []tab{
	{state.LinkTab, "Link"},
	{state.MarkdownTab, "Markdown"},
	{state.FilesTab, "Files"},
	{state.EmbedTab, "Embed"},
}

var sharePanels = map[state.Tab]func(*state.State, state.Offer) g.Node{
	state.LinkTab:     linkPanel,
	state.MarkdownTab: markdownPanel,
	state.FilesTab:    filesPanel,
	state.EmbedTab:    embedPanel,
}

// shareDialog is made modal by ui/web/share.js.
func shareDialog(s *state.State) g.Node {
	return Dialog(ID("share-dialog"), Aria("label", "Share"), Data("close", string(state.CloseShare)), g.Attr("open"),
		Div(Class("bar with-tabs"),
			tabs("Ways to share", shareTabs, s.Sharing.Tab, state.ShowShare),
			button("Close", state.CloseShare, "", Class("push")),
		),
		tabPanel(s.Sharing.Tab, shareSheet(s)),
		P(ID("share-status"), Class("footnote"), Role("status"), g.Text(s.Notice)),
	)
}

func shareSheet(s *state.State) g.Node {
	if s.Catalogue == nil {
		return empty("The compiler has to load first: a snapshot spells out all its switches.")
	}
	offer := s.Offer()
	title := Input(ID("share-title"), Type("text"), Value(s.TypedTitle()), Placeholder(offer.Heading()),
		on("input", state.SetTitle, ""))
	return Div(Class("sheet"),
		Label(g.Text("Title"), title),
		shareChoices(s),
		shareOffer(s, offer),
		g.If(s.Open.Published != nil, publications(s.Open.Published)),
	)
}

func shareOffer(s *state.State, offer state.Offer) g.Node {
	switch {
	case offer.Empty():
		return empty("There is no report on the logs to share yet.")
	case len(offer.JSON()) > limits.SnapshotBytes:
		const tooLarge = "This is over the limit of %d MiB for a snapshot. A report is shorter in the layout Summary."
		return empty(fmt.Sprintf(tooLarge, limits.SnapshotBytes>>20))
	}
	chosen := s.Sharing.Contents
	recordsToday := !s.Forwards(chosen)
	lacksFigures := recordsToday && len(offer.Experiment.Sources) > 0 && !offer.Results.HasFigures()
	lacksReport := recordsToday && chosen.Report && offer.Results.Corpus == nil
	return g.Group{
		shareContents(offer),
		Ul(ID("share-warnings"),
			caution(s.Site.Loopback, "Links point at this machine, so others cannot open them. "+
				"Share a file, or serve nirlab with --base-url."),
			caution(lacksFigures, "There are no results yet, so none are recorded."),
			caution(lacksReport && s.CorpusRunning(),
				"The corpus is still running, so today's report is not recorded yet."),
			caution(lacksReport && !s.CorpusRunning(),
				"There is no current report in the chosen layout, so none is recorded."),
		),
		sharePanels[s.Sharing.Tab](s, offer),
	}
}

// publications lists the document's short links, the latest first.
func publications(list []state.Publication) g.Node {
	list = slices.Clone(list)
	slices.Reverse(list)
	return Section(ID("published"), H2(g.Text("Short links to this experiment")),
		Ul(g.Map(list, func(p state.Publication) g.Node {
			return Li(Class("group"), code(p.Link), span("muted", excerpt.Of(p.Heading, longestHeading)),
				button("Copy", state.Copy, p.Link, Aria("label", "Copy: "+p.Link)))
		})),
	)
}

func caution(applies bool, text string) g.Node {
	return g.If(applies, Li(Class("caution"), g.Text(text)))
}

// copyable is a text under a heading, with a button that copies it.
func copyable(id, title, text string) g.Node {
	return Section(
		Div(Class("group"),
			H2(g.Text(title)),
			button("Copy", state.Copy, text, Class("push"), Aria("label", "Copy: "+title)),
		),
		Pre(ID(id), Class("copyable"), TabIndex("0"), g.Text(text)),
	)
}

func linkPanel(s *state.State, offer state.Offer) g.Node {
	if offer.ID != "" {
		return g.Group{
			copyable("link", "Short link", offer.Link),
			P(g.Text("It is published. The Markdown, the HTML file and the embeds now use it.")),
		}
	}
	about := "The snapshot is in the link itself, and no server sees it."
	if len(offer.Link) > longLink {
		about += fmt.Sprintf(" It has %d characters, and mail and chat programs may cut it.", len(offer.Link))
	}
	return g.Group{
		Section(copyable("link", "Full link", offer.Link), P(g.Text(about))),
		Section(ID("short-link"), H2(g.Text("Short link")), shortLinkOffer(s, offer)),
	}
}

func shortLinkOffer(s *state.State, offer state.Offer) g.Node {
	if s.Site.Static {
		return P(g.Text("This site does not store snapshots, or cannot be reached. Use the full link."))
	}
	if len(offer.JSON()) > limits.SnapshotSent {
		const tooLarge = "This is over the limit of %d MiB for a short link. Use the full link, or the JSON file."
		return P(g.Textf(tooLarge, limits.SnapshotSent>>20))
	}
	refusal := s.Sharing.Refusal
	return g.Group{
		P(
			g.Text("A short link "),
			Strong(g.Text("publishes all that is listed above for good")),
			g.Text(": anyone with the link can read it, and you cannot take it back."),
		),
		Div(Class("group"),
			button("Publish", state.Publish, "", g.If(offer.Publishing, Disabled())),
			g.If(offer.Publishing, span("muted", "Publishing…")),
		),
		g.If(refusal != "", P(Class("error"), Role("alert"),
			g.Text("There is no short link: "+refusal+". The full link above holds everything."),
		)),
	}
}

func markdownPanel(_ *state.State, offer state.Offer) g.Node {
	text := offer.Markdown(offer.Link, offer.Command)
	const tooLong = "This has %d characters, and a comment on GitHub takes %d. Publish a short link first, " +
		"or attach the JSON file."
	return g.Group{
		Ul(caution(len(text) > longestComment, fmt.Sprintf(tooLong, len(text), longestComment))),
		copyable("markdown", "Markdown for a bug report", text),
	}
}

func filesPanel(*state.State, state.Offer) g.Node {
	file := func(label, extension, about string) g.Node {
		return g.Group{button(label, state.Download, extension), P(g.Text(about))}
	}
	return Div(Class("files"),
		file("JSON file", ".json", "The snapshot itself. The page and the command line both open it."),
		file("Static HTML", ".html", "One page that reads offline, without scripts."),
		file("SVG card", ".svg", "The main figures as an image, for sites that forbid iframes."),
	)
}

func embedPanel(s *state.State, offer state.Offer) g.Node {
	embed := s.Sharing.Embed
	return g.Group{
		Div(Class("options"), Role("group"), Aria("label", "Panes"), g.Map(state.Panes, func(pane state.Pane) g.Node {
			return Label(checkbox(embed.Has(pane), state.SetEmbedPane, string(pane)), g.Text(string(pane)))
		})),
		Div(Class("options"),
			Label(g.Text("Theme"), menu("Theme of the embed", themes, embed.Theme, state.SetEmbedTheme, "")),
			Label(checkbox(embed.Editable, state.SetEditable, ""), g.Text("Readers can edit it")),
		),
		copyable("element-snippet", "Element, which sizes itself", elementSnippet(s.Site.URL, embed, offer)),
		copyable("iframe-snippet", "Plain iframe", iframeSnippet(s.Site.URL, embed, offer)),
	}
}

func paneList(embed *state.Embed, separator string) string {
	var names []string
	for _, pane := range embed.Panes {
		names = append(names, string(pane))
	}
	return strings.Join(names, separator)
}

func elementSnippet(site string, embed *state.Embed, offer state.Offer) string {
	element := g.El("nirlab-embed",
		g.Attr("panes", paneList(embed, " ")),
		g.Attr("theme", embed.Theme),
		g.If(embed.Editable, g.Attr("editable")),
		Src(offer.Link),
		g.Text("\n  "), A(Href(offer.Link), g.Text(heading(offer.Snapshot))), g.Text("\n"),
	)
	return render(g.Group{Script(Src(site+"embed.js"), Defer()), g.Text("\n"), element})
}

func iframeSnippet(site string, embed *state.Embed, offer state.Offer) string {
	address := site + "embed.html?panes=" + paneList(embed, ",") + "&theme=" + embed.Theme
	if embed.Editable {
		address += "&editable"
	}
	if offer.ID != "" {
		address += "&s=" + offer.ID
	} else {
		address += strings.TrimPrefix(offer.Link, site)
	}
	const iframe = `<iframe title="%s" width="100%%" height="560" loading="lazy" style="border:0" src="%s"></iframe>`
	return fmt.Sprintf(iframe, html.EscapeString(heading(offer.Snapshot)), html.EscapeString(address))
}
