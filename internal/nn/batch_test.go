package nn

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
)

// The network here is a stand-in that answers with parts of its inputs, so each
// evaluation shows whether it got its own answer, cell by cell.
func TestBatcherAnswersEachCaller(t *testing.T) {
	const callersPerShape, echoed = 5, 24
	names := [][2]string{{"hex", "7"}, {"hex", "7x6"}, {"rectangle", "6x7"}}
	batcher, random := NewBatcher(), rand.New(rand.NewPCG(6, 6))
	var callers sync.WaitGroup
	for _, name := range slices.Repeat(names, callersPerShape) {
		shape := mustShape(t, name[0], name[1])
		pos, stones := scatter(shape, 2+random.IntN(2), random)
		callers.Go(func() {
			sampler := NewSampler(shape, pos.ToPlay(), false)
			planes := make([]uint8, sampler.Places()*Planes)
			sampler.Encode(stones, planes)
			got := batcher.Evaluator(shape).Evaluate(stones, pos.ToPlay())
			if got.Winrate != float32(bytes.Count(planes, []byte{0})) || len(got.Choices) != len(pos.Legal()) {
				t.Errorf("another position's answer for\n%s", pos)
			}
			for _, choice := range got.Choices {
				if choice.Logit != float32(planes[sampler.Place(choice.Move)*Planes+echoed]) {
					t.Errorf("another cell's logit for %s", shape.Name(choice.Move))
				}
			}
		})
	}
	for left := len(names) * callersPerShape; left > 0; {
		batch := batcher.Next()
		var outputs []float32
		for i := range batch.Len() {
			outputs = append(outputs, float32(bytes.Count(batch.Inputs(i), []byte{0})))
			for place := range batch.Places() {
				outputs = append(outputs, float32(batch.Inputs(i)[place*Planes+echoed]))
			}
		}
		batch.Answer(outputs)
		left -= batch.Len()
	}
	callers.Wait()
}
