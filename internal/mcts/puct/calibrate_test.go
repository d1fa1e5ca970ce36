package puct

import (
	"math"
	"testing"

	"hexane/board"
	"hexane/internal/nn"
)

func TestCalibrationTempersOneEvaluationAndEmboldensManyOnSmallBoardsMost(t *testing.T) {
	for _, c := range []struct {
		visits int32
		side   int
		want   float64
	}{{2, 11, 0.660}, {1000, 11, 0.909}, {1000, 19, 0.832}, {1000, 9, 0.933}, {1000, 4, 0.933}} {
		if got := calibrate(0.8, logitFactor(c.visits, c.side*c.side)); math.Abs(got-c.want) > 0.002 {
			t.Errorf("side %d, %d visits: 80%% reads as %.3f, want %.3f", c.side, c.visits, got, c.want)
		}
	}
}

func TestCalibrationKeepsOrderAndSymmetryAndClaimsNoProof(t *testing.T) {
	for _, visits := range []int32{1, 10, math.MaxInt32} {
		below, factor := 0.0, logitFactor(visits, 121)
		for i := range 1001 {
			mean := float64(i) / 1000
			got, other := calibrate(mean, factor), calibrate(1-mean, factor)
			if got <= below || got < 0.0009 || math.Abs(got+other-1) > 1e-6 {
				t.Fatalf("%d visits: %v reads as %v, after %v, and as %v for the opponent", visits, mean, got, below, other)
			}
			below = got
		}
	}
}

func TestOneEvaluationIsTemperedUnlessItSeesTheWin(t *testing.T) {
	guess, win := Unsearched(nn.Evaluation{Winrate: 0.8}, 121), Unsearched(nn.Evaluation{Winrate: 1, Winner: board.Black}, 121)
	if math.Abs(guess-0.660) > 0.002 || win != 1 {
		t.Errorf("80%% reads as %.3f, and a win as %.3f", guess, win)
	}
}
