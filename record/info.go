package record

import (
	"slices"

	"hexane/board"
)

// Players returns the names in the record, SGF's PB and PW. They are the
// file's own text, which may hold any character.
func (g *Game) Players() (black, white string) { return g.Root.Get("PB"), g.Root.Get("PW") }

// SetPlayers sets the names that [Game.SGF] writes. An empty name is left out.
func (g *Game) SetPlayers(black, white string) {
	for _, player := range [][2]string{{"PB", black}, {"PW", white}} {
		if property, name := player[0], player[1]; name == "" {
			g.Root.Set(property)
		} else {
			g.Root.Set(property, name)
		}
	}
}

// Result returns the result as the record states it, such as "B+Resign", or "".
// It is SGF's RE, and nothing holds it to the moves: see [Game.Winner].
func (g *Game) Result() string { return g.Root.Get("RE") }

// Winner returns the colour that has won in [Game.Position], on the board or
// because the other has just resigned. Otherwise it is None.
func (g *Game) Winner() board.Colour {
	pos := g.Position()
	if mover, last := pos.Last(); last == board.Resign && pos.Winner() == board.None {
		return mover.Opponent()
	}
	return pos.Winner()
}

// Warnings say what the reader left out or doubts, such as a variation with an
// illegal move. Each is one printable line, meant for the user.
func (g *Game) Warnings() []string { return slices.Clone(g.warnings) }
