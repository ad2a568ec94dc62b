package page

import (
	"encoding/json"

	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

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

func (p *driver) settleIn() {
	var around surroundings
	decode(p.host.Surroundings(), &around)
	p.state.Site = around.Site
	if choices := around.Embed; choices != nil {
		p.state.Embed = state.NewEmbed(choices.Panes, choices.Theme, choices.Editable)
	}
}

// send does what the state has asked of the browser.
func (p *driver) send() {
	s := p.state
	if s.Outbox.Locate {
		p.host.Locate()
	}
	if post := s.Outbox.Post; post != nil {
		p.host.Publish(post.Digest, post.JSON)
	}
	if s.Outbox.Reread {
		p.host.Reread(s.Corpus.Input == protocol.PickedLogs)
	}
	if s.Outbox.ForgetCorpus {
		p.host.ForgetCorpus()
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
