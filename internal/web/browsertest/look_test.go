package browsertest

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// wantBearing checks the direction on the screen from one cell to another, in degrees clockwise from the right.
func (p *tab) wantBearing(from, to string, want float64) {
	p.Helper()
	p.settle()
	got := eval[float64](p, `{
		const [a, b] = [%q, %q].map((cell) => document.querySelector(cell + ' .tile').getBoundingClientRect());
		Math.atan2(b.y - a.y, b.x - a.x) * 180 / Math.PI;
	}`, cell(from), cell(to))
	if math.Abs(math.Remainder(got-want, 360)) > 1 {
		p.Errorf("from %s to %s is %.0f°, want %.0f°", from, to, got, want)
	}
}

func TestTheBoardTurns(t *testing.T) {
	p := open(t, "#size=5&you=both")
	p.use("#look summary")
	p.pick("orientations", "11")
	p.wantBearing("a1", "e5", 0)
	p.awaitText("#detail", "Join the two red sides")
	for turn := range 4 {
		p.use("#turn-right")
		p.wantBearing("a1", "e1", float64(30*turn))
	}
	p.visit("", "#size=5&you=both")
	p.wantBearing("a1", "e1", 90)
	p.press(kb.ArrowDown, kb.ArrowDown, kb.Enter) // down the screen is now along a row
	p.wantStones("d3", "")

	p.visit("puzzles.html", "")
	p.wantBearing("a1", "e1", 90)
	p.visit("lessons.html", "") // whose texts speak of the bottom
	p.wantBearing("a1", "e1", 0)
}

func TestBlackAndWhite(t *testing.T) {
	p := open(t, "")
	p.load(`(;GM[11]SZ[9]PB[Red];B[c3]C[Blue is my word])`)
	p.await(`#board[data-shape="hex 9"]`)
	p.use("#look summary")
	p.pick("stones", "black-white")
	p.awaitText("#headline", "White to move")
	p.awaitText("#detail", "Blue is my word")
	p.awaitText("#players", "Black: Red")
	for _, page := range [][3]string{{"", "#swap=on", "#rules"}, {"", "#game=unlur", "#rules"}, {"", "#mode=learn", "#learn h3"}, {"lessons.html", "", "#task"}} {
		p.visit(page[0], page[1])
		p.await(page[2] + ":not(:empty)")
		if said := eval[[]string](p, `document.body.innerText.match(/.*\b(red|blue)\b.*/gi) ?? []`); len(said) > 0 {
			t.Errorf("%s%s says %q", page[0], page[1], said)
		}
	}
}

func TestCoordinatesGuidesAndNumbers(t *testing.T) {
	p := open(t, "#size=13&you=both&moves=b1,swap-pieces,b1,ab:m13,w:e5")
	p.use("#look summary")
	p.wantCells(":has(.guide)", "d10 d4 g7 j10 j4")
	p.pick("guides", "rings")
	p.wantCells(`[data-shaded][data-cell$="7"]`, "b7 d7 f7 h7 j7 l7")
	for sides, want := range map[string]int{"four": 52, "none": 0, "two": 26} {
		p.pick("coordinates", sides)
		p.awaitTrue(fmt.Sprintf("document.querySelectorAll('#board .coordinate').length === %d", want))
	}
	p.pick("numbers", "on")
	p.do(chromedp.Reload())
	p.settle()
	got := eval[[]string](p, `[...document.querySelectorAll('#board [data-stone]')].map((cell) => cell.dataset.cell + ':' + cell.textContent)`)
	if want := "b1:3 a2:S e5:4 m13:"; strings.Join(got, " ") != want {
		t.Errorf("the stones are %v, want %s", got, want)
	}
}
