package web

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"slices"
	"time"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/support/deadline"
)

// mostConnectionTime bounds the search for connections. The reply has those found by then.
const mostConnectionTime = 10 * time.Second

type explainRequest struct {
	positionRequest
	// Connections are asked for apart, since they take a search for each group.
	Connections bool `json:"connections"`
}

type explainReply struct {
	Dead     []string            `json:"dead"`
	Captured map[string][]string `json:"captured"`
	// MustPlay is nil if the opponent has no threat that connections show.
	MustPlay    []string     `json:"must_play"`
	Connections []connection `json:"connections"`
}

// connection joins a stone to another or to a border, whoever moves first.
type connection struct {
	Colour  colour   `json:"colour"`
	From    string   `json:"from"`
	To      string   `json:"to,omitempty"`
	Border  *int     `json:"border,omitempty"`
	Carrier []string `json:"carrier"`
}

// explain gives what is known of a position without a search of moves.
func (s *server) explain(w http.ResponseWriter, r *http.Request) error {
	var request explainRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, _, err := request.replay()
	if err != nil {
		return err
	}
	if err := stillOpen(pos); err != nil {
		return err
	}
	shape, stones := pos.Shape(), knowledge.Stones(nil, pos)
	analyser := knowledge.New(shape)
	if analyser == nil {
		return fmt.Errorf("connections and dead cells are not known for %s", shape.Game())
	}
	out := explainReply{Dead: []string{}, Captured: map[string][]string{"black": {}, "white": {}}, Connections: []connection{}}
	for _, mark := range analyser.Explain(stones, pos.ToPlay(), knowledge.Local) {
		if name, owner := shape.Name(mark.Cell), mark.Colour.String(); mark.Cause == knowledge.Dead {
			out.Dead = append(out.Dead, name)
		} else if mark.Cause == knowledge.Captured {
			out.Captured[owner] = append(out.Captured[owner], name)
		}
	}
	if threats := analyser.Threats(stones, pos.ToPlay().Opponent()); len(threats) > 0 {
		region := threats[0].Carrier
		for i := range threats {
			region.Intersect(&threats[i].Carrier)
		}
		out.MustPlay = shape.Names(slices.Collect(region.All()))
	}
	if request.Connections {
		ctx, cancel := context.WithTimeout(r.Context(), mostConnectionTime)
		defer cancel()
		for _, c := range []board.Colour{board.Black, board.White} {
			out.Connections = append(out.Connections, connections(ctx, analyser, pos, c)...)
		}
	}
	return reply(w, out)
}

// connections returns a colour's smallest connections, and leaves out any whose
// ends smaller ones already join: all of them would bury the board in lines.
func connections(ctx context.Context, analyser *knowledge.Analyser, pos board.Position, c board.Colour) []connection {
	shape, stones := pos.Shape(), knowledge.Stones(nil, pos)
	var sides []int
	for i, b := range shape.Rules().Borders {
		if b.Owner == c {
			sides = append(sides, i)
		}
	}
	// Cells are ends by their number, and the two sides follow them.
	side := func(i int) board.Move { return board.Move(shape.Cells() + i) }
	groups := newPartition(shape.Cells() + len(sides))
	for _, cell := range pos.Stones(c) {
		for _, next := range shape.Neighbours(cell) {
			if next.IsCell() && stones[next] == c {
				groups.join(cell, next)
			}
		}
	}
	joined := slices.Clone(groups)
	type link struct {
		connection
		ends [2]board.Move
	}
	var links []link
	for _, cell := range pos.Stones(c) {
		for i, b := range sides {
			if shape.Touches(cell)>>b&1 == 1 {
				joined.join(cell, side(i))
			}
		}
		if groups[cell] != cell || deadline.Passed(ctx) {
			continue
		}
		for _, found := range analyser.Links(stones, c, cell) {
			carrier := slices.Collect(found.Carrier.All())
			l := link{connection{Colour: colour(c), Carrier: shape.Names(carrier)}, [2]board.Move{cell, found.Stone}}
			far := shape.Rules().Borders[sides[found.Side]].Cells
			if found.Stone.IsCell() {
				far = groups.with(found.Stone)
			}
			from, to := nearest(shape, groups.with(cell), far, carrier)
			if l.From = shape.Name(from); found.Stone.IsCell() {
				l.To = shape.Name(to)
			} else {
				l.Border, l.ends[1] = &sides[found.Side], side(found.Side)
			}
			links = append(links, l)
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return len(a.Carrier) - len(b.Carrier) })
	var kept []connection
	for _, l := range links {
		if joined.join(l.ends[0], l.ends[1]) && len(l.Carrier) > 0 {
			kept = append(kept, l.connection)
		}
	}
	return kept
}

// nearest returns a cell from each of two sets, close to each other and to a carrier.
func nearest(shape *board.Shape, these, those, carrier []board.Move) (from, to board.Move) {
	distance := func(a, b board.Move) float64 {
		ax, ay := shape.Centre(shape.Point(a))
		bx, by := shape.Centre(shape.Point(b))
		return math.Hypot(ax-bx, ay-by)
	}
	offCarrier := func(cell board.Move) float64 {
		least := float64(shape.Cells())
		for _, c := range carrier {
			least = min(least, distance(cell, c))
		}
		return least
	}
	least := math.Inf(1)
	for _, a := range these {
		for _, b := range those {
			if cost := distance(a, b) + offCarrier(a) + offCarrier(b); cost < least {
				from, to, least = a, b, cost
			}
		}
	}
	return from, to
}

// partition names each member's part by one of its members.
type partition []board.Move

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = board.Move(i)
	}
	return p
}

// join reports whether the two were apart.
func (p partition) join(a, b board.Move) bool {
	a, b = p[a], p[b]
	for i := range p {
		if p[i] == b {
			p[i] = a
		}
	}
	return a != b
}

func (p partition) with(member board.Move) (part []board.Move) {
	for i := range p {
		if p[i] == p[member] {
			part = append(part, board.Move(i))
		}
	}
	return part
}
