package browsertest

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// centre returns where an element is on the screen, having scrolled to it.
func (p *tab) centre(selector string) (x, y float64) {
	p.Helper()
	p.await(selector + ":not([disabled], [hidden])")
	at := eval[[2]float64](p, `{
		const node = document.querySelector(%q);
		node.scrollIntoView({block: 'nearest'});
		const box = node.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector)
	return at[0], at[1]
}

// guard keeps from the page a press whose element has moved or been replaced since
// it was aimed at. A press that goes astray for another reason gets through.
const guard = `((selector, x, y) => {
	window.aim?.abort();
	const aim = (window.aim = new AbortController());
	const node = document.querySelector(selector);
	const moved = () => {
		const box = node?.isConnected && node.getBoundingClientRect();
		return !box || Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y) > 1;
	};
	window.missed = false;
	for (const name of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) {
		addEventListener(name, (event) => {
			if ((window.missed ||= !node?.contains(event.target) && moved())) {
				event.stopImmediatePropagation();
				event.preventDefault();
			}
			if (name === 'click') aim.abort();
		}, {capture: true, signal: aim.signal});
	}
})(%q, %f, %f)`

// aim presses the centre of an element, and again if it slid from under the
// pointer, as it may while the page fills in what the server sends.
func (p *tab) aim(selector string, press func(x, y float64)) {
	p.Helper()
	for range 10 {
		x, y := p.centre(selector)
		eval[chromedp.Void](p, guard, selector, x, y)
		press(x, y)
		missed, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("window.aim?.abort(), window.missed === true"))
		// A press that follows a link can take the page away before it answers.
		if err != nil && !strings.Contains(err.Error(), "navigated") {
			p.Fatal(err)
		}
		if !missed {
			return
		}
	}
	p.Fatalf("%s does not keep still", selector)
}

func (p *tab) click(selector string) {
	p.Helper()
	p.aim(selector, func(x, y float64) { p.do(chromedp.MouseClickXY(x, y)) })
}

func (p *tab) tap(selector string) {
	p.Helper()
	p.aim(selector, func(x, y float64) {
		p.do(chromedp.TapXY(x, y))
		// A tap's click comes a moment after the finger has gone.
		eval[chromedp.Void](p, "new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
	})
}

func TestAPressFollowsAButtonThatMoves(t *testing.T) {
	p := open(t, "#size=5&you=both")
	presses := 0
	p.aim(`#sizes [data-value="7"]`, func(x, y float64) {
		if presses++; presses == 1 {
			eval[chromedp.Void](p, "void (document.querySelector('aside').style.paddingTop = '90px')")
		}
		p.do(chromedp.MouseClickXY(x, y))
	})
	p.await(`#board[data-shape="hex 7"]`)
	if presses != 2 {
		t.Errorf("%d presses, want 2", presses)
	}
}
