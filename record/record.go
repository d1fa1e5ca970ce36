// Package record reads games of Hex and its relatives in the formats that
// players exchange, and writes them as SGF, links and move lists.
//
// It reads SGF, Little Golem's files, links from HexWorld, PlayHex and trmph,
// the address of hexane's page, and plain move lists, and tells them apart by
// content. It fetches nothing. docs/records.md has the formats and the limits.
package record

import (
	"io"
	"iter"
	"slices"

	"hexane/board"
	"hexane/internal/record"
)

// Options say what a plain move list cannot. The other formats ignore them.
type Options struct {
	// Game and Size are as for [board.ParseShape]. The game is Hex if empty.
	// With no Size, a Hex board is 11 or the largest coordinate, whichever is
	// greater, and the other games have their usual size.
	Game, Size string
	// Wrapped makes [Games] read all the lines of a list as one game.
	Wrapped bool
	// RowsFromBottom reads an Atoll list from Abstract Play, which counts the
	// cells of each column upwards.
	RowsFromBottom bool
}

func (o Options) internal() record.Options {
	return record.Options{Game: o.Game, Size: o.Size, Wrapped: o.Wrapped, RowsFromBottom: o.RowsFromBottom}
}

// Game is one game, with any variations and comments that its record had.
// Make one with [Read], [Games] or [FromPosition].
type Game struct {
	record *record.Record
	end    board.Position
}

func newGame(r *record.Record, err error) (*Game, error) {
	if err != nil {
		return nil, err
	}
	end, err := r.ToAnalyse()
	if err != nil {
		return nil, err
	}
	return &Game{r, end}, nil
}

// Read returns the first game in the input, with a warning if there are more.
// A move list is one game, however many lines it takes.
func Read(in io.Reader, options Options) (*Game, error) {
	data, err := record.ReadAll(in)
	if err != nil {
		return nil, err
	}
	return newGame(record.Parse(data, options.internal()))
}

// Games reads the whole input and yields each game in it. A faulty game yields
// an error, and the games after it still follow. There is always at least one
// game or error.
func Games(in io.Reader, options Options) iter.Seq2[*Game, error] {
	return func(yield func(*Game, error) bool) {
		data, err := record.ReadAll(in)
		if err != nil {
			yield(nil, err)
			return
		}
		for r, err := range record.Games(data, options.internal()) {
			if !yield(newGame(r, err)) {
				return
			}
		}
	}
}

// FromPosition returns the game that led to a position, with its set-up. It
// fails if the game is too long to be read back.
func FromPosition(pos board.Position) (*Game, error) {
	if pos.Moves() > record.MaxMoves {
		return nil, record.ErrTooLong
	}
	return &Game{record.FromPosition(pos), pos}, nil
}

// Position returns the position at the end of the main line, or at a link's
// cursor. Its Undo walks back through the game. A resignation at the end leaves
// the turn where it was.
func (g *Game) Position() board.Position { return g.end }

// Players returns the names in the record, SGF's PB and PW. They are the
// file's own text, which may hold any character.
func (g *Game) Players() (black, white string) {
	return g.record.Root.Get("PB"), g.record.Root.Get("PW")
}

// SetPlayers sets the names that [Game.SGF] writes. An empty name is left out.
func (g *Game) SetPlayers(black, white string) {
	for _, player := range [][2]string{{"PB", black}, {"PW", white}} {
		if property, name := player[0], player[1]; name == "" {
			g.record.Root.Set(property)
		} else {
			g.record.Root.Set(property, name)
		}
	}
}

// Warnings say what the reader left out or doubts, such as a variation with an
// illegal move. Each is one printable line, meant for the user.
func (g *Game) Warnings() []string { return slices.Clone(g.record.Warnings) }

// SGF returns the whole game in UTF-8, with its variations, comments and
// unknown properties.
func (g *Game) SGF() string { return g.record.SGF() }

// Link returns a link to the main line on hexworld.org. It fails for games
// other than Hex, and for set-up that no moves and passes can stand for.
func (g *Game) Link() (string, error) { return g.record.HexWorld() }

// MoveList returns the main line as "a3 swap-pieces f6". The list does not say
// which board it is for.
func (g *Game) MoveList() string {
	list, _ := g.record.MoveList() // it fails only on an illegal move
	return list
}
