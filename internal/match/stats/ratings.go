package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Table holds, at [a][b], the pairs that player a had against b, counted for a.
type Table [][]Pairs

// NewTable returns a table with no results.
func NewTable(players int) Table {
	t := make(Table, players)
	for a := range t {
		t[a] = make([]Pairs, players)
	}
	return t
}

// Add counts a pair of games between a and b, of which a won some.
func (t Table) Add(a, b, wins int) {
	t[a][b][wins]++
	t[b][a][2-wins]++
}

// Standing is how the games place a player against the anchor.
type Standing int

// The standings. Only the first gives a finite rating.
const (
	// Rated has chains of wins both to the anchor and from it.
	Rated Standing = iota
	// Above has such a chain only to the anchor, and Below only from it.
	Above
	Below
	// Unordered is linked to the anchor by games, but by no chain of wins.
	Unordered
	// Apart has not met the anchor, even through others.
	Apart
)

// Rating is a player's Elo above the anchor, with its 95% interval.
type Rating struct {
	Standing       Standing
	Elo, Low, High float64
}

// reach marks the players to which steps lead from one.
func (t Table) reach(from int, step func(Pairs) bool) []bool {
	reached := make([]bool, len(t))
	reached[from] = true
	for queue := []int{from}; len(queue) > 0; queue = queue[1:] {
		for other, pairs := range t[queue[0]] {
			if !reached[other] && step(pairs) {
				reached[other], queue = true, append(queue, other)
			}
		}
	}
	return reached
}

// standings places every player against an anchor, and lists the Rated others.
func (t Table) standings(anchor int) (all []Rating, rated []int) {
	beaten := t.reach(anchor, func(p Pairs) bool { return p.Wins() > 0 })
	beating := t.reach(anchor, func(p Pairs) bool { return p.Wins() < 2*p.Count() })
	met := t.reach(anchor, func(p Pairs) bool { return p.Count() > 0 })
	all = make([]Rating, len(t))
	for i := range all {
		switch {
		case i == anchor:
		case beaten[i] && beating[i]:
			rated = append(rated, i)
		case beating[i]:
			all[i].Standing = Above
		case beaten[i]:
			all[i].Standing = Below
		case met[i]:
			all[i].Standing = Unordered
		default:
			all[i].Standing = Apart
		}
	}
	return all, rated
}

// BestAnchor returns the first of the players against whom most can be rated.
func (t Table) BestAnchor() (best int) {
	most := 0
	for anchor := range t {
		if _, rated := t.standings(anchor); len(rated) > most {
			best, most = anchor, len(rated)
		}
	}
	return best
}

// Fit rates the players by maximum likelihood in the Bradley-Terry model, which
// is Elo's. The maximum is finite only among players with chains of wins both
// ways (Ford, 1957), and the games against others add nothing to it.
func (t Table) Fit(anchor int) []Rating {
	const eloPerLogit, z95 = 400 / math.Ln10, 1.959964
	ratings, rated := t.standings(anchor)
	if rated == nil {
		return ratings
	}
	players := append(rated, anchor) // last, so that its strength is not among the unknowns
	group := NewTable(len(players))
	for i, a := range players {
		for j, b := range players {
			group[i][j] = t[a][b]
		}
	}
	strengths, covariance := group.maximise()
	spread := group.dispersion(strengths)
	for i, player := range rated {
		elo, margin := eloPerLogit*strengths[i], eloPerLogit*z95*math.Sqrt(spread*covariance.At(i, i))
		ratings[player] = Rating{Rated, elo, elo - margin, elo + margin}
	}
	return ratings
}

func winChance(lead float64) float64 { return 1 / (1 + math.Exp(-lead)) }

// maximise returns the strengths in logits, the last held at 0, and their
// covariance were all games independent. It uses Newton's method.
func (t Table) maximise() (strengths []float64, covariance *mat.SymDense) {
	const mostSteps, longestStep, settled = 1000, 1, 1e-7
	unknowns := len(t) - 1
	strengths, covariance = make([]float64, len(t)), new(mat.SymDense)
	var factors mat.Cholesky
	for range mostSteps {
		slope, information := mat.NewVecDense(unknowns, nil), mat.NewSymDense(unknowns, nil)
		for a := range unknowns {
			for b, pairs := range t[a] {
				games, chance := float64(2*pairs.Count()), winChance(strengths[a]-strengths[b])
				variance := games * chance * (1 - chance)
				slope.SetVec(a, slope.AtVec(a)+float64(pairs.Wins())-games*chance)
				if information.SetSym(a, a, information.At(a, a)+variance); b > a && b < unknowns {
					information.SetSym(a, b, -variance)
				}
			}
		}
		// The chains of wins make the matrix positive definite.
		var step mat.VecDense
		factors.Factorize(information)
		_ = factors.SolveVecTo(&step, slope)
		// A step that changes no difference by over a logit cannot overshoot.
		moves := append(step.RawVector().Data, 0)
		length := slices.Max(moves) - slices.Min(moves)
		for a := range unknowns {
			strengths[a] += moves[a] / max(length/longestStep, 1)
		}
		if length < settled {
			break
		}
	}
	_ = factors.InverseTo(covariance)
	return strengths, covariance
}

// dispersion returns the variance of the pairs' results, as a share of what
// independent games would give. An opening that favours one colour lowers it.
// A few imagined pairs of independent games keep it from 0.
func (t Table) dispersion(strengths []float64) float64 {
	const imagined = 2 // the variance of four even pairs
	var seen, expected, count float64
	for a := range t {
		for b, pairs := range t[a][:a] {
			chance := winChance(strengths[a] - strengths[b])
			for wins, n := range pairs {
				seen += float64(n) * math.Pow(float64(wins)-2*chance, 2)
			}
			expected += float64(pairs.Count()) * 2 * chance * (1 - chance)
			count += float64(pairs.Count())
		}
	}
	// Each fitted strength has used up one pair's worth of the scatter.
	return (seen + imagined) / (expected*(1-float64(len(t)-1)/count) + imagined)
}
