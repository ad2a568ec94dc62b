package ui

import (
	"encoding/json"

	"nirlab/ui/internal/state"
)

// Sharer is what the page needs of a browser to open links and to make them.
type Sharer interface {
	// Surroundings says where the page is, as the JSON of the type of that name.
	Surroundings() string
	// Locate asks the endpoint for the site's public address. The action "located" brings the JSON of a state.Site.
	Locate()
	// Publish posts a snapshot. The action "published" brings its link, or "not-published" the reason for none.
	// Nothing more is heard of an earlier one.
	Publish(snapshot string)
	// Download saves a file.
	Download(name, content string)
	// LeaveLink takes the snapshot out of the address bar.
	LeaveLink()
}

const located = "located"

// surroundings are the site, and for an embed its author's choices.
type surroundings struct {
	Site  state.Site
	Embed *struct {
		Panes, Theme string
		Editable     bool
	}
}

// decode reads JSON that ui/web wrote, which is built together with this package.
func decode(text string, into any) {
	if err := json.Unmarshal([]byte(text), into); err != nil {
		panic(err)
	}
}

func (p *Page) settleIn() {
	var around surroundings
	decode(p.host.Surroundings(), &around)
	p.state.Site = around.Site
	if choices := around.Embed; choices != nil {
		p.state.Embed = state.NewEmbed(choices.Panes, choices.Theme, choices.Editable)
	}
}

// send does what sharing has asked of the browser.
func (p *Page) send() {
	s := p.state
	if s.Outbox.Locate {
		p.host.Locate()
	}
	if s.Outbox.Post != "" {
		p.host.Publish(s.Outbox.Post)
	}
	if file := s.Outbox.File; file != nil {
		p.host.Download(file.Name, file.Content)
	}
	s.Outbox = state.Outbox{}
	// Were the link to stay, a reload would open it again in front of the user's work.
	if s.Embed == nil && s.Linked != nil && (s.Open != s.Linked || !s.Open.AsShared()) {
		s.Linked = nil
		p.host.LeaveLink()
	}
}
