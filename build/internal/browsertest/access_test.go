package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// tabTo presses Tab until an element has the focus.
func (b tab) tabTo(selector string) {
	b.Helper()
	const mostStops = 400
	for range mostStops {
		if eval[bool](b, "document.activeElement.matches(%s)", selector) {
			return
		}
		b.press(kb.Tab)
	}
	b.Fatalf("the Tab key never reaches %s", selector)
}

func TestKeyboardAlone(t *testing.T) {
	b := visit(t)
	b.tabTo("#document")
	b.press(kb.ArrowDown)
	b.settle()
	b.wantText("#about", "the four addresses")

	b.tabTo(control("algebraic.shift_pairs", "before"))
	b.press(" ")
	b.settle()
	b.wantText("#differences", "The sides are the same")

	b.tabTo("#tab-assembly") // beyond both editors
	b.press(kb.ArrowLeft)
	b.settle()
	b.tabTo("#ir-viewer .cm-content")
	b.wantText("#ir-viewer", "nirlab-ir")
}

// views lists the clicks that lead from each view to the next.
var views = []struct {
	name   string
	clicks []string
}{
	{"assembly", nil},
	{"linked", []string{"#tab-linked", "[data-click=command]"}},
	{"pass", []string{"[data-click=command]", "#tab-step", "[data-click=parting]"}},
	{"by-pass", []string{"#tab-by-pass", "[data-click=all-switches]", "#source [data-target=new-file]"}},
	{"pressure", []string{"#tab-pressure", "#tab-built-in-rules"}},
	{"platforms", []string{"#tab-platforms", "#tab-own-rules", "#tab-switches"}},
	{"image", []string{"#tab-image"}},
	{"verify", []string{"#tab-verify"}},
	{"palette", []string{"#detail .maximizer", "#open-palette"}},
}

// TestEveryViewIsAccessibleAndFits also saves a screenshot of each in the folder NIRLAB_SCREENSHOTS, if that is set.
func TestEveryViewIsAccessibleAndFits(t *testing.T) {
	b := visit(t, axeScript(t))
	b.choose("#document", "invert/at-least")
	b.paste(rulesEditor, wrongRule+"\n(('fadd', ('fmul', a, 0.5), 0.5), ('fmul', ('fadd', a, 1.0), 0.5)),\n"+
		"(('nonsense', a), a),")
	for _, view := range views {
		b.do(chromedp.EmulateViewport(1440, 900))
		for _, selector := range view.clicks {
			b.click(selector)
		}
		b.inspectOnEveryScreen(view.name)
	}
}

func (b tab) inspectOnEveryScreen(view string) {
	b.Helper()
	for _, screen := range []struct {
		width, height int64
		scheme        string
	}{{375, 812, "dark"}, {900, 1100, "dark"}, {1280, 800, "light"}, {1920, 1080, "dark"}} {
		name := fmt.Sprintf("%s-%d-%s", view, screen.width, screen.scheme)
		b.do(chromedp.EmulateViewport(screen.width, screen.height))
		_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: screen.scheme}},
		})
		must(b.T, err)
		b.settle()
		excess := eval[int](b, "document.documentElement.scrollWidth - document.documentElement.clientWidth")
		if excess > 0 {
			b.Errorf("%s: the page is %d pixels too wide", name, excess)
		}
		b.screenshot(name)
		if screen.width == 375 || screen.width == 1280 {
			b.audit(name)
		}
	}
}

func (b tab) audit(name string) {
	b.Helper()
	violations := eval[[]string](b, `axe.run({resultTypes: ["violations"]}).then(({violations}) => violations
		.filter(({impact}) => impact == "serious" || impact == "critical")
		.map(({id, nodes}) => id + ": " + nodes[0].html + "\n" + nodes[0].failureSummary))`)
	for _, violation := range violations {
		b.Errorf("%s: %s", name, violation)
	}
}

// lossless is the quality at which a screenshot is a PNG.
const lossless = 100

func (b tab) screenshot(name string) {
	b.Helper()
	if folder := os.Getenv("NIRLAB_SCREENSHOTS"); folder != "" {
		image, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(lossless))
		must(b.T, err)
		must(b.T, os.WriteFile(filepath.Join(folder, name+".png"), image, 0o644))
	}
}

func axeScript(t *testing.T) string {
	needProduct(t)
	axe, err := os.ReadFile(filepath.Join(product.Root, "ui", "node_modules", "axe-core", "axe.min.js"))
	must(t, err)
	return string(axe)
}
