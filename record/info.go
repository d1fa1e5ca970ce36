package record

import (
	"slices"
	"strings"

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

// Winner returns the colour that has won at the end of the main line, or None.
// The board decides, else a resignation that ends the line, else [Game.Result].
func (g *Game) Winner() board.Colour {
	_, pos, _ := g.Replay()
	switch mover, last := pos.Last(); {
	case pos.Winner() != board.None:
		return pos.Winner()
	case last == board.Resign:
		return mover.Opponent()
	}
	name, _, _ := strings.Cut(token(g.Result()), "+")
	winner, _ := board.ParseColour(name) // None for "?", "0" and "Void"
	// MoHex's match script names the players by the colours that they began with.
	if pos.Traded() && token(g.Root.Get("US")) == "twogtp.py" {
		return winner.Opponent()
	}
	return winner
}

// Warnings say what the reader left out or doubts, such as a variation with an
// illegal move. Each is one printable line, meant for the user.
func (g *Game) Warnings() []string { return slices.Clone(g.warnings) }
