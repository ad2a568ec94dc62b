package browsertest

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"nirlab/internal/testenv"
)

// firefoxSettings keep a new profile from greeting anyone, or looking up any host.
const firefoxSettings = `
user_pref("browser.aboutwelcome.enabled", false);
user_pref("browser.preonboarding.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("network.dns.disabled", true);
user_pref("focusmanager.testmode", true);
`

func TestTheMainWalkInFirefox(t *testing.T) {
	firefox, err := exec.LookPath(cmp.Or(os.Getenv("NIRLAB_FIREFOX"), "firefox"))
	if err != nil {
		testenv.Missing(t, "to run this test, install Firefox, or set NIRLAB_FIREFOX to its program")
	}
	needProduct(t)
	page, err := os.ReadFile(filepath.Join(product.site, "index.html"))
	must(t, err)
	outcome := make(chan []byte, 8)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(product.site)))
	routes.Handle("/walk.js", http.FileServer(http.Dir("testdata")))
	routes.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		const withWalk = `<script src="walk.js" defer></script></head>`
		_, _ = w.Write(bytes.Replace(page, []byte("</head>"), []byte(withWalk), 1))
	})
	routes.HandleFunc("POST /walked", func(_ http.ResponseWriter, r *http.Request) {
		said, _ := io.ReadAll(r.Body)
		outcome <- said
	})
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)

	// Firefox's helper processes may still write there as it ends, so the folder goes with the product's.
	profile := filepath.Join(product.work, "firefox")
	must(t, os.MkdirAll(profile, 0o700))
	must(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o600))
	command := exec.CommandContext(t.Context(), firefox, "--headless", "--no-remote", "--profile", profile, server.URL)
	command.Env = append(os.Environ(), "HOME="+profile, "MOZ_HEADLESS_WIDTH=1280", "MOZ_HEADLESS_HEIGHT=900")
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // it was killed
	select {
	case said := <-outcome:
		if string(said) != "passed" {
			t.Error(string(said))
		}
	case <-time.After(3 * waitLimit):
		t.Error("Firefox never reported")
	}
}
