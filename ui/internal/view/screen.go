package view

import (
	"io"
	"strings"

	g "maragu.dev/gomponents"
	. "maragu.dev/gomponents/html"

	"nirlab/ui/internal/state"
)

// Screen draws the page again and again, and leaves out the large parts that are there already. Its zero value is
// blank.
type Screen struct {
	shown map[string]string // the key of each part, by its id
}

// frame is one drawing of a screen.
type frame struct {
	strings.Builder
	before, now map[string]string
}

// Draw returns the page's HTML.
func (screen *Screen) Draw(s *state.State) string {
	f := &frame{before: screen.shown, now: map[string]string{}}
	_ = page(s).Render(f) // a Builder takes all that it is given
	screen.shown = f.now
	return f.String()
}

// part is an element whose content follows from a key. While the key stays, it is sent empty, for ui/web/host.js to
// skip.
func part(id, key string, content func() g.Node) g.Node {
	return g.NodeFunc(func(w io.Writer) error {
		f := w.(*frame)
		f.now[id] = key
		if f.before[id] == key {
			return Div(ID(id), Data("unchanged", "")).Render(w)
		}
		return Div(ID(id), content()).Render(w)
	})
}
