package browsertest

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"nirlab/internal/limits"
	"nirlab/lab/endpoint"
	"nirlab/lab/snapshot"
)

// reportViolations turns whatever the security policy blocks into an exception, which fails the test.
const reportViolations = `addEventListener("securitypolicyviolation",
	event => reportError(new Error(event.violatedDirective)))`

// keepDownloads keeps the last file that the page saved in lastDownload, and off the disk.
const keepDownloads = `URL.createObjectURL = blob => (globalThis.lastDownload = blob, "#");
	HTMLAnchorElement.prototype.click = () => {}`

// linkByCommand returns the snapshot that "nirlab link" makes of a shader.
func linkByCommand(t *testing.T, source string, flags ...string) *snapshot.Snapshot {
	needProduct(t)
	file := filepath.Join(t.TempDir(), "shader.frag")
	must(t, os.WriteFile(file, []byte(source), 0o644))
	output, err := product.Output(product.command, append([]string{"link", "--json", file}, flags...)...)
	must(t, err)
	shared, err := snapshot.Parse([]byte(output))
	must(t, err)
	return shared
}

func publish(t *testing.T, base string, shared *snapshot.Snapshot) (id string) {
	expect(t, http.StatusOK, http.MethodPost, base+"api/snapshots", shared.JSON())
	return endpoint.ID(shared.JSON())
}

// proxied stands in front of a site, and shows each request to a function first.
func proxied(t *testing.T, base string, see func(*http.Request)) string {
	target, err := url.Parse(base)
	must(t, err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		see(r)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

func (b tab) share() {
	b.Helper()
	b.click("#share")
	b.waitFor("dialog:modal")
}

func (b tab) download(extension string) string {
	b.Helper()
	b.click("[data-click=download][data-target='" + extension + "']")
	return eval[string](b, "lastDownload.text()")
}

func TestLinksRestoreEverythingInAFreshProfile(t *testing.T) {
	onBothHosts(t, unlimited, func(t *testing.T, base string) {
		const everything = "#figures, #differences, #rule-report, #steps [aria-selected=true], " +
			"[role=tab][aria-selected=true], [aria-pressed=true], #inputs .cm-content, #step-viewer-caption"
		author := newTab(t, reportViolations)
		author.open(base)
		author.paste(sourceEditor, loopShader)
		author.paste(rulesEditor, wrongRule)
		author.choose("#platform", "skl")
		author.toggle("loop_unroll", "after")
		author.click("#tab-step")
		author.click("[data-click=parting]")
		author.click("[data-click=mode][data-target=changes]")
		want := author.text(everything)
		author.share()
		author.wantText("dialog",
			"publishes all that is listed above for good", "point at this machine", "The whole text of")
		full := author.text("#link")
		author.click("[data-click=publish]")
		author.until(`document.querySelector("#link").innerText.includes("/s/")`)
		short := author.text("#link")
		author.press(kb.Escape)
		author.until(`!document.querySelector("dialog") && document.activeElement.id == "share"`)

		for _, link := range []string{full, short} {
			reader := newTab(t, reportViolations)
			reader.open(link)
			if got := reader.text(everything); got != want {
				t.Errorf("%.60s shows:\n%s\nwant:\n%s", link, got, want)
			}
			reader.wantText("#drift", "it gives the statistics")
			reader.paste(sourceEditor, integerShader)
			reader.reload()
			reader.wantText("#figures", "CS SIMD")
		}
	})
}

func TestRecordedResultsDoNotWaitForTheEngine(t *testing.T) {
	shared := linkByCommand(t, loopShader)
	commandVersion := shared.Engine
	shared.Engine = "0.0.9"
	shared.Results.After[0].Measures[0].Value = 4321
	release := make(chan struct{})
	base := proxied(t, serveByCommand(t), func(r *http.Request) {
		if r.URL.Path == "/"+asset(t, "engine.wasm") {
			select {
			case <-release:
			case <-t.Context().Done():
			}
		}
	})
	b := newTab(t)
	b.do(chromedp.Navigate(base + "s/" + publish(t, base, shared)))
	b.waitFor("#recorded")
	b.wantText("#statistics", "4321")
	b.screenshot("shared-recorded")
	close(release)
	b.settle()
	b.wantText("#about", "from nirlab "+commandVersion+", differ from those that nirlab 0.0.9 recorded",
		"instructions 4321 → ")
	b.screenshot("shared-drift")
}

func TestShareDialog(t *testing.T) {
	b := visit(t, axeScript(t), keepDownloads)
	b.share()
	b.until(`document.querySelector("#short-link").innerText.includes("does not store snapshots")`)
	for _, name := range []string{"link", "markdown", "embed", "files"} {
		b.do(chromedp.EmulateViewport(375, 812))
		b.click("#tab-" + name)
		if eval[bool](b, `(dialog => dialog.scrollWidth > dialog.clientWidth)(document.querySelector("dialog"))`) {
			t.Errorf("%s: the dialog is too wide for a phone", name)
		}
		b.do(chromedp.EmulateViewport(1440, 900))
		b.audit(name)
		b.screenshot("share-" + name)
	}
	file := filepath.Join(t.TempDir(), "saved.json")
	must(t, os.WriteFile(file, []byte(b.download(".json")), 0o644))
	reader := visit(t)
	reader.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	reader.waitFor("#drift")
	reader.settle()
	reader.wantText("#drift", "it gives the statistics")
}

func TestRefusedPostLeavesTheFullLink(t *testing.T) {
	base := started(t, serveCommand(t, t.TempDir(), "--rate", "1", "--base-url", "https://nirlab.example.com/"))
	b := newTab(t)
	b.open(base)
	b.share()
	b.until(`document.querySelector("#link").innerText.startsWith("https://nirlab.example.com/#z=")`)
	expect(t, http.StatusOK, http.MethodPost, base+"api/snapshots", snapshotJSON("the minute's one", 0))
	b.click("[data-click=publish]")
	b.waitFor("dialog [role=alert]")
	b.wantText("dialog", "too many snapshots", "https://nirlab.example.com/#z=")
	if b.count(".caution") > 0 {
		t.Errorf("a public address gets a warning: %s", b.text(".caution"))
	}
	b.screenshot("share-refused")
}

func TestMarkupInASnapshotStaysText(t *testing.T) {
	const markup = `"></title></pre></script><img class=intruder src=x><svg class=intruder>`
	shared := linkByCommand(t, loopShader+"// "+markup+"\n", "--title", markup)
	shared.Engine = markup
	shared.Experiment.Sources[0].Name = markup + ".frag"
	shared.Experiment.Before.Rules = "# " + markup
	shared.Experiment.After.Rules = "## " + markup
	shared.Experiment.After.Set[markup] = markup
	shared.View = map[string]string{"detail": markup, "stage": markup, "search." + markup: markup}
	shared.Results.After[0].Program = markup
	shared.Results.After[0].Measures[0].Name = markup
	shared.Results.Corpus = &snapshot.Corpus{Programs: 1, Report: markup}
	base := serveByCommand(t)
	id := publish(t, base, shared)

	b := newTab(t, reportViolations, keepDownloads)
	staysText := func(where string) {
		t.Helper()
		isText := eval[bool](b, "document.documentElement.textContent.includes(%s)", markup[:30])
		if b.count(".intruder") > 0 || !isText {
			t.Errorf("%s does not have the markup as text", where)
		}
	}
	b.open(base + "s/" + id)
	staysText("the page")
	if title := eval[string](b, `document.querySelector("[property='og:title']").content`); title != markup {
		t.Errorf("the tag's title is %s", title)
	}
	b.share()
	b.click("#tab-markdown")
	staysText("the dialog")
	b.click("#tab-embed")
	snippets := b.text("#element-snippet, #iframe-snippet")
	b.click("#tab-files")
	export := b.download(".html")

	others := otherSite(t, map[string]string{
		"export.html":   export,
		"snippets.html": strings.Replace(snippets, "embed.js", "absent.js", 1),
	})
	for _, address := range []string{others + "export.html", others + "snippets.html", base + "s/" + id + ".svg"} {
		b.do(chromedp.Navigate(address))
		staysText(address)
	}
	b.do(chromedp.Navigate(base + "embed.html?panes=source,rules,statistics&s=" + id))
	b.waitFor("#app[data-opened]")
	staysText("the embed")
}

func TestBadLinksAreRefused(t *testing.T) {
	link := linkByCommand(t, loopShader).Link("")
	var bomb bytes.Buffer
	packer := zlib.NewWriter(&bomb)
	for range 32 {
		_, err := packer.Write(make([]byte, limits.SnapshotBytes))
		must(t, err)
	}
	must(t, packer.Close())
	newer := &snapshot.Snapshot{Version: snapshot.Version + 1}

	base := serveByCommand(t)
	b := newTab(t)
	b.open(base + link[:len(link)/2])
	b.wantText("#notice", "cut off")
	for fragment, want := range map[string]string{
		"#z=" + base64.RawURLEncoding.EncodeToString(bomb.Bytes()): "larger than the limit of 8 MiB",
		newer.Link(""): "open it in a newer one",
	} {
		b.run("location.hash = %s", fragment)
		b.until(`document.querySelector("#notice").innerText.includes(%s)`, want)
	}
	oversized, err := json.Marshal(strings.Repeat(" ", limits.SnapshotBytes))
	must(t, err)
	file := filepath.Join(t.TempDir(), "oversized.json")
	must(t, os.WriteFile(file, oversized, 0o644))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	const refusal = "oversized.json was not opened: the snapshot is larger"
	b.until(`document.querySelector("#notice").innerText.includes(%s)`, refusal)
	b.wantText("#figures", "CS SIMD")

	b.do(chromedp.Navigate(base + "embed.html?s=" + endpoint.ID(nil)))
	b.waitFor("[role=alert]")
	b.wantText("[role=alert]", "no such snapshot")
}
