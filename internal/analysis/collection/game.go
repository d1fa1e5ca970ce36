package collection

import (
	"cmp"
	"slices"
	"strings"

	"hexane/board"
	"hexane/record"
)

// Game is a record's main line up to its end, in a few bytes a move.
type Game struct {
	// Source is the file, and Number the game's place in it, from 1.
	Source string
	Number int
	// Shape is the board at the start.
	Shape *board.Shape
	// Black and White name the players by the colours in which they ended the game.
	Black, White      string
	Name, Event, Date string
	Winner            board.Colour
	// Moves does not count set-up.
	Moves int

	site            string
	forfeit, traded bool
	// steps end with one whose move is NoMove or Resign. After a swap of pieces they
	// are mirrored back, so that the first stone stays where it was put.
	steps []step
	// setUpUntil is the step from which no stone is taken away or changed.
	setUpUntil int
}

// step is a move, or one cell of set-up.
type step struct {
	move board.Move
	// turn is the colour to play, and None for set-up. stone is what the cell then holds.
	turn, stone board.Colour
	// player is the colour in which the mover ended the game.
	player   board.Colour
	contract bool
}

// mirrorShape and mirrorCell reflect a Hex board in its long diagonal.
func mirrorShape(shape *board.Shape) *board.Shape {
	columns, rows, uneven := strings.Cut(shape.Size(), "x")
	if uneven {
		shape, _ = board.ParseShape(shape.Game(), rows+"x"+columns) // it is as large as the first
	}
	return shape
}

func mirrorCell(cell board.Move, from, to *board.Shape) board.Move {
	p := from.Point(cell)
	return to.Cell(board.Point{X: p.Y, Y: p.X})
}

func (s step) mirrored(from, to *board.Shape) step {
	if s.turn, s.stone = s.turn.Opponent(), s.stone.Opponent(); s.move.IsCell() {
		s.move = mirrorCell(s.move, from, to)
	}
	return s
}

func isHex(shape *board.Shape) bool { return shape.Rhombus() == shape }

func newGame(r *record.Game) (*Game, error) {
	// A copy lets go of the file's text.
	get := func(name string) string { return strings.Clone(strings.TrimSpace(r.Root.Get(name))) }
	g := &Game{Shape: r.Shape, Black: get("PB"), White: get("PW"), Name: get("GN"), Event: get("EV"), Date: get("DT"), site: get("SO")}
	if comment := get("GC"); strings.HasPrefix(comment, "game #") { // Little Golem's number
		g.Name = cmp.Or(g.Name, comment)
	}
	line, pos, swapped := r.MainLine(), board.New(r.Shape), false
	g.steps = make([]step, 0, len(line))
	// Until the end is known, a step's player is the colour in which they began.
	add := func(move board.Move, turn, stone board.Colour) {
		s := step{move, turn, stone, turn, pos.InContract()}
		if pos.Traded() {
			s.player = turn.Opponent()
		}
		if swapped {
			s = s.mirrored(pos.Shape(), r.Shape)
		}
		g.steps = append(g.steps, s)
	}
	last := board.NoMove
	for _, n := range line {
		for _, stone := range n.Setup {
			add(stone.Cell, board.None, stone.Colour)
			g.setUpUntil = len(g.steps)
		}
		if n.HasMove() && n.Move == board.Resign {
			g.Winner, g.forfeit, last = n.Colour.Opponent(), n.Forfeit, board.Resign
			g.Moves++
			break
		}
		if n.HasMove() {
			stone := n.Colour
			if pos.InContract() {
				stone = board.Black
			}
			add(n.Move, n.Colour, stone)
			g.Moves++
			swapped = swapped || n.Move == board.SwapPieces
		}
		if err := n.Apply(&pos); err != nil {
			return nil, err
		}
		if g.Winner = pos.Winner(); g.Winner != board.None {
			break
		}
	}
	add(last, pos.ToPlay(), board.None)
	if g.Winner == board.None && r.Result() != "" {
		g.Winner = r.Winner()
	}
	if g.traded = pos.Traded(); g.traded {
		for i := range g.steps {
			g.steps[i].player = g.steps[i].player.Opponent()
		}
		if strings.EqualFold(get("US"), "twogtp.py") { // MoHex's script names the players as they began
			g.Black, g.White = g.White, g.Black
		}
	}
	return g, nil
}

// Record returns the game with its players and result, but no comments or variations.
func (g *Game) Record() *record.Game {
	r := record.New(g.Shape)
	r.SetPlayers(g.Black, g.White)
	result := map[board.Colour]string{board.Black: "B+", board.White: "W+"}[g.Winner]
	for _, p := range [][2]string{{"GN", g.Name}, {"EV", g.Event}, {"DT", g.Date}, {"SO", g.site}, {"RE", result}} {
		if p[1] != "" {
			r.Root.Set(p[0], p[1])
		}
	}
	node, mirror, swapped, next := r.Root, g.Shape, false, board.Black
	for _, s := range g.steps {
		if swapped {
			s = s.mirrored(g.Shape, mirror)
		}
		switch {
		case s.turn == board.None:
			if node.HasMove() {
				node = node.Add(board.None, board.NoMove)
			}
			node.Setup = append(node.Setup, record.Stone{Cell: s.move, Colour: s.stone})
		case s.move == board.NoMove, s.move == board.Resign:
			if !node.HasMove() && s.turn != next {
				node.ToPlay = s.turn
			}
			if s.move == board.Resign {
				node.Add(g.Winner.Opponent(), board.Resign).Forfeit = g.forfeit
			}
		default:
			node, next = node.Add(s.turn, s.move), s.turn.Opponent()
			if s.move == board.SwapPieces {
				mirror, swapped = mirrorShape(g.Shape), true
			}
		}
	}
	return r
}

// Swapped reports whether the second player swapped.
func (g *Game) Swapped() bool {
	return slices.ContainsFunc(g.steps[:min(2, len(g.steps))], func(s step) bool { return s.move.IsSwap() })
}

// Opening returns the first move and the colour in which its player ended the game.
// Of moves that are alike by symmetry it gives the first. It is NoMove after set-up.
func (g *Game) Opening() (move board.Move, by board.Colour) {
	first := g.steps[0]
	if first.turn == board.None || !first.move.IsCell() {
		return board.NoMove, board.None
	}
	move = board.Move(g.Shape.Cells())
	for _, v := range wholeViews(g.Shape, g.Shape) {
		if v.colour(first.turn) == board.Black || !isHex(g.Shape) || mirrorShape(g.Shape) != g.Shape {
			move = min(move, v.cells[first.move])
		}
	}
	return move, first.player
}

// ColourOf returns the colour in which a player ended the game, or None if they did not play.
func (g *Game) ColourOf(player string) board.Colour {
	switch foldName(player) {
	case "":
	case foldName(g.Black):
		return board.Black
	case foldName(g.White):
		return board.White
	}
	return board.None
}

// Player returns the name of the player who ended the game in a colour.
func (g *Game) Player(colour board.Colour) string {
	if colour == board.Black {
		return g.Black
	}
	return g.White
}

// PlayerOf returns the colour in which the player who made a move of [Game.Record] ended the game.
func (g *Game) PlayerOf(move record.Step) board.Colour {
	if move.Before.Traded() != g.traded {
		return move.Node.Colour.Opponent()
	}
	return move.Node.Colour
}
