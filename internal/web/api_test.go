package web

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/game"
	"hexane/record"
	"hexane/search"
)

func testServer(options Options) *server {
	options.Engine = game.Settings{Search: search.Options{Threads: 1, Memory: 32 << 20, Seed: 1}, Playouts: 200}
	return newServer(options)
}

// send makes a request such as "POST /api/move", with headers as name and value.
func send(s *server, request string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(request, " ")
	r := httptest.NewRequest(method, "http://localhost:4390"+path, body)
	for pair := range slices.Chunk(headers, 2) {
		if r.Header.Set(pair[0], pair[1]); pair[0] == "Host" {
			r.Host = pair[1]
		}
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func call(t *testing.T, s *server, request, body string) string {
	t.Helper()
	w := send(s, request, strings.NewReader(body))
	if w.Code != http.StatusOK {
		t.Fatalf("%s %s: %d %s", request, body, w.Code, w.Body)
	}
	return w.Body.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

// wantFields checks that a JSON object has the fields of another.
func wantFields(t *testing.T, got, want string) {
	t.Helper()
	fields := decode[map[string]any](t, got)
	for name, value := range decode[map[string]any](t, want) {
		if actual, ok := fields[name]; !ok || !reflect.DeepEqual(actual, value) {
			t.Errorf("%q is %v, want %v, in %s", name, actual, value, got)
		}
	}
}

func TestInfo(t *testing.T) {
	wantFields(t, call(t, testServer(Options{}), "GET /api/info", ""), `{"api":1,
		"games":["hex","rectangle","atoll","unlur"], "levels":["easy","medium","hard","max"],
		"defaults":{"game":"hex","size":"11","swap":false,"level":"max"}, "max_bytes":262144, "max_seconds":60, "searches":4}`)
}

// The page finds neighbours and borders by distance alone.
func TestShapesAreDrawnAsTheyAreJoined(t *testing.T) {
	for _, name := range board.Games() {
		shape, _ := board.ParseShape(name, "")
		got := decode[struct {
			Cells   []place
			Borders []struct{ Outside []place }
		}](t, call(t, testServer(Options{}), "GET /api/shape?game="+name, ""))
		if len(got.Cells) != shape.Cells() {
			t.Fatalf("%s has %d cells", shape, len(got.Cells))
		}
		for i, a := range got.Cells {
			touches := func(b place) bool { return math.Abs(math.Hypot(a.X-b.X, a.Y-b.Y)-1) < 0.01 }
			around := shape.Neighbours(board.Move(i))
			for j, b := range got.Cells {
				if touches(b) != slices.Contains(around[:], board.Move(j)) {
					t.Errorf("%s: %s and %s are drawn wrongly", shape, a.Name, b.Name)
				}
			}
			for j, b := range got.Borders {
				if slices.ContainsFunc(b.Outside, touches) != (shape.Touches(board.Move(i))>>j&1 == 1) {
					t.Errorf("%s: %s and border %d are drawn wrongly", shape, a.Name, j)
				}
			}
		}
	}
}

func TestPosition(t *testing.T) {
	for request, want := range map[string]string{
		`{"size":2}`: `{"game":"hex","size":"2","black":[],"to_play":"black","player":"first","legal":["a1","b1","a2","b2"],
			"swap":null,"last":null,"winner":null,"chain":[],"colours":[]}`,
		"\ufeff" + `{"moves":["F6"]}`:                           `{"black":["f6"],"last":"f6","swap":"swap-pieces","player":"second"}`,
		`{"moves":["b1","swap"]}`:                               `{"black":[],"white":["a2"],"last":"a2","to_play":"black","player":"first","swap":null}`,
		`{"size":"3x2","moves":["c1","swap-pieces"]}`:           `{"size":"2x3","white":["a3"]}`,
		`{"game":"atoll","moves":["f5","swap"]}`:                `{"black":["f5"],"to_play":"white","player":"first","traded":true}`,
		`{"size":2,"moves":["a1","b1","a2"]}`:                   `{"winner":"black","chain":["a1","a2"],"legal":[]}`,
		`{"moves":["f6","resign"]}`:                             `{"winner":"black","chain":[],"legal":[]}`,
		`{"moves":["ab:a1+aw:b1+pl:w","c1","w:d1","ae:d1"]}`:    `{"black":["a1"],"white":["b1","c1"],"last":null,"colours":[null,"white","white",null]}`,
		`{"game":"unlur","moves":["f6"]}`:                       `{"contract":true,"stone":"black","player":"second","swap":null}`,
		`{"game":"unlur","moves":["f6","pass"]}`:                `{"contract":false,"stone":"white","player":"first","colours":["black","black"]}`,
		`{"game":"unlur","moves":["f6","f5","pass"]}`:           `{"black":["f5","f6"],"stone":"white","player":"second"}`,
		`{"game":"rectangle","size":"3x3","moves":["b1","b2"]}`: `{"legal":["c1","a1","c2","a2","c3","a3"]}`,
	} {
		wantFields(t, call(t, testServer(Options{}), "POST /api/position", request), want)
	}
}

func TestMove(t *testing.T) {
	s := testServer(Options{Searches: 1})
	for _, level := range []string{"medium", "hard", "max"} {
		request := fmt.Sprintf(`{"size":3,"moves":["b1","a1","b2","a3"],"level":%q}`, level)
		wantFields(t, call(t, s, "POST /api/move", request), `{"move":"b3","to_play":"black","done":true}`)
	}
	wantFields(t, call(t, s, "POST /api/move", `{"size":5,"moves":["c3"],"swap":true,"playouts":3000}`), `{"move":"swap-pieces"}`)
	if reply := call(t, s, "POST /api/move", `{"size":5,"moves":["c3"]}`); strings.Contains(reply, "swap") {
		t.Errorf("a swap without the swap rule: %s", reply)
	}
}

func TestAnalyzeGivesPlayableLines(t *testing.T) {
	s := testServer(Options{})
	for _, name := range board.Games() {
		lines := strings.Split(strings.TrimSpace(call(t, s, "POST /api/analyze", fmt.Sprintf(`{"game":%q,"moves":["e5"]}`, name))), "\n")
		last := decode[struct {
			Done       bool
			Candidates []struct {
				Move      string
				PV        json.RawMessage
				PVColours json.RawMessage `json:"pv_colours"`
			}
		}](t, lines[len(lines)-1])
		if !last.Done || len(last.Candidates) == 0 {
			t.Fatalf("%s ends with %s", name, lines[len(lines)-1])
		}
		for _, c := range last.Candidates {
			if !strings.HasPrefix(string(c.PV), `["`+c.Move+`"`) {
				t.Fatalf("%s: the line of %s is %s", name, c.Move, c.PV)
			}
			after := call(t, s, "POST /api/position", fmt.Sprintf(`{"game":%q,"moves":["e5",%s}`, name, c.PV[1:]))
			wantFields(t, after, fmt.Sprintf(`{"colours":["black",%s}`, c.PVColours[1:]))
		}
	}
}

func TestImportAndSGF(t *testing.T) {
	s := testServer(Options{})
	for _, c := range []struct{ query, record, want string }{
		{"", "https://hexworld.org/board/#7c1,a3:sd4,c5", `{"size":"7","at":3,"moves":["a3","swap-pieces","d4","c5"]}`},
		{"", "#size=9&mode=analyse&at=1&moves=e5,d6,c6(g2,g3),d4",
			`{"at":1,"moves":["e5","d6"],"variations":[{"moves":["c6","d4"]},{"moves":["g2","g3"]}]}`},
		{"", "1. a3 2. m13", `{"size":"13","size_assumed":true,"moves":["a3","m13"]}`},
		{"?game=unlur&size=4", "d4 pass a4", `{"game":"unlur","size":"4","at":3,"moves":["d4","pass","a4"]}`},
		{"?game=atoll", "f5 swap e5", `{"game":"atoll","moves":["f5","swap-sides","e5"]}`},
		{"?game=rectangle&size=5x7", "d2 c5", `{"game":"rectangle","size":"5x7","moves":["d2","c5"]}`},
		{"", `(;GM[11]SZ[5]PB[a\]b\\]PW[<script>]AB[a1]AW[b1];W[c3](;B[d2];B[e1])(;B[b4]))`,
			`{"at":4,"moves":["ab:a1+aw:b1+pl:w","c3"],
			"nodes":[{"steps":1,"properties":[{"name":"PB","values":["a]b\\"]},{"name":"PW","values":["<script>"]}]}],
			"variations":[{"moves":["d2","b:e1"]},{"moves":["b4"]}]}`},
	} {
		imported := call(t, s, "POST /api/import"+c.query, c.record)
		wantFields(t, imported, c.want)

		again := call(t, s, "POST /api/import", call(t, s, "POST /api/sgf", imported))
		first, second := decode[gameRecord](t, imported), decode[gameRecord](t, again)
		second.At, second.SizeAssumed = first.At, first.SizeAssumed // SGF has no place for these
		if !reflect.DeepEqual(first, second) {
			t.Errorf("through SGF, %s became %s", imported, again)
		}
	}
}

func TestARecordComesBackWhole(t *testing.T) {
	s := testServer(Options{})
	sgf := `(;GM[11]SZ[5]PB[` + strings.Repeat("long ", 30) + `]XY[1][2]AB[a1]PL[W]C[root];W[c3]LB[a1:x];C[alone];AE[a1]B[d2]PL[B]
		(;B[e1]C[one];W[forfeit])(;B[e1]C[two])(;C[a remark])(;;B[b4]C[` + strings.Repeat("é\n", mostFileBytes/4) + `]))`
	rec, err := record.Read(strings.NewReader(sgf), record.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := call(t, s, "POST /api/sgf", call(t, s, "POST /api/import", sgf)); got != rec.SGF() {
		t.Errorf("got\n%.400s, want\n%.400s", got, rec.SGF())
	}
}

func TestStepsThatNodesLeaveOverAreNodes(t *testing.T) {
	const nodes = `"nodes":[{"steps":1,"properties":[{"name":"PB","values":["Ada"]}]},{"steps":2},{"steps":1}]`
	for request, want := range map[string]string{
		`{"moves":["ab:a1","b1","c1","d1","e1"],` + nodes + `}`: "AB[a1]PB[Ada];B[b1];W[c1];B[d1];W[e1])",
		`{"moves":["ab:a1","b1"]}`:                              "SZ[11];AB[a1];B[b1])",
	} {
		if got := strings.ReplaceAll(call(t, testServer(Options{}), "POST /api/sgf", request), "\n", ""); !strings.HasSuffix(got, want) {
			t.Errorf("%s gave %s, want it to end in %s", request, got, want)
		}
	}
}

func TestGamesOfAFile(t *testing.T) {
	const file = `(;GM[11]SZ[5];B[a1];W[a1])(;GM[11]SZ[4]PB[Ada]RE[B+]EV[cup];B[a1];W[b2])`
	s := testServer(Options{})
	games := decode[struct{ Games []json.RawMessage }](t, call(t, s, "POST /api/games", file)).Games
	if len(games) != 2 {
		t.Fatalf("%d games", len(games))
	}
	wantFields(t, string(games[0]), `{"error":"move 2: cell a1 is occupied"}`)
	wantFields(t, string(games[1]), `{"size":"4","players":{"black":"Ada","white":""},"result":"B+","event":"cup","moves":2}`)
	wantFields(t, call(t, s, "POST /api/import?index=1", file), `{"size":"4","moves":["a1","b2"]}`)
}
