package browsertest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// shared is the one tab that the tests take turns in, since a new one is slow to open.
var shared struct {
	once    sync.Once
	ctx     context.Context
	err     error
	stop    func()
	skipped bool
}

// noNetwork has Chromium find no host, since the page needs none.
const noNetwork = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

var errNoBrowser = errors.New("no Chromium or Chrome on the PATH, and $CHROMIUM is not set")

func TestMain(m *testing.M) {
	status := m.Run()
	if shared.stop != nil {
		shared.stop()
	}
	if shared.skipped {
		reportSkip()
	}
	os.Exit(status)
}

// reportSkip gets past "go test ./...", which hides all that a passing package
// prints but for one warning, which it shows as "[no tests to run]".
func reportSkip() {
	message := fmt.Sprintf("browser tests SKIPPED: %v\n", errNoBrowser)
	fmt.Print(message, "testing: warning: no tests to run\n")
	if out, err := os.Stdout.Stat(); err == nil && out.Mode()&os.ModeCharDevice != 0 {
		return
	}
	console := "/dev/tty"
	if runtime.GOOS == "windows" {
		console = "CONOUT$"
	}
	if terminal, err := os.OpenFile(console, os.O_WRONLY, 0); err == nil {
		fmt.Fprint(terminal, message)
		terminal.Close()
	}
}

func findBrowser() (string, error) {
	if path := os.Getenv("CHROMIUM"); path != "" {
		return exec.LookPath(path)
	}
	// The headless shell takes a third less time than the whole browser.
	for _, name := range []string{"chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errNoBrowser
}

func startBrowser() {
	var path string
	if path, shared.err = findBrowser(); shared.err != nil {
		return
	}
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath(path), chromedp.Headless}
	for _, name := range []string{
		"disable-gpu", "disable-quic", "no-first-run", "no-default-browser-check", "disable-background-networking",
		"disable-component-update", "disable-sync", "disable-extensions", "disable-dev-shm-usage", "force-prefers-reduced-motion",
		"disable-ipc-flooding-protection", // or it ignores a test that changes the address faster than a person could
	} {
		options = append(options, chromedp.Flag(name, true))
	}
	options = append(options, chromedp.Flag("host-resolver-rules", noNetwork))
	options = append(options, chromedp.Flag("disable-features", "BackForwardCache,WebUIOmniboxPopup,WebUIOmniboxAimPopup"))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox) // Chromium's sandbox refuses root
	}
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stop := chromedp.NewContext(allocator)
	shared.ctx, shared.stop = ctx, func() { stop(); stopAllocator() }
	shared.err = chromedp.Do(ctx)
}

func browser(t *testing.T) context.Context {
	t.Helper()
	if testing.Short() {
		t.Skip("browser tests are not short")
	}
	shared.once.Do(startBrowser)
	if inCI, _ := strconv.ParseBool(os.Getenv("CI")); errors.Is(shared.err, errNoBrowser) && !inCI {
		shared.skipped = true
		t.Skip(shared.err)
	}
	if shared.err != nil {
		t.Fatal(shared.err)
	}
	return shared.ctx
}
