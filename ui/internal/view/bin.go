package view

import (
	"slices"
	"time"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/state"
)

// bin lists the documents that were removed or replaced, the latest first.
func bin(s *state.State) g.Node {
	documents := slices.Clone(s.Bin)
	slices.Reverse(documents)
	slices.SortStableFunc(documents, func(a, b *state.Document) int { return int(b.Binned.At - a.Binned.At) })
	return Section(ID("bin"), Aria("label", "Bin"),
		Div(Class("strip"),
			P(Strong(g.Text("Bin. ")), span("muted", "What was removed or replaced stays here until you delete it.")),
			link("Empty the bin", state.Forget, ""),
		),
		scroll("Documents in the bin", Ul(g.Map(documents, func(d *state.Document) g.Node {
			when := time.UnixMilli(d.Binned.At).Format("2 Jan 2006, 15:04")
			return Li(Class("strip"),
				P(g.Text(d.Label()+" "), span("muted", d.Binned.Why+", "+when)),
				button("Bring back", state.BringBack, d.Handle(), Aria("label", "Bring back "+d.Name)),
				button("Delete", state.Forget, d.Handle(), Aria("label", "Delete "+d.Name)),
			)
		}))),
	)
}

// storageWarnings stay for as long as they hold, unlike a notice.
func storageWarnings(s *state.State) g.Node {
	return g.Group{
		g.If(s.Outdated, Div(ID("outdated"), Class("strip notice"), Role("status"),
			P(g.Text("Another tab has changed this experiment. If you edit it here, both versions are kept.")),
			button("Show that version", state.CatchUp, ""),
		)),
		g.If(s.Unsaved != "", Div(ID("unsaved"), Class("strip notice"), Role("alert"),
			P(g.Text("Some work will not survive a reload, as the browser did not store it: "+s.Unsaved+
				" Share it as a file, or make room by removing experiments and emptying the bin.")),
		)),
	}
}
