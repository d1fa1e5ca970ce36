package puct

import "hexane/internal/support/samemath"

// One evaluation is about twice too sure, and a mean of many is drawn towards a half. So a logit is
// reported times a factor that grows with the root's visits, fitted to the results of self-play.
const (
	fullFactor    = 1.55
	visitsForHalf = 5
	leastOpen     = 1e-3 // only a proof may read as 0.0% or 100.0%
)

// calibrate turns a mean of the tree into a chance of winning. It keeps the order of the root's moves.
func calibrate(mean float64, rootVisits int32) float64 {
	if mean <= 0 || mean >= 1 {
		return min(max(mean, leastOpen), 1-leastOpen)
	}
	factor := fullFactor * float64(rootVisits) / (float64(rootVisits) + visitsForHalf)
	odds := samemath.Exp(min(max(factor*samemath.Log(mean/(1-mean)), -30), 30))
	// Squeezed and not cut off, so that sure moves still differ.
	return leastOpen + float64((1-2*leastOpen)*odds/(1+odds))
}
