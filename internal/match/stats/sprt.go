package stats

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// SPRT is Wald's sequential probability ratio test of "the difference is
// Elo0" (H0) against "it is Elo1" (H1), on profile likelihoods. Alpha is the
// chance of accepting H1 under H0, and Beta the reverse.
type SPRT struct {
	Elo0  float64 `json:"elo0"`
	Elo1  float64 `json:"elo1"`
	Alpha float64 `json:"alpha"`
	Beta  float64 `json:"beta"`
}

// Verdict is the state of a test.
type Verdict string

// The verdicts.
const (
	Inconclusive Verdict = "inconclusive"
	AcceptH0     Verdict = "H0"
	AcceptH1     Verdict = "H1"
)

// ParseSPRT reads "ELO0,ELO1" or "ELO0,ELO1,ALPHA,BETA". The error rates are
// 0.05 unless given.
func ParseSPRT(text string) (SPRT, error) {
	test := SPRT{Alpha: 0.05, Beta: 0.05}
	fields := strings.Split(text, ",")
	ok := len(fields) == 2 || len(fields) == 4
	for i, into := range []*float64{&test.Elo0, &test.Elo1, &test.Alpha, &test.Beta} {
		if ok && i < len(fields) {
			var err error
			*into, err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64)
			ok = err == nil
		}
	}
	if !ok || !test.Valid() {
		return SPRT{}, fmt.Errorf("bad SPRT %.40q: want ELO0,ELO1[,ALPHA,BETA] with "+
			"-1000 <= ELO0 < ELO1 <= 1000 and error rates between 0 and 0.5", text)
	}
	return test, nil
}

// Valid reports whether the numbers describe a test.
func (t SPRT) Valid() bool {
	return -1000 <= t.Elo0 && t.Elo0 < t.Elo1 && t.Elo1 <= 1000 &&
		min(t.Alpha, t.Beta) > 0 && max(t.Alpha, t.Beta) < 0.5
}

// Bounds returns the log-likelihood ratios at which H0 and H1 are accepted.
func (t SPRT) Bounds() (lower, upper float64) {
	return math.Log(t.Beta / (1 - t.Alpha)), math.Log((1 - t.Beta) / t.Alpha)
}

// Judge returns the log-likelihood ratio of H1 to H0, and what it means. Call
// it after each pair, and stop at the first verdict that is not Inconclusive.
func (t SPRT) Judge(p Pairs) (llr float64, verdict Verdict) {
	llr = p.logLikelihood(scoreOf(t.Elo1)) - p.logLikelihood(scoreOf(t.Elo0))
	switch lower, upper := t.Bounds(); {
	case llr <= lower:
		return llr, AcceptH0
	case llr >= upper:
		return llr, AcceptH1
	}
	return llr, Inconclusive
}
