package browsertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"testing"
	"time"
)

type object = map[string]any

// driven is a browser that is worked through WebDriver, which unlike Chromium's own protocol all of them speak.
type driven struct {
	*testing.T
	session string
}

// drive starts firefox, webkit or chromium.
func drive(t *testing.T, name string) *driven {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	listener.Close()

	var driver *exec.Cmd
	var wanted object
	switch name {
	case "firefox":
		firefox, err := exec.LookPath("firefox-esr")
		if err != nil {
			t.Fatal(err)
		}
		driver = exec.Command("geckodriver", "--port", port, "--websocket-port", "0", "--binary", firefox)
		wanted = object{"moz:firefoxOptions": object{"args": []string{"-headless"}}}
	case "webkit":
		driver, wanted = exec.Command("WebKitWebDriver", "--port="+port), object{}
	case "chromium":
		driver = exec.Command("chromedriver", "--port="+port)
		args := []string{"headless", "disable-gpu", "disable-dev-shm-usage", "disable-component-update", "host-resolver-rules=" + noNetwork}
		if os.Geteuid() == 0 {
			args = append(args, "no-sandbox") // Chromium's sandbox refuses root
		}
		wanted = object{"goog:chromeOptions": object{"args": args}}
	default:
		t.Fatalf("unknown browser %q: want firefox, webkit or chromium", name)
	}
	if err := driver.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = driver.Process.Kill(), driver.Wait() })

	b := &driven{t, "http://127.0.0.1:" + port}
	b.eventually("the driver", func() bool { return b.try(http.MethodGet, "/status", nil, nil) == nil })
	var started struct{ SessionID string }
	b.send("/session", object{"capabilities": object{"alwaysMatch": wanted}}, &started)
	b.session += "/session/" + started.SessionID
	t.Cleanup(func() { _ = b.try(http.MethodDelete, "", nil, nil) }) // which closes the browser
	b.send("/window/rect", object{"width": 1280, "height": 860}, nil)
	return b
}

func (b *driven) try(method, path string, request, value any) error {
	var body []byte
	if request != nil {
		body, _ = json.Marshal(request)
	}
	call, err := http.NewRequest(method, b.session+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	call.Header.Set("Content-Type", "application/json")
	response, err := (&http.Client{Timeout: 4 * patience}).Do(call)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil || response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s: %.300s", path, response.Status, reply.Value)
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(reply.Value, value)
}

func (b *driven) send(path string, request, value any) {
	b.Helper()
	if err := b.try(http.MethodPost, path, request, value); err != nil {
		b.Fatal(err)
	}
}

func script(text string) object { return object{"script": text, "args": []any{}} }

func (b *driven) run(text string) {
	b.Helper()
	b.send("/execute/sync", script(text), nil)
}

func (b *driven) eventually(what string, met func() bool) {
	b.Helper()
	for deadline := time.Now().Add(2 * patience); !met(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			var page string
			_ = b.try(http.MethodPost, "/execute/sync", script("return location.href + '\\n' + document.body.innerText.replace(/\\s+/g, ' ')"), &page)
			b.Fatalf("still waiting for %s at %.500s", what, page)
		}
	}
}

func (b *driven) holds(condition string) (met bool) {
	return b.try(http.MethodPost, "/execute/sync", script("return Boolean("+condition+")"), &met) == nil && met
}

func (b *driven) awaitTrue(condition string) {
	b.Helper()
	b.eventually(condition, func() bool { return b.holds(condition) })
}

func (b *driven) await(selector string) {
	b.Helper()
	b.awaitTrue(fmt.Sprintf("document.querySelector(%q)", selector))
}

func (b *driven) awaitText(selector, part string) {
	b.Helper()
	b.awaitTrue(fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, part))
}

func (b *driven) settle() {
	b.Helper()
	b.await(`body[data-ready] #status:not([data-thinking])`)
}

// element returns the path of the first that matches a selector.
func (b *driven) element(selector string) string {
	b.Helper()
	b.await(selector + ":not([disabled], [hidden])")
	var found map[string]string
	b.send("/element", object{"using": "css selector", "value": selector}, &found)
	return "/element/" + found["element-6066-11e4-a52e-4f735466cecf"]
}

// click moves the mouse itself, since WebDriver's own click refuses the board's cells. Like aim, it follows what moves.
func (b *driven) click(selector string) {
	b.Helper()
	b.element(selector)
	b.eventually(selector+" to keep still", func() bool {
		var at []int
		b.send("/execute/sync", script(fmt.Sprintf(`const node = document.querySelector(%q);
			node.scrollIntoView({block: 'nearest'});
			const box = node.getBoundingClientRect();
			return box.width ? [box.x + box.width / 2, box.y + box.height / 2].map(Math.round) : null`, selector)), &at)
		if at == nil {
			return false
		}
		b.run(fmt.Sprintf(guard, selector, float64(at[0]), float64(at[1])))
		b.send("/actions", object{"actions": []object{{"type": "pointer", "id": "mouse", "actions": []object{
			{"type": "pointerMove", "x": at[0], "y": at[1], "duration": 0}, {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0},
		}}}}, nil)
		return b.holds("(window.aim?.abort(), !window.missed)")
	})
}

func (b *driven) use(selector string) {
	b.Helper()
	b.settle()
	b.click(selector)
}

func (b *driven) write(selector, text string) {
	b.Helper()
	b.send(b.element(selector)+"/value", object{"text": text}, nil)
}

// visit loads a page afresh, even if only the fragment differs from the one shown.
func (b *driven) visit(url, fragment string) {
	b.Helper()
	query := fmt.Sprintf("?%d", time.Now().UnixNano())
	b.send("/url", object{"url": url + query + fragment}, nil)
	b.awaitTrue(fmt.Sprintf("location.search === %q && document.readyState === 'complete'", query)) // WebKit may answer sooner
}

// reload is the page's own, since in Firefox WebDriver's goes past the service worker.
func (b *driven) reload() {
	b.Helper()
	b.run("window.stale = true; setTimeout(() => location.reload())")
	b.awaitTrue("!window.stale && document.readyState === 'complete'")
}
