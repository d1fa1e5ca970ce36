package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
)

// countingWriter adds up the bytes that a server sends.
type countingWriter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (w countingWriter) Write(data []byte) (int, error) {
	w.sent.Add(int64(len(data)))
	return w.ResponseWriter.Write(data)
}

// TestStaticSite takes the folder that tools/site wrote from $HEXANE_SITE.
func TestStaticSite(t *testing.T) {
	folder := os.Getenv("HEXANE_SITE")
	if folder == "" {
		t.Skip("$HEXANE_SITE is not set")
	}
	var sent atomic.Int64
	files := http.StripPrefix("/some/folder", http.FileServer(http.Dir(folder)))
	host := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // so that only the service worker can serve it later
		files.ServeHTTP(countingWriter{w, &sent}, r)
	}))
	defer host.Close()

	p, visits := open(t, ""), 0
	p.stopServer()
	visit := func(page, fragment string) {
		visits++ // the query makes each a new page
		p.do(chromedp.Navigate(fmt.Sprintf("%s/some/folder/%s?%d%s", host.URL, page, visits, fragment)))
	}

	visit("", "#size=5&level=easy")
	p.studyAndPlay()
	p.awaitTrue("navigator.serviceWorker.controller")
	t.Logf("the first visit took %d bytes", sent.Load())
	if sent.Load() >= 6e6 {
		t.Error("that is too many")
	}

	host.Close()
	visit("index.html", "#size=5&level=easy")
	p.studyAndPlay()
	visit("", "")
	p.wantAnswersWhileThinking()
	p.exploreClubGames()
	p.findOwnPuzzle()
	for _, page := range []string{"puzzles.html", "lessons.html"} {
		visit(page, "")
		p.await("#status[data-verdict=start]:not([data-thinking])")
		p.await("#board .cell")
	}
}

// studyAndPlay starts on an empty 5x5 board, and plays, analyses, solves and reviews.
func (p *tab) studyAndPlay() {
	p.settle()
	for open := p.cells("[data-open]"); len(open) > 0; open = p.cells("[data-open]") {
		p.play(open[0])
	}
	p.wantEnding()

	follow := func(fragment string) {
		eval[string](p, "location.hash = %q", fragment)
		p.do(chromedp.Reload())
	}
	follow("#size=11&mode=analyse&moves=f6")
	p.await(`#board[data-shape="hex 11"] .cell[data-mark]`)

	follow("#size=5&mode=analyse&moves=c3,b2,d2,d1")
	p.awaitText("#solve", "Solved")
	p.wantCells("[data-mark=win]", "c1 c2 e1")

	follow(thrownGame)
	p.use("#review")
	p.awaitText("#losing", "The game was lost by 5. a1?? (proven).")
}

// wantAnswersWhileThinking starts long calls, asks for something else during each,
// and drops it. The engine takes only four at once, so it fails if they go on.
func (p *tab) wantAnswersWhileThinking() {
	p.settle()
	for _, route := range []string{"analyze", "solve", "analyze", "solve", "analyze", "solve"} {
		slowest := eval[float64](p, `(async () => {
			const engine = await import('./engine/transport.js');
			const post = async (route, request, signal) => {
				const response = await engine.fetch('api/' + route, { method: 'POST', body: JSON.stringify(request), signal });
				if (!response.ok) throw new Error(await response.text());
				return response;
			};
			const long = new AbortController();
			await post(%q, { game: 'hex', size: '13', seconds: 60 }, long.signal);
			let slowest = 0;
			for (let i = 0; i < 10; i++) {
				const began = performance.now();
				await (await post('position', { game: 'hex', size: '13' })).json();
				slowest = Math.max(slowest, performance.now() - began);
			}
			long.abort();
			return slowest;
		})()`, route)
		p.Logf("during %s, the slowest of ten answers took %.0f ms", route, slowest)
	}
}
