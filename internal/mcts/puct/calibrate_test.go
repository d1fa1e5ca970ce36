package puct

import (
	"math"
	"testing"
)

func TestCalibrationTempersOneEvaluationAndEmboldensMany(t *testing.T) {
	if few, many := calibrate(0.8, 2), calibrate(0.8, 1000); math.Abs(few-0.649) > 0.002 || math.Abs(many-0.894) > 0.002 {
		t.Errorf("80%% reads as %.3f after 2 visits and %.3f after 1,000", few, many)
	}
}

func TestCalibrationKeepsOrderAndSymmetryAndClaimsNoProof(t *testing.T) {
	for _, visits := range []int32{1, 10, math.MaxInt32} {
		below := 0.0
		for i := range 1001 {
			mean := float64(i) / 1000
			got, other := calibrate(mean, visits), calibrate(1-mean, visits)
			if got <= below || got < 0.0009 || math.Abs(got+other-1) > 1e-6 {
				t.Fatalf("%d visits: %v reads as %v, after %v, and as %v for the opponent", visits, mean, got, below, other)
			}
			below = got
		}
	}
}
