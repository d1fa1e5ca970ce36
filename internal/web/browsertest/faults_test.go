package browsertest

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestTapsLandWhereTheFingerIs(t *testing.T) {
	p := open(t, "#size=19&you=both")
	p.phone(390, 720)
	p.tap(cell("j9")) // beside the cursor, which is on j10
	p.wantCells("[data-aimed]", "j9")
	p.wantStones("", "")
	p.look("aim")
	p.tap(cell("j9"))
	p.wantStones("j9", "")

	for _, name := range []string{"j8", "k8", "k9", "j10", "i10", "i9"} { // round the last stone
		p.tap(cell(name))
		p.wantCells("[data-aimed]", name)
	}
	p.awaitText(".confirm", "Play i9")
	p.tap(".confirm")
	p.wantStones("j9", "i9")
	p.await(".confirm[hidden]")

	p = open(t, "#size=11&you=both") // here one tap is enough
	p.phone(390, 720)
	p.put("f5", "g5", "g6")
	p.wantStones("f5 g6", "g5")
}

func TestSmallScreens(t *testing.T) {
	p := open(t, "#size=11&you=both&swap=on&moves=f6")
	for _, screen := range [][2]int64{{320, 568}, {667, 375}, {844, 390}} {
		p.phone(screen[0], screen[1])
		for _, mode := range [][]string{{"learn"}, {"analyse", "#board", "#next", "#cut"}, {"play", "#board", "#swap", "#new-game", "#hint"}} {
			p.use("#mode-" + mode[0])
			p.await(fmt.Sprintf("body[data-ready][data-mode=%s]", mode[0]))
			p.wantInView(mode[1:]...)
			p.look(fmt.Sprintf("%s-%d", mode[0], screen[0]))
		}
	}
}

func TestTheResultStaysWithItsPlayer(t *testing.T) {
	p := open(t, "#size=2&you=second&moves=a1,b1,a2")
	p.awaitText("#headline", "hexane wins")
	p.pick("seats", "first")
	p.wantStones("", "")
	p.awaitText("#headline", "Your move")
	p.click("#restore")
	p.awaitText("#headline", "hexane wins")
}

func TestArrowsAfterAClickLeaveTheSettings(t *testing.T) {
	p := open(t, "#you=both")
	p.choose("sizes", "7")
	p.await(`#board[data-shape="hex 7"]`)
	p.press(kb.ArrowRight)
	p.wantCells(":focus", "d4")
	p.wantField("size", "7")

	p.pick("opponents", "engine")
	for group, level := range map[string]string{"ladder": "2", "levels": "medium"} {
		p.pick(group, level)
		p.press(kb.ArrowRight)
		p.wantField("level", level)
	}
}

func TestEveryDiscardCanBeUndone(t *testing.T) {
	p := open(t, "")
	p.load(`(;GM[11]SZ[5];B[c3]C[kept];W[b4](;B[d2])(;B[a1]))`)
	p.await(`#board[data-shape="hex 5"]`)
	p.use("#back")
	whole := p.download()
	for name, discard := range map[string]func(){
		"a size":         func() { p.choose("sizes", "7") },
		"another game":   func() { p.choose("games", "atoll") },
		"play from here": func() { p.click("#play-on") },
		"delete":         func() { p.click("#cut") },
		"a paste":        func() { p.paste("a1 b2") },
	} {
		discard()
		p.await("#discarded:not([hidden])")
		if p.settle(); strings.Contains(p.field("moves"), "d2") {
			t.Fatalf("%s discarded nothing", name)
		}
		p.click("#restore")
		if got := p.download(); got != whole {
			t.Errorf("after %s and Undo the game is %s, want %s", name, got, whole)
		}
	}

	p.choose("sizes", "9")
	p.await(`#board[data-shape="hex 9"]`)
	p.do(chromedp.Reload())
	p.use("#load")
	p.look("earlier-games")
	p.use("#shelf button")
	if got := p.download(); got != whole {
		t.Errorf("the earlier game is %s, want %s", got, whole)
	}
}

// answerAnalysis has the page's live searches answered by a script, by the moves asked about.
func (p *tab) answerAnalysis(script string) {
	p.Helper()
	eval[chromedp.Void](p, `{
		const real = fetch;
		const line = (move, winrate, visits, proven = null) => ({move, winrate, visits, proven, pv: [move], pv_colours: ['black']});
		const result = (to_play, playouts, ...candidates) => ({to_play, playouts, candidates, winrate: candidates[0].winrate, proven: candidates[0].proven, done: true});
		let calls = 0;
		window.fetch = async (path, options) => {
			if (path !== 'api/analyze') return real(path, options);
			const moves = JSON.parse(options.body).moves.join(' ');
			return new Response(JSON.stringify((%s)(moves, calls++)) + '\n');
		};
	}`, script)
}

func TestTheVerdictAndTheListAgree(t *testing.T) {
	p := open(t, "#size=9&you=both")
	p.answerAnalysis(`(moves, calls) => ({
		'': calls ? result('black', 100, line('e5', 0.6, 60), line('d6', 0.55, 30), line('c7', 0.5, 10), line('a1', 0, 0))
			: result('black', 9000, line('e5', 0.8, 9000), line('a1', 0, 0)),
		e5: result('white', 5000, line('e4', 0.7, 5000)),
		d6: result('white', 50, line('e4', 1, 50, 'white')),
	})[moves]`)
	wantLines := func(verdict, want string) {
		t.Helper()
		p.awaitText("#verdict-black", verdict)
		p.awaitTrue(fmt.Sprintf(`[...document.querySelectorAll('#lines button:enabled')]
			.map((row) => row.children[0].textContent + ' ' + row.children[1].textContent).join(', ') === %q`, want))
	}
	p.click("#mode-analyse")
	wantLines("Red 80%", "e5 80%") // a1 is unsearched
	p.click("#engine")
	wantLines("Red 60%", "e5 60%, d6 55%, c7 50%")

	p.play("e5")
	p.awaitText("#verdict-black", "Red 30%")
	p.press(kb.ArrowLeft)
	wantLines("Red 55%", "d6 55%, c7 50%, e5 30%")
	p.play("d6")
	p.awaitText("#verdict-white", "proven")
	p.press(kb.ArrowLeft)
	wantLines("Red 50%", "c7 50%, e5 30%, d6 loss")
}

func TestNamesHaveTheirColours(t *testing.T) {
	p := open(t, "")
	for sgf, want := range map[string]string{
		`(;GM[11]SZ[2]PB[Ada]PW[Bo];B[b2];W[swap-sides];W[a1];B[a2];W[b1])`:  "Red: BoBlue: Adawon",
		`(;GM[11]SZ[2]PB[Ada]PW[Bo];B[b2];W[swap-pieces];B[a1];W[b1];B[a2])`: "Red: AdawonBlue: Bo",
	} {
		p.load(sgf)
		p.awaitText("#players", want)
	}
}

func TestACorrectedFileCanBeChosenAgain(t *testing.T) {
	p := open(t, "")
	path := p.file("(;GM[11]SZ[5];B[a1];W[a1])")
	p.click("#load")
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#load-file"), []string{path}))
	p.awaitText("#load-error", "occupied")
	// A browser reports no change when the file that it holds is chosen again.
	if held := eval[string](p, "document.querySelector('#load-file').value"); held != "" {
		t.Errorf("the field still holds %s", held)
	}
	if err := os.WriteFile(path, []byte("(;GM[11]SZ[5];B[a1];W[b1])"), 0o644); err != nil {
		t.Fatal(err)
	}
	p.do(chromedp.SetUploadFiles(chromedp.CSS("#load-file"), []string{path}))
	p.await(`#board[data-shape="hex 5"]`)
	p.wantStones("a1", "b1")
}

func TestACancelledLoadDoesNotHappen(t *testing.T) {
	p := open(t, "#size=5&you=both&moves=c3")
	for _, cancel := range []func(){func() { p.click("#load-cancel") }, func() { p.press(kb.Escape) }} {
		p.stopServer()
		p.load("a1 b2")
		p.awaitText("#notice-text", "not answering")
		cancel()
		p.startServer()
		p.await("#notice[hidden]") // the call has ended, one way or the other
		p.click("#mode-analyse")
		p.wantStones("c3", "")
		p.click("#mode-play")
		p.settle()
	}
}

func TestWhoSwappedOrPassed(t *testing.T) {
	p := open(t, "")
	for fragment, want := range map[string]string{
		"moves=f6,swap-pieces":                     "hexane swapped.",
		"you=both&moves=f6,swap-pieces":            "Blue swapped.",
		"you=both&moves=f6,swap-sides":             "Second player swapped and is Red.",
		"you=both&moves=f6,e5,pass":                "Red passed.",
		"game=unlur&moves=f6,pass":                 "hexane passed.",
		"game=unlur&you=both&moves=f6,f5,pass":     "First player passed and is Red.",
		"mode=analyse&played=1&moves=f6,swap&at=2": "Blue swapped.",
	} {
		eval[chromedp.Void](p, "location.hash = %q", fragment)
		p.awaitText("#detail", want)
	}
}

func TestSizes(t *testing.T) {
	p := open(t, "#you=both")
	for _, size := range []string{"14", "15", "19"} {
		p.choose("sizes", size)
		p.await(fmt.Sprintf(`#board[data-shape="hex %s"]`, size))
	}
	p.click("#size")
	p.press("40", kb.Enter)
	p.awaitText("#size-error", `Hex has no size "40". Try a number up to 26`)
}
