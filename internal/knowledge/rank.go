package knowledge

import (
	"cmp"
	"math"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge/vc"
	"hexane/internal/support/samemath"
)

// The sizes of the ranking model: one hidden layer over each move's features.
const (
	Hidden = 32
	// Shared features describe the position, and Dense ones a move.
	Shared, Dense = 7, 2*blockSize + 4
	// Each move also has Picks categories, out of Categories in all.
	Picks, Categories = 7, firstKeys + 3
	// The outputs are a move's score, and its say in Outlook's two fields.
	Outputs = 3
)

// Model is the weights that rank moves. tools/moveorder makes them.
type Model struct {
	Shared     [Shared][Hidden]float32
	Dense      [Dense][Hidden]float32
	Categories [Categories][Hidden]float32
	Outputs    [Outputs][Hidden]float32
}

// Outlook is the model's guess at a position.
type Outlook struct {
	// Wins is the log odds that the mover wins.
	Wins float32
	// Work is the log of the number of positions that a proof will take.
	Work float32
}

// The solver searches each player's connections within these limits. The mover's
// serve mostly to rank moves, and the opponent's decide which need searching.
var (
	MoverLimits    = vc.Limits{Fulls: 1, Semis: 4, Steps: 10_000}
	OpponentLimits = vc.Limits{Fulls: 4, Semis: 16, Steps: 100_000}
)

// Rank scores the moves of the last Verdict, by cell, as log odds of being the
// best. Examine must have searched both colours' connections, and found no winner.
func (a *Analyser) Rank(toPlay board.Colour, scores []float32) Outlook {
	features, r := a.Features(toPlay), &a.ranker
	r.outputs = r.outputs[:0]
	base := Weights.Base(features)
	for i := range features.Moves {
		hidden := base
		r.outputs = append(r.outputs, Weights.Evaluate(&features.Moves[i], &hidden))
		scores[features.Moves[i].Cell] = r.outputs[i][0]
	}
	return Pool(r.outputs)
}

// Base returns the hidden layer's input from the shared features.
func (m *Model) Base(f *Features) (hidden [Hidden]float32) {
	for i, x := range &f.Shared {
		addScaled(&hidden, &m.Shared[i], x)
	}
	return hidden
}

// Evaluate turns a Base into a move's hidden layer, and returns the outputs.
func (m *Model) Evaluate(f *MoveFeatures, hidden *[Hidden]float32) (outputs [Outputs]float32) {
	for i, x := range &f.Dense {
		if x != 0 {
			addScaled(hidden, &m.Dense[i], x)
		}
	}
	for _, category := range &f.Picks {
		addScaled(hidden, &m.Categories[category], 1)
	}
	for j, x := range hidden {
		x = float32(x+float32(math.Abs(float64(x)))) / 2 // max(x, 0) with no branch
		hidden[j] = x
		outputs[0] += float32(x * m.Outputs[0][j])
		outputs[1] += float32(x * m.Outputs[1][j])
		outputs[2] += float32(x * m.Outputs[2][j])
	}
	return outputs
}

// addScaled rounds each product, so that no processor fuses it with the sum and
// searches another tree.
func addScaled(sum, w *[Hidden]float32, x float32) {
	for j := 0; j < Hidden; j += 4 {
		sum[j] += float32(x * w[j])
		sum[j+1] += float32(x * w[j+1])
		sum[j+2] += float32(x * w[j+2])
		sum[j+3] += float32(x * w[j+3])
	}
}

// Pool turns the moves' scores into shares that sum to 1, and returns the mean
// of their other outputs by those shares.
func Pool(outputs [][Outputs]float32) Outlook {
	var total float32
	var outlook Outlook
	top := outputs[0][0]
	for _, o := range outputs {
		top = max(top, o[0])
	}
	for i := range outputs {
		outputs[i][0] = float32(samemath.Exp(float64(outputs[i][0] - top)))
		total += outputs[i][0]
	}
	for i := range outputs {
		o := &outputs[i]
		o[0] /= total
		outlook.Wins += float32(o[0] * o[1])
		outlook.Work += float32(o[0] * o[2])
	}
	return outlook
}

// SortMoves puts the moves with the highest scores, by cell, first.
func SortMoves(moves []board.Move, scores []float32) {
	slices.SortFunc(moves, func(a, b board.Move) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b))
	})
}
