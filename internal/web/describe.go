package web

import (
	"math"
	"net/http"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/support/version"
	"hexane/search"
)

// apiVersion changes only if a reply can no longer be read as it was.
const apiVersion = 1

func (s *server) info(w http.ResponseWriter, _ *http.Request) error {
	names := func(levels ...search.Level) (list []string) {
		for _, level := range levels {
			list = append(list, level.String())
		}
		return list
	}
	named, places := []search.Level{search.Easy, search.Medium, search.Hard, search.Max}, map[string]int{}
	for _, level := range named {
		places[level.String()] = level.Place()
	}
	return reply(w, map[string]any{
		"api":     apiVersion,
		"version": version.Number,
		"games":   board.Games(),
		"levels":  names(named...),
		"places":  places,
		"ladder":  names(search.Ladder()...),
		"defaults": map[string]any{
			"game": s.Shape.Game(), "size": s.Shape.Size(), "swap": s.Engine.Swap, "level": s.Engine.Search.Level.String(),
		},
		"max_bytes":            mostBytes,
		"max_file_bytes":       mostFileBytes,
		"max_collection_bytes": mostCollectionBytes,
		"max_seconds":          s.MaxTime.Seconds(),
		"searches":             s.Searches,
	})
}

type shapeReply struct {
	Game      string   `json:"game"`
	Size      string   `json:"size"`
	Upright   bool     `json:"upright"`
	Contract  bool     `json:"contract"`
	Explained bool     `json:"explained"`
	Cells     []place  `json:"cells"`
	Borders   []border `json:"borders"`
	Goals     []goal   `json:"goals"`
}

type place struct {
	Name string  `json:"name,omitempty"`
	X    float64 `json:"x"`
	Y    float64 `json:"y"`
}

type border struct {
	Owner   colour   `json:"owner"`
	Cells   []string `json:"cells"`
	Outside []place  `json:"outside"`
}

type goal struct {
	Colour  colour `json:"colour"`
	Borders []int  `json:"borders"`
}

func (s *server) shape(w http.ResponseWriter, r *http.Request) error {
	shape, err := boardIn(r).shape()
	if err != nil {
		return err
	}
	at := func(name string, p board.Point) place {
		x, y := shape.Centre(p)
		return place{name, rounded(x), rounded(y)}
	}
	rules := shape.Rules()
	out := shapeReply{
		Game: shape.Game(), Size: shape.Size(), Contract: rules.Contract, Explained: shape.Rhombus() != nil,
		Upright: at("", board.Point{Y: 1}).X == 0,
	}
	for cell := range board.Move(shape.Cells()) {
		out.Cells = append(out.Cells, at(shape.Name(cell), shape.Point(cell)))
	}
	for _, b := range rules.Borders {
		described := border{Owner: colour(b.Owner), Cells: shape.Names(b.Cells)}
		for _, p := range b.Outside {
			described.Outside = append(described.Outside, at("", p))
		}
		out.Borders = append(out.Borders, described)
	}
	for _, g := range rules.Goals {
		described := goal{Colour: colour(g.Colour)}
		for i := range rules.Borders {
			if g.Borders&(1<<i) != 0 {
				described.Borders = append(described.Borders, i)
			}
		}
		out.Goals = append(out.Goals, described)
	}
	return reply(w, out)
}

func boardIn(r *http.Request) boardRequest {
	query := r.URL.Query()
	return boardRequest{query.Get("game"), size(query.Get("size"))}
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

type positionRequest struct {
	boardRequest
	Moves []string `json:"moves"`
}

// replay returns the position, and the colour of each step.
func (p positionRequest) replay() (board.Position, []colour, error) {
	shape, err := p.shape()
	if err != nil {
		return board.Position{}, nil, err
	}
	line, colours := replay{pos: board.New(shape)}, []colour{}
	for _, step := range p.Moves {
		before := line.pos
		node, err := line.step(step)
		if err != nil {
			return before, nil, err
		}
		colours = append(colours, stoneColour(before, node.Colour))
	}
	return line.pos, colours, nil
}

type positionReply struct {
	Game     string   `json:"game"`
	Size     string   `json:"size"`
	Black    []string `json:"black"`
	White    []string `json:"white"`
	ToPlay   colour   `json:"to_play"`
	Player   string   `json:"player"`
	Stone    colour   `json:"stone"`
	Traded   bool     `json:"traded"`
	Contract bool     `json:"contract"`
	Legal    []string `json:"legal"`
	Swap     *string  `json:"swap"`
	Last     *string  `json:"last"`
	Winner   colour   `json:"winner"`
	Chain    []string `json:"chain"`
	Colours  []colour `json:"colours"`
}

func (s *server) position(w http.ResponseWriter, r *http.Request) error {
	var request positionRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, colours, err := request.replay()
	if err != nil {
		return err
	}
	g, shape := game.New(pos, game.Settings{Swap: true}), pos.Shape()
	open, last := g.Winner() == board.None, lastStone(pos)
	out := positionReply{
		Game: shape.Game(), Size: shape.Size(),
		Black: shape.Names(pos.Stones(board.Black)), White: shape.Names(pos.Stones(board.White)),
		ToPlay: colour(pos.ToPlay()), Player: "second", Stone: stoneColour(pos, pos.ToPlay()),
		Traded: pos.Traded(), Contract: pos.InContract(),
		Legal:  []string{},
		Swap:   orNull(open && g.CanSwap(), shape.Name(g.Swap())),
		Last:   orNull(last.IsCell(), shape.Name(last)),
		Winner: colour(g.Winner()), Chain: shape.Names(pos.Chain()), Colours: colours,
	}
	if g.ColourOf(board.Black) == pos.ToPlay() {
		out.Player = "first"
	}
	if open {
		out.Legal = shape.Names(pos.Legal())
	}
	return reply(w, out)
}

// lastStone returns the stone that the last move placed or swapped, if any.
func lastStone(pos board.Position) board.Move {
	_, last := pos.Last()
	if stones := append(pos.Stones(board.Black), pos.Stones(board.White)...); last.IsSwap() && len(stones) == 1 {
		return stones[0]
	}
	if last.IsCell() && pos.At(last) == board.None { // set-up has taken it off
		return board.NoMove
	}
	return last
}
