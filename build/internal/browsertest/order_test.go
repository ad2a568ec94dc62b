package browsertest

import (
	"maps"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

const orderEditor = "#pipeline-editor"

func TestAnEditedOrderRunsAndTravelsInALink(t *testing.T) {
	b := visit(t, axeScript(t))
	b.do(chromedp.EmulateViewport(1440, 900))
	b.click("[data-click=new]")
	b.paste(sourceEditor, loopShader)
	b.click("#tab-order")
	b.wantText(orderEditor, "define tidy")
	usual, err := product.Output(product.command, "passes", "--pipeline")
	must(t, err)

	b.paste(orderEditor, strings.Replace(usual, "  lower_returns\n", "", 1))
	b.wantText("#order-problems", "inline_functions needs functions without a return: run lower_returns first")
	b.click("#order-problems button")
	b.waitFor(orderEditor + " .cm-lintRange-error")
	if marked := b.text(orderEditor + " .cm-lintRange-error"); marked != "inline_functions" {
		t.Errorf("%q is underlined", marked)
	}
	b.screenshot("order-refused")
	b.audit("order")

	b.paste(orderEditor, strings.ReplaceAll(usual, "  loop_unroll\n", "\n"))
	before, after := b.figures(logged...)
	if maps.Equal(before, after) {
		t.Errorf("without unrolling, the figures stay %v", before)
	}
	b.screenshot("order")

	b.share()
	reader := newTab(t)
	reader.open(b.text("#link"))
	_, linked := reader.figures(logged...)
	wantFigures(t, "the link", linked, after)
}
