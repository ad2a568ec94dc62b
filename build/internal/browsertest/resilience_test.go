package browsertest

import (
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

// trackWorkers keeps the page's newest worker in lastWorker.
const trackWorkers = `Worker = class extends Worker {
	constructor(...args) { super(...args); globalThis.lastWorker = this; }
}`

func TestHungWorker(t *testing.T) {
	b := visit(t, trackWorkers)
	b.run("lastWorker.terminate()") // to the page, this is a job that never ends
	b.startPaste(sourceEditor, loopShader)
	b.waitFor("[data-click=stop]")
	if b.count("#statistics .stale #figures") != 1 {
		t.Error("the figures of the earlier text are shown as current")
	}
	b.click("[data-click=stop]")
	b.wantText("#statistics", "Stopped.")
	b.click("#statistics [data-click=retry]")
	b.wantText("#figures", "FS SIMD8")

	// The next edit needs no button.
	b.run("lastWorker.terminate()")
	b.startPaste(sourceEditor, loopShader+"\n")
	b.waitFor("[data-click=stop]")
	b.paste(sourceEditor, integerShader)
	b.wantText("#figures", "CS SIMD")
}

func TestCrashedWorker(t *testing.T) {
	b := visit(t, trackWorkers)
	// With no text for a request, the engine's Go program panics and exits.
	b.run("const worker = lastWorker, post = worker.postMessage; worker.postMessage = () => post.call(worker, null)")
	b.paste(sourceEditor, loopShader)
	b.wantText("#statistics [role=alert]", "The compiler crashed")
	b.paste(sourceEditor, integerShader)
	b.wantText("#figures", "CS SIMD")
}

func TestWorkSurvivesAReloadAndAnotherExample(t *testing.T) {
	b := visit(t)
	b.paste(sourceEditor, loopShader)
	b.paste(rulesEditor, wrongRule)
	b.choose("#platform", "skl")
	b.toggle("peephole_ffma", "after")
	want := b.text("#figures, #differences, .cm-content")

	b.reload()
	if got := b.text("#figures, #differences, .cm-content"); got != want {
		t.Errorf("after a reload:\n%s\nwant:\n%s", got, want)
	}
	b.choose("#document", "unroll/hash-64")
	b.reload()
	b.wantText(sourceEditor, "i < 64u")
	b.choose("#document", "shifts/store-16")
	if got := b.text("#figures, #differences, .cm-content"); got != want {
		t.Errorf("after another example:\n%s\nwant:\n%s", got, want)
	}
}

func TestMissingEngineIsExplained(t *testing.T) {
	b := newTab(t)
	b.do(chromedp.Navigate(staticHost(t, "engine.wasm").URL + subPath))
	b.waitFor("[role=alert]")
	b.wantText("[role=alert]", asset(t, "engine.wasm"), "404")
}

func TestStaysOnItsHostAndWorksOffline(t *testing.T) {
	// A request that the security policy blocks never reaches the network, so it is made to throw.
	b := newTab(t, `addEventListener("securitypolicyviolation", event => reportError(new Error(event.blockedURI)))`)
	var lock sync.Mutex
	var requested []string
	must(t, chromedp.Listen(b.ctx, func(event any) {
		if sent, ok := event.(*network.EventRequestWillBeSent); ok {
			lock.Lock()
			defer lock.Unlock()
			requested = append(requested, sent.Request.URL)
		}
	}))
	host := staticHost(t)
	b.open(host.URL + subPath)
	b.run("await navigator.serviceWorker.ready")
	host.Close()
	b.reload()
	b.paste(sourceEditor, loopShader)
	b.wantText("#figures", "FS SIMD8")

	lock.Lock()
	defer lock.Unlock()
	if len(requested) == 0 {
		t.Error("no request was seen")
	}
	for _, url := range requested {
		if !strings.HasPrefix(url, host.URL+subPath) && !strings.HasPrefix(url, "data:") &&
			!strings.HasPrefix(url, "blob:"+host.URL) {
			t.Errorf("the page asked for %s", url)
		}
	}
}
