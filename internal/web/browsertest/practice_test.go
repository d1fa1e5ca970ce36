package browsertest

import (
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"hexane/internal/analysis/practice"
	"hexane/internal/web"
)

// openPractice shows a page such as "lessons.html#ziggurat", with no progress saved. Its
// server has the usual time limit, since a proof cannot be cut short as a search can.
func openPractice(t *testing.T, page string) *tab {
	t.Helper()
	p := open(t, "")
	server := httptest.NewServer(web.Handler(web.Options{}))
	t.Cleanup(server.Close)
	p.do(chromedp.Navigate(server.URL + "/icon.svg"))
	eval[bool](p, "localStorage.clear(), true")
	p.do(chromedp.Navigate(server.URL + "/" + page))
	p.settle()
	return p
}

func (p *tab) reloadPractice() {
	p.Helper()
	p.do(chromedp.Reload())
	p.settle()
}

// awaitExercise waits until an exercise is on the board.
func (p *tab) awaitExercise(id string) {
	p.Helper()
	p.await(fmt.Sprintf(`#contents [href="#%s"][aria-current]`, id))
	p.await(`#status[data-verdict=start]:not([data-thinking])`)
}

func (p *tab) wantVerdict(want string) {
	p.Helper()
	p.await(fmt.Sprintf(`#status[data-verdict=%s]:not([data-thinking])`, want))
}

func (p *tab) wantProgress(id, want string) {
	p.Helper()
	p.await(fmt.Sprintf(`#contents [href="#%s"][data-mark=%s]`, id, want))
}

// followHints plays what the hints say until the exercise is solved.
func (p *tab) followHints() {
	p.Helper()
	for moves := 0; p.text("#headline") != "Solved"; moves++ {
		p.click("#hint")
		p.await(`#swap[data-hinted], #board [data-mark=hint]`)
		if hinted := p.cells("[data-mark=hint]"); len(hinted) > 0 {
			p.play(hinted[0])
		} else {
			p.click("#swap")
			p.settle()
		}
		if headline := p.text("#headline"); moves > 20 || strings.Contains(headline, "loses") {
			p.Fatalf("after %d hints the page says %q", moves+1, headline)
		}
	}
}

func builtInPuzzles(t *testing.T) []practice.Puzzle {
	puzzles, err := practice.Puzzles()
	if err != nil {
		t.Fatal(err)
	}
	return puzzles
}

func TestAPuzzleIsRefutedSolvedAndRemembered(t *testing.T) {
	puzzles := builtInPuzzles(t)
	hard := len(puzzles) - 20
	puzzle := puzzles[hard]
	p := openPractice(t, "puzzles.html#"+puzzle.ID)
	stones := len(strings.Fields(puzzle.Moves))
	wantStones := func(want int) {
		t.Helper()
		if got := len(p.cells("[data-stone]")); got != want {
			t.Fatalf("%d stones, want %d", got, want)
		}
	}
	wantStones(stones)

	wrong := slices.DeleteFunc(p.cells("[data-open]"), func(name string) bool { return name == puzzle.Answer })[0]
	p.play(wrong)
	p.awaitText("#headline", wrong+" loses")
	wantStones(stones + 2)
	p.play(p.cells("[data-open]")[0])
	p.wantVerdict("lost")
	p.wantCells("[data-mark=blunder]", wrong)
	p.click("#undo")
	wantStones(stones)

	p.reloadPractice() // which does not wipe the slate
	p.play(puzzle.Answer)
	p.awaitText("#headline", puzzle.Answer+" is right")
	wantStones(stones + 2)
	p.followHints()
	p.wantProgress(puzzle.ID, "helped")

	eval[bool](p, "history.replaceState(null, '', 'puzzles.html'), true")
	p.reloadPractice()
	p.awaitExercise(puzzles[hard+1].ID)
	p.wantProgress(puzzle.ID, "helped")
	p.awaitText("#contents details[open] summary", "1 of ")

	p.click("#study")
	p.await(`body[data-mode=analyse]`)
	p.settle()
	wantStones(len(strings.Fields(puzzles[hard+1].Moves)))
}

func TestEveryLessonCanBePlayedThrough(t *testing.T) {
	p := openPractice(t, "lessons.html")
	for _, lesson := range practice.Lessons() {
		for _, e := range lesson.Exercises {
			p.awaitExercise(e.ID)
			p.wantCells("[data-mark=shade]", strings.Join(slices.Sorted(slices.Values(e.Shaded)), " "))
			p.followHints()
			p.awaitText("#task", e.Moral)
			for name := range strings.FieldsSeq(e.Line) {
				p.await(cell(name) + "[data-stone]")
			}
			p.click("#onward")
		}
	}
}

func TestALessonByKeyboard(t *testing.T) {
	p := openPractice(t, "lessons.html#make-a-bridge")
	p.press(kb.ArrowDown, kb.Enter) // the first key only reaches the board, at c3
	p.awaitText("#headline", "c3 loses")
	p.press("u", kb.ArrowDown, kb.Enter)
	p.wantVerdict("won")
	p.wantCells("[data-mark=shade]", "b5 c3 c5 d1 d3 e1")
	p.press("n")
	p.awaitExercise("cut-two-bridges")
	p.press("h")
	p.await(cell("c3") + "[data-mark=hint]")
}

func TestSwappingAWeakStoneLoses(t *testing.T) {
	p := openPractice(t, "lessons.html#leave-a-weak-stone")
	p.click("#swap")
	p.awaitText("#headline", "The swap loses")
	p.wantCells("[data-stone=white]", "a3")
}

// Version 1 of the saved progress must open in every release.
func TestSavedProgressOpens(t *testing.T) {
	p := openPractice(t, "lessons.html")
	store := func(text string) {
		eval[bool](p, "localStorage.setItem('hexane-lessons', %q), history.replaceState(null, '', 'lessons.html'), true", text)
		p.reloadPractice()
	}
	store(`{"version":1,"last":"second-row","marks":{"second-row":"solved","ziggurat":"helped","keep-a-bridge":"tried","gone":"solved"}}`)
	p.awaitExercise("ziggurat-again")
	p.wantProgress("second-row", "solved")
	p.wantProgress("keep-a-bridge", "tried")

	for _, damaged := range []string{"{", "7", `{"version":1,"marks":null}`} {
		store(damaged)
		p.awaitExercise("keep-a-bridge")
	}
	const newer = `{"version":2}`
	store(newer)
	if got := eval[string](p, "localStorage.getItem('hexane-lessons')"); got != newer {
		t.Errorf("a later release's progress became %s", got)
	}

	eval[string](p, "location.hash = 'nonesuch'")
	p.awaitText("#notice-text", "does not have")
	p.awaitExercise("keep-a-bridge")
}

func TestPracticeByTouch(t *testing.T) {
	p := openPractice(t, "lessons.html#ladder-escape")
	p.do(chromedp.EmulateViewport(320, 640, chromedp.EmulateMobile, chromedp.EmulateTouch))
	tap := func(selector string) { p.do(chromedp.TapXY(p.centre(selector))) }
	p.reloadPractice()
	for _, name := range []string{"c6", "d6", "e6"} {
		tap(cell(name))
		p.await(cell(name) + "[data-stone=black]")
		p.settle()
	}
	p.wantProgress("ladder-escape", "solved")
	tap(`header [href="puzzles.html"]`)
	first := builtInPuzzles(t)[0]
	p.awaitExercise(first.ID)
	tap(cell(first.Answer))
	p.awaitTrue(`/Solved|is right/.test(document.getElementById('headline').textContent)`)
	if wide := eval[int](p, "document.documentElement.scrollWidth"); wide > 320 {
		t.Errorf("the page is %d pixels wide", wide)
	}
}
