package web

import (
	"fmt"
	"strings"
	"testing"
)

const someGames = `(;GM[11]SZ[3]PB[Ada]PW[Bo];B[b2];W[b1];B[c3];W[c1];B[resign])
(;GM[11]SZ[3];B[a1];W[a1])
(;GM[11]SZ[3]PB[Bo]PW[ada]RE[B+];B[b2];W[b3];B[a3])`

func TestExploringACollection(t *testing.T) {
	s := testServer(Options{})
	about := call(t, s, "POST /api/collection", someGames)
	wantFields(t, about, `{"games":2, "left_out":1, "faults":["game 2: move 2: cell a1 is occupied"],
		"boards":[{"game":"hex","size":"3"}], "players":[{"name":"Ada","games":2},{"name":"Bo","games":2}]}`)
	with := func(fields string) string {
		return fmt.Sprintf(`{"collection":%q,%s}`, decode[struct{ Collection string }](t, about).Collection, fields)
	}
	type answer struct {
		Moves []struct {
			Move        string
			Games, Wins int
			Player      struct{ Games int }
			Proven      string
		}
	}
	got := fmt.Sprint(decode[answer](t, call(t, s, "POST /api/explore", with(`"size":3,"moves":["b2","b1"],"player":"BO","playouts":400`))))
	if want := "{[{c1 1 1 {1} black} {c3 1 0 {0} white}]}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantFields(t, call(t, s, "POST /api/collection/game", with(`"number":3`)), `{"moves":["b2","b3","a3"]}`)
	if got := call(t, s, "POST /api/collection/puzzles", with(`"player":"ada","number":1`)); !strings.Contains(got, `"moves":["ab:b2","w:b1","pl:b"],"played":"c3"`) {
		t.Errorf("got %s", got)
	}

	refuses := func(route, body string, status int, cause string) {
		t.Helper()
		wantRefusal(t, send(s, "POST /api/"+route, strings.NewReader(body)), status, cause)
	}
	refuses("collection/game", with(`"number":2`), 400, "no such game")
	refuses("collection/puzzles", with(`"number":1`), 400, `"player" is missing`)
	refuses("explore", with(`"player":"Cy"`), 400, "the names are Ada (2), Bo (2)")
	refuses("explore", with(`"corner":"f6"`), 400, "is no corner")
	refuses("collection", "", 400, "empty")
	refuses("collection", strings.Repeat("(;GM[11])", mostCollectionGames+1), 400, "limit of 50,000")
	for i := range mostCollections {
		call(t, s, "POST /api/collection", fmt.Sprintf("a%d b2", i+1))
	}
	refuses("explore", with(`"size":3`), 410, "send its file again")
}
