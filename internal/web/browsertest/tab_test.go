package browsertest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"

	"hexane/internal/game"
	"hexane/internal/web"
	"hexane/search"
)

// patience is the longest wait for the page, on however loaded a machine.
const patience = 30 * time.Second

// tab is the page, with a server of its own.
type tab struct {
	*testing.T
	ctx        context.Context
	address    string
	stopServer func()
	maxTime    time.Duration
	hand       hand
}

// open shows the page at a fragment such as "#size=5". An exception or a
// breach of the content security policy on it fails the test.
func open(t *testing.T, fragment string) *tab {
	t.Helper()
	return openFor(t, fragment, 50*time.Millisecond)
}

// openFor is open with a server that lets a search take some time.
func openFor(t *testing.T, fragment string, maxTime time.Duration) *tab {
	t.Helper()
	ctx, leave := context.WithCancel(browser(t))
	p := &tab{T: t, ctx: ctx, address: "127.0.0.1:0", maxTime: maxTime, hand: mouse}
	p.startServer()
	t.Cleanup(func() { p.stopServer() })
	p.watch(leave)
	// The port may be an earlier test's, with its storage and its page.
	forget := storage.ClearDataForOriginParams{Origin: "http://" + p.address, StorageTypes: "local_storage,indexeddb"}
	if _, err := chromedp.Call(ctx, storage.ClearDataForOrigin, forget); err != nil {
		t.Fatal(err)
	}
	p.visit("", fragment)
	return p
}

// visit loads a page afresh, even if only the fragment differs from the one shown.
func (p *tab) visit(name, fragment string) {
	p.Helper()
	p.do(chromedp.Navigate(fmt.Sprintf("http://%s/%s?%d%s", p.address, name, time.Now().UnixNano(), fragment)))
	p.settle()
}

// another opens a second tab on the same server.
func (p *tab) another(fragment string) *tab {
	p.Helper()
	ctx, leave := chromedp.NewContext(p.ctx)
	if err := chromedp.Do(ctx); err != nil {
		p.Fatal(err)
	}
	q := &tab{T: p.T, ctx: ctx, address: p.address, hand: mouse}
	q.watch(leave)
	q.visit("", fragment)
	return q
}

// raise brings the tab to the front, since one behind is given little time.
func (p *tab) raise() {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, page.BringToFront, cdp.Empty{}); err != nil {
		p.Fatal(err)
	}
}

// watch reads the console until the test ends, and then calls leave.
func (p *tab) watch(leave func()) {
	p.do(chromedp.EmulateViewport(900, 720))
	var watching sync.WaitGroup
	messages := chromedp.Console(p.ctx)
	watching.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if message.Type == chromedp.ConsoleException || strings.Contains(message.Text, "Content Security Policy") {
				p.Errorf("on the page: %s", message.Text)
			}
		}
	})
	p.Cleanup(func() { leave(); watching.Wait() })
}

func (p *tab) startServer() {
	listener, err := net.Listen("tcp", p.address)
	if err != nil {
		p.Fatal(err)
	}
	p.address = listener.Addr().String()
	ctx, stop := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() {
		engine := game.Settings{Search: search.Options{Threads: 1, Memory: 64 << 20, Seed: 1, Level: search.Easy}, Playouts: 300}
		if err := web.Serve(ctx, listener, web.Options{Engine: engine, MaxTime: p.maxTime}); err != nil {
			p.Error(err)
		}
	})
	p.stopServer = func() { stop(); serving.Wait() }
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.Fatal(err)
	}
	return value
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	run(p, chromedp.Steps(actions...))
}

func eval[T any](p *tab, format string, args ...any) T {
	p.Helper()
	return run(p, chromedp.Evaluate[T](fmt.Sprintf(format, args...), chromedp.EvalAwaitPromise))
}

// await waits for an element that matches a selector.
func (p *tab) await(selector string) {
	p.Helper()
	p.awaitTrue(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (p *tab) awaitTrue(condition string) {
	p.Helper()
	const poll = `(async () => {
		for (let i = 0; i < 50 && !(%[1]s); i++) await new Promise((wake) => setTimeout(wake, 10));
		return Boolean(%[1]s);
	})()`
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	for {
		// A page that gives way to the next ends the poll with an error.
		met, err := chromedp.Run(ctx, chromedp.Evaluate[bool](fmt.Sprintf(poll, condition), chromedp.EvalAwaitPromise))
		if met {
			return
		}
		if _, thrown := errors.AsType[*chromedp.ExceptionError](err); thrown {
			p.Fatal(err)
		}
		if ctx.Err() != nil {
			p.Fatalf("still waiting for %s at %s; the page says %q, %q",
				condition, eval[string](p, "location.hash"), p.text("#headline"), p.text("#notice-text"))
		}
	}
}

// settle waits until the page shows its state and the engine has replied.
func (p *tab) settle() {
	p.Helper()
	p.await(`body[data-ready] #status:not([data-thinking])`)
}

func cell(name string) string { return fmt.Sprintf(`#board [data-cell=%q]`, name) }

// play clicks cells in turn.
func (p *tab) play(names ...string) {
	p.Helper()
	p.await(`body[data-ready]`) // until then the board takes no stone
	for _, name := range names {
		p.click(cell(name))
		p.settle()
	}
}

func (p *tab) choose(group, value string) {
	p.Helper()
	p.click(fmt.Sprintf(`#%s [data-value=%q]`, group, value))
}

func (p *tab) press(keys ...string) {
	p.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, "document.querySelector(%q).textContent", selector)
}

func (p *tab) awaitText(selector, part string) {
	p.Helper()
	p.awaitTrue(fmt.Sprintf("document.querySelector(%q)?.textContent.includes(%q)", selector, part))
}

// cells returns the names of the cells that match a selector, sorted.
func (p *tab) cells(selector string) []string {
	p.Helper()
	return eval[[]string](p, `[...document.querySelectorAll(%q)].map((cell) => cell.dataset.cell).sort()`, "#board .cell"+selector)
}

func (p *tab) wantCells(selector, want string) {
	p.Helper()
	if got := p.cells(selector); !slices.Equal(got, strings.Fields(want)) {
		p.Fatalf("cells %s are %v, want [%s]", selector, got, want)
	}
}

// wantStones waits for the page to settle, and checks both colours.
func (p *tab) wantStones(red, blue string) {
	p.Helper()
	p.settle()
	p.wantCells("[data-stone=black]", red)
	p.wantCells("[data-stone=white]", blue)
}

// field returns part of the page's address.
func (p *tab) field(name string) string {
	p.Helper()
	return eval[string](p, `new URLSearchParams(location.hash.slice(1).replaceAll('+', '%%2B')).get(%q) ?? ''`, name)
}
