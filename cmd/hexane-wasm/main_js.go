// Command engine is the browser board's API as a WebAssembly program. It runs in
// the worker of a static site, which hands it requests; see files/worker.js.
package main

import (
	"bytes"
	"context"
	"net/http"
	"syscall/js"
	"time"

	"hexane/internal/game"
	"hexane/internal/support/deadline"
	"hexane/internal/support/memory"
	"hexane/internal/web"
	"hexane/search"
)

// bound is for all trees and tables together. Phones end a tab that takes much more.
const bound = 192 << 20

func main() {
	memory.LimitProcess(bound)
	deadline.Yield = newYield()
	handler := web.Handler(web.Options{
		Engine: game.Settings{Search: search.Options{Threads: 1, Memory: bound, Level: search.Easy}},
	})
	js.Global().Call("engineReady", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return serve(handler, args[0].String(), args[1].String(), args[2], args[3])
	}))
	select {}
}

// newYield returns a function that lets the worker read its messages, if the
// caller has run for a while. Searches that run at once take turns by it too.
func newYield() func() {
	const turn = 15 * time.Millisecond
	// A message to oneself comes back sooner than the shortest timer.
	channel, resume, resumed := js.Global().Get("MessageChannel").New(), make(chan struct{}), time.Now()
	channel.Get("port1").Set("onmessage", js.FuncOf(func(js.Value, []js.Value) any {
		resume <- struct{}{}
		return nil
	}))
	return func() {
		if time.Since(resumed) >= turn {
			channel.Get("port2").Call("postMessage", nil)
			<-resume
			resumed = time.Now()
		}
	}
}

// serve starts on a request, and returns a function that must be called once:
// to cancel it, or when it is over.
func serve(handler http.Handler, method, url string, body, send js.Value) js.Func {
	ctx, cancel := context.WithCancel(context.Background())
	content := make([]byte, body.Length())
	js.CopyBytesToGo(content, body)
	go func() {
		w := &response{send: send, header: http.Header{}}
		if request, err := http.NewRequestWithContext(ctx, method, "http://localhost/"+url, bytes.NewReader(content)); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		} else {
			handler.ServeHTTP(w, request)
		}
		w.Flush()
		send.Invoke(nil)
	}()
	var release js.Func
	release = js.FuncOf(func(js.Value, []js.Value) any {
		cancel()
		release.Release()
		return nil
	})
	return release
}

// response sends each part of a reply as it is written.
type response struct {
	send    js.Value
	header  http.Header
	started bool
}

func (r *response) Header() http.Header { return r.header }

func (r *response) WriteHeader(status int) {
	if r.started {
		return
	}
	r.started = true
	headers := map[string]any{}
	for name := range r.header {
		headers[name] = r.header.Get(name)
	}
	r.send.Invoke(map[string]any{"status": status, "headers": headers})
}

func (r *response) Write(data []byte) (int, error) {
	r.Flush()
	part := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(part, data)
	r.send.Invoke(part)
	return len(data), nil
}

func (r *response) Flush() { r.WriteHeader(http.StatusOK) }
