package dfpn

import (
	"hexane/internal/knowledge"
	"hexane/internal/support/samemath"
)

// lostOdds are the log odds of winning below which a node looks lost.
const lostOdds = 0.5

// A node's first proof numbers are products of guesses, each damped
// by one of these powers. Undamped, the search trusts them too long.
const (
	workPower  = 0.5
	oddsPower  = 0.4
	rankPower  = 0.6
	focusPower = 0.7
)

// setFirstNumbers lists the node's moves with their first proof numbers.
func (g *hexGame) setFirstNumbers(n *node, outlook knowledge.Outlook) {
	for _, m := range g.moves {
		n.moves = append(n.moves, choice{move: m})
	}
	// Each product is rounded, so that no processor fuses it with a sum.
	surprise := func(logOdds float32) float64 { return samemath.Log(1 + samemath.Exp(-float64(logOdds))) }
	work, inFocus := float64(workPower*float64(outlook.Work)), samemath.Log(float64(n.focus()))
	n.refute = toCost(work + float64(oddsPower*surprise(-outlook.Wins)) - float64(focusPower*inFocus))
	n.looksLost = outlook.Wins < lostOdds
	first := surprise(outlook.Wins)
	for i, m := range g.moves {
		behind := float64(g.scores[g.moves[0]] - g.scores[m])
		n.moves[i].cost = toCost(work + float64(oddsPower*first) + float64(rankPower*behind))
	}
}
