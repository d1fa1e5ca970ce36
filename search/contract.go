package search

import (
	"slices"

	"hexane/board"
)

// playContract passes, and so takes Black, once Black stands well enough, or
// when any further stone would give away more.
func (j *job) playContract(pos board.Position, moves []board.Move, b budget) Result {
	// Playouts misjudge the balance, so their win rates are shifted in odds.
	even := j.searcher.tuning.ContractEven
	value := func(black float64) float64 {
		return black * (1 - even) / (float64(black*(1-even)) + float64((1-black)*even))
	}
	taken := pos.After(board.Pass)
	isPass := func(m board.Move) bool { return m == board.Pass }
	named, all := slices.DeleteFunc(slices.Clone(moves), isPass), slices.DeleteFunc(pos.Legal(), isPass)
	mayPass, mayPlace := len(moves) == 0 || len(named) < len(moves), len(named) > 0 || len(moves) == 0 && len(all) > 0

	var pass Candidate
	if mayPass {
		part := b
		if mayPlace {
			part = b.split(3)
		}
		before := j.playouts
		r := j.play(question{pos: taken, budget: part, thorough: true})
		pass = Candidate{
			Move: board.Pass, Winrate: value(1 - r.Winrate), Visits: j.playouts - before,
			PV: append([]board.Move{board.Pass}, r.Candidates[0].PV...),
		}
		if !mayPlace || pass.Winrate >= 0.5 && !j.limits.Analyse {
			return resultOf([]Candidate{pass}, board.None)
		}
	}

	taken.SetToPlay(board.Black)
	stones := evenSearch{job: j, pos: taken, value: value}
	stones.find(named, all, b)
	for i := range stones.tried {
		// The opponent takes Black if it is ahead, and otherwise bargains on.
		c := &stones.tried[i]
		c.Winrate, c.PV = min(1-c.Winrate, 0.5), c.PV[:1]
	}
	slices.SortStableFunc(stones.tried, byWinrate)
	if mayPass {
		return resultOf(insert(stones.tried, pass), board.None)
	}
	return resultOf(stones.tried, board.None)
}
