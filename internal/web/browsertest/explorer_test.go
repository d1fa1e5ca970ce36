package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
)

// In the first game Ada lets a win go with c3. The second is the same opening after a half turn.
const clubGames = `(;GM[11]SZ[3]PB[Ada]PW[<b>Bo</b>];B[b2];W[b1];B[c3];W[c1];B[resign])
(;GM[11]SZ[3]PB[<b>Bo</b>]PW[ada]RE[B+];B[b2];W[b3];B[a3])
(;GM[11]SZ[3];B[a1];W[a1])`

// exploreClubGames loads the games, and plays the move that both began with.
func (p *tab) exploreClubGames() {
	p.Helper()
	p.load(clubGames)
	p.await("#games-dialog[open]")
	p.use("#games-explore")
	p.awaitText("#explorer-file", "2 games. Left out 1 faulty game")
	p.await(`#board[data-shape="hex 3"]`)
	p.exploreMove("b2")
}

func (p *tab) exploreMove(move string) {
	p.Helper()
	row := `#explorer:not([aria-busy]) [data-move="` + move + `"]`
	p.await(row)
	p.use(row)
	p.await(cell(move) + "[data-stone]")
}

func (p *tab) selectOption(id string, index int) {
	p.Helper()
	eval[bool](p, `{ const list = document.getElementById(%q); list.selectedIndex = %d; list.dispatchEvent(new Event('change')); }`, id, index)
}

// findOwnPuzzle has Ada's games searched.
func (p *tab) findOwnPuzzle() {
	p.Helper()
	p.selectOption("explorer-player", 1)
	p.await("#explorer-puzzles:not([hidden])")
	p.use("#find-puzzles")
	p.awaitText("#puzzles-found", "2 of 2 games searched")
	p.awaitText("#own-puzzles", "Play 1 puzzle")
}

func TestTheExplorerFollowsTheBoard(t *testing.T) {
	withEachHand(t, "#size=5", func(p *tab) {
		p.exploreClubGames()
		p.exploreMove("b1")
		p.awaitText(`#explorer [data-move="c1"]`, "c11100%?win")
		p.wantCells("[data-ring=played]", "c1 c3")
		p.look("explorer")

		p.use("#explorer-examples summary")
		p.awaitText("#explorer-games", "<b>Bo</b> – ada")
		p.use("#explorer-games button")
		p.await(cell("b3") + "[data-stone]")
		p.wantStones("b2", "b3")

		// The browser has the games, whatever the server remembers.
		p.stopServer()
		p.startServer()
		p.do(chromedp.Reload())
		p.await(`#explorer [data-move="a3"]`)
		p.selectOption("explorer-part", 2)
		p.awaitText("#explorer-summary", "this shape")
		p.wantCells("[data-zone=corner]", "a2 a3 b2 b3")

		p.use("#explorer-remove")
		p.awaitTrue(`!document.querySelector('#explorer[data-loaded], [data-zone=corner]')`)
	})
}

func TestAThrownWinBecomesAPuzzle(t *testing.T) {
	p := openFor(t, "#size=5", patience)
	p.exploreClubGames()
	p.findOwnPuzzle()
	p.use("#own-puzzles")
	p.awaitText("#title", "Wins that Ada let go, 1 of 1")
	p.wantStones("b2", "b1")
	p.play("c1")
	p.awaitText("#headline", "Solved")
}

func TestVersion1OfOwnPuzzlesAndGamesOpens(t *testing.T) {
	p := openFor(t, "#size=3&mode=analyse", patience)
	eval[bool](p, `new Promise((done) => {
		localStorage.setItem('hexane-own-puzzles', '{"v":1,"sets":[{"player":"Ada","collection":"c","searched":1,"puzzles":[' +
			'{"id":"own-1","size":"3","moves":["ab:b2","w:b1","pl:b"],"played":"c3","answer":"c1"}]}]}');
		const opening = indexedDB.open('hexane-collection', 1);
		opening.onupgradeneeded = () => opening.result.createObjectStore('files');
		opening.onsuccess = () => {
			const about = { collection: 'c', games: 1, left_out: 0, faults: [], warnings: [], size_assumed: 0, boards: [{ game: 'hex', size: '3' }], players: [] };
			const writing = opening.result.transaction('files', 'readwrite');
			writing.objectStore('files').put({ name: 'old.sgf', bytes: new TextEncoder().encode('(;GM[11]SZ[3];B[b2])').buffer, about }, 'games');
			writing.oncomplete = () => done(true);
			opening.result.close();
		};
	})`)
	p.do(chromedp.Reload())
	p.await(`#explorer [data-move="b2"]`)
	p.visit("puzzles.html", "#own-1")
	p.wantStones("b2", "b1")
}
