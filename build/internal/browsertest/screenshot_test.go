package browsertest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

var retake = flag.Bool("retake", false, "rewrite the README's screenshot")

// Pixels differ from machine to machine, so the picture is held to the words that were on the page when it was taken.
func TestTheScreenshotIsCurrent(t *testing.T) {
	b := visit(t)
	b.do(chromedp.EmulateViewport(1280, 800))
	b.settle()
	const inPicture = "header :is(button, .button, option:checked, p), [role=tab], .tools button, #differences, " +
		"#statistics, #assembly-viewer-caption"
	words := strings.Join(strings.Fields(b.text(inPicture)), " ") + "\n"
	const record = "testdata/screenshot.txt"
	if *retake {
		picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(lossless))
		must(t, err)
		must(t, os.WriteFile(filepath.Join(product.Root, "docs", "workbench.png"), picture, 0o644))
		must(t, os.WriteFile(record, []byte(words), 0o644))
	}
	taken, err := os.ReadFile(record)
	must(t, err)
	if string(taken) != words {
		t.Errorf("run \"go run ./build screenshot\".\nThe picture: %s\nThe page:    %s", taken, words)
	}
}
