package browsertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hexane/search"
)

func (p *tab) wantField(name, want string) {
	p.Helper()
	p.settle()
	if got := p.field(name); got != want {
		p.Fatalf("the address has %s=%q, want %q", name, got, want)
	}
}

// Red's a1 throws this game away: c1, c2 and e1 win.
const thrownGame = "#size=5&you=both&moves=c3,b2,d2,d1,a1,e1,a5,c2,e5,a2"

func TestReviewAndTryAgain(t *testing.T) {
	withEachHand(t, thrownGame, func(p *tab) {
		p.use("#review")
		p.awaitText("#losing", "The game was lost by 5. a1?? (proven).")
		p.settle()
		reason := eval[string](p, "JSON.parse(localStorage['hexane-game-' + history.state.id]).review.moves[4].reason.text")
		p.awaitText("#losing", strings.NewReplacer("Black", "Red", "White", "Blue").Replace(reason))
		p.awaitText("#headline", "5. a1 is a blunder")
		p.awaitText("#moves [data-verdict=blunder][aria-current]", "a1")
		p.await("#graph .fault[data-verdict=blunder]")
		p.look("review")

		p.do(chromedp.Reload())
		p.use("#retry-losing")
		p.wantStones("c3 d2", "b2 d1")
		p.wantCells(":is([data-mark], [data-ring])", "")
		p.wantInView("#board", "#retry-show")
		p.look("retry")
		p.put("b4")
		p.awaitText("#headline", "No: b4 is a blunder")
		p.look("retry-wrong")
		p.use("#retry-again")
		p.put("c2")
		p.awaitText("#headline", "Yes: c2")
		p.use("#retry-done")
		p.wantField("moves", "c3,b2,d2,d1,a1(c2),e1,a5,c2,e5,a2")

		p.use("#retry")
		p.use("#retry-show")
		p.await("body[data-trying]:not([data-tool])")
		if red := strings.Join(p.cells("[data-last]"), ""); !strings.Contains("c1 c2 e1", red) {
			p.Errorf("the answer is %s", red)
		}
	})
}

func TestReviewShowsProgressAndStops(t *testing.T) {
	p := openFor(t, "#size=19&mode=analyse&moves=j10,j11,k9,k11,l9,l11,m9,m11,n9,n11,o9,o11,p9,p11", patience)
	p.click("#review-start")
	p.awaitTrue("document.querySelector('#review-progress').value > 0")
	p.look("reviewing")
	p.click("#review-stop")
	p.await("#review-card[hidden]")
	p.await("#review-start:not([hidden])")
}

func TestVariationsStandApart(t *testing.T) {
	withEachHand(t, "#size=5&mode=analyse&moves=c3,c2,d2", func(p *tab) {
		p.await("#return[hidden]")
		p.put("d1", "e1") // after the game's end
		p.await("body[data-trying]")
		p.wantField("played", "3")
		p.awaitText(cell("e1"), "2")
		p.use("#return")
		p.wantStones("c3 d2", "c2")
		p.await("#next:disabled")

		p.use("#back")
		p.put("b2", "b3")
		p.use("#back")
		p.put("a3")
		p.wantField("moves", "c3,c2,d2(b2,b3(a3)),d1,e1")
		p.await("#moves .variation .variation [aria-current]")
		p.look("variations")
		if got, want := p.download(), ";B[c3];W[c2](;B[d2](;PL[W]N[End of game])(;W[d1];B[e1]))(;B[b2](;W[b3])(;W[a3])))"; !strings.HasSuffix(flat(got), want) {
			p.Errorf("the download is %s, want it to end in %s", got, want)
		}

		p.use("#mode-play") // it would be the engine's turn
		p.wantStones("c3 d2", "c2")
		p.awaitText("#headline", "Blue to move")
		p.use("#mode-analyse")
		p.wantField("moves", "c3,c2,d2(b2,b3(a3)),d1,e1")

		p.put("d1")
		p.use("#adopt")
		p.await("body:not([data-trying])")
		p.use("#last")
		p.wantStones("c3 d2 e1", "c2 d1")
	})
}

func TestBestLineAtTheEndIsNotTheGame(t *testing.T) {
	p := openFor(t, "", patience)
	p.load("https://hexworld.org/board/#7c1,a3d4")
	p.await(`#board[data-shape="hex 7"]`)
	p.await("#lines button:enabled")
	p.click("#lines button")
	p.await("body[data-trying]")
	saved := p.download()
	p.press(kb.Escape)
	p.wantStones("a3", "d4")

	p.click("#mode-play")
	p.wantStones("a3", "d4")
	p.play("c5") // in a copy
	p.await("#discarded:not([hidden])")
	if moves := strings.Split(p.field("moves"), ","); len(moves) != 4 || moves[2] != "c5" {
		t.Errorf("playing on gave %v", moves)
	}

	p.load(saved)
	p.await("body[data-mode=analyse] #moves .variation")
	p.wantStones("a3", "d4")
	if again := p.download(); again != saved {
		t.Errorf("the second download is\n%s, want\n%s", again, saved)
	}
}

func TestArrowsChangeVariation(t *testing.T) {
	p := open(t, "#size=5&mode=analyse&moves=c3,c2(b2)(d2)")
	p.press(kb.ArrowDown, kb.ArrowDown)
	p.wantStones("c3", "d2")
	p.press(kb.ArrowUp)
	p.wantStones("c3", "b2")
}

func TestEditor(t *testing.T) {
	withEachHand(t, "#size=5&mode=analyse&at=0", func(p *tab) {
		p.use("#edit")
		p.put("a1", "b1", "c1", "c1")
		p.pick("brushes", "white")
		p.put("b1", "e5", "d4")
		p.pick("brushes", "erase")
		p.put("e5")
		p.use("#edit-turn")
		p.wantField("moves", "ab:a1+aw:b1+aw:d4+pl:w")
		p.wantInView("#board", "#edit-done")
		p.look("editor")
		p.use("#edit-done")
		p.awaitText("#headline", "Blue to move")
		p.await("body:not([data-trying])")

		p.put("c3")
		p.use("#edit")
		p.put("a1")
		p.wantStones("", "b1 c3 d4")
		p.wantField("moves", "ab:a1+aw:b1+aw:d4+pl:w,c3,ae:a1")
		p.use("#edit-clear")
		p.wantStones("", "")
		p.use("#restore")
		p.wantStones("", "b1 c3 d4")
	})
}

func TestSolveMarksEveryMove(t *testing.T) {
	withEachHand(t, "#size=5&you=both", func(p *tab) {
		p.answerAnalysis("() => result('black', 1, line('c3', 0.9, 1))") // so that the proofs are the solver's
		p.use("#mode-analyse")
		p.use("#solve")
		p.awaitText("#solve", "Solved")
		p.wantCells("[data-mark=win]", "a4 a5 b2 b3 b4 c2 c3 c4 d2 d3 d4 e1 e2")
		p.awaitText("#effort", "13 win, 12 lose")
		p.look("solve")
	})
}

func TestAProofBringsEveryWinningMove(t *testing.T) {
	p := openFor(t, "#size=5&mode=analyse&moves=c3,b2,d2,d1", patience)
	p.awaitText("#solve", "Solved")
	p.wantCells("[data-mark=win]", "c1 c2 e1")
}

func TestOverlays(t *testing.T) {
	// Red threatens to connect on the right, and Blue's wall cuts off the corner below it.
	withEachHand(t, "#size=5&mode=analyse&moves=ab:c2+ab:d3+aw:a4+aw:b4+aw:c4+aw:c5+pl:w", func(p *tab) {
		for _, name := range []string{"connections", "must-play", "dead"} {
			p.use("#show-" + name)
		}
		p.await("#board .wires path")
		p.await("#board [data-zone=must-play]")
		p.await("#board [data-zone=dead]")
		p.awaitText("#overlay-note", "Blue must play")
		p.look("overlays")
		p.use("#show-connections")
		p.await("#board .wires:empty")
	})
}

func TestHandicapAndLevels(t *testing.T) {
	withEachHand(t, "#size=3&level=2", func(p *tab) {
		p.pick("ladder", "3")
		p.pick("handicaps", "2")
		p.awaitText("#headline", "Place 2 handicap stones")
		p.look("settings")
		p.put("b1", "b2", "b3")
		p.wantField("moves", "ab:b1,ab:b2,b3")
		p.awaitText("#headline", "You win")
		p.look("level-up")
		p.use("#next-level")
		p.wantField("level", "4")
		p.wantStones("", "")
	})
}

func TestHandicapAsBlue(t *testing.T) {
	p := open(t, "#size=5&you=second&handicap=2&swap=on")
	p.play("c3", "a1")
	p.wantCells("[data-stone=white]", "a1 c3")
	if red := p.cells("[data-stone=black]"); len(red) != 1 {
		t.Errorf("Red has %v, want its first move", red)
	}
	p.await("#swap[hidden]")
	p.click("#undo")
	p.awaitText("#headline", "Place 1 handicap stone")
	p.wantStones("", "c3")
}

func TestLevelDownAfterALoss(t *testing.T) {
	p := open(t, "")
	below := map[string]string{"5": "Level 4", "max": "Hard", "1": "", "hard": "Level 15", "medium": "Level 8", "easy": ""}
	if place := search.Easy.Place(); place > 1 {
		below["easy"] = fmt.Sprint("Level ", place-1)
	}
	for level, want := range below {
		eval[chromedp.Void](p, "location.hash = %q", "size=2&you=second&moves=a1,b1,a2&level="+level)
		p.await(fmt.Sprintf("[name=level][value=%q]:checked", level))
		p.await("#review:not([hidden])")
		if want == "" {
			p.await("#next-level[hidden]")
		} else {
			p.awaitText("#next-level:not([hidden])", want)
		}
	}
}

func TestOtherPagesLinkBackToTheGame(t *testing.T) {
	p := open(t, "#size=5&you=both")
	p.play("c3")
	p.do(chromedp.Navigate("http://"+p.address+"/icon.svg"), chromedp.Navigate("http://"+p.address+"/#mode=analyse"))
	p.await("body[data-mode=analyse]")
	p.wantStones("c3", "")

	p.do(chromedp.Navigate("http://" + p.address + "/?new"))
	p.wantStones("", "")
	p.click("#restore")
	p.wantStones("c3", "")
}
