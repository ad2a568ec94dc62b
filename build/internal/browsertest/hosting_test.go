package browsertest

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// fickleHost serves the site, but lets a test take over any request that it likes.
func fickleHost(t *testing.T, takesOver func(http.ResponseWriter, *http.Request) bool) *httptest.Server {
	needProduct(t)
	files := http.FileServer(http.Dir(product.site))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if !takesOver(w, r) {
			files.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func TestTheOfflineCopyServesWhenTheServerFails(t *testing.T) {
	const works, hangs = 0, -1
	var status atomic.Int32
	host := fickleHost(t, func(w http.ResponseWriter, r *http.Request) bool {
		switch now := int(status.Load()); now {
		case works:
			return false
		case hangs:
			select {
			case <-r.Context().Done():
			case <-t.Context().Done():
			}
		default:
			http.Error(w, "out of order", now)
		}
		return true
	})
	b := newTab(t)
	b.open(host.URL)
	b.run("await navigator.serviceWorker.ready")
	for _, failure := range []int32{http.StatusBadGateway, http.StatusNotFound, hangs} {
		status.Store(failure)
		b.reload()
		b.wantText("#figures", "CS SIMD")
	}
}

func TestAnOpenTabOutlivesADeployment(t *testing.T) {
	var isReplaced atomic.Bool
	host := fickleHost(t, func(w http.ResponseWriter, r *http.Request) bool {
		isGone := isReplaced.Load() && strings.Contains(r.URL.Path, "assets/") || r.URL.Path == "/offline.js"
		if isGone {
			http.NotFound(w, r)
		}
		return isGone
	})
	b := newTab(t)
	b.open(host.URL)
	isReplaced.Store(true)
	b.click("[data-click=corpus][data-target=corpus]") // it starts more workers
	b.until(`document.querySelector("#corpus-status").innerText.startsWith("Up to date")`)
	b.wantText("#corpus", "0 failed")
}

func TestAnEmbedWhoseEngineIsGoneLoadsAnewWithItsEdits(t *testing.T) {
	var engines atomic.Int32
	host := fickleHost(t, func(w http.ResponseWriter, r *http.Request) bool {
		isGone := strings.Contains(r.URL.Path, "engine.") && engines.Add(1) == 1
		if isGone {
			http.NotFound(w, r)
		}
		return isGone
	})
	link, err := os.ReadFile(firstRelease + "/command.link")
	must(t, err)
	_, fragment, _ := strings.Cut(strings.TrimSpace(string(link)), "#z=")
	b := newTab(t)
	b.do(chromedp.Navigate(host.URL + "/embed.html?editable#z%3D" + fragment + ")."))
	b.waitFor("#recorded")
	b.startPaste(sourceEditor, integerShader)
	for start := time.Now(); engines.Load() < 2 && time.Since(start) < waitLimit; {
		time.Sleep(20 * time.Millisecond) // a script would be lost with the page
	}
	b.waitFor("#status")
	b.until(`document.querySelector("#app:not([data-busy])") && location.search.includes("reloaded")`)
	b.wantText(sourceEditor, "gl_LocalInvocationIndex")
}

func TestCopyingWorksOnPlainHTTP(t *testing.T) {
	b := visit(t, `Object.defineProperty(window, "isSecureContext", {value: false});
		Object.defineProperty(navigator, "clipboard", {value: undefined});
		const setData = DataTransfer.prototype.setData;
		DataTransfer.prototype.setData = function (type, text) { setData.call(this, type, window.copied = text) }`)
	b.click("[data-click=command]")
	b.click("#command [data-click=copy]")
	b.wantText("#notice", "Copied")
	if copied := eval[string](b, "window.copied"); !strings.HasPrefix(copied, "nirlab compare") {
		t.Errorf("copied %q", copied)
	}
}

func TestAShortLinkWithoutANetworkSaysSo(t *testing.T) {
	b := newTab(t, `const real = fetch;
		window.fetch = (address, ...rest) => real(String(address).includes("api/") ? "http://[" : address, ...rest)`)
	b.do(chromedp.Navigate(staticHost(t).URL + subPath + "embed.html?s=" + strings.Repeat("a", 24)))
	b.waitFor("[role=alert]")
	b.wantText("[role=alert]", "cannot be reached; check the connection")
}

func TestAnOldBrowserIsTold(t *testing.T) {
	needProduct(t)
	host := fickleHost(t, func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/" {
			return false
		}
		page := httptest.NewRecorder()
		http.FileServer(http.Dir(product.site)).ServeHTTP(page, r)
		_, _ = w.Write([]byte(strings.ReplaceAll(page.Body.String(), "light-dark(", "of-the-future(")))
		return true
	})
	b := newTab(t)
	b.do(chromedp.Navigate(host.URL))
	b.until(`!document.querySelector("progress")`)
	b.wantText("#app", "too old", "Firefox 128")
}
