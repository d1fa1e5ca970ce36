package dfpn

import (
	"hexane/internal/knowledge"
	"hexane/internal/support/samemath"
)

// lostOdds are the log odds of winning below which a node looks lost. They are well
// above even, since treating a won node as lost costs less than the reverse.
const lostOdds = 2

// A node's first proof numbers are products of guesses, each damped
// by one of these powers. Undamped, the search trusts them too long.
const (
	workPower  = 0.4
	oddsPower  = 0.5
	rankPower  = 0.8
	focusPower = 0.7
)

func (g *hexGame) focusPercent() int { return 20 }

// setFirstNumbers lists the node's moves with their first proof numbers.
func (g *hexGame) setFirstNumbers(n *node, outlook knowledge.Outlook) {
	// Each product is rounded, so that no processor fuses it with a sum.
	surprise := func(logOdds float32) float64 { return samemath.Log(1 + samemath.Exp(-float64(logOdds))) }
	work, first := float64(workPower*float64(outlook.Work)), surprise(outlook.Wins)
	for _, m := range g.moves {
		behind := float64(g.scores[g.moves[0]] - g.scores[m])
		n.moves = append(n.moves, choice{m, toCost(work + float64(oddsPower*first) + float64(rankPower*behind))})
	}
	inFocus := samemath.Log(float64(n.inFocus(g.focusPercent())))
	n.refute = toCost(work + float64(oddsPower*surprise(-outlook.Wins)) - float64(focusPower*inFocus))
	n.looksLost = outlook.Wins < lostOdds
}
