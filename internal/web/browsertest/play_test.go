package browsertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hexane/board"
	"hexane/record"
)

// wantEnding checks the page's verdict against the moves in its address.
func (p *tab) wantEnding() {
	p.Helper()
	rec, err := record.Read(strings.NewReader(p.field("moves")), record.Options{Game: p.field("game"), Size: p.field("size")})
	if err != nil {
		p.Fatal(err)
	}
	pos := rec.Position()
	var chain []string
	for _, m := range pos.Chain() {
		chain = append(chain, pos.Shape().Name(m))
	}
	slices.Sort(chain)
	if len(chain) == 0 {
		p.Fatalf("the page ended a game that goes on:\n%v", pos)
	}
	p.wantCells("[data-chain]", strings.Join(chain, " "))
	want := map[board.Colour]string{board.Black: "You win", board.White: "hexane wins"}[pos.Winner()]
	if got := p.text("#headline"); got != want {
		p.Errorf("headline %q, want %q", got, want)
	}
	if length := eval[float64](p, "document.querySelector('#board .links').getTotalLength()"); length == 0 {
		p.Error("the chain is not lit")
	}
}

func TestWholeGameByMouse(t *testing.T) {
	p := open(t, "")
	p.choose("sizes", "7")
	p.await(`#board[data-shape="hex 7"]`)
	for open := p.cells("[data-open]"); len(open) > 0; open = p.cells("[data-open]") {
		p.play(open[0])
	}
	p.wantEnding()
	p.click("#new-game")
	p.wantStones("", "")
}

func TestWholeGameByKeyboard(t *testing.T) {
	p := open(t, "#size=5")
	p.press(kb.ArrowDown) // the first arrow goes to the middle of the board
	at := "c3"
	p.wantCells(":focus", at)
	p.hand = keyboard
	for open := p.cells("[data-open]"); len(open) > 0; open = p.cells("[data-open]") {
		to := open[len(open)/2]
		p.put(to)
		p.wantCells("[data-stone=black]:focus", to)
		at = to
	}
	p.wantEnding()
	if said := p.text("#announcer"); !strings.Contains(said, "Red "+at) || !strings.Contains(said, p.text("#headline")) {
		t.Errorf("announced %q, want the move %s and the result", said, at)
	}
}

func TestTwoPlayersReloadBackAndUndo(t *testing.T) {
	p := open(t, "#size=3")
	p.choose("opponents", "person")
	p.settle()
	p.play("b2", "a1", "b1")
	p.wantCells("[data-last]", "b1")

	p.do(chromedp.Reload())
	p.wantStones("b1 b2", "a1")
	p.awaitText("#headline", "Blue to move")
	p.play("b2") // occupied
	p.wantStones("b1 b2", "a1")

	eval[chromedp.Void](p, "history.back()")
	p.await(cell("a1") + "[data-last]")
	p.wantStones("b2", "a1")
	p.click("#undo")
	p.await(cell("b2") + "[data-last]")
	p.wantStones("b2", "")

	p.play("c3", "b1", "a2", "a3")
	p.wantCells("[data-chain]", "a3 b1 b2")
	p.awaitText("#headline", "Red wins")
}

func TestStoneShowsAtOnceAndOutlivesTheServer(t *testing.T) {
	p := open(t, "#size=7")
	p.stopServer()
	p.click(cell("d4"))
	p.wantCells("[data-stone=black]", "d4")
	p.awaitText("#notice-text", "not answering")
	p.awaitText("#headline", "not answering")

	p.startServer()
	p.await("#board [data-stone=white]")
	p.await("#notice[hidden]")
	p.awaitText("#headline", "Your move")
	p.wantCells("[data-stone=black]", "d4")
}

func TestHintAndUndoAgainstTheEngine(t *testing.T) {
	p := open(t, "#size=3&moves=b1,a1,b2,a3")
	p.click("#hint")
	p.await(cell("b3") + "[data-mark=hint]")
	p.press("u") // the reply goes too
	p.await(cell("a1") + "[data-last]")
	p.wantStones("b1", "a1")
}

func TestSwap(t *testing.T) {
	p := open(t, "#size=5&swap=on&you=both&moves=b1")
	p.click("#swap")
	p.wantStones("", "a2")
	p.awaitText("#headline", "Red to move")

	// Atoll has no mirror, so the player who swaps takes Red and the engine moves again.
	p = open(t, "#game=atoll&swap=on&you=second&moves=f5")
	p.click("#swap")
	p.await("#board [data-stone=white]")
	p.wantCells("[data-stone=black]", "f5")
	p.awaitText("#detail", "You are Red")
}

func TestEveryShape(t *testing.T) {
	p := open(t, "#size=4")
	check := func(game, size string) {
		t.Helper()
		shape, err := board.ParseShape(game, size)
		if err != nil {
			t.Fatal(err)
		}
		p.await(fmt.Sprintf(`#board[data-shape="%s"]`, shape))
		if got := len(p.cells("")); got != shape.Cells() {
			t.Errorf("%s has %d cells on the page, want %d", shape, got, shape.Cells())
		}
		if got := eval[int](p, "document.querySelectorAll('#board .border:has(polygon)').length"); got != len(shape.Rules().Borders) {
			t.Errorf("%s has %d borders on the page", shape, got)
		}
		p.play("e5")
		if moves := strings.Split(p.field("moves"), ","); moves[0] != "e5" || len(moves) != 2 {
			t.Errorf("%s: moves %v, want e5 and a reply", shape, moves)
		}
		p.await(cell("e5") + "[data-stone=black]")
	}
	p.click("#size")
	p.press("8x5", kb.Enter)
	check("hex", "8x5")
	for _, game := range board.Games()[1:] {
		p.choose("games", game)
		check(game, "")
	}
}

func TestContract(t *testing.T) {
	p := open(t, "#game=unlur&size=4&you=both")
	p.play("d1") // the border is closed
	p.play("d4", "d3", "d2")
	p.wantStones("d2 d3 d4", "")
	p.awaitText("#headline", "Second player to move")
	p.click("#pass")
	p.awaitText("#headline", "Blue to move")
	p.await("#pass[hidden]")

	p.play("a4", "e1", "a5", "d5", "a6", "d6", "g1", "c7")
	p.awaitText("#headline", "Blue wins")
	p.awaitText("#detail", "Red made Blue’s shape")
	p.wantCells("[data-chain]", "c7 d2 d3 d4 d5 d6 e1")
}

func TestPhone(t *testing.T) {
	p := open(t, "#you=both")
	p.do(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch))
	p.awaitTrue("document.querySelector('#board .tile').getBoundingClientRect().height > 26 && innerWidth === 360")
	p.awaitTrue("document.querySelector('#undo').getBoundingClientRect().bottom <= innerHeight")
	p.do(chromedp.TapXY(p.centre(cell("k11"))))
	p.await(cell("k11") + "[data-stone=black]")
	for _, mode := range []string{"analyse", "learn", "play"} {
		p.tap("#mode-" + mode)
		p.await(fmt.Sprintf("body[data-mode=%s]", mode))
		if width := eval[int](p, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%s is %d pixels wide", mode, width)
		}
	}
}

func TestLessons(t *testing.T) {
	p := open(t, "#mode=learn")
	p.await("#learn figure")
	p.awaitTrue("!document.querySelector('#learn figure:empty')")
	// The figures that claim a finished game show one.
	if got := eval[int](p, "document.querySelectorAll('#learn .board[data-won]').length"); got != 6 {
		t.Errorf("%d figures show a win, want 6", got)
	}
	for _, game := range board.Games() {
		p.await("#learn-" + game)
	}
}
