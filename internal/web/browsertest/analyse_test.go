package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestHexWorldLink(t *testing.T) {
	p := openFor(t, "", patience) // a search cut short may have visited no move
	p.load("https://hexworld.org/board/#13c1,a3:sd4e3,c5")
	p.await(`body[data-mode=analyse] #board[data-shape="hex 13"]`)
	p.wantStones("d4", "c1 e3")

	p.await("#board [data-mark=best]")
	p.await("#lines button:enabled")
	p.await(`#graph[data-points="6"]`)
	p.await("#moves button") // the list pushes the lines down
	x, y := p.centre("#lines button")
	p.do(chromedp.MouseEvent("mouseMoved", x, y))
	p.await("#board [data-ghost]")

	p.press(kb.ArrowRight) // past the link's cursor
	p.wantStones("c5 d4", "c1 e3")
	p.press(kb.Home, kb.ArrowRight)
	p.wantStones("a3", "")

	p.click("#graph") // ten moves wide
	p.wantStones("c5 d4", "c1 e3")

	p.load("a1 b2 a1")
	p.awaitText("#load-error", "move 3: cell a1 is occupied")
	p.wantStones("c5 d4", "c1 e3")
}

func TestVariationsLiveInTheAddress(t *testing.T) {
	p := open(t, "#size=5&you=both&moves=c3,c2,d2")
	p.click("#mode-analyse")
	p.settle()
	p.click("#back")
	p.settle()
	p.play("b2", "b3")
	if got, want := p.field("moves"), "c3,c2,d2(b2,b3)"; got != want {
		t.Fatalf("moves %q, want %q", got, want)
	}
	p.do(chromedp.Reload())
	p.wantStones("b2 c3", "b3 c2")
	p.click("#moves > :nth-child(3) > button")
	p.wantStones("c3 d2", "c2")

	// What is tried after the game's last move is not part of it either.
	p.play("e5")
	p.click("#mode-play")
	p.wantStones("c3 d2", "c2")
}

func TestProofsAreMarked(t *testing.T) {
	p := open(t, "#size=3&mode=analyse&moves=b1,a1,b2,a3")
	p.await(cell("b3") + "[data-mark=win]")
	p.awaitText("#verdict-black", "Red wins: proven")
	p.await("#graph .proof")
}

// Links are shared, so every version of the address must go on working.
func TestAddressVersion1(t *testing.T) {
	const address = "#v=1&game=hex&size=5x4&swap=on&level=hard&you=second&mode=analyse&red=Ren%C3%A9e&blue=A%20B" +
		"&played=2&at=4&moves=ab:a1+aw:b1,c3(d2,w:d3(e1)),b:c4"
	p := open(t, address)
	p.wantStones("a1 d2", "b1 d3")
	p.awaitText("#players", "Red: RenéeBlue: A B")
	p.press(kb.ArrowLeft, kb.ArrowRight)
	p.settle()
	if got := eval[string](p, "location.hash"); got != address {
		t.Errorf("the address was written back as\n%s, want\n%s", got, address)
	}
}

func TestBadAddresses(t *testing.T) {
	p := open(t, "#size=5&you=both&moves=c3")
	for fragment, cause := range map[string]string{
		"#moves=f6,f6":   "move 2: cell f6 is occupied",
		"#size=99":       `Hex has no size "99"`,
		"#game=<b>go":    `unknown game "<b>go"`,
		"#moves=f6(e5":   "a variation is not closed",
		"#level=expert":  "level must be one of",
		"#moves=f6&at=2": "at must be from 0 to 1",
		"#v=2":           "newer hexane",
	} {
		eval[chromedp.Void](p, "location.hash = %q", fragment)
		p.awaitText("#notice-text", cause)
		p.wantStones("c3", "")
	}
}
