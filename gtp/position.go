package gtp

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"hexane/board"
	"hexane/internal/game"
)

// emptyBoard has the shape that the game began on, which a swap may have transposed.
func (s *session) emptyBoard() board.Position { return board.New(s.game.Start().Shape()) }

// reset starts another game.
func (s *session) reset(pos board.Position) {
	s.game.Reset(pos)
	s.loaded = ""
	clear(s.saved)
}

func (s *session) boardSize(req request) (string, error) {
	size := req.args
	if len(size) == 1 {
		size = strings.SplitN(size[0], ":", 2)
	}
	shape, err := resized(s.game.Position().Shape().Game(), size[0], size[len(size)-1])
	if err != nil {
		return "", err
	}
	s.reset(board.New(shape))
	return "", nil
}

// resized returns a game's board with so many columns and rows, whichever of
// the two the game's own sizes put first.
func resized(name, columns, rows string) (*board.Shape, error) {
	if columns == rows {
		return board.ParseShape(name, columns)
	}
	var refusal error
	for _, size := range []string{columns + "x" + rows, rows + "x" + columns} {
		shape, err := board.ParseShape(name, size)
		if err == nil {
			want, _ := strconv.Atoi(columns)
			if got, _ := shape.Grid(); got == want {
				return shape, nil
			}
		}
		refusal = cmp.Or(refusal, err)
	}
	return nil, cmp.Or(refusal, errors.New("unacceptable size"))
}

func (s *session) chooseGame(req request) (string, error) {
	if len(req.args) == 0 {
		return s.game.Position().Shape().String(), nil
	}
	size := ""
	if len(req.args) > 1 {
		size = req.args[1]
	}
	shape, err := board.ParseShape(req.args[0], size)
	if err != nil {
		return "", err
	}
	s.reset(board.New(shape))
	return "", nil
}

func (s *session) clearBoard(request) (string, error) {
	s.reset(s.emptyBoard())
	return "", nil
}

func (s *session) play(req request) (string, error) {
	c, err := board.ParseColour(req.args[0])
	if err != nil {
		return "", err
	}
	m, err := s.game.ParseMoveFor(c, req.args[1])
	if err == nil {
		err = s.game.Play(c, m)
	}
	if err != nil {
		return "", fmt.Errorf("illegal move: %w", err)
	}
	return "", nil
}

func (s *session) playGame(req request) (string, error) {
	replay := game.New(s.emptyBoard(), s.game.Settings())
	if i, err := replay.PlayAll(req.args); err != nil {
		return "", fmt.Errorf("illegal move %d: %w", i+1, err)
	}
	s.reset(replay.Position())
	return "", nil
}

func (s *session) setPosition(req request) (string, error) {
	if len(req.args)%2 != 0 {
		return "", errors.New("wrong number of arguments: want pairs of COLOUR CELL")
	}
	pos := s.emptyBoard()
	for i := 0; i < len(req.args); i += 2 {
		c, err := board.ParseColour(req.args[i])
		if err != nil {
			return "", err
		}
		cell, err := s.coordinates().ParseMove(pos.Shape(), req.args[i+1])
		switch {
		case err != nil:
		case !cell.IsCell():
			err = fmt.Errorf("%s is not a cell", pos.Shape().Name(cell))
		case pos.At(cell) != board.None:
			err = fmt.Errorf("cell %s is given twice", pos.Shape().Name(cell))
		default:
			err = pos.Set(cell, c)
		}
		if err != nil {
			return "", err
		}
	}
	s.reset(pos)
	return "", nil
}

func (s *session) undo(request) (string, error) {
	// HexGui steps back over the engine's swap-sides without telling it, so its
	// next undo is for the stone before.
	if _, last := s.game.Position().Last(); s.hexGui && last == board.SwapSides {
		_ = s.game.Undo() // cannot fail: there is a last move
	}
	if err := s.game.Undo(); err != nil {
		return "", fmt.Errorf("cannot undo: %w", err)
	}
	return "", nil
}

func (s *session) showBoard(request) (string, error) {
	return "\n" + s.game.Position().String(), nil
}

func (s *session) finalScore(request) (string, error) {
	winner := s.game.Winner()
	if r, err := s.record(); err == nil && winner == board.None && r.Position().Moves() == s.game.Position().Moves() {
		winner = r.Winner() // a loaded game may state its result
	}
	return [...]string{board.None: "cannot score", board.Black: "B+", board.White: "W+"}[winner], nil
}

func (s *session) legalMoves(req request) (string, error) {
	c, err := s.colourOrTurn(req.args)
	if err != nil {
		return "", err
	}
	pos := s.game.Position()
	moves := pos.Legal()
	if s.game.CanSwap() && c == pos.ToPlay() {
		moves = append(moves, s.game.Swap())
	}
	return s.coordinates().Names(pos.Shape(), moves), nil
}
