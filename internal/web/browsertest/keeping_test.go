package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hexane/internal/game"
	"hexane/internal/web"
	"hexane/search"
)

func (p *tab) comment(text string) {
	p.Helper()
	p.click("#comment")
	p.insert(text)
}

func (p *tab) wantComment(want string) {
	p.Helper()
	p.awaitTrue(fmt.Sprintf("document.querySelector('#comment').value === %q", want))
}

// travel goes Back or Forward within the page.
func (p *tab) travel(entries int) {
	p.Helper()
	eval[chromedp.Void](p, "new Promise((there) => { addEventListener('popstate', () => there(), {once: true}); history.go(%d) })", entries)
	p.settle()
}

func (p *tab) wantSaved(parts ...string) {
	p.Helper()
	saved := flat(p.download())
	for _, part := range parts {
		if !strings.Contains(saved, part) {
			p.Errorf("the download lacks %s: %s", part, saved)
		}
	}
}

func (p *tab) ctrlZ() {
	p.Helper()
	p.do(chromedp.KeyEvent("z", chromedp.KeyModifiers(kb.ModifierCtrl)))
	p.settle()
}

// serveInstead moves the tab to another server.
func (p *tab) serveInstead(handler http.Handler) {
	server := httptest.NewServer(handler)
	p.Cleanup(server.Close)
	p.address = server.Listener.Addr().String()
}

func TestBackTakesNoNoteAway(t *testing.T) {
	p := open(t, "")
	p.load(`(;GM[11]SZ[5]PB[Ada];B[c3];W[b4];B[d2])`)
	p.await(`#board[data-shape="hex 5"]`)
	p.play("a1", "a2")
	p.comment("tried")
	p.use("#return")
	p.comment("third")
	p.use("#back")
	p.comment("second")
	p.use("#details")
	p.use("#details-fields [name=PB]")
	p.press(kb.End, " L.", kb.Enter)
	p.travel(-2)
	p.play("e5")
	p.wantSaved("PB[Ada L.]", "W[b4]C[second]", "B[d2]C[third]", "W[a1];B[a2]C[tried]", "W[e5]")
}

func TestBackAndForwardKeepTheReview(t *testing.T) {
	p := openFor(t, thrownGame, patience)
	p.use("#mode-analyse")
	p.use("#first")
	p.play("e2")
	p.use("#review-start")
	p.await("#losing")
	p.travel(-1)
	p.await("#losing")
	p.comment("between")
	p.travel(1)
	p.wantStones("e2", "")
	p.await("#losing")
	p.wantSaved("C[between]")
}

func TestUndoAndDeleteKeepComments(t *testing.T) {
	p := open(t, "#size=5&you=both")
	p.play("c3", "b4")
	p.use("#mode-analyse")
	p.comment("kept")
	p.use("#mode-play")
	p.use("#undo")
	p.await(cell("c3") + "[data-last]")
	p.wantSaved("W[b4]C[kept]")

	p.use("#mode-analyse")
	p.use("#cut")
	p.wantField("moves", "")
	p.travel(-1)
	p.wantSaved("W[b4]C[kept]")
}

func TestACommentTypedWhileTheServerIsAway(t *testing.T) {
	p := open(t, "#size=5&mode=analyse&moves=c3")
	p.comment("first")
	p.stopServer()
	p.click(cell("b4"))
	p.awaitText("#notice-text", "Your game is safe")
	p.wantComment("")
	p.comment("second")
	p.startServer()
	p.awaitText("#detail", "second")
	p.wantSaved("B[c3]C[first]", "W[b4]C[second]")
}

func TestCtrlZOnlyWhileUndoIsOffered(t *testing.T) {
	p := open(t, "#size=5&you=both&moves=c3")
	p.paste("a1 b2")
	p.await("#discarded:not([hidden])")
	p.ctrlZ()
	p.wantStones("c3", "")

	p.paste("a1 b2")
	p.await("#discarded:not([hidden])")
	p.use("#back")
	p.await("#discarded[hidden]")
	p.ctrlZ()
	p.wantStones("a1", "")
}

func TestLinksOfferUndoAndLeaveTheSettings(t *testing.T) {
	p := open(t, "")
	p.pick("opponents", "person")
	p.pick("sizes", "13")
	p.await(`#board[data-shape="hex 13"]`)
	p.play("c3")
	p.pick("opponents", "engine")
	p.pick("ladder", "5")
	for name, follow := range map[string]func(){
		"a shared link": func() { eval[string](p, "location.hash = 'v=1&game=hex&size=4&swap=on&level=max&you=both&moves=a1'") },
		"a puzzle": func() {
			p.visit("puzzles.html", "")
			p.click("#study[href]")
			p.await("body[data-mode=analyse]")
		},
	} {
		t.Log(name)
		follow()
		p.use("#restore")
		p.await(`#board[data-shape="hex 13"]`)
		p.wantStones("c3", "")

		follow()
		p.await(`#board:not([data-shape="hex 13"])`)
		p.use("#mode-play")
		p.use("#new-game")
		p.await(`#board[data-shape="hex 13"]`)
		p.wantField("level", "5")
		p.wantField("swap", "off")
		eval[string](p, "location.hash = 'size=13&you=second&moves=c3'")
		p.await(cell("c3") + "[data-stone]")
	}
}

func TestSettingsLastUntilTheServersFlagsChange(t *testing.T) {
	p := open(t, "")
	var handler atomic.Value
	serveAt := func(level search.Level) {
		handler.Store(web.Handler(web.Options{Engine: game.Settings{Search: search.Options{Level: level}}}))
	}
	serveAt(search.Easy)
	p.serveInstead(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handler.Load().(http.Handler).ServeHTTP(w, r) }))
	p.visit("", "")
	p.pick("ladder", "5")
	p.pick("sizes", "7")
	p.await(`#board[data-shape="hex 7"]`)
	p.use("#swap-rule")

	p.visit("", "")
	p.await(`#board[data-shape="hex 7"]`)
	p.await(`#ladder [value="5"]:checked`)
	p.await("#swap-rule:checked")
	p.visit("", "#you=both&moves=k11") // which is on the server's board for everyone
	p.await(`#board[data-shape="hex 11"]`)

	serveAt(search.Hard)
	p.visit("", "")
	p.await(`#board[data-shape="hex 7"]`)
	p.await(`#levels [value=hard]:checked`)
}

func TestTwoTabsOnOneGame(t *testing.T) {
	const address = "#size=5&mode=analyse&moves=c3"
	p := open(t, address)
	q := p.another(address)
	q.comment("theirs")
	p.raise()
	p.comment("mine")
	p.wantSaved("C[mine]")
	p.use("#load")
	p.use("#shelf .open")
	p.wantComment("theirs")
}

func TestAnnotatedGamesStayUntilRemoved(t *testing.T) {
	p := open(t, "#size=5&mode=analyse&moves=c3")
	p.comment("kept")
	for i := range 25 {
		name := fmt.Sprintf("%c%d", 'a'+i%5, 1+i/5)
		eval[string](p, "location.hash = 'size=6&you=both&moves=%s'", name)
		p.await(`#board[data-shape="hex 6"] [data-cell=` + name + "][data-last]")
	}
	wantEarlier := func(want int) {
		t.Helper()
		p.use("#load")
		if got := eval[int](p, "document.querySelectorAll('#shelf li').length"); got != want {
			t.Fatalf("%d earlier games, want %d", got, want)
		}
	}
	wantEarlier(20) // the annotated one, and all but the shown one of the last twenty
	p.awaitText("#shelf li:last-child", "1 comment")
	p.use("#shelf li:first-child .remove")
	p.use("#shelf li:last-child .remove")
	p.use("#shelf li:last-child .remove") // which now says Undo
	p.use("#load-cancel")
	wantEarlier(19)
	p.use("#shelf li:last-child .open")
	p.wantComment("kept")
}
