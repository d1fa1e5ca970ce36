package puct

import (
	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/support/samemath"
)

// One evaluation is about twice too sure, and a mean of many is drawn towards a half, the more so
// the smaller the board. So a logit is reported times a factor, fitted to the results of self-play,
// that grows with the root's visits and falls as the cube root of the cells.
const (
	fullFactor    = 8.3
	visitsForHalf = 5
	fewestCells   = 81 // smaller boards are proven too soon for a fit
)

// leastOpen is the least win rate of an open move: only a proof may read as 0.0% or 100.0%.
const leastOpen = 1e-3

// Unsearched returns the chance of winning that one evaluation stands for. It reads as
// a move's would after the first simulation, which is the root's second visit.
func Unsearched(e nn.Evaluation, cells int) float64 {
	if e.Winner != board.None {
		return float64(e.Winrate)
	}
	return calibrate(float64(e.Winrate), logitFactor(2, cells))
}

func logitFactor(rootVisits int32, cells int) float64 {
	cubeRoot := samemath.Exp(samemath.Log(float64(max(cells, fewestCells))) / 3)
	return fullFactor / cubeRoot * float64(rootVisits) / (float64(rootVisits) + visitsForHalf)
}

// calibrate turns a mean of the tree into a chance of winning. It keeps the order of the root's moves.
func calibrate(mean, factor float64) float64 {
	if mean <= 0 || mean >= 1 {
		return min(max(mean, leastOpen), 1-leastOpen)
	}
	odds := samemath.Exp(min(max(factor*samemath.Log(mean/(1-mean)), -30), 30))
	// Squeezed and not cut off, so that sure moves still differ.
	return leastOpen + float64((1-2*leastOpen)*odds/(1+odds))
}
