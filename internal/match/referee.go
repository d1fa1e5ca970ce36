package match

import (
	"errors"
	"fmt"
	"time"

	"hexane/board"
)

// Ending is why a game ended.
type Ending string

// The endings. All but the first two are faults of the loser.
const (
	Connection  Ending = "connection"
	Resignation Ending = "resignation"
	Crash       Ending = "crash"
	Stall       Ending = "stall"
	Illegal     Ending = "illegal"
	OnTime      Ending = "time"
)

var faultEndings = []Ending{Crash, Stall, Illegal, OnTime}

func (e Ending) isFault() bool { return e != Connection && e != Resignation }

// Game is a finished game, and a line of the journal.
type Game struct {
	Number int `json:"number"`
	// Seats holds the engine that began as Black, then the other.
	Seats [2]Seat `json:"seats"`
	// Winner is an index into Seats.
	Winner int `json:"winner"`
	// Colour is the winner's at the end, after any swap or contract.
	Colour string `json:"colour"`
	Ending Ending `json:"ending"`
	Detail string `json:"detail,omitempty"`
	// Moves are the legal moves played, from the empty board.
	Moves []string `json:"moves"`
}

// Seat is one engine's part in a game.
type Seat struct {
	Name string `json:"name"`
	// Moves counts the replies to genmove, and the times are what they took.
	Moves      int     `json:"moves"`
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpu_seconds,omitempty"`
}

// seatOf returns which player has a colour now.
func seatOf(pos board.Position, colour board.Colour) int {
	if (colour == board.White) != pos.Traded() {
		return 1
	}
	return 0
}

// playInTurn is stricter than Position.Play. It allows a pass only where a
// stone can never hurt its owner, or where the pass takes a contract.
func playInTurn(pos *board.Position, move board.Move) error {
	switch {
	case pos.Winner() != board.None:
		return errors.New("the game is already over")
	case move == board.Resign || move == board.Pass && pos.Shape().Rules().Contract && !pos.InContract():
		return fmt.Errorf("%s is not a legal move here", pos.Shape().Name(move))
	}
	return pos.Play(pos.ToPlay(), move)
}

// replay plays named moves from the empty board, and returns the position
// after each.
func replay(shape *board.Shape, moves []string) ([]board.Position, error) {
	pos, after := board.New(shape), make([]board.Position, len(moves))
	for i, name := range moves {
		move, err := pos.Shape().ParseMove(name)
		if err == nil {
			err = playInTurn(&pos, move)
		}
		if err != nil {
			return nil, fmt.Errorf("move %d: %w", i+1, err)
		}
		after[i] = pos
	}
	return after, nil
}

// referee runs one game between two players that are ready for it.
type referee struct {
	settings *Settings
	players  [2]*player
	clocks   [2]time.Duration
	pos      board.Position
	game     Game
	// untold holds, for each seat, the positions whose last move it has yet to
	// hear. An engine hears them on its own turn, so only the mover can fault.
	untold [2][]board.Position
}

func playGame(settings *Settings, f fixture, players [2]*player) Game {
	r := referee{settings: settings, players: players, pos: board.New(settings.shape())}
	r.game = Game{Number: f.number, Ending: Connection, Moves: []string{}}
	for seat, p := range players {
		r.game.Seats[seat].Name, r.clocks[seat] = p.Name, p.Time.Base
	}
	opening, _ := replay(r.pos.Shape(), settings.opening(f)) // Settings.Check has played it
	for _, pos := range opening {
		r.record(pos, 0, 1)
	}
	winner := board.None
	for winner == board.None {
		colour := r.pos.ToPlay()
		seat := seatOf(r.pos, colour)
		err := r.turn(seat, colour)
		if winner = r.pos.Winner(); err == nil {
			continue
		}
		// What is not a fault already is a refusal, or a move against the rules.
		failure := &fault{Illegal, err.Error()}
		errors.As(err, &failure)
		winner, r.game.Ending, r.game.Detail = colour.Opponent(), failure.ending, failure.detail
		if failure.ending.isFault() {
			players[seat].stop() // its state can no longer be trusted
		}
	}
	r.game.Winner, r.game.Colour = seatOf(r.pos, winner), winner.String()
	return r.game
}

// record moves on to a position, whose last move some seats have yet to hear.
func (r *referee) record(pos board.Position, listeners ...int) {
	_, move := pos.Last()
	r.pos, r.game.Moves = pos, append(r.game.Moves, pos.Shape().Name(move))
	for _, seat := range listeners {
		r.untold[seat] = append(r.untold[seat], pos)
	}
}

// turn gets and plays one move. An error loses the game for the mover.
func (r *referee) turn(seat int, colour board.Colour) error {
	if bothPassed(r.pos) {
		// The game must end, and the mover has just passed on these very stones.
		// Any stone is at least as good as that.
		r.record(r.pos.After(r.pos.Legal()[0]), 0, 1)
		return nil
	}
	p := r.players[seat]
	for _, pos := range r.untold[seat] {
		mover, move := pos.Last()
		if err := p.tellMove(pos.Shape(), mover, move); err != nil {
			return err
		}
	}
	r.untold[seat] = nil
	reply, err := r.think(seat, colour)
	if err != nil {
		return err
	}
	move, err := p.readMove(r.pos.Shape(), reply)
	switch {
	case err != nil:
		return err
	case move == board.Resign:
		return &fault{ending: Resignation}
	case move.IsSwap() && !r.settings.Swap:
		return errors.New("swapped, but the swap rule is off")
	}
	next := r.pos
	if err := playInTurn(&next, move); err != nil {
		return err
	}
	r.record(next, 1-seat)
	return nil
}

func bothPassed(pos board.Position) bool {
	for range 2 {
		if _, last := pos.Last(); last != board.Pass || pos.Undo() != nil {
			return false
		}
	}
	return true
}

// think sends genmove and keeps the clock.
func (r *referee) think(seat int, colour board.Colour) (string, error) {
	p, left := r.players[seat], r.clocks[seat]
	if err := p.tellClock(colour, left); err != nil {
		return "", err
	}
	pid := p.process.cmd.Process.Pid
	patience := left + p.Time.MoveTime + r.settings.TimeMargin + r.settings.Stall
	cpuBefore, start := cpuTime(pid), time.Now()
	reply, err := p.process.ask("genmove "+p.view(colour).String(), patience)
	if err != nil {
		return "", err
	}
	took, used := time.Since(start), &r.game.Seats[seat]
	used.Moves++
	used.Seconds += took.Seconds()
	used.CPUSeconds += max(cpuTime(pid)-cpuBefore, 0).Seconds()
	if p.Time.Base > 0 {
		if took > left+r.settings.TimeMargin {
			return "", faultf(OnTime, "took %.3f s with %.3f s left", took.Seconds(), left.Seconds())
		}
		r.clocks[seat] = max(left-took, 0) + p.Time.Increment
	}
	return reply, nil
}
