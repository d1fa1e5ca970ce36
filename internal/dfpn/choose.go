package dfpn

// This file turns the numbers of a node's children into its own, and picks the one to search.

// A child may run so far past the second best before the search switches (the 1+ε rule).
// Each switch walks down the tree again. Where the mover is losing, one finished
// refutation also saves most of the work on the others, and two half-done ones save none.
const overrunPercent, losingOverrunPercent = 20, 1000

// A penalty of noPenalty is the number of unitCost, and leaves the work as it is.
const noPenalty, unitCost = 32, 32

// weigh sets the penalties of the children in focus, and the node's numbers.
func (f *frame) weigh() {
	const mostForRank, mostForDoubt = 48, 64 // in the scale of costs
	children := f.children[:f.focus()]
	leastDoubt := children[0].doubt()
	for _, c := range children[1:] {
		leastDoubt = min(leastDoubt, c.doubt())
	}
	win, lose := uint64(infinite), uint64(0)
	for i := range children {
		c := &children[i]
		penalty := unitCost + min(c.doubt()-leastDoubt, mostForDoubt)
		// First numbers hold the move's rank, which would be forgotten once the child has its own.
		if behind := int(f.moves[i].cost) - int(f.moves[0].cost); c.work > 0 && behind > 0 {
			penalty += min(behind*7/10, mostForRank)
		}
		c.penalty = uint64(cost(penalty).number())
		win, lose = min(win, c.toWin()), lose+uint64(c.win)
	}
	f.numbers = numbers{uint32(min(win, infinite-1)), uint32(min(lose, infinite-1))}
}

// doubt is the cost of the odds that the child's move loses. One number alone cannot
// tell a win with a long proof from a loss, but the easier result is the likelier.
func (c *child) doubt() int { return (eighths(c.win+c.lose) - eighths(c.win)) * 2 / 5 }

// toWin is the work that it seems to take to win by the child's move.
func (c *child) toWin() uint64 { return uint64(c.lose) * c.penalty / noPenalty }

// choose returns the child that looks nearest to losing, and its limits.
func (f *frame) choose(limit numbers) (int, numbers) {
	// A child with a worker inside costs a little more, so that workers spread
	// out. If the node looks lost it costs far more, since every child will need
	// refuting anyway and no work on another is wasted.
	const crowdedExtra, crowdedFactor = 4, 2
	crowding, overrun := uint64(0), uint64(overrunPercent)
	if f.lose < f.win {
		crowding, overrun = crowdedFactor, losingOverrunPercent
	}
	best, least, second := 0, ^uint64(0), uint64(infinite)
	for i, c := range f.children[:f.focus()] {
		cost := c.toWin()
		cost += uint64(c.busy) * (cost*crowding + crowdedExtra)
		if cost < least {
			best, least, second = i, cost, min(least, second)
		} else {
			second = min(second, cost)
		}
	}
	c := &f.children[best]
	lose := min(uint64(limit.win), second+second*overrun/100+1) * noPenalty / c.penalty
	return best, numbers{limit.lose - f.lose + c.win, max(uint32(lose), c.lose+1)}
}
