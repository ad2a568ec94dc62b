// Package ui is the playground's page, in plain Go. It keeps the state, draws
// the views, and feeds the engine, all through a host that the browser provides.
package ui

import (
	"encoding/json"
	"maps"
	"slices"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
	"nirlab/ui/internal/view"
)

type page struct {
	host  host
	state *state.State
	jobs  jobs
	pool  pool

	// What the host was last given, so that only changes are sent.
	screen      view.Screen
	html        string
	loads       map[string]int
	annotations map[string]annotation
	rows        map[string]string
	stored      map[string]string
	hasOps      bool
}

// annotation is the diagnostics that were put on one revision of a text.
type annotation struct {
	revision    int
	diagnostics string
}

// Start draws the page, with any work that the browser has kept, and returns the way in for events.
// Its calls go to the host object of ui/web, which also raises the events.
func Start(call func(method string, args ...any) (string, error)) func(action, target, value string) {
	return start(scriptHost(call)).handle
}

func start(host host) *page {
	p := &page{host: host, state: state.New(), loads: map[string]int{}, annotations: map[string]annotation{}, rows: map[string]string{}}
	p.pool = newPool(host, p.state)
	p.jobs = jobs{host: host, state: p.state}
	p.settleIn()
	var entries map[string]string
	stored, err := host.Stored()
	if err == nil {
		err = json.Unmarshal([]byte(stored), &entries)
	}
	p.state.Restore(entries)
	if err != nil {
		p.state.Update(state.Failed, "Work cannot be kept in this browser", err.Error())
	}
	p.stored = p.state.Entries(p.state.Documents...)
	p.refresh()
	return p
}

// handle takes an event: something that the user, the engine or a timer did.
func (p *page) handle(action, target, value string) {
	if handled, news := p.pool.handle(action, target, value); handled {
		if news {
			p.refresh()
		}
		return
	}
	if p.jobs.outdated(action, target) {
		return
	}
	if action == located {
		decode(value, &p.state.Site)
	} else if !p.jobs.handle(action, value) {
		p.state.Update(state.Action(action), target, value)
	}
	p.refresh()
}

// refresh brings the storage, the engine and the screen into line with the state.
func (p *page) refresh() {
	p.save()
	p.send()
	p.jobs.advance()
	p.pool.advance()
	if html := p.screen.Draw(p.state); html != p.html {
		p.html = html
		p.host.Render(html)
	}
	p.refreshEditor(state.SourceEditor, p.state.Open.Source)
	p.refreshEditor(state.RulesEditor, p.state.Open.Rules)
	p.refreshViewers()

	s := p.state
	if s.Catalogue != nil && !p.hasOps {
		p.hasOps = true
		p.host.DescribeOps(protocol.JSON(map[string]any{"ir": s.Catalogue.IROps, "eu": s.Catalogue.MachineOps}))
	}
	if s.Cursor != nil {
		p.host.GoTo(s.Cursor.Editor, s.Cursor.Line, s.Cursor.Column)
		s.Cursor = nil
	}
	if s.Clipboard != "" {
		p.host.Copy(s.Clipboard)
		s.Clipboard = ""
	}
}

// save writes only what this page changed, which leaves the work of other tabs alone.
func (p *page) save() {
	entries := p.state.Entries(p.state.Open)
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if entries[key] == p.stored[key] {
			continue
		}
		p.stored[key] = entries[key]
		if err := p.host.Store(key, entries[key]); err != nil {
			p.state.Update(state.Failed, "This work will not survive a reload, as the browser did not store it", err.Error())
		}
	}
}

func (p *page) refreshEditor(editor, text string) {
	if loads := p.state.Loads[editor]; loads != p.loads[editor] {
		p.loads[editor] = loads
		p.host.SetText(editor, text)
	}
	// Until the next result, the editor moves the old marks along with the text.
	if _, current := p.state.Answer(p.state.Run()); current {
		latest := annotation{p.state.Revision, protocol.JSON(p.state.Annotations(editor))}
		if latest != p.annotations[editor] {
			p.annotations[editor] = latest
			p.host.Annotate(editor, latest.diagnostics)
		}
	}
}

func (p *page) refreshViewers() {
	for _, viewer := range state.Viewers {
		if !p.state.Shows(viewer) {
			continue
		}
		rows := ""
		if reply, _ := p.state.Answer(p.state.Listing(viewer)); reply != nil {
			rows = reply.Rows
		}
		if rows != p.rows[viewer] {
			p.rows[viewer] = rows
			p.host.Show(viewer, rows)
		}
	}
}
