package board

import (
	"errors"
	"fmt"
	"slices"

	"hexane/internal/support/zobrist"
)

// Position is the state of a game, with the moves that led to it. It is a
// value: copy it to branch. Make one with [New].
type Position struct {
	shape    *Shape
	stones   [2]bitboard
	stoneKey uint64
	// before is never changed once set, so copies can share it.
	before   *Position
	moves    int
	last     Move
	decider  Move
	mover    Colour
	toPlay   Colour
	winner   Colour
	traded   bool
	contract bool
	// resigned holds from a resignation until the turn is next given to somebody.
	resigned bool
}

// New returns the empty board with Black to play.
func New(shape *Shape) Position {
	return Position{shape: shape, toPlay: Black, last: NoMove, contract: shape.rules.Contract}
}

// Shape returns the board. SwapPieces transposes an uneven one.
func (p Position) Shape() *Shape { return p.shape }

// ToPlay returns whose turn it is. During a contract the stones are all black
// and this names the player: Black began.
func (p Position) ToPlay() Colour { return p.toPlay }

// NextMover returns who makes a move that is written without a colour. That is
// [Position.ToPlay], except that a resignation takes its place in a list like any
// move: what follows it is the opponent's.
func (p Position) NextMover() Colour {
	if p.resigned {
		return p.mover.Opponent()
	}
	return p.toPlay
}

// Traded reports whether the player who began as Black now has White, after
// SwapSides or after the second player has taken the contract.
func (p Position) Traded() bool { return p.traded }

// InContract reports whether the players have yet to settle who is Black.
func (p Position) InContract() bool { return p.contract }

// Moves returns the number of moves played, swaps and passes included.
func (p Position) Moves() int { return p.moves }

// Last returns the latest move and who made it, or None and NoMove.
func (p Position) Last() (Colour, Move) { return p.mover, p.last }

// At returns the stone on a cell, or None.
func (p Position) At(cell Move) Colour { return p.at(cell) }

// at is At without the copy.
func (p *Position) at(cell Move) Colour {
	switch point := p.shape.points[cell]; {
	case p.stones[0].has(point):
		return Black
	case p.stones[1].has(point):
		return White
	}
	return None
}

func (p *Position) stonesOf(c Colour) *bitboard { return &p.stones[c-Black] }

// Stones returns the cells that hold a colour; None gives the empty cells.
func (p Position) Stones(c Colour) []Move {
	var cells []Move
	for cell := range Move(p.shape.Cells()) {
		if p.at(cell) == c {
			cells = append(cells, cell)
		}
	}
	return cells
}

// Legal returns the moves that the rules offer the player to move: the empty
// cells, or during a contract those off the border and Pass. It leaves out
// swaps, which are a matter of agreement: see [Position.CanSwap].
func (p Position) Legal() []Move {
	moves := p.Stones(None)
	if p.contract {
		moves = slices.DeleteFunc(moves, func(cell Move) bool { return p.shape.touches[cell] != 0 })
		moves = append(moves, Pass)
	}
	return moves
}

// CanSwap reports whether one move has been played, the only stone on the
// board, in a game that has no contract and is not yet won.
func (p Position) CanSwap() bool {
	rows := p.shape.rows
	return p.moves == 1 && p.last.IsCell() && p.winner == None && !p.shape.rules.Contract &&
		p.at(p.last) == p.mover && p.stones[0].count(rows)+p.stones[1].count(rows) == 1
}

// Play makes a move for either colour, whoever's turn it is, even after the
// game has ended. Pass and Resign are always accepted, and Resign leaves the
// turn where it was. On an error the position is unchanged.
func (p *Position) Play(c Colour, m Move) error {
	if c != Black && c != White {
		return errors.New("only black or white can move")
	}
	before, next := *p, *p
	next.toPlay, next.resigned = c.Opponent(), m == Resign
	var err error
	switch {
	case m.IsSwap():
		err = next.swap(m)
	case m == Pass && p.contract:
		next.contract, next.traded, next.toPlay = false, c == White, White
	case m == Pass:
	case m == Resign:
		// A free move for the winner would make any resigned game look decided.
		next.toPlay = p.toPlay
	default:
		err = next.place(c, m)
	}
	if err != nil {
		return err
	}
	next.before, next.moves, next.mover, next.last = &before, p.moves+1, c, m
	*p = next
	return nil
}

// After returns the position after a move by the player whose turn it is, and
// leaves p as it was. It is for moves known to be legal, such as those of
// [Position.Legal], and panics on one that [Position.Play] would refuse.
func (p Position) After(m Move) Position {
	if err := p.Play(p.toPlay, m); err != nil {
		panic(err)
	}
	return p
}

func (p *Position) place(c Colour, cell Move) error {
	if err := p.checkCell(cell); err != nil {
		return err
	}
	if p.at(cell) != None {
		return fmt.Errorf("cell %s is occupied", p.shape.Name(cell))
	}
	if p.contract {
		if p.shape.touches[cell] != 0 {
			return fmt.Errorf("cell %s is on the border, which is closed during the contract", p.shape.Name(cell))
		}
		c = Black
	}
	p.toggle(c, cell)
	if p.winner == None {
		p.judge(cell)
	}
	return nil
}

func (p *Position) checkCell(cell Move) error {
	if !cell.IsCell() || int(cell) >= p.shape.Cells() {
		return fmt.Errorf("cell number %d is off the board (%s)", cell, p.shape)
	}
	return nil
}

func (p *Position) swap(form Move) error {
	if p.shape.rules.Contract {
		return fmt.Errorf("%s has no swap: the contract takes its place", p.shape.game)
	}
	if !p.CanSwap() {
		return errors.New("a swap is only possible as the second move of an undecided game")
	}
	if form == SwapSides {
		p.traded, p.toPlay = true, p.mover.Opponent()
		return nil
	}
	if p.shape.Rhombus() != p.shape {
		return fmt.Errorf("%s has no mirror that trades colours: use swap-sides", p.shape.game)
	}
	stone, owner := p.shape.points[p.last], p.mover
	*p = New(hexShape(p.shape.rows, p.shape.columns))
	p.toPlay = owner
	return p.place(owner.Opponent(), p.shape.Cell(Point{stone.Y, stone.X}))
}

// Undo takes back the latest move, and any set-up since.
func (p *Position) Undo() error {
	if p.before == nil {
		return errors.New("there is no move to undo")
	}
	*p = *p.before
	return nil
}

// Set puts a stone on a cell, or empties it with None, as set-up: it is not a
// move, and the turn stays. Setting a white stone or one on the border ends
// a contract, since it cannot be part of one.
func (p *Position) Set(cell Move, c Colour) error {
	if err := p.checkCell(cell); err != nil {
		return err
	}
	if c < None || c > White {
		return fmt.Errorf("unknown colour %d", c)
	}
	if old := p.at(cell); old != None {
		p.toggle(old, cell)
	}
	if c != None {
		p.toggle(c, cell)
		p.contract = p.contract && c == Black && p.shape.touches[cell] == 0
	}
	if p.winner == None {
		if c != None {
			p.judge(cell)
		}
		return nil
	}
	// The deciding chain may have been broken, or may have changed its meaning.
	p.winner = None
	for stone := range Move(p.shape.Cells()) {
		if p.winner == None && p.shape.touches[stone] != 0 && p.at(stone) != None {
			p.judge(stone)
		}
	}
	return nil
}

// SetToPlay gives the turn to Black or White, and ignores any other colour.
func (p *Position) SetToPlay(c Colour) {
	if c == Black || c == White {
		p.toPlay, p.resigned = c, false
	}
}

func (p *Position) toggle(c Colour, cell Move) {
	if point, stones := p.shape.points[cell], p.stonesOf(c); stones.has(point) {
		stones.remove(point)
	} else {
		stones.add(point)
	}
	p.stoneKey ^= zobrist.Stone(cell, c)
}

// Hash identifies the shape, the stones, the turn and an open contract,
// whatever the order of the moves. It is the same in every run.
func (p Position) Hash() uint64 {
	state := p.shape.key + uint64(p.toPlay)
	if p.contract {
		state += 4
	}
	return p.stoneKey ^ zobrist.Mix(state)
}
