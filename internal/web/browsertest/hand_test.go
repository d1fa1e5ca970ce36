package browsertest

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var shots = flag.String("shots", "", "a folder to save screenshots of the flows in")

// hand is what the page is worked with.
type hand string

const (
	mouse    hand = "mouse"
	keyboard hand = "keyboard"
	touch    hand = "touch"
)

// withEachHand runs a flow on a desktop by mouse and by keyboard, and on a phone by touch.
func withEachHand(t *testing.T, fragment string, flow func(p *tab)) {
	for _, h := range []hand{mouse, keyboard, touch} {
		t.Run(string(h), func(t *testing.T) {
			p := openFor(t, fragment, patience)
			if p.hand = h; h == touch {
				p.phone(390, 720)
			} else {
				p.do(chromedp.EmulateViewport(1280, 720))
			}
			flow(p)
		})
	}
}

// phone makes the screen a touch screen of some size.
func (p *tab) phone(width, height int64) {
	p.Helper()
	p.hand = touch
	p.do(chromedp.EmulateViewport(width, height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.awaitTrue(fmt.Sprintf("innerWidth === %d", width))
	eval[chromedp.Void](p, "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
}

// use works a button, a field or a choice.
func (p *tab) use(selector string) {
	p.Helper()
	p.settle()
	switch p.hand {
	case touch:
		p.tap(selector)
	case keyboard:
		p.useByKeys(selector)
	default:
		p.click(selector)
	}
}

func (p *tab) is(selector, test string) bool {
	p.Helper()
	return eval[bool](p, "document.querySelector(%q).matches(%q)", selector, test)
}

// tabTo presses Tab until the focus is on an element or inside it.
func (p *tab) tabTo(selector string) {
	p.Helper()
	for presses := 0; !p.is(selector, ":focus-within"); presses++ {
		if presses == 60 {
			p.Fatalf("Tab does not reach %s", selector)
		}
		earlier := eval[bool](p, `document.activeElement !== document.body &&
			Boolean(document.activeElement.compareDocumentPosition(document.querySelector(%q)) & Node.DOCUMENT_POSITION_PRECEDING)`, selector)
		if earlier {
			p.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(kb.ModifierShift)))
		} else {
			p.press(kb.Tab)
		}
	}
}

func (p *tab) useByKeys(selector string) {
	p.Helper()
	p.await(selector + ":not([disabled], [hidden])")
	if !p.is(selector, ":has(> [type=radio])") {
		if p.tabTo(selector); p.is(selector, "button, a, summary") {
			p.press(kb.Enter)
		}
		return
	}
	p.tabTo(fmt.Sprintf(":is(fieldset, [role=radiogroup]):has([data-value]:is(%s))", selector))
	for presses := 0; !p.is(selector, ":has(:checked)"); presses++ {
		if presses == 20 {
			p.Fatalf("the arrows do not reach %s", selector)
		}
		p.press(kb.ArrowRight)
		p.settle()
	}
}

// put chooses cells of a Hex board in turn.
func (p *tab) put(names ...string) {
	p.Helper()
	for _, name := range names {
		if p.hand != keyboard {
			p.use(cell(name))
			p.settle()
			continue
		}
		p.settle()
		p.tabTo("#board")
		at := p.cells(":focus")[0]
		repeat := func(n int, forward, back string) string {
			return strings.Repeat(forward, max(n, 0)) + strings.Repeat(back, max(-n, 0))
		}
		p.press(repeat(int(name[0])-int(at[0]), kb.ArrowRight, kb.ArrowLeft), repeat(int(name[1])-int(at[1]), kb.ArrowDown, kb.ArrowUp), kb.Enter)
		p.settle()
	}
}

func (p *tab) pick(group, value string) {
	p.Helper()
	p.use(fmt.Sprintf(`#%s [data-value=%q]`, group, value))
	// The page asks the server about another board before it leaves this one.
	if field, ok := map[string]string{"games": "game", "sizes": "size"}[group]; ok {
		p.awaitTrue(fmt.Sprintf("new URLSearchParams(location.hash.slice(1)).get(%q) === %q", field, value))
	}
	p.settle()
}

func (p *tab) inView(selector string) bool {
	p.Helper()
	return eval[bool](p, `{
		const box = document.querySelector(%q).getBoundingClientRect();
		box.height > 0 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1;
	}`, selector)
}

func (p *tab) wantInView(selectors ...string) {
	p.Helper()
	for _, selector := range selectors {
		if !p.inView(selector) {
			p.Errorf("%s is not wholly in view", selector)
		}
	}
}

// look checks that the page does not scroll sideways, and saves a screenshot if -shots asks for them.
func (p *tab) look(name string) {
	p.Helper()
	if over := eval[int](p, "document.documentElement.scrollWidth - Math.round(visualViewport.width * visualViewport.scale)"); over > 0 {
		p.Errorf("%s: the page is %d pixels too wide", name, over)
	}
	if *shots == "" || p.hand == keyboard {
		return
	}
	time.Sleep(300 * time.Millisecond)
	if err := os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%s.png", name, p.hand)), run(p, chromedp.CaptureScreenshot()), 0o644); err != nil {
		p.Fatal(err)
	}
}
