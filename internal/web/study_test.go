package web

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/record"
	"hexane/search"
	"hexane/solve"
)

func lastLine(stream string) string {
	lines := strings.Split(strings.TrimSpace(stream), "\n")
	return lines[len(lines)-1]
}

func TestReviewIsTheCommandLines(t *testing.T) {
	const sgf = `(;GM[11]SZ[5]PB[Ada]SO[https://www.littlegolem.net];B[c3];W[b2];B[d2];W[d1];B[a1];W[e1];B[resign])`
	s := testServer(Options{Searches: 1})
	stream := call(t, s, "POST /api/review", call(t, s, "POST /api/import", sgf))
	wantFields(t, strings.SplitN(stream, "\n", 2)[0], `{"done":false}`)

	rec, _ := record.Read(strings.NewReader(sgf), record.Options{})
	review, err := analysis.NewReviewer(s.Engine.Search, search.Limits{Playouts: s.Engine.Playouts}).Review(t.Context(), rec, nil)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := json.Marshal(report.Review{Subject: report.Subject{Record: rec}, Review: review}.JSON())
	wantFields(t, lastLine(stream), fmt.Sprintf(`{"done":true,"progress":1,"review":%s}`, want))
	call(t, s, "POST /api/move", `{"size":3}`) // the only searcher is back
}

func TestSolveGivesEveryMove(t *testing.T) {
	s := testServer(Options{})
	wantFields(t, lastLine(call(t, s, "POST /api/solve", `{"size":3}`)),
		`{"done":true,"winner":"black","winning":["c1","a2","b2","c2","a3"],"losing":["a1","b1","b3","c3"],"unsolved":[]}`)
	wantFields(t, lastLine(call(t, s, "POST /api/solve", `{"size":3,"moves":["b2"],"swap":true}`)), `{"winner":"white","winning":["swap-pieces"]}`)
	wantFields(t, lastLine(call(t, s, "POST /api/solve", `{"size":13,"seconds":0.01}`)), `{"done":true,"winner":null,"winning":[]}`)
}

func TestExplain(t *testing.T) {
	s := testServer(Options{})
	wantFields(t, call(t, s, "POST /api/explain", `{"size":9,"moves":["ab:d2+ab:e3+aw:h6"],"connections":true}`), `{"must_play":null,"connections":[
		{"colour":"black","from":"d2","border":0,"carrier":["d1","e1"]},
		{"colour":"black","from":"d2","to":"e3","carrier":["e2","d3"]},
		{"colour":"white","from":"h6","border":3,"carrier":["i5","i6"]}]}`)
	wantFields(t, call(t, s, "POST /api/explain", `{"size":3,"moves":["b1","a1","b2","a3","pass"]}`), `{"must_play":["b3"],"connections":[]}`)
	wantFields(t, call(t, s, "POST /api/explain", `{"size":9,"moves":["ab:d5+ab:e4+ab:f4+ab:f5"]}`), `{"dead":["e5"]}`)
}

// No winning move lies outside the must-play region, and a connection's ends are what it says.
func TestExplainAgreesWithTheSolver(t *testing.T) {
	s, solver, random := testServer(Options{}), solve.New(solve.Options{Threads: 1, Memory: 1 << 20}), rand.New(rand.NewPCG(1, 1))
	regions := 0
	for i := range 40 {
		shape, _ := board.ParseShape([]string{"hex", "rectangle"}[i%2], []string{"5", "4x5"}[i%2])
		pos, moves := board.New(shape), []string{}
		for range 3 + i%5 {
			m := pos.Legal()[random.IntN(len(pos.Legal()))]
			_ = pos.Play(pos.ToPlay(), m)
			moves = append(moves, shape.Name(m))
		}
		if pos.Winner() != board.None {
			continue
		}
		request, _ := json.Marshal(map[string]any{"game": shape.Game(), "size": shape.Size(), "moves": moves, "connections": true})
		got := decode[struct {
			MustPlay    []string `json:"must_play"`
			Connections []struct {
				Colour, From, To string
				Border           *int
				Carrier          []string
			}
		}](t, call(t, s, "POST /api/explain", string(request)))
		if got.MustPlay != nil {
			regions++
			solution, _ := solver.Solve(t.Context(), pos, solve.Limits{All: true})
			for _, name := range shape.Names(solution.Winning) {
				if !slices.Contains(got.MustPlay, name) {
					t.Errorf("%s: %s wins, outside %v", request, name, got.MustPlay)
				}
			}
		}
		for _, c := range got.Connections {
			owner, _ := board.ParseColour(c.Colour)
			from, _ := shape.ParseMove(c.From)
			reached := []board.Move{from}
			for j := 0; j < len(reached); j++ {
				for _, next := range shape.Neighbours(reached[j]) {
					if next.IsCell() && !slices.Contains(reached, next) && (pos.At(next) == owner || slices.Contains(c.Carrier, shape.Name(next))) {
						reached = append(reached, next)
					}
				}
			}
			// A connection may also run by way of a border, so only those to a border are followed.
			arrives := func(cell board.Move) bool { return shape.Touches(cell)>>*c.Border&1 == 1 }
			if pos.At(from) != owner || c.Border != nil && (shape.Rules().Borders[*c.Border].Owner != owner || !slices.ContainsFunc(reached, arrives)) {
				t.Errorf("%s: %+v does not reach its end", request, c)
			}
		}
	}
	if regions < 10 {
		t.Errorf("only %d positions had a must-play region", regions)
	}
}
