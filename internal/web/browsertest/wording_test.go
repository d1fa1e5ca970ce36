package browsertest

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hexane/internal/game"
	"hexane/internal/web"
	"hexane/search"
)

func TestPastingAnAddressIsOpeningIt(t *testing.T) {
	const moves = "e5,d6,c6(g2,g3),d4"
	p := open(t, "#mode=analyse&played=3&at=5&moves="+moves)
	want := p.download()
	for _, text := range []string{"played=3&at=5&moves=" + moves, "https://example.org/hex/#v=1&game=hex&size=11&mode=analyse&played=3&at=5&moves=" + moves + "\n"} {
		p.pick("sizes", "7")
		p.await(`#board[data-shape="hex 7"]`)
		p.paste(text)
		p.await(`#board[data-shape="hex 11"]`)
		p.wantStones("e5 g2", "d6 g3")
		p.wantField("moves", moves)
		if got := p.download(); got != want {
			t.Errorf("%s gave %s, want %s", text, got, want)
		}
	}
	p.load("at=9&moves=e5")
	p.awaitText("#load-error", "at must be from 0 to 1")
}

func TestTheSwapRuleStaysWithItsGame(t *testing.T) {
	p := open(t, "#size=5&swap=on")
	for _, c := range [][2]string{{"b1 swap c3", "on"}, {"c3 a1", "off"}, {"b1 swap c3", "on"}} {
		p.load(c[0])
		p.await("#load-dialog:not([open])")
		p.wantField("swap", c[1])
	}
	p.pick("sizes", "7")
	p.await(`#board[data-shape="hex 7"]`)
	p.wantField("swap", "off")
}

func TestAnIllegalMoveAnywhereRefusesTheAddress(t *testing.T) {
	p := open(t, "#size=5&mode=analyse&moves=c3")
	for _, fragment := range []string{"mode=analyse&at=1&moves=f6,e5,f6", "mode=analyse&moves=f6,e5(f6),d4"} {
		p.use("#back")
		p.use("#next")
		eval[string](p, "location.hash = %q", fragment)
		p.awaitText("#notice-text", "cell f6 is occupied")
		p.wantStones("c3", "")
		p.awaitText("#moves", "c3")
	}
}

func TestNoThreatIsNotSafety(t *testing.T) {
	p := open(t, "#size=7&mode=analyse")
	p.use("#show-must-play")
	p.awaitText("#overlay-note", "no threat of Blue’s, though a move can still lose")
}

func TestTheCommentAboveTheBoardFollowsTheField(t *testing.T) {
	p := open(t, "")
	p.load(`(;GM[11]SZ[9];B[c3]C[Red])`)
	p.await(`#board[data-shape="hex 9"]`)
	p.awaitText("#detail", "Red")
	p.use("#comment")
	p.press(kb.End, "s")
	p.awaitText("#detail", "Reds")
	p.press(strings.Repeat(kb.Backspace, 4))
	p.awaitText("#detail", "Join left to right")
}

func TestTheEditorOutlastsAChangeOfSize(t *testing.T) {
	p := open(t, "#size=5&mode=analyse")
	p.use("#edit")
	p.put("a1")
	p.pick("sizes", "7")
	p.await(`body[data-tool=edit] #board[data-shape="hex 7"]`)
	p.put("g7")
	p.wantField("moves", "ab:g7")
}

func TestASwapIsCalledASwap(t *testing.T) {
	p := openFor(t, "#size=5&swap=on&you=second&moves=c3", patience)
	p.awaitText("#detail", "You are Blue. Reply, or swap")
	p.answerAnalysis(`() => result('black', 1, {...line('b1', 0.5, 1), pv: ['b1', 'swap-pieces']})`)
	p.paste("c3 swap a1")
	p.awaitText("#lines .pv", "swap")
	p.use("#review-start")
	p.awaitText("#findings", "Swapping c3")
	shown := eval[string](p, "document.body.innerText")
	p.pick("sizes", "7")
	p.use("#load")
	p.awaitText("#shelf", "c3 swap a1")
	if strings.Contains(shown, "swap-") {
		t.Errorf("the page says:\n%s", shown)
	}
}

func TestHandicapStonesStayWithThePerson(t *testing.T) {
	p := open(t, "#size=5&handicap=2&you=second")
	p.play("c3")
	p.pick("opponents", "person")
	p.pick("opponents", "engine")
	p.awaitText("#headline", "Place 1 handicap stone")
	p.awaitText("#detail", "You are Blue")

	p.visit("", "#size=5&handicap=1&moves=ab:c3,a1,b1")
	p.pick("opponents", "person")
	p.play("e5")
	p.pick("opponents", "engine")
	p.wantField("you", "first")
	if blue := p.cells("[data-stone=white]"); len(blue) != 2 {
		t.Errorf("Blue has %v, want hexane to have answered", blue)
	}
}

func TestAProxysErrorIsWaitedOut(t *testing.T) {
	p := open(t, "")
	var status atomic.Int32
	hexane := web.Handler(web.Options{Engine: game.Settings{Search: search.Options{Level: search.Easy}}})
	p.serveInstead(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if code := status.Load(); code != 0 {
			http.Error(w, "<h1>A proxy's page</h1>", int(code))
			return
		}
		hexane.ServeHTTP(w, r)
	}))
	p.visit("", "#size=7&you=both")
	for name, code := range map[string]int32{"a1": http.StatusBadGateway, "b1": http.StatusOK} {
		status.Store(code)
		p.click(cell(name))
		p.awaitText("#headline", "not answering")
		status.Store(0)
		p.settle()
		p.await(cell(name) + "[data-stone][data-last]")
	}
}

// wantClear checks that an element shows, and lies over none of some others.
func (p *tab) wantClear(selector, others string) {
	p.Helper()
	p.wantInView(selector)
	covered := eval[[]string](p, `{
		const a = document.querySelector(%q).getBoundingClientRect();
		[...document.querySelectorAll(%q)].filter((other) => {
			const b = other.getBoundingClientRect();
			return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
		}).map((other) => other.dataset.cell ?? other.textContent);
	}`, selector, others)
	if len(covered) > 0 {
		p.Errorf("%s covers %v", selector, covered)
	}
}

func TestNothingCoversCellsOrTabs(t *testing.T) {
	const controls = ".cell, nav > *, .toolbar button, #swap"
	p := open(t, "#game=atoll&size=19&you=both&swap=on")
	for _, screen := range [][2]int64{{320, 568}, {390, 720}, {844, 390}} {
		p.phone(screen[0], screen[1])
		p.put("j9", "j9", "j13")
		p.awaitText(".confirm", "Play j13")
		p.wantClear(".confirm", controls)
		p.use("#new-game")
		p.settle()
		p.wantClear("#discarded", controls)
	}
	p.do(chromedp.EmulateViewport(900, 720))
	p.wantClear("#discarded", controls)
}

func TestNamedLevelsSayWhereTheyLie(t *testing.T) {
	p := open(t, "")
	p.awaitText("#levels", fmt.Sprintf("Easylevel %dMediumlevel %dHardabove 15Maxstrongest", search.Easy.Place(), search.Medium.Place()))
}
