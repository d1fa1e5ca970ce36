package browsertest

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// What the browser has stored must open in every later release, like an address.
const (
	storedFields = `"hash":"#v=1&game=hex&size=5&swap=off&level=easy&you=first&mode=analyse&red=Ada&moves=ab:a1,note,c3,resign",
		"tree":"hex 5 ab:a1,note,c3,resign","review":null,"notes":[
		{"index":0,"properties":[{"name":"PB","values":["Ada"]},{"name":"XY","values":["1","2"]}],"joined":false,"forfeit":false},
		{"index":1,"properties":[],"joined":true,"forfeit":false},
		{"index":2,"properties":[{"name":"C","values":["alone"]}],"joined":false,"forfeit":false},
		{"index":4,"properties":[],"joined":false,"forfeit":true}]`
	gameVersion1 = `{"v":1,` + storedFields + `}`
	gameVersion2 = `{"v":2,` + storedFields + `,"annotated":true,"borrowed":true,"saved":1767225600000}`
	storedAsSGF  = "AB[a1]PB[Ada]XY[1][2];C[alone];B[c3];W[forfeit])"
)

func TestStoredGamesOpen(t *testing.T) {
	fromTheList := func(p *tab) {
		p.do(chromedp.Reload())
		p.use("#load")
		p.use("#shelf .open")
	}
	reload := func(p *tab) { p.do(chromedp.Reload()) }
	linkBack := func(p *tab) { p.visit("", "#mode=analyse") }
	for name, c := range map[string]struct {
		script string
		open   func(*tab)
	}{
		"1 shelf":   {fmt.Sprintf("localStorage['hexane-shelf'] = %q", `[7, {"v":1}, {"v":2}, `+gameVersion1+`]`), fromTheList},
		"1 latest":  {fmt.Sprintf("localStorage['hexane-work'] = %q", gameVersion1), func(p *tab) { p.visit("", ""); p.use("#restore") }},
		"1 in hand": {fmt.Sprintf("sessionStorage['hexane-work'] = %q", gameVersion1), linkBack},
		"1 history": {fmt.Sprintf("const game = %s; history.replaceState(game, '', game.hash)", gameVersion1), reload},
		"2 library": {fmt.Sprintf("localStorage['hexane-game-x'] = %q; localStorage['hexane-game-y'] = '{'", gameVersion2), fromTheList},
		"2 history": {fmt.Sprintf("const copy = %s; history.replaceState({v: 2, id: 'x', hash: copy.hash, copy}, '', copy.hash)", gameVersion2), reload},
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, "")
			eval[chromedp.Void](p, "{ %s }", c.script)
			c.open(p)
			p.await(`#board[data-shape="hex 5"]`)
			p.wantSaved(storedAsSGF)
		})
	}
}

func TestStoredPreferencesOpen(t *testing.T) {
	p := open(t, "")
	store := func(text string) {
		eval[string](p, "localStorage['hexane-preferences'] = %q", text)
		p.visit("", "")
	}
	store(`{"v":1,"settings":{"board":{"value":"hex 9","over":"hex 11"},"level":{"value":"5","over":"easy"},"swap":{"value":true,"over":false}},
		"look":{"stones":"black-white","coordinates":"four","guides":"rings","numbers":"on"},"turns":{"hex":11,"atoll":null}}`)
	p.await(`[data-stones=black-white] #board[data-shape="hex 9"][data-turn="11"] [data-shaded]`)
	for _, chosen := range []string{`#ladder [value="5"]`, "#swap-rule", "#coordinates [value=four]", "#numbers [value=on]"} {
		p.await(chosen + ":checked")
	}

	const newer = `{"v":2}`
	for _, unusable := range []string{"{", `{"v":1,"settings":{"level":{"value":"expert","over":"easy"}},"look":7,"turns":{"hex":"x"}}`, newer} {
		store(unusable)
		p.await(`[data-stones=red-blue] #board[data-shape="hex 11"][data-turn="0"]`)
	}
	p.pick("ladder", "5")
	if got := eval[string](p, "localStorage['hexane-preferences']"); got != newer {
		t.Errorf("a later release's preferences became %s", got)
	}
}

// fillStorage leaves no room in local storage for as much as a letter more.
const fillStorage = `for (let size = 1 << 22, i = 0; size >= 1; ) {
	try { localStorage.setItem('filler ' + i++, 'x'.repeat(size)); } catch { size >>= 1; }
}`

// disableStorage does what a browser does when it is told to block a site's data.
const disableStorage = `for (const name of ['localStorage', 'sessionStorage']) {
	Object.defineProperty(window, name, { get() { throw new DOMException('Access is denied', 'SecurityError'); } });
}`

func TestNotesWithoutStorage(t *testing.T) {
	for name, script := range map[string]string{"full": fillStorage, "disabled": disableStorage} {
		t.Run(name, func(t *testing.T) {
			p := open(t, "").another("") // so that the script goes with the tab
			if _, err := chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}); err != nil {
				t.Fatal(err)
			}
			p.visit("", "#size=5&mode=analyse&moves=c3")
			p.play("b4")
			p.comment("kept")
			p.awaitText("#notice-text", "storage is full or off")
			p.do(chromedp.Reload())
			p.settle()
			p.travel(-1)
			p.do(chromedp.Reload())
			p.wantSaved("W[b4]C[kept]")

			p.pick("sizes", "7")
			p.await(`#board[data-shape="hex 7"]`)
			p.use("#load")
			p.use("#shelf .open")
			p.wantSaved("W[b4]C[kept]")
			p.visit("lessons.html", "#make-a-bridge")
			p.play("c4")
			p.wantProgress("make-a-bridge", "solved")
		})
	}
}
