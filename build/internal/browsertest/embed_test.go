package browsertest

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// otherSite serves some files from an origin of its own.
func otherSite(t *testing.T, files map[string]string) string {
	routes := http.NewServeMux()
	for name, content := range files {
		routes.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html; charset=utf-8")
			_, _ = io.WriteString(w, content) // the browser may have moved on
		})
	}
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// answerParent lets a test's page look into frames of another origin. inEmbed(index, selector, member)
// gives a property of an element there as text, or calls its method; and null if there is no such element.
const answerParent = `
	addEventListener("message", ({data: {selector, member}, ports: [port]}) => {
		if (!selector) return;
		const element = document.querySelector(selector);
		port.postMessage(element && String(element[member].call?.(element) ?? element[member]));
	});
	globalThis.inEmbed = (index, selector, member) => new Promise(resolve => {
		const {port1, port2} = new MessageChannel();
		port1.onmessage = ({data}) => resolve(data);
		setTimeout(resolve, 2000);
		const frame = document.querySelectorAll("nirlab-embed")[index].querySelector("iframe");
		frame?.contentWindow.postMessage({selector, member}, "*", [port2]);
	})`

// uncached keeps the browser's cache from hiding a second download.
func uncached(site string, count func(path string)) http.Handler {
	files := http.FileServer(http.Dir(site))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		count(r.URL.Path)
		w.Header().Set("Cache-Control", "no-store")
		files.ServeHTTP(w, r)
	})
}

// untilEmbed scrolls to an embed, and waits for it to have an element that says something.
func (b tab) untilEmbed(index int, selector, text string) {
	b.Helper()
	b.run("document.querySelectorAll('nirlab-embed')[%s].scrollIntoView({block: 'nearest'})", index)
	b.until("(await inEmbed(%s, %s, 'textContent'))?.includes(%s)", index, selector, text)
}

func TestTenEmbedsShareOneEngine(t *testing.T) {
	shared := linkByCommand(t, loopShader, "--after", "loop_unroll=off", "--title", "Without unrolling")
	var engines, pages atomic.Int32
	server := httptest.NewServer(uncached(product.site, func(path string) {
		switch path {
		case "/" + asset(t, "engine.wasm"):
			engines.Add(1)
		case "/" + asset(t, "page.wasm"):
			pages.Add(1)
		}
	}))
	t.Cleanup(server.Close)
	base := server.URL + "/"

	page := `<!doctype html><script src="` + base + `embed.js" defer></script><body style="max-width: 50rem">` +
		`<nirlab-embed editable src="` + shared.Link(base) + `">The fallback</nirlab-embed>` +
		`<nirlab-embed theme="dark" panes="statistics" src="saved.json">The fallback</nirlab-embed>` +
		`<div style="height: 300vh"></div>`
	for i := range 8 {
		page += `<nirlab-embed panes="source statistics ir assembly" platform="skl" after="peephole_ffma=off">` +
			fmt.Sprintf(`<pre>%s// %d</pre></nirlab-embed>`, html.EscapeString(loopShader), i)
	}
	b := newTab(t, answerParent, reportViolations)
	documents := otherSite(t, map[string]string{"manual.html": page, "saved.json": string(shared.JSON())})
	b.do(chromedp.Navigate(documents + "manual.html"))
	b.untilEmbed(1, "#app.dark #recorded", "FS SIMD8")
	b.untilEmbed(0, "#recorded", "FS SIMD8")
	b.until(`Math.abs(document.querySelector("iframe").offsetHeight - await inEmbed(0, "#app", "offsetHeight")) <= 1`)
	b.until(`!document.body.innerText.includes("The fallback")`)
	if frames := b.count("iframe"); frames != 2 || engines.Load() != 0 {
		t.Errorf("with two recorded embeds in sight, there are %d frames and %d downloads of the engine",
			frames, engines.Load())
	}

	for i := 2; i < 10; i++ { // the first few come into sight together, and race for the engine
		b.untilEmbed(i, "#assembly-viewer", "START B0")
		header := eval[string](b, "inEmbed(%s, 'header', 'textContent')", i)
		if want := "skl, Mesa 26.1 peephole_ffma: default → off"; !strings.Contains(header, want) {
			t.Errorf("embed %d lacks %q: %s", i, want, header)
		}
	}
	b.run(`await inEmbed(1, "[data-click=run-embed]", "click")`)
	b.untilEmbed(1, "#drift", "it gives the statistics")

	b.do(chromedp.MouseClickXY(b.centre("nirlab-embed iframe"))) // in its source
	b.press(kb.End)
	b.press("/**/")
	b.untilEmbed(0, "#app:not([data-busy]):has(#figures) #source-editor", "/**/")
	if engines.Load() != 1 || pages.Load() != 1 {
		t.Errorf("the engine was downloaded %d times, and the page %d", engines.Load(), pages.Load())
	}
	b.screenshot("embeds")

	b.open(eval[string](b, `inEmbed(0, "#open-in-nirlab", "href")`))
	b.wantText(sourceEditor, "/**/")
	b.wantText("#differences", "loop_unroll")
}

func TestEmbedKeepsItsFallbackAndOnlyItIsFramed(t *testing.T) {
	onBothHosts(t, unlimited, func(t *testing.T, base string) {
		id := publish(t, base, linkByCommand(t, loopShader))
		page := `<!doctype html><script src="` + base + `embed.js"></script>` +
			`<nirlab-embed src="` + base + `s/` + id + `">Replaced</nirlab-embed>` +
			`<nirlab-embed src="` + base + `s/` + strings.Repeat("a", len(id)) + `">Kept</nirlab-embed>`
		for _, route := range []string{"", "s/" + id} {
			page += `<iframe class="whole" onload="this.title = 'loaded'" src="` + base + route + `"></iframe>`
		}
		const reportRunning = `if (location.protocol == "http:") parent.postMessage({running: location.pathname}, "*")`
		const listRunning = `globalThis.running = [];
			addEventListener("message", ({data}) => data.running && running.push(data.running))`
		b := newTab(t, answerParent, reportRunning, listRunning)
		b.do(chromedp.Navigate(otherSite(t, map[string]string{"manual.html": page}) + "manual.html"))
		b.untilEmbed(0, "#source-editor [aria-readonly=true]", "void main")
		b.untilEmbed(1, "[role=alert]", "no such snapshot")
		b.until(`document.body.innerText.trim() == "Kept" && !document.querySelector(".whole:not([title])")`)
		if got := eval[string](b, "running.sort().join(' ')"); got != "/embed.html /embed.html /manual.html" {
			t.Errorf("the pages that ran are %s", got)
		}
	})
}

func TestAReadOnlyEmbedIsLockedAndAccessible(t *testing.T) {
	shared := linkByCommand(t, loopShader)
	shared.Experiment.After.Rules = wrongRule
	b := newTab(t, axeScript(t))
	embed := staticHost(t).URL + subPath + "embed.html?panes=source,rules,switches,statistics,assembly"
	b.do(chromedp.Navigate(shared.Link(embed)))
	b.waitFor("#app:not([data-busy]) #rule-report select")
	open := b.count(":is([data-change^=set-], [data-change=rule-stage], [data-click=swap], [data-click=reset]):enabled")
	if open > 0 {
		t.Errorf("%d controls can change the experiment", open)
	}
	b.screenshot("embed-read-only")
	b.audit("embed")
}
