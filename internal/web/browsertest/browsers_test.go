package browsertest

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"hexane/internal/web"
)

var browsers = flag.String("browsers", "", "the browsers for TestEveryBrowser, such as firefox,webkit,chromium")

// host serves the page both ways: as hexane does, and as a static site under /site/.
type host struct {
	*httptest.Server
	// away drops every connection, slow holds back the engine, and rebuilt stands for a new build of the site.
	away, slow, rebuilt atomic.Bool
}

func newHost(t *testing.T, folder string) *host {
	h, hexane := &host{}, web.Handler(web.Options{})
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, static := strings.CutPrefix(r.URL.Path, "/site/")
		switch {
		case h.away.Load():
			panic(http.ErrAbortHandler)
		case r.URL.Path == "/phone":
			// No browser's window can be made this narrow.
			fmt.Fprint(w, `<!doctype html><iframe width="390" height="720" style="border: 0"></iframe>`)
		case static:
			h.serveFile(w, r, filepath.Join(folder, filepath.FromSlash(path.Clean("/"+name))))
		default:
			hexane.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() { h.CloseClientConnections(); h.Close() })
	return h
}

func (h *host) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	if strings.HasSuffix(r.URL.Path, "/") {
		name = filepath.Join(name, "index.html")
	}
	content, err := os.ReadFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if h.rebuilt.Load() {
		content = bytes.Replace(content, []byte("const VERSION = '"), []byte("const VERSION = 'next "), strings.Count(name, "offline.js"))
		content = bytes.Replace(content, []byte("<body>"), []byte(`<body id="rebuilt">`), strings.Count(name, "index.html"))
	}
	w.Header().Set("Cache-Control", "no-store") // so that only the service worker can serve it later
	if filepath.Base(name) != "program.bin" {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
		return
	}
	_, _ = w.Write(content[:1e6])
	for _ = http.NewResponseController(w).Flush(); h.slow.Load() && r.Context().Err() == nil; {
		time.Sleep(10 * time.Millisecond)
	}
	_, _ = w.Write(content[1e6:])
}

// TestEveryBrowser is run by .ci/browsers. It takes the folder that tools/site wrote from $HEXANE_SITE.
func TestEveryBrowser(t *testing.T) {
	if *browsers == "" {
		t.Skip("-browsers is not given")
	}
	folder := os.Getenv("HEXANE_SITE")
	if folder == "" {
		t.Fatal("$HEXANE_SITE is not set")
	}
	for name := range strings.SplitSeq(*browsers, ",") {
		t.Run(name+"/served", func(t *testing.T) { drive(t, name).tryServed(newHost(t, folder)) })
		t.Run(name+"/static", func(t *testing.T) { drive(t, name).tryStatic(newHost(t, folder)) })
		if *shots != "" {
			t.Run(name+"/shots", func(t *testing.T) { drive(t, name).shootLooks(newHost(t, folder), name) })
		}
	}
}

func (b *driven) wantComment(want string) {
	b.Helper()
	b.awaitTrue(fmt.Sprintf("document.querySelector('#comment').value === %q", want))
	b.settle()
}

// playAndStudy ends on a game's fifth move, with a comment.
func (b *driven) playAndStudy(site string) {
	b.visit(site+"lessons.html", "#make-a-bridge")
	b.use(cell("c4"))
	b.awaitText("#headline", "Solved")
	puzzle := builtInPuzzles(b.T)[0]
	b.visit(site+"puzzles.html", "#"+puzzle.ID)
	b.use(cell(puzzle.Answer))
	for b.await("#status:not([data-verdict=start], [data-thinking])"); !b.holds("document.querySelector('[data-verdict=won]')"); b.settle() {
		b.use("#hint")
		b.use("#board [data-mark=hint]")
	}

	b.visit(site, "#size=5&level=1")
	for b.settle(); b.holds("document.querySelector('#board [data-open]')"); b.settle() {
		b.click("#board [data-open]")
	}
	b.await("#board [data-chain]")

	b.use("#load")
	b.write("#load-text", "(;GM[11]SZ[5];B[c3];W[b2];B[d2];W[d1];B[a1];W[e1];B[a5];W[c2];B[e5];W[a2])")
	b.click("#load-submit")
	b.await("body[data-mode=analyse]")
	b.use("#review-start")
	b.awaitText("#losing", "The game was lost by 5. a1?? (proven).")
	b.use("#back")
	b.await(cell("c2") + "[data-mark=win]")
	b.use(cell("c2"))
	b.settle()
	b.write("#comment", "kept")
	b.wantComment("kept")
	b.send("/back", object{}, nil)
	b.wantComment("")
	b.send("/forward", object{}, nil)
	b.wantComment("kept")
	b.reload()
	b.wantComment("kept")
	b.await("#losing")
}

func (b *driven) tryServed(h *host) {
	b.playAndStudy(h.URL + "/")

	h.away.Store(true)
	b.use(cell("e5"))
	b.awaitText("#headline", "not answering")
	b.write("#comment", "away")
	h.away.Store(false)
	b.settle()
	b.reload()
	b.wantComment("away")

	b.run(fillStorage)
	b.write("#comment", " and full")
	b.awaitText("#notice-text", "storage is full or off")
	b.reload()
	b.wantComment("away and full")
}

func (b *driven) tryStatic(h *host) {
	site := h.URL + "/site/"
	h.slow.Store(true)
	b.visit(site, "")
	b.awaitText("#loading", "MB so far")
	h.slow.Store(false)
	b.settle()
	b.await("#levels [value=easy]:checked")
	b.awaitTrue("navigator.serviceWorker.controller")

	h.away.Store(true)
	b.playAndStudy(site)

	h.rebuilt.Store(true)
	h.away.Store(false)
	b.reload()
	b.run("navigator.serviceWorker.ready.then((registration) => (window.registration = registration))")
	b.awaitTrue("registration.waiting && !document.querySelector('#rebuilt')")
	b.eventually("the new build", func() bool {
		b.visit(h.URL+"/icon.svg", "") // which leaves the site with no tab
		time.Sleep(time.Second)
		b.visit(site, "")
		return b.holds("document.querySelector('#rebuilt')")
	})
	b.use("#restore")
	b.wantComment("kept")
}

// shootLooks saves a screenshot of each orientation, on a desktop and on a phone.
func (b *driven) shootLooks(h *host, browser string) {
	for _, screen := range []string{"desktop", "phone"} {
		for _, look := range [][3]string{
			{"auto", "size=13", `{}`},
			{"flat", "size=13", `{"turns":{"hex":0},"look":{"coordinates":"four","guides":"rings"}}`},
			{"diamond", "size=13&mode=analyse", `{"turns":{"hex":11},"look":{"coordinates":"four","stones":"black-white","numbers":"on"}}`},
			{"upright", "size=19", `{"turns":{"hex":2},"look":{"numbers":"on"}}`},
			{"atoll", "game=atoll&size=15", `{"turns":{"atoll":3},"look":{"coordinates":"four","stones":"black-white"}}`},
			{"unlur", "game=unlur&size=7", `{"turns":{"unlur":1},"look":{"coordinates":"four","guides":"rings"}}`},
		} {
			b.visit(h.URL+"/lessons.html", "")
			b.run(fmt.Sprintf("localStorage['hexane-preferences'] = JSON.stringify({v: 1, ...%s})", look[2]))
			fragment := "#you=both&moves=g7,h5,f6,e8,i4&" + look[1]
			if screen == "phone" {
				b.visit(h.URL+"/phone", "")
				b.run(fmt.Sprintf("document.querySelector('iframe').src = %q", "site/"+fragment))
				b.awaitTrue("frames[0].document.querySelector('body[data-ready]')")
			} else {
				b.visit(h.URL+"/", fragment)
				b.use("#look summary")
				b.run("scrollTo(0, 0)")
			}
			var picture []byte
			if err := b.try(http.MethodGet, "/screenshot", nil, &picture); err != nil {
				b.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%s-%s.png", browser, screen, look[0])), picture, 0o644); err != nil {
				b.Fatal(err)
			}
		}
	}
}
