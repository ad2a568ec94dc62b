package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const integerShader = `#version 430
layout(local_size_x = 64) in;
layout(std430, binding = 0) buffer Data { int data[]; };
void main() {
    int x = data[gl_LocalInvocationIndex];
    data[gl_LocalInvocationIndex] = (x << 5) >> 5;
}
`

// wrongRule forgets that ishr brings the sign bit down.
const wrongRule = "(('ishr', ('ishl', 'a@32', '#b'), b), ('iand', a, ('ushr', -1, b))),"

// pointAtText moves the mouse over the first occurrence of a text in an editor or a viewer, and returns the place.
func (b tab) pointAtText(island, text string) (x, y float64) {
	b.Helper()
	point := eval[[2]float64](b, `((island, text) => {
		const walker = document.createTreeWalker(document.querySelector(island + " .cm-content"), NodeFilter.SHOW_TEXT);
		while (!walker.nextNode().data.includes(text));
		const [node, range] = [walker.currentNode, new Range()];
		node.parentElement.scrollIntoView({block: "nearest"});
		range.setStart(node, node.data.indexOf(text));
		range.setEnd(node, node.data.indexOf(text) + text.length);
		const box = range.getBoundingClientRect();
		return [box.left + box.width / 2, box.top + box.height / 2];
	})(%s, %s)`, island, text)
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, point[0], point[1]))
	return point[0], point[1]
}

func TestErrorsShowInPlaceAndTypingRecompiles(t *testing.T) {
	b := visit(t)
	b.paste(sourceEditor, strings.Replace(loopShader, "sqrt(sum)", "/* 😀 */ sqrt(su)", 1))
	b.wantText("#problems", "Line 10:26", "su")
	if marked := b.text(sourceEditor + " .cm-lintRange-error"); marked != "su" {
		t.Errorf("%q is underlined", marked)
	}
	if b.count("#figures") != 0 {
		t.Error("the figures of the earlier text are still shown")
	}

	b.click("#problems button")
	b.press(kb.ArrowRight + kb.ArrowRight + "m")
	b.waitFor("#figures")
	b.settle()
	if left := b.count("#problems li, .cm-lintRange-error"); left != 0 {
		t.Errorf("%d marks remain", left)
	}
}

func TestSourceLineLeadsToItsIRAndAssembly(t *testing.T) {
	b := visit(t)
	b.click("[data-click=new]")
	b.paste(sourceEditor, loopShader)
	b.click("#tab-linked")
	b.do(chromedp.MouseClickXY(b.pointAtText(sourceEditor, "sqrt")))
	b.waitFor("#assembly-viewer .lit")
	b.settle()
	b.wantText("#ir-viewer .lit", "fsqrt")
	b.wantText("#assembly-viewer .lit", "sqrt")
	if lit := b.text("#ir-viewer .lit"); strings.Contains(lit, "tex") {
		t.Errorf("another line's instructions are lit:\n%s", lit)
	}

	b.pointAtText("#ir-viewer", "fsqrt")
	b.waitFor(".op-help")
	b.wantText(".op-help", "fsqrt: ")
	b.wantText(sourceEditor+" .lit", "color = sqrt(sum);")

	b.click("#ir-viewer .lit .syntax-type")
	if uses := strings.Fields(b.text("#ir-viewer .use")); len(uses) < 2 || uses[0] != uses[1] {
		t.Errorf("want a value and its use lit, got %q", uses)
	}
}

func TestSteppingThroughThePipeline(t *testing.T) {
	b := visit(t)
	b.click("#tab-step")
	changed := b.count(".step")
	b.click("#idle-steps")
	if all := b.count(".step"); all <= changed {
		t.Errorf("%d runs in all, and %d that changed something", all, changed)
	}
	b.click("#idle-steps")

	b.click("[data-click=parting]")
	b.wantText("#step-viewer-caption", "algebraic", "after side")
	b.wantText("#step-viewer .added", "iand")

	b.click(".step[aria-selected=true]")
	parting := b.text("#step-viewer-caption")
	b.press(kb.ArrowDown)
	b.settle()
	if next := b.text("#step-viewer-caption"); next == parting {
		t.Errorf("the arrow key left the view on %s", next)
	}
	b.press(kb.End)
	b.settle()
	b.wantText("#step-viewer", "send")

	b.press(kb.Home)
	b.settle()
	_, want := b.figures(logged...)
	b.click("[data-click=edit-step]")
	b.wantText(sourceEditor, "nirlab-ir")
	_, got := b.figures(logged...)
	wantFigures(t, "the front end's IR as the source", got, want)
}

func TestWrongRuleFiresIsRefutedAndIsBlamed(t *testing.T) {
	b := visit(t)
	b.click("[data-click=new]")
	b.paste(sourceEditor, integerShader)
	b.paste(rulesEditor, wrongRule+"\n(('ishr', a, 6), ('ishr', ('ishr', a, 3), 3)),\n(('nonsense', a), a),")
	b.wantText("#rule-report", "fired 1×", "CS line 6", "did not fire", "line 6", "nonsense")
	b.wantText("#rule-report .error pre", "a@32 = ", "the pattern gives", "the replacement gives")
	b.wantText(rulesEditor+" .cm-lintRange", "nonsense")

	b.click("#rule-report [data-click=step]")
	b.wantText("#step-viewer .added.lit", "iand")

	b.click("#tab-verify")
	b.wantText("#verdicts section:last-child", "miscompile", "algebraic")
	if b.count("#verdicts .badge.hurt") != 1 {
		t.Errorf("only the side with the rule is wrong:\n%s", b.text("#verdicts"))
	}
	b.click("#verdicts [data-click=step]")
	b.wantText("#step-viewer-caption", "algebraic", "after side")
}

func TestOpcodesComplete(t *testing.T) {
	b := visit(t)
	b.paste(rulesEditor, "(('")
	b.press("fsqr")
	b.waitFor(".cm-tooltip-autocomplete")
	b.wantText(".cm-tooltip-autocomplete", "fsqrt")
}

func TestInvertDrawsBlackBesideGreen(t *testing.T) {
	b := visit(t)
	b.choose("#document", "invert/at-least")
	b.click("#tab-image")
	colours := func() [2][3]int {
		const firstTwo = `[...document.querySelectorAll("#images img")].slice(0, 2)`
		return eval[[2][3]int](b, `Promise.all(`+firstTwo+`.map(async image => {
			await image.decode();
			const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
			canvas.drawImage(image, 0, 0);
			return [...canvas.getImageData(50, 50, 1, 1).data].slice(0, 3);
		}))`)
	}
	black, green, red := [3]int{}, [3]int{0, 255, 0}, [3]int{255, 0, 0}
	if got := colours(); got != [2][3]int{black, green} {
		t.Errorf("with a NaN: %v", got)
	}
	b.click("#uniform-also_zero")
	b.press("a", chromedp.ModifierCtrl)
	b.press("1")
	b.settle()
	if got := colours(); got != [2][3]int{red, red} {
		t.Errorf("with a number: %v", got)
	}
}

func TestFilesOpenAndDrop(t *testing.T) {
	b := visit(t)
	file := filepath.Join(t.TempDir(), "saved on Windows.frag")
	must(t, os.WriteFile(file, []byte("\uFEFF"+strings.ReplaceAll(loopShader, "\n", "\r\n")), 0o644))
	b.do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{file}))
	b.until(`document.querySelector("#about").innerText.includes("saved on Windows")`)
	b.settle()
	_, after := b.figures(logged...)
	wantFigures(t, "the opened file", after, commandFigures(t, "clean.frag", loopShader))

	const markup = "<img src=x onerror=alert(1)>"
	b.run(`const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File([%s], %s));
		const drop = new DragEvent("drop", {dataTransfer, bubbles: true, cancelable: true});
		document.querySelector(".cm-content").dispatchEvent(drop)`,
		integerShader, markup+".comp")
	b.until(`document.querySelector("#about").innerText.includes(%s)`, markup)
	b.settle()
	b.wantText("#figures", "CS SIMD")
	b.wantText("#document", "saved on Windows")
}
