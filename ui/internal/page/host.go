package page

import (
	"strconv"
	"time"

	"nirlab/ui/internal/state"
)

// host is what the page needs of a browser. No method calls the page back before it returns.
type host interface {
	shareHost
	poolHost
	state.Storage

	// Render makes the document match the HTML.
	Render(html string)
	// SetText gives an editor a text, as a step that can be undone in the history of that name.
	// Its lines are numbered as if so many stood above them.
	SetText(editor, history, text string, linesAbove int)
	// Annotate underlines diagnostics, given as JSON, in an editor.
	Annotate(editor, diagnostics string)
	// GoTo moves the focus to a place in an editor.
	GoTo(editor string, line, column int)
	// Show fills a viewer with rows, given as JSON; "" empties it.
	Show(viewer, rows string)
	// DescribeOps hands over the help for opcodes, as JSON.
	DescribeOps(ops string)
	// Focus and Click do that to the element that a selector finds, if there is one.
	Focus(selector string)
	Click(selector string)
	// Navigate keeps the page's whereabouts in the browser's history: in a new entry, or in the present one.
	// The action "return" brings them back.
	Navigate(whereabouts string, isNew bool)
	// Copy puts text on the clipboard.
	Copy(text string)

	// Ask sends the engine a request, and starts a worker if none runs. The
	// action "reply" brings the answer, or "engine-died" or "engine-missing" the reason for none.
	Ask(request string)
	// StopEngine ends the worker. Nothing more is heard from it.
	StopEngine()
	// After raises an action after a delay.
	After(delay time.Duration, action, target string)
}

// poolHost is the part of a host that runs a corpus. Its workers are numbered from 0.
type poolHost interface {
	// WorkerCount says how many the machine can use.
	WorkerCount() int
	// AskWorker sends a task, and starts the worker, with the picked files, if it does not run. The
	// action "worker-replied" brings the result, or "worker-died" the reason for none. Their target is its number.
	// The shelf, if one is named, is where the browser keeps the task's baselines.
	AskWorker(worker int, task, shelf string)
	// StopWorker ends a worker. Nothing more is heard from it.
	StopWorker(worker int)
	// Reread takes the picked logs, or else the corpus, as they are now, for the workers that start later.
	// The action "files-reread" follows.
	Reread(logs bool)
	// ForgetCorpus deletes the browser's copy of the corpus, and all baselines.
	ForgetCorpus()
	// ShowChanges fills the table of a corpus with the JSON of a protocol.ChangeTable; "" empties it.
	ShowChanges(table string)
	// Revisit gives the focus back to the row or the link that opened a program, which is given as JSON.
	Revisit(program string)
}

// shareHost is what the page needs of a browser to open links and to make them.
type shareHost interface {
	// Surroundings says where the page is, as the JSON of the type of that name.
	Surroundings() string
	// Locate asks the endpoint for the site's public address. The action "located" brings the JSON of a state.Site.
	Locate()
	// Publish posts a snapshot. The action "published" brings its link, or "not-published" the reason for none.
	// Their target is the digest.
	Publish(digest, snapshot string)
	// Download saves a file.
	Download(name, content string)
	// LeaveLink takes the snapshot out of the address bar.
	LeaveLink()
}

// scriptHost is the host that ui/web makes. It calls a method by its name, and returns any string that comes back.
type scriptHost func(method string, args ...any) (string, error)

// must calls a method that fails only through a bug.
func (h scriptHost) must(method string, args ...any) string {
	result, err := h(method, args...)
	if err != nil {
		panic(err)
	}
	return result
}

func (h scriptHost) Render(html string)                   { h.must("render", html) }
func (h scriptHost) Focus(selector string)                { h.must("focus", selector) }
func (h scriptHost) Click(selector string)                { h.must("click", selector) }
func (h scriptHost) Navigate(place string, isNew bool)    { h.must("navigate", place, isNew) }
func (h scriptHost) Annotate(editor, diagnostics string)  { h.must("annotate", editor, diagnostics) }
func (h scriptHost) GoTo(editor string, line, column int) { h.must("goTo", editor, line, column) }
func (h scriptHost) Show(viewer, rows string)             { h.must("show", viewer, rows) }
func (h scriptHost) DescribeOps(ops string)               { h.must("describeOps", ops) }
func (h scriptHost) Copy(text string)                     { h.must("copy", text) }
func (h scriptHost) Ask(request string)                   { h.must("ask", request) }
func (h scriptHost) StopEngine()                          { h.must("stopEngine") }
func (h scriptHost) StopWorker(worker int)                { h.must("stopWorker", worker) }
func (h scriptHost) Surroundings() string                 { return h.must("surroundings") }
func (h scriptHost) Locate()                              { h.must("locate") }
func (h scriptHost) Publish(digest, snapshot string)      { h.must("publish", digest, snapshot) }
func (h scriptHost) Download(name, content string)        { h.must("download", name, content) }
func (h scriptHost) LeaveLink()                           { h.must("leaveLink") }
func (h scriptHost) Reread(logs bool)                     { h.must("reread", logs) }
func (h scriptHost) ForgetCorpus()                        { h.must("forgetCorpus") }
func (h scriptHost) ShowChanges(table string)             { h.must("showChanges", table) }
func (h scriptHost) Revisit(program string)               { h.must("revisit", program) }

func (h scriptHost) AskWorker(worker int, task, shelf string) {
	h.must("askWorker", worker, task, shelf)
}

func (h scriptHost) SetText(editor, history, text string, linesAbove int) {
	h.must("setText", editor, history, text, linesAbove)
}

// A browser that forbids storage throws at each use. It then reads as empty, and Put says why.

func (h scriptHost) Keys() (keys []string) {
	if list, err := h("storedKeys"); err == nil {
		decode(list, &keys)
	}
	return keys
}

func (h scriptHost) Get(key string) string {
	value, _ := h("stored", key)
	return value
}

func (h scriptHost) Put(key, value string) error {
	_, err := h("store", key, value)
	return err
}

func (h scriptHost) TabNote() string {
	note, _ := h("tabNote")
	return note
}

func (h scriptHost) NoteInTab(note string) { _, _ = h("noteInTab", note) }

func (h scriptHost) After(delay time.Duration, action, target string) {
	h.must("after", delay.Milliseconds(), action, target)
}

func (h scriptHost) WorkerCount() int {
	count, _ := strconv.Atoi(h.must("workerCount")) // written by the host
	return count
}
