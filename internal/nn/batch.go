package nn

import (
	"sync"

	"hexane/board"
	"hexane/internal/nn/features"
)

// Batcher is a [Backend] for a network that runs elsewhere, such as on a GPU.
// Each evaluation waits until someone has taken it with Next and answered it.
type Batcher struct {
	mu      sync.Mutex
	arrived sync.Cond
	waiting map[Layout][]*request
}

// NewBatcher returns a Batcher with nothing waiting.
func NewBatcher() *Batcher {
	b := &Batcher{waiting: map[Layout][]*request{}}
	b.arrived.L = &b.mu
	return b
}

// Evaluator implements [Backend].
func (b *Batcher) Evaluator(shape *board.Shape) Evaluator {
	return newEvaluator(shape, func(toPlay board.Colour) (*features.Encoder, runner) {
		s := NewSampler(shape, toPlay, false)
		return s.encoder, &request{
			batcher: b, sampler: s, answered: make(chan struct{}, 1),
			planes: make([]uint8, s.Places()*Planes), outputs: make([]float32, 1+s.Places()),
		}
	})
}

// request is one evaluator's place in the queue.
type request struct {
	batcher  *Batcher
	sampler  *Sampler
	planes   []uint8
	outputs  []float32
	answered chan struct{}
}

func (r *request) run(*features.Encoder) float32 {
	r.sampler.encodeLoaded(r.planes)
	b, layout := r.batcher, r.sampler.Layout
	b.mu.Lock()
	b.waiting[layout] = append(b.waiting[layout], r)
	b.mu.Unlock()
	b.arrived.Signal()
	<-r.answered
	return r.outputs[0]
}

func (r *request) logit(i int) float32 {
	return r.outputs[1+r.sampler.Place(r.sampler.encoder.Cells[i])]
}

// Batch is some positions that share a layout.
type Batch struct {
	Layout
	requests []*request
}

// Next waits for positions, and takes all those of the commonest layout.
func (b *Batcher) Next() *Batch {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.waiting) == 0 {
		b.arrived.Wait()
	}
	batch := &Batch{}
	for layout, requests := range b.waiting {
		if len(requests) > len(batch.requests) {
			batch.Layout, batch.requests = layout, requests
		}
	}
	delete(b.waiting, batch.Layout)
	return batch
}

// Len returns the number of positions.
func (b *Batch) Len() int { return len(b.requests) }

// Inputs returns the planes of the i-th position, by place.
func (b *Batch) Inputs(i int) []uint8 { return b.requests[i].planes }

// Answer takes, for each position in turn, the win rate and then the policy
// logit of each place, and lets the evaluations return.
func (b *Batch) Answer(outputs []float32) {
	for _, r := range b.requests {
		outputs = outputs[copy(r.outputs, outputs):]
		r.answered <- struct{}{}
	}
}
