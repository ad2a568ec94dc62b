// Package page is the playground's page, in plain Go. It keeps the state, draws
// the views, and feeds the engine, all through a host that the browser provides.
package page

import (
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
	"nirlab/ui/internal/view"
)

// storageChanged is the action that says that another tab may have stored something.
const storageChanged = "storage-changed"

type driver struct {
	host  host
	state *state.State
	jobs  jobs
	pool  pool

	// What the host was last given, so that only changes are sent.
	screen                view.Screen
	html                  string
	texts                 map[string]state.EditorText
	annotations           map[string]annotation
	rows                  map[string]string
	summary               *protocol.Summary
	hasOps                bool
	whereabouts, landmark string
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

func start(host host) *driver {
	p := &driver{
		host:        host,
		state:       state.New(),
		texts:       map[string]state.EditorText{},
		annotations: map[string]annotation{},
		rows:        map[string]string{},
	}
	p.pool = newPool(host, p.state)
	p.jobs = jobs{host: host, state: p.state}
	p.settleIn()
	if p.keepsWork() {
		p.state.Restore(host)
	}
	p.refresh()
	return p
}

// keepsWork is false for an embed, which neither shows the reader's own work nor adds to it.
func (p *driver) keepsWork() bool { return p.state.Embed == nil }

// handle takes an event: something that the user, the engine or a timer did.
func (p *driver) handle(action, target, value string) {
	if handled, news := p.pool.handle(action, target, value); handled {
		if news {
			p.refresh()
		}
		return
	}
	if p.jobs.outdated(action, target) {
		return
	}
	switch {
	case action == storageChanged:
		// Nothing is saved, or two tabs could answer each other without end.
		p.load()
		p.draw()
		return
	case action == located:
		decode(value, &p.state.Site)
	case !p.jobs.handle(action, value):
		p.act(state.Action(action), target, value)
	}
	p.refresh()
}

// act applies what the user did to the latest work of all tabs.
func (p *driver) act(action state.Action, target, value string) {
	p.load()
	if action == state.Edit {
		held := p.texts[target]
		held.Text = value
		p.texts[target] = held
	}
	if action == state.Return || action == state.OpenLink || action == state.OpenStored {
		p.landmark = "" // the browser has moved to an entry already
	}
	p.state.Update(action, target, value)
}

func (p *driver) load() {
	if p.keepsWork() {
		p.state.Load(p.host)
	}
}

// refresh brings the storage, the engine and the screen into line with the state.
func (p *driver) refresh() {
	if p.keepsWork() {
		p.state.Save(p.host)
	}
	p.draw()
}

func (p *driver) draw() {
	outbox := p.state.Outbox
	p.send()
	p.navigate()
	p.jobs.advance()
	p.pool.advance()
	if html := p.screen.Draw(p.state); html != p.html {
		p.html = html
		p.host.Render(html)
	}
	for _, editor := range state.Editors {
		p.refreshEditor(editor)
	}
	p.refreshViewers()
	p.refreshChanges()

	s := p.state
	if s.Catalogue != nil && !p.hasOps {
		p.hasOps = true
		p.host.DescribeOps(protocol.JSON(map[string]any{"ir": s.Catalogue.IROps, "eu": s.Catalogue.MachineOps}))
	}
	if outbox.Focus != "" {
		p.host.Focus(outbox.Focus)
	}
	if s.Corpus.Shown && s.Corpus.Opened != nil {
		p.host.Revisit(protocol.JSON(s.Corpus.Opened))
		s.Corpus.Opened = nil
	}
	if outbox.Click != "" {
		p.host.Click(outbox.Click)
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

// navigate keeps the browser's history up to date. An embed leaves that of the page around it alone.
func (p *driver) navigate() {
	whereabouts, landmark := p.state.Whereabouts()
	if p.keepsWork() && (whereabouts != p.whereabouts || p.landmark == "") {
		p.host.Navigate(whereabouts, p.landmark != "" && landmark != p.landmark)
	}
	p.whereabouts, p.landmark = whereabouts, landmark
}

func (p *driver) refreshEditor(editor string) {
	if wanted := p.state.EditorText(editor); wanted != p.texts[editor] {
		p.texts[editor] = wanted
		delete(p.annotations, editor) // they may be another file's
		p.host.SetText(editor, wanted.History, wanted.Text, wanted.LinesAbove)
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

func (p *driver) refreshViewers() {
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

func (p *driver) refreshChanges() {
	summary := p.state.Corpus.Summary()
	if summary == p.summary {
		return
	}
	p.summary = summary
	if summary == nil {
		p.host.ShowChanges("")
	} else {
		p.host.ShowChanges(summary.Changes)
	}
}
