package browsertest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

var (
	walkSteps = flag.Int("walk", 60, "the number of steps in the random walk")
	walkSeed  = flag.Uint64("walk-seed", 1, "the seed of the random walk")
)

// walker works the page at random in two tabs, and remembers each comment that it has written or loaded.
type walker struct {
	*tab
	server   *tab
	other    *tab
	random   *rand.Rand
	comments []string
	away     bool
}

type stride struct {
	name   string
	weight int
	// needsServer is for a stride that is not taken while the server is away.
	needsServer bool
	take        func(*walker)
}

var strides = []stride{
	{"move", 18, false, func(w *walker) { w.pressOne("#board [data-open]") }},
	{"comment", 16, false, (*walker).write},
	{"step", 10, false, func(w *walker) { w.pressOne("#first, #back, #next, #last, #return, #moves button") }},
	{"mode", 5, false, func(w *walker) { w.pressOne("#mode-play, #mode-analyse, #mode-learn") }},
	{"edit", 4, false, func(w *walker) { w.pressOne("#edit, #edit-done, #edit-turn") }},
	{"discard", 6, false, func(w *walker) { w.pressOne("#cut, #adopt, #undo, #new-game, #play-on, #edit-clear") }},
	{"undo", 3, false, func(w *walker) { w.pressOne("#restore") }},
	{"back", 12, false, func(w *walker) { w.goBy(-1 - w.random.IntN(3)) }},
	{"forward", 6, false, func(w *walker) { w.goBy(1) }},
	{"load", 2, true, func(w *walker) {
		w.replace(func() { w.load(fmt.Sprintf("(;GM[11]SZ[5];B[c3];W[b4]C[%s](;B[d2])(;B[a1]))", w.newComment())) })
	}},
	{"paste", 2, true, func(w *walker) { w.replace(func() { w.paste("size=5&you=both&moves=" + w.opening()) }) }},
	{"link", 2, true, func(w *walker) { eval[string](w.tab, "location.hash = 'size=5&mode=analyse&moves=%s'", w.opening()) }},
	{"earlier game", 3, true, func(w *walker) {
		w.pressOne("#load")
		w.pressOne("#shelf .open")
		w.pressOne("#load-cancel")
	}},
	{"reload", 3, true, func(w *walker) { w.do(chromedp.Reload()) }},
	{"puzzles", 1, true, func(w *walker) { w.visit("puzzles.html", "") }},
	{"other tab", 3, false, func(w *walker) {
		w.tab, w.other = w.other, w.tab
		w.raise()
	}},
	{"same game in the other tab", 1, true, func(w *walker) {
		hash := eval[string](w.tab, "location.hash")
		w.tab, w.other = w.other, w.tab
		w.raise()
		w.visit("", hash)
	}},
	{"server", 1, true, func(w *walker) {
		w.server.stopServer()
		w.away = true
	}},
}

func (w *walker) choose() stride {
	for {
		s := strides[w.random.IntN(len(strides))]
		if w.random.IntN(18) < s.weight && (!w.away || !s.needsServer) {
			return s
		}
	}
}

// pressOne clicks one of the elements that match and are on offer, if there is any.
func (w *walker) pressOne(selector string) {
	eval[chromedp.Void](w.tab, `{
		const offered = [...document.querySelectorAll(%q)].filter((node) => !node.disabled && node.checkVisibility());
		void offered[%d %% offered.length]?.dispatchEvent(new MouseEvent('click', {bubbles: true}));
	}`, selector, w.random.IntN(1000))
}

func (w *walker) opening() string {
	return fmt.Sprintf("a%d,c%d", 1+w.random.IntN(2), 1+w.random.IntN(2))
}

func (w *walker) newComment() string {
	w.comments = append(w.comments, fmt.Sprintf("<%d>", len(w.comments)))
	return w.comments[len(w.comments)-1]
}

// write adds to the comment shown, so that nothing is deleted on purpose.
func (w *walker) write() {
	if w.pressOne("#mode-analyse"); !w.away {
		w.settle()
	}
	if eval[bool](w.tab, `{
		const field = document.querySelector('#comment');
		field.focus();
		field.selectionStart = field.value.length;
		document.activeElement === field;
	}`) {
		w.insert(w.newComment())
	}
}

// replace waits until the game that load asks for has come.
func (w *walker) replace(load func()) {
	w.pressOne("#mode-play")
	w.settle()
	load()
	w.await("body[data-mode=analyse]")
}

// goBy goes Back or Forward, but not off the site, nor to a page that an absent server would have to send.
func (w *walker) goBy(entries int) {
	key := eval[string](w.tab, `{
		const entry = navigation.entries()[navigation.currentEntry.index + %d];
		const key = entry && (entry.sameDocument || !%t) ? entry.key : '';
		if (key) setTimeout(() => history.go(%[1]d));
		key;
	}`, entries, w.away)
	if key != "" {
		w.awaitTrue(fmt.Sprintf("navigation.currentEntry.key === %q", key))
	}
}

// land waits for the page, and leaves the puzzles by one of their links.
func (w *walker) land() {
	if w.settle(); w.is("body", "[data-mode=puzzles]") {
		w.click([]string{"#study", `nav [href$="analyse"]`}[w.random.IntN(2)])
		w.await("body[data-mode=analyse]")
		w.settle()
	}
}

// onHand is the notes of the game shown and of the earlier games.
const onHand = `(async () => {
	const [store, library, work] = await Promise.all(['store', 'library', 'work'].map((name) => import('./js/' + name + '.js')));
	const games = [work.pack(store.state), ...library.list().filter((game) => !store.isInHand(game))];
	return JSON.stringify(games.map((game) => game.notes));
})()`

func (w *walker) missingFrom(text string) (missing []string) {
	for _, comment := range w.comments {
		if !strings.Contains(text, comment) {
			missing = append(missing, comment)
		}
	}
	return missing
}

func TestARandomWalkLosesNoComment(t *testing.T) {
	first := open(t, "#size=5&you=both")
	w := &walker{tab: first.another("#size=5&level=1"), server: first, other: first, random: rand.New(rand.NewPCG(*walkSeed, 0))}
	var trail []string
	defer func() {
		if t.Failed() {
			t.Logf("step %d; the last were: %s", len(trail), strings.Join(trail[max(0, len(trail)-20):], ", "))
		}
	}()
	for len(trail) < *walkSteps || w.away {
		s := w.choose()
		if trail = append(trail, s.name); len(trail)%200 == 0 {
			t.Log("step", len(trail))
		}
		if s.take(w); w.away && s.name != "server" && w.random.IntN(5) == 0 {
			first.startServer()
			w.away = false
		}
		if !w.away {
			w.land()
		}
		if missing := w.missingFrom(eval[string](w.tab, onHand)); missing != nil {
			t.Fatalf("%v are lost", missing)
		}
	}

	// At the end, find them as a player would. Opening a game puts it first, so the last is always one not yet seen.
	w.use("#mode-analyse")
	saved, games := w.download(), 1
	for ; w.missingFrom(saved) != nil; games++ {
		if w.use("#load"); games > 1+eval[int](w.tab, "document.querySelectorAll('#shelf li').length") {
			t.Fatalf("%v are in no earlier game", w.missingFrom(saved))
		}
		w.use("#shelf li:last-child .open")
		w.use("#mode-analyse")
		saved += w.download()
	}
	if t.Logf("%d steps, with %d comments in %d games", len(trail), len(w.comments), games); len(w.comments) == 0 {
		t.Error("the walk wrote no comment")
	}
}
