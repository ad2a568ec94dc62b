package browsertest

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// wantInSight fails unless the elements lie whole within the window, and within all that scrolls around them.
func (b tab) wantInSight(selector string) {
	b.Helper()
	hidden := eval[[]string](b, `[...document.querySelectorAll(%s)].filter(element => {
		const inner = element.getBoundingClientRect();
		const isOutside = outer => inner.right > outer.right + 1 || inner.bottom > outer.bottom + 1;
		const around = element.closest(".scroll, .pane").getBoundingClientRect();
		return !inner.width || isOutside(around) || isOutside({right: innerWidth, bottom: innerHeight});
	}).map(element => element.innerText)`, selector)
	if len(hidden) > 0 || b.count(selector) == 0 {
		b.Errorf("%s is cut off: %q", selector, hidden)
	}
}

func (b tab) size(selector, dimension string) float64 {
	b.Helper()
	return eval[float64](b, "document.querySelector(%s).getBoundingClientRect()[%s]", selector, dimension)
}

func (b tab) shortcut(letter string) {
	b.Helper()
	b.press(letter, chromedp.ModifierAlt, chromedp.ModifierShift)
	b.settle()
}

func (b tab) wantFocusIn(selector string) {
	b.Helper()
	b.until("document.activeElement.closest(%s)", selector)
}

func TestTheFirstScreenHasTheChangeAndItsEffect(t *testing.T) {
	b := visit(t)
	b.do(chromedp.EmulateViewport(1280, 800))
	for _, example := range []string{"shifts/store-16", "unroll/orbit-48", "shl/table-64"} {
		b.choose("#document", example)
		b.wantInSight("#differences .differs, #shader-verdict, #figures th, #figures td")
		const excess = `(({scrollWidth, clientWidth}) => scrollWidth - clientWidth)(document.querySelector(%s))`
		if pixels := eval[int](b, excess, "#assembly-viewer .cm-scroller"); pixels > 0 {
			t.Errorf("%s: the assembly is %d pixels too wide", example, pixels)
		}
	}
	if help := eval[string](b, `document.querySelector("[data-explains=fills]").title`); help == "" {
		t.Error("a statistic does not explain itself")
	}
	b.pointAtText("#assembly-viewer", "WE_all")
	b.waitFor(".op-help")
	b.wantText(".op-help", "NoMask")

	b.click("#figures button.figure")
	b.wantText("#step-viewer-caption", "after copy_propagation")
}

func TestPanesResizeAndMaximize(t *testing.T) {
	b := visit(t)
	width, height := b.size("#inputs", "width"), b.size("#rules", "height")
	x, y := b.centre("#resize-inputs")
	left := chromedp.ButtonType(input.MouseButtonLeft)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, left),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x+200, y, left),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x+200, y, left))
	b.do(chromedp.Focus(chromedp.CSS("#resize-rules")))
	b.press(kb.ArrowUp + kb.ArrowUp)
	b.reload()
	wider, higher := b.size("#inputs", "width")-width, b.size("#rules", "height")-height
	if wider < 195 || wider > 205 || higher < 30 {
		t.Errorf("after a reload, the column is %g pixels wider, and the rules %g higher", wider, higher)
	}

	b.click("#source .maximizer")
	if b.size("#source", "width") < 1400 || b.size("#source", "height") < 750 || b.size("#detail", "width") != 0 {
		t.Error("the source does not have the window")
	}
	b.press(kb.Escape)
	b.settle()
	b.wantInSight("#figures")
}

func TestKeysReachEverything(t *testing.T) {
	b := visit(t)
	b.press(kb.Tab + kb.Enter)
	b.wantFocusIn("#statistics")
	b.shortcut("N")
	b.wantFocusIn(sourceEditor)
	b.shortcut("R")
	b.wantFocusIn(rulesEditor)

	b.press("k", chromedp.ModifierCtrl)
	b.wantFocusIn("#palette")
	b.press("after peephole_ffma")
	b.until(`document.querySelector("#commands [aria-selected=true]").innerText == "After: peephole_ffma=off"`)
	b.press(kb.Enter)
	b.settle()
	b.wantText("#shader-verdict", "HURT")
	b.wantFocusIn(rulesEditor)

	b.press("k", chromedp.ModifierCtrl)
	b.wantFocusIn("#palette")
	b.press("add a file" + kb.Enter)
	b.wantFocusIn("#name-field")
	b.press("common.glsl" + kb.Enter)
	b.wantFocusIn(sourceEditor)
	b.wantText("#files [aria-selected=true]", "common.glsl")
	b.shortcut("L")
	b.wantFocusIn("#share-dialog")
}

func TestTheViewSurvivesAReloadAndBackMovesInside(t *testing.T) {
	b := visit(t)
	b.choose("#document", "invert/at-least")
	b.click("#tab-image")
	b.click("#uniform-zero")
	b.press("3")
	b.shortcut("W")
	b.click("#step-viewer .added .syntax-type")
	b.wantText("#story", "after:", "from")
	step := b.text("#step-viewer-caption")
	b.reload()
	b.wantText("#step-viewer-caption", step)

	b.run("history.back()")
	b.until(`document.querySelector("#uniform-zero")?.value == "3"`)
	b.run("history.go(-2)")
	b.until(`document.querySelector("#document").value == "shifts/store-16"`)
	b.run("history.go(3)")
	b.until(`document.querySelector("#step-viewer-caption").innerText == %s`, step)
}

func TestAPhoneShowsAnErrorBesideItsCause(t *testing.T) {
	b := visit(t)
	b.do(chromedp.EmulateViewport(375, 812))
	b.paste(sourceEditor, "void main() {\n  gl_FragColor = oops;\n}")
	const below = `getComputedStyle(document.querySelector(".cm-line[data-error]"), "::after").content.includes("oops")`
	b.until(below)
	b.wantText(".cm-line[data-error]", "gl_FragColor = oops;")
}
