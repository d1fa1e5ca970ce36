package analysis

import (
	"cmp"
	"context"
	"iter"
	"math"
	"strings"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/search"
)

// evenWithin is how far from 50% the win rate of an even opening may be: at
// first, and once those have run out.
var evenWithin = []float64{0.05, 0.15}

const (
	// mostUneven is how many candidates in a row may fail before the rest are
	// given up.
	mostUneven = 1000
	// A first look costs one evaluation of the network or, where there is none,
	// firstLookPlayouts. The search that follows has one of the other budgets.
	firstLookPlayouts   = 1000
	evenNetworkPlayouts = 16
	evenRandomPlayouts  = 5000
)

// EvenOpenings yields, as move lists, the candidates that the engine rates from
// 45% to 55% both at a first look and after a search. It then reads them again
// for those from 35% to 65%. Limits that set no time or playouts give a short
// search, which repeats exactly on one seeded thread.
func EvenOpenings(ctx context.Context, options search.Options, shape *board.Shape, candidates iter.Seq[[]board.Move],
	limits search.Limits,
) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		judge, taken := newEvenJudge(options, shape, limits), map[string]bool{}
		for _, within := range evenWithin {
			misses := 0
			for moves := range candidates {
				opening := strings.Join(shape.Names(moves), " ")
				if taken[opening] {
					continue
				}
				even, err := judge.isEven(ctx, moves, within)
				if err = cmp.Or(err, ctx.Err()); err != nil {
					yield("", err)
					return
				}
				if even {
					if taken[opening], misses = true, 0; !yield(opening, nil) {
						return
					}
				} else if misses++; misses == mostUneven {
					break
				}
			}
		}
	}
}

type evenJudge struct {
	searcher *search.Searcher
	shape    *board.Shape
	network  bool
	limits   search.Limits
}

func newEvenJudge(options search.Options, shape *board.Shape, limits search.Limits) evenJudge {
	j := evenJudge{searcher: search.New(options), shape: shape, network: options.Evaluator != search.Playouts && nn.Supports(shape)}
	j.limits = search.Limits{MoveTime: limits.MoveTime, Playouts: limits.Playouts, Analyse: true}
	if limits.MoveTime == 0 && limits.Playouts == 0 {
		if j.limits.Playouts = evenRandomPlayouts; j.network {
			j.limits.Playouts = evenNetworkPlayouts
		}
	}
	return j
}

func (j evenJudge) isEven(ctx context.Context, moves []board.Move, within float64) (bool, error) {
	pos := board.New(j.shape)
	for _, move := range moves {
		pos = pos.After(move)
	}
	winrate, err := j.firstLook(ctx, pos)
	if err != nil || math.Abs(winrate-0.5) > within {
		return false, err
	}
	r, err := j.searcher.Search(ctx, pos, j.limits)
	return r.Proven == board.None && math.Abs(r.Winrate-0.5) <= within, err
}

func (j evenJudge) firstLook(ctx context.Context, pos board.Position) (winrate float64, err error) {
	if j.network {
		winrate, _, err = j.searcher.Judge(pos)
		return winrate, err
	}
	r, err := j.searcher.Search(ctx, pos, search.Limits{Playouts: firstLookPlayouts, Analyse: true})
	return r.Winrate, err
}
