package web

import (
	"bufio"
	"context"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func wantRefusal(t *testing.T, w *httptest.ResponseRecorder, status int, cause string) {
	t.Helper()
	if got := decode[errorReply](t, w.Body.String()).Error; w.Code != status || !strings.Contains(got, cause) || len(got) > 300 {
		t.Errorf("got %d %.400q, want %d and %q", w.Code, got, status, cause)
	}
}

func TestBadRequests(t *testing.T) {
	s := testServer(Options{})
	long := strings.Repeat("x", 100_000)
	passes := `"moves":[` + strings.Repeat(`"pass",`, 1999) + `"pass"]`
	for _, c := range []struct {
		request, body string
		status        int
		cause         string
	}{
		{"POST /api/move", ``, 400, "want an object"},
		{"POST /api/move", `null`, 400, "want an object"},
		{"POST /api/move", "\x00\xff\x00\x01", 400, "bad JSON"},
		{"POST /api/move", `{"moves":["f6"`, 400, "unexpected EOF"},
		{"POST /api/move", `{} {}`, 400, "more after the object"},
		{"POST /api/move", `{"mvoes":[]}`, 400, `unknown field "mvoes"`},
		{"POST /api/move", `{"` + long + `":1}`, 400, "unknown field"},
		{"POST /api/move", `{"moves":"f6"}`, 400, `"moves" has string where a list belongs`},
		{"POST /api/move", `{"size":[]}`, 400, `"size" has array`},
		{"POST /api/move", `{"size":1000}`, 400, `unacceptable size "1000"`},
		{"POST /api/move", `{"game":"` + long + `"}`, 400, "unknown game"},
		{"POST /api/move", `{"level":"expert"}`, 400, `unknown level "expert"`},
		{"POST /api/move", `{"seconds":61}`, 400, "at most 60"},
		{"POST /api/analyze", `{"seconds":-1}`, 400, `"seconds" is -1`},
		{"POST /api/analyze", `{"playouts":-1}`, 400, `"playouts" is -1`},
		{"POST /api/analyze", `{"size":1,"moves":["a1"]}`, 409, "black has won"},
		{"POST /api/move", `{"moves":["resign"]}`, 409, "white has won"},
		{"POST /api/position", `{"moves":["f6","f6"]}`, 400, "move 2: cell f6 is occupied"},
		{"POST /api/position", `{"moves":["z9"]}`, 400, "move 1: cell z9 is off the board"},
		{"POST /api/position", `{"moves":["swap"]}`, 400, "only possible as the second move"},
		{"POST /api/position", `{"moves":["r:f6"]}`, 400, `unknown colour "r"`},
		{"POST /api/position", `{"moves":["ab:pass"]}`, 400, "only cells"},
		{"POST /api/position", `{"moves":["ab:a1+b2"]}`, 400, `unknown set-up "b2"`},
		{"POST /api/position", `{"game":"unlur","moves":["f1"]}`, 400, "closed during the contract"},
		{"POST /api/position", `{"moves":["` + strings.Repeat("ab:a1+", 2000) + `ab:a1"]}`, 400, "limit of 2000"},
		{"POST /api/sgf", `{"variations":[` + strings.Repeat("{"+passes+"},", 5) + "{" + passes + "}]}", 400, "limit of 10000"},
		{"POST /api/sgf", strings.Repeat(`{"variations":[`, 6000), 400, "max depth"},
		{"POST /api/sgf", `{"moves":["f6"],"variations":[{"moves":["e5"]},{"moves":["f6"]}]}`, 400, "occupied"},
		{"POST /api/import", ``, 400, "empty"},
		{"POST /api/import", `(;GM[11]SZ[5];B[a1];W[a1])`, 400, "move 2: cell a1 is occupied"},
		{"POST /api/import", "(;GM[11]" + strings.Repeat("(;B[a1])", 10_001) + ")", 400, "limit of 10000"},
		{"POST /api/import", "(;GM[11]" + strings.Repeat(";C[]", 10_001) + ")", 400, "limit of 10000"},
		{"POST /api/import", "c3 c2\nb2 d2", 400, "one game or a game each"},
		{"POST /api/import?index=1", `a1`, 400, "want at most 0"},
		{"POST /api/import?index=x", `a1`, 400, "want a whole number"},
		{"POST /api/games", strings.Repeat("(;GM[11]SZ[2])", mostGames+1), 400, "limit of 5000 games"},
		{"POST /api/move", strings.Repeat(" ", mostBytes+1), 413, "limit of 256 KiB"},
		{"POST /api/import", strings.Repeat(" ", mostFileBytes+1), 413, "limit of 1024 KiB"},
		{"POST /api/sgf", strings.Repeat(" ", mostRecordBytes+1), 413, "limit of 8192 KiB"},
		{"POST /api/sgf", `{"nodes":[{"steps":-1}]}`, 400, `"steps" is -1`},
		{"POST /api/sgf", `{"moves":["a1"],"nodes":[{"steps":2}]}`, 400, `"steps" is 2: want 0 to 1`},
		{"POST /api/sgf", `{"nodes":[{"properties":[{"name":"C[];B","values":["a1"]}]}]}`, 400, "capital letters"},
		{"POST /api/sgf", `{"nodes":[{"properties":[{"name":"SZ","values":["3"]}]}]}`, 400, "SZ cannot be given"},
		{"POST /api/sgf", `{"nodes":[{"properties":[{"name":"C"}]}]}`, 400, "has no values"},
		{"POST /api/review", `{"moves":["f6","f6"]}`, 400, "occupied"},
		{"POST /api/review", `{"seconds":61}`, 400, "at most 60"},
		{"POST /api/solve", `{"size":1,"moves":["a1"]}`, 409, "black has won"},
		{"POST /api/explain", `{"size":3,"moves":["b2","resign"]}`, 409, "black has won"},
		{"POST /api/explain", `{"size":99}`, 400, "unacceptable size"},
		{"POST /api/explain", `{"game":"atoll"}`, 400, "not known for atoll"},
		{"GET /api/shape?game=go", ``, 400, `unknown game "go"`},
		{"GET /api/move", ``, 405, "want POST"},
		{"POST /", ``, 405, "want GET"},
		{"GET /api/nothing", ``, 404, "no such route"},
		{"GET /js", ``, 404, "no such page"},
		{"GET /%2e%2e/server.go", ``, 404, "no such page"},
		{"GET /server.go", ``, 404, "no such page"},
	} {
		wantRefusal(t, send(s, c.request, strings.NewReader(c.body)), c.status, c.cause)
	}
	if w := send(s, "GET /../server.go", nil); w.Header().Get("Location") != "/server.go" {
		t.Errorf("a path above the page got %d %s", w.Code, w.Body)
	}
	ofUnknownLength := io.MultiReader(strings.NewReader(strings.Repeat(" ", mostBytes)), strings.NewReader("{}"))
	wantRefusal(t, send(s, "POST /api/position", ofUnknownLength), 413, "limit of 256 KiB")
}

// Many clients send the whole body before they read anything.
func TestARefusalReachesAClientThatIsStillSending(t *testing.T) {
	server := httptest.NewServer(testServer(Options{}))
	defer server.Close()
	for _, c := range []struct {
		path           string
		length, status int
	}{
		{"/api/move", mostBytes + 1, 413},
		{"/api/import", mostFileBytes + 1, 413},
		{"/api/sgf", mostRecordBytes + 1, 413},
		{"/api/nonesuch", mostRecordBytes, 404},
	} {
		conn, err := net.Dial("tcp", server.Listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		request := httptest.NewRequest(http.MethodPost, server.URL+c.path, strings.NewReader(strings.Repeat(" ", c.length)))
		if err := request.Write(conn); err != nil {
			t.Fatalf("%s: %v", c.path, err)
		}
		if response, err := http.ReadResponse(bufio.NewReader(conn), request); err != nil || response.StatusCode != c.status {
			t.Errorf("%s: got %v, %v, want %d", c.path, response, err, c.status)
		}
	}
}

func TestHostAndOrigin(t *testing.T) {
	local, public := testServer(Options{}), testServer(Options{Public: true, Hosts: []string{"hex.test"}})
	for _, c := range []struct {
		server                *server
		host, origin, refused string
	}{
		{local, "localhost:4390", "http://localhost:4390", ""},
		{local, "127.0.0.1:4390", "", ""},
		{local, "[::1]:4390", "http://[::1]:4390", ""},
		{local, "other.test:4390", "http://other.test:4390", "host"},
		{local, "localhost.other.test", "", "host"},
		{local, "192.0.2.7:4390", "", "host"},
		{local, "", "", "host"},
		{local, "localhost:4390", "http://other.test", "origin"},
		{local, "localhost:4390", "http://localhost:8000", "origin"},
		{local, "localhost:4390", "null", "origin"},
		{public, "192.0.2.7:4390", "http://192.0.2.7:4390", ""},
		{public, "HEX.test", "https://hex.test", ""},
		{public, "127.0.0.1:4390", "https://hex.test", ""},
		{public, "other.test", "", "host"},
		{public, "192.0.2.7:4390", "http://192.0.2.8:4390", "origin"},
	} {
		w := send(c.server, "POST /api/position", strings.NewReader("{}"), "Host", c.host, "Origin", c.origin)
		if c.refused != "" {
			wantRefusal(t, w, http.StatusForbidden, c.refused+" ")
		} else if w.Code != http.StatusOK {
			t.Errorf("host %q, origin %q: %s", c.host, c.origin, w.Body)
		}
	}
}

func TestFetchMetadata(t *testing.T) {
	s := testServer(Options{})
	for site, want := range map[string]int{"same-origin": 200, "none": 200, "same-site": 403, "cross-site": 403} {
		if w := send(s, "POST /api/position", strings.NewReader("{}"), "Sec-Fetch-Site", site); w.Code != want {
			t.Errorf("Sec-Fetch-Site %s: got %d, want %d", site, w.Code, want)
		}
	}
	if w := send(s, "GET /", nil, "Sec-Fetch-Site", "cross-site"); w.Code != http.StatusOK {
		t.Errorf("a link from another site got %d", w.Code)
	}
}

func TestEveryFileHasATypeAndThePolicy(t *testing.T) {
	s := testServer(Options{})
	err := fs.WalkDir(pageFiles, "page", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		w := send(s, "GET "+strings.TrimPrefix(path, "page"), nil)
		kind, policy := w.Header().Get("Content-Type"), w.Header().Get("Content-Security-Policy")
		if w.Code != http.StatusOK || !strings.Contains(kind, "/") || !strings.Contains(policy, "default-src 'none'") {
			t.Errorf("%s: %d %v", path, w.Code, w.Header())
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBusyUntilTheClientLeaves(t *testing.T) {
	s := testServer(Options{Searches: 1, MaxTime: time.Hour})
	listening := httptest.NewServer(s)
	defer listening.Close()
	ask := func() *httptest.ResponseRecorder {
		return send(s, "POST /api/move", strings.NewReader(`{"playouts":1}`))
	}
	await := func(status int) *httptest.ResponseRecorder {
		t.Helper()
		for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
			if w := ask(); w.Code == status {
				return w
			}
		}
		t.Fatalf("no status %d", status)
		return nil
	}
	for _, path := range []string{"/api/analyze", "/api/move"} {
		ctx, leave := context.WithCancel(t.Context())
		defer leave()
		firstLine := make(chan string, 1)
		go func() {
			defer close(firstLine)
			for ctx.Err() == nil { // it can itself be turned away, by the requests that watch it
				r, _ := http.NewRequestWithContext(ctx, http.MethodPost, listening.URL+path, strings.NewReader(`{"size":19,"seconds":3600}`))
				if response, err := listening.Client().Do(r); err == nil {
					if line, _ := bufio.NewReader(response.Body).ReadString('\n'); response.StatusCode == http.StatusOK {
						firstLine <- line
						<-ctx.Done()
					}
					response.Body.Close()
				}
			}
		}()
		if path == "/api/analyze" {
			wantFields(t, <-firstLine, `{"done":false}`)
		}
		w := await(http.StatusServiceUnavailable)
		wantRefusal(t, w, http.StatusServiceUnavailable, "busy")
		if w.Header().Get("Retry-After") == "" {
			t.Error("busy without Retry-After")
		}
		call(t, s, "POST /api/position", "{}") // what needs no search still works
		leave()
		await(http.StatusOK)
	}
}

func TestMaxTimeBoundsEverySearch(t *testing.T) {
	s := testServer(Options{MaxTime: 20 * time.Millisecond})
	wantFields(t, call(t, s, "POST /api/move", `{"size":19,"playouts":2000000000}`), `{"done":true}`)
}
