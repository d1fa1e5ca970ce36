package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"hexane/internal/knowledge"
)

type row = [knowledge.Hidden]float32

func layers(m *knowledge.Model) [4][]row {
	return [4][]row{m.Shared[:], m.Dense[:], m.Categories[:], m.Outputs[:]}
}

const (
	batch        = 128
	learningRate = 0.012
	weightDecay  = 0.02
	// The ranking matters more than the two guesses that share its hidden layer.
	winsWeight, workWeight = 0.7, 0.15
)

// trainer fits a model by AdamW.
type trainer struct {
	model, gradient, mean, variance knowledge.Model
	hidden                          []row
	outputs                         [][knowledge.Outputs]float32
	tally
}

// tally sums the losses over some examples.
type tally struct{ examples, wins, firsts, moveLoss, winsLoss, workLoss float64 }

// fit trains a new model, and reports its losses on the last examples, which it
// holds out. They come from games of their own, but for one.
func fit(random *rand.Rand, examples []example, epochs int) (*knowledge.Model, string) {
	t := new(trainer)
	for _, layer := range layers(&t.model) {
		for i := range layer {
			for j := range layer[i] {
				layer[i][j] = float32(random.NormFloat64()) * 0.1
			}
		}
	}
	training := len(examples) * 19 / 20
	for epoch := range epochs {
		for n, i := range random.Perm(training) {
			if t.learn(&examples[i]); n%batch == batch-1 {
				t.step(learningRate * (1 - float32(epoch*training+n)/float32(epochs*training)))
			}
		}
	}
	t.tally = tally{}
	for i := training; i < len(examples); i++ {
		t.learn(&examples[i])
	}
	return &t.model, fmt.Sprintf("winning move first %.1f%%, losses: move %.3f, winner %.3f, work %.3f",
		100*t.firsts/t.wins, t.moveLoss/t.wins, t.winsLoss/t.examples, t.workLoss/t.examples)
}

// learn adds an example's gradient and losses.
func (t *trainer) learn(e *example) {
	base := t.model.Base(&e.Features)
	t.hidden, t.outputs = t.hidden[:0], t.outputs[:0]
	first := 0
	for i := range e.Moves {
		t.hidden = append(t.hidden, base)
		t.outputs = append(t.outputs, t.model.Evaluate(&e.Moves[i], &t.hidden[i]))
		if t.outputs[i][0] > t.outputs[first][0] {
			first = i
		}
	}
	outlook := knowledge.Pool(t.outputs)
	winsError := float32(1 / (1 + math.Exp(-float64(outlook.Wins))))
	workError := outlook.Work - e.logWork
	if e.best >= 0 {
		winsError--
		t.wins++
		t.moveLoss -= math.Log(float64(t.outputs[e.best][0]))
		if first == e.best {
			t.firsts++
		}
	}
	t.examples++
	t.winsLoss -= math.Log(1 - math.Abs(float64(winsError)))
	t.workLoss += float64(workError * workError)

	var shared row
	for i := range e.Moves {
		share := t.outputs[i][0]
		errors := [knowledge.Outputs]float32{0, winsWeight * winsError * share, workWeight * workError * share}
		if i == e.best {
			errors[0] = share - 1
		} else if share < 0.003 {
			continue // too little to be worth the time
		} else if e.best >= 0 {
			errors[0] = share
		}
		back := t.backward(&e.Moves[i], &t.hidden[i], errors)
		accumulate(&shared, &back, 1)
	}
	for i, x := range e.Shared {
		accumulate(&t.gradient.Shared[i], &shared, x)
	}
}

// backward adds one move's gradient, and returns that of its hidden layer's input.
func (t *trainer) backward(m *knowledge.MoveFeatures, hidden *row, errors [knowledge.Outputs]float32) (back row) {
	for k, err := range errors {
		accumulate(&t.gradient.Outputs[k], hidden, err)
		accumulate(&back, &t.model.Outputs[k], err)
	}
	for j, x := range hidden {
		if x == 0 {
			back[j] = 0
		}
	}
	for i, x := range &m.Dense {
		if x != 0 {
			accumulate(&t.gradient.Dense[i], &back, x)
		}
	}
	for _, category := range m.Picks {
		accumulate(&t.gradient.Categories[category], &back, 1)
	}
	return back
}

func accumulate(sum, values *row, scale float32) {
	for j, x := range values {
		sum[j] += scale * x
	}
}

func (t *trainer) step(rate float32) {
	gradients, means, variances := layers(&t.gradient), layers(&t.mean), layers(&t.variance)
	for l, layer := range layers(&t.model) {
		for i := range layer {
			for j, g := range &gradients[l][i] {
				g += 1e-9 // keeps the averages of unused weights from going denormal, which is slow
				mean, variance := &means[l][i][j], &variances[l][i][j]
				*mean += 0.1 * (g - *mean)
				*variance += 0.01 * (g*g - *variance)
				layer[i][j] -= rate * (*mean/(float32(math.Sqrt(float64(*variance)))+0.05) + weightDecay*layer[i][j])
			}
		}
	}
	t.gradient = knowledge.Model{}
}
