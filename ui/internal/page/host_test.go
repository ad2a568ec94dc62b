package page

import (
	"encoding/json"
	"errors"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"nirlab/ui/internal/engine"
	"nirlab/ui/internal/protocol"
	"nirlab/ui/internal/state"
)

// browser is a host with the real engine behind it. Time passes, and the engine answers, only when a test says so.
type browser struct {
	*testing.T
	sharer
	page      *driver
	pool      [2]poolWorker
	picked    pickedFiles
	baselines map[string]string
	changes   protocol.ChangeTable
	engine    engine.Engine
	storage   map[string]string
	full      bool // the storage takes no more than was last freed
	freed     int
	tabNote   string
	onPut     func(key, value string) // hears of each write

	history                   []string
	focused, clicked          string
	html, clipboard           string
	texts, annotations, shown map[string]string
	cursor                    state.Cursor
	request                   string // sent, and not yet answered
	asked                     []protocol.Kind
	stops                     int
	timers                    []timer
}

type timer struct {
	delay          time.Duration
	action, target string
}

// visit starts a page over a storage, and lets it settle.
func visit(t *testing.T, storage map[string]string) *browser {
	b := newBrowser(t, storage)
	b.settle()
	return b
}

func newBrowser(t *testing.T, storage map[string]string) *browser { return newFrame(t, storage, nil) }

// newFrame starts a page that, given an author's choices, is an embed.
func newFrame(t *testing.T, storage map[string]string, embed map[string]any) *browser {
	if storage == nil {
		storage = map[string]string{}
	}
	b := &browser{
		T:           t,
		sharer:      sharer{embed: embed},
		storage:     storage,
		baselines:   map[string]string{},
		texts:       map[string]string{},
		annotations: map[string]string{},
		shown:       map[string]string{},
	}
	b.page = start(b)
	return b
}

// reload starts the page again in the same tab.
func (b *browser) reload() {
	*b = browser{
		T:           b.T,
		storage:     b.storage,
		baselines:   b.baselines,
		tabNote:     b.tabNote,
		onPut:       b.onPut,
		texts:       map[string]string{},
		annotations: map[string]string{},
		shown:       map[string]string{},
	}
	b.page = start(b)
}

// Render fills in an unchanged list of switches, which ends its pane, from the last page.
func (b *browser) Render(html string) {
	_, list, _ := strings.Cut(b.html, `<div id="switches">`)
	list, _, _ = strings.Cut(list, "</section>")
	if head, rest, found := strings.Cut(html, `<div id="switches" data-unchanged="">`); found {
		_, tail, _ := strings.Cut(rest, "</section>")
		html = head + `<div id="switches">` + list + "</section>" + tail
	}
	b.html = html
}

func (b *browser) Focus(selector string)               { b.focused = selector }
func (b *browser) Click(selector string)               { b.clicked = selector }
func (b *browser) Annotate(editor, diagnostics string) { b.annotations[editor] = diagnostics }
func (b *browser) Show(viewer, rows string)            { b.shown[viewer] = rows }
func (b *browser) DescribeOps(string)                  {}
func (b *browser) Copy(text string)                    { b.clipboard = text }
func (b *browser) Keys() []string                      { return slices.Collect(maps.Keys(b.storage)) }
func (b *browser) Get(key string) string               { return b.storage[key] }
func (b *browser) TabNote() string                     { return b.tabNote }
func (b *browser) NoteInTab(note string)               { b.tabNote = note }

func (b *browser) SetText(editor, _, text string, _ int) { b.texts[editor] = text }

func (b *browser) Navigate(whereabouts string, isNew bool) {
	if !isNew && len(b.history) > 0 {
		b.history = b.history[:len(b.history)-1]
	}
	b.history = append(b.history, whereabouts)
}

func (b *browser) back() {
	b.history = b.history[:len(b.history)-1]
	b.do(state.Return, "", b.history[len(b.history)-1])
}

func (b *browser) GoTo(editor string, line, column int) {
	b.cursor = state.Cursor{Editor: editor, Line: line, Column: column}
}

func (b *browser) Ask(request string) {
	var decoded protocol.Request
	if err := json.Unmarshal([]byte(request), &decoded); err != nil || b.request != "" {
		b.Fatalf("a bad request, or two at once: %v", err)
	}
	b.request = request
	b.asked = append(b.asked, decoded.Kind)
}

func (b *browser) StopEngine() {
	b.request = ""
	b.engine = engine.Engine{}
	b.stops++
}

func (b *browser) After(delay time.Duration, action, target string) {
	b.timers = append(b.timers, timer{delay, action, target})
}

func (b *browser) Put(key, value string) error {
	switch {
	case value == "":
		b.freed = len(b.storage[key])
		delete(b.storage, key)
	case b.full && len(value) > b.freed:
		return errors.New("quota exceeded")
	default:
		b.storage[key] = value
	}
	if b.onPut != nil {
		b.onPut(key, value)
	}
	return nil
}

// wait fires the timers that were set for no longer than a delay.
func (b *browser) wait(delay time.Duration) {
	timers := b.timers
	b.timers = nil
	for _, t := range timers {
		if t.delay <= delay {
			b.page.handle(t.action, t.target, "")
		} else {
			b.timers = append(b.timers, t)
		}
	}
}

func (b *browser) answer() {
	request := b.request
	b.request = ""
	b.page.handle(replied, "", b.engine.Answer(request))
}

func (b *browser) settle() {
	b.wait(typingPause)
	for b.request != "" {
		b.answer()
	}
}

// start raises an action, and do also lets the page settle.
func (b *browser) start(action state.Action, target, value string) {
	if action == state.Edit {
		b.texts[target] = value
	}
	b.page.handle(string(action), target, value)
}

func (b *browser) do(action state.Action, target, value string) {
	b.start(action, target, value)
	b.settle()
}

// click presses the button with a label.
func (b *browser) click(label string) {
	b.Helper()
	const startTag = `<button[^>]* data-click="([^"]*)"(?: data-target="([^"]*)")?[^>]*>`
	button := regexp.MustCompile(startTag + regexp.QuoteMeta(label) + "<")
	match := button.FindStringSubmatch(b.html)
	if match == nil {
		b.Fatalf("no button says %q:\n%s", label, b.text())
	}
	b.do(state.Action(match[1]), html.UnescapeString(match[2]), "")
}

var tags = regexp.MustCompile(`(\s*<[^>]*>\s*)+`)

// text returns what the page says, with a space for each run of tags.
func (b *browser) text() string { return html.UnescapeString(tags.ReplaceAllString(b.html, " ")) }

func (b *browser) want(parts ...string) {
	b.Helper()
	for _, part := range parts {
		if !strings.Contains(b.text(), part) {
			b.Errorf("the page lacks %q:\n%s", part, b.text())
		}
	}
}

func (b *browser) wantNo(part string) {
	b.Helper()
	if strings.Contains(b.text(), part) {
		b.Errorf("the page says %q:\n%s", part, b.text())
	}
}

const (
	fragmentShader = "#version 330\nin vec4 v;\nout vec4 color;\nvoid main() { color = v * v + 1.0; }\n"
	vertexShader   = "#version 330\nin vec4 v;\nvoid main() { gl_Position = v; }\n"
)
