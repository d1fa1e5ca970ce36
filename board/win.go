package board

import "slices"

// group returns the chain through a stone and the borders that it touches.
func (p *Position) group(cell Move) (chain bitboard, touched uint8) {
	s, colour := p.shape, p.at(cell)
	stones := p.stonesOf(colour)
	chain.add(s.points[cell])
	for {
		chain.flood(stones, s.rows)
		before := touched
		for i, border := range s.rules.Borders {
			if border.Owner != colour.Opponent() && chain.meets(&s.borderBits[i], s.rows) {
				touched |= 1 << i
			}
		}
		if !s.rules.Conduct || touched == before {
			return chain, touched
		}
		for i := range s.rules.Borders {
			if touched&(1<<i) != 0 {
				for y := range s.rows {
					chain[y] |= s.borderBits[i][y] & stones[y]
				}
			}
		}
	}
}

// Winner returns who wins when a chain of a colour touches the given borders,
// or None if that does not end the game.
func (r Rules) Winner(chain Colour, touched uint8) Colour {
	winner := None
	for _, goal := range r.Goals {
		switch {
		case touched&goal.Borders != goal.Borders:
		case goal.Colour == chain:
			return chain
		case r.OwnGoals:
			winner = goal.Colour
		}
	}
	return winner
}

// judge ends the game if the chain through a stone decides it.
func (p *Position) judge(cell Move) {
	_, touched := p.group(cell)
	if winner := p.shape.rules.Winner(p.at(cell), touched); winner != None {
		p.winner, p.decider = winner, cell
	}
}

// Winner returns the colour that has won on the board, or None. Resigning
// does not count, and moves after the end do not change it.
func (p Position) Winner() Colour { return p.winner }

// Chain returns the stones of the chain that ended the game, or nil. In Unlur
// it can be the loser's.
func (p Position) Chain() []Move {
	if p.winner == None {
		return nil
	}
	chain, _ := p.group(p.decider)
	return slices.DeleteFunc(p.Stones(p.at(p.decider)), func(cell Move) bool {
		return !chain.has(p.shape.points[cell])
	})
}
