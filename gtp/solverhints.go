package gtp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"hexane/board"
	"hexane/internal/game/coordinates"
	"hexane/internal/knowledge"
	"hexane/internal/knowledge/vc"
)

// study is a position to analyse for a colour.
type study struct {
	*knowledge.Analyser
	shape  *board.Shape
	names  coordinates.System
	stones []board.Colour
	colour board.Colour
}

func (s *session) study(args []string) (study, error) {
	c, err := s.colourOrTurn(args)
	if err != nil {
		return study{}, err
	}
	pos := s.game.PositionFor(c)
	analyser := knowledge.New(pos.Shape())
	if analyser == nil {
		return study{}, fmt.Errorf("connections and inferior cells are not known for %s", pos.Shape().Game())
	}
	return study{analyser, pos.Shape(), s.coordinates(), knowledge.Stones(nil, pos), c}, nil
}

func (st study) name(m board.Move) string { return st.names.Name(st.shape, m) }

// markCells answers with HexGui's codes for the cells that need no search.
func markCells(effort knowledge.Effort) func(*session, request) (string, error) {
	return func(s *session, req request) (string, error) {
		st, err := s.study(req.args)
		if err != nil {
			return "", err
		}
		var pairs []string
		for _, mark := range st.Explain(st.stones, st.colour, effort) {
			colour, by := mark.Colour.String()[:1], "["+st.name(mark.By)+"]"
			code := [...]string{
				knowledge.Dead: "fd" + colour, knowledge.Captured: "fc" + colour,
				knowledge.Vulnerable: "iv" + by, knowledge.Dominated: "id" + by, knowledge.Outside: "x",
			}[mark.Cause]
			pairs = append(pairs, st.name(mark.Cell), code)
		}
		return strings.Join(pairs, " "), nil
	}
}

var sideNames = [...][2]string{board.Black: {"north", "south"}, board.White: {"west", "east"}}

func (s *session) threats(req request) (string, error) {
	st, err := s.study(req.args)
	if err != nil {
		return "", err
	}
	var lines []string
	for _, threat := range st.Threats(st.stones, st.colour) {
		lines = append(lines, st.describe(sideNames[st.colour][0], sideNames[st.colour][1], threat))
	}
	return strings.Join(lines, "\n"), nil
}

func (s *session) connections(req request) (string, error) {
	st, err := s.study(req.args)
	if err != nil {
		return "", err
	}
	cell, err := st.names.ParseMove(st.shape, req.args[1])
	if err != nil {
		return "", err
	}
	if !cell.IsCell() {
		return "", fmt.Errorf("%s is not a cell", st.name(cell))
	}
	// A stone speaks for itself, so that a GUI can ask about either colour's.
	if st.stones[cell] != board.None {
		st.colour = st.stones[cell]
	}
	var lines []string
	for _, link := range st.Links(st.stones, st.colour, cell) {
		to := sideNames[st.colour][link.Side]
		if link.Stone.IsCell() {
			to = st.name(link.Stone)
		}
		lines = append(lines, st.describe(st.name(cell), to, link.Connection))
	}
	// The rules that find connections are not complete, so there may still be one.
	return cmp.Or(strings.Join(lines, "\n"), "not found"), nil
}

// describe writes a connection as HexGui reads it. The fifth word and the second
// list are places in that format which say nothing here.
func (st study) describe(from, to string, c vc.Connection) string {
	kind, key := "full", ""
	if c.Key.IsCell() {
		kind, key = "semi", st.name(c.Key)
	}
	carrier := st.names.Names(st.shape, slices.Collect(c.Carrier.All()))
	return strings.Join(strings.Fields(fmt.Sprintf("%s %s %s %s search [ %s ] [ ] %s", st.colour, from, to, kind, carrier, key)), " ")
}
