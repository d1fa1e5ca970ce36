// Package samemath has functions that give the same bits on every machine.
// Those of package math do not: some are in assembly, and on Arm the compiler
// fuses a multiplication with the addition after it. Each conversion to float64
// here forbids that.
package samemath

import "math"

// Exp returns e**x, within a few parts in 10**15.
func Exp(x float64) float64 {
	const ln2High, ln2Low, limit = 0x1.62e42fee00000p-1, math.Ln2 - 0x1.62e42fee00000p-1, 800
	x = min(max(x, -limit), limit)
	twos := math.RoundToEven(x * math.Log2E)
	rest := x - float64(twos*ln2High) - float64(twos*ln2Low)
	return math.Ldexp(polynomial(expSeries[:], rest), int(twos))
}

var expSeries = [...]float64{
	1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
	1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
}

// Log returns the natural logarithm of x, within a few parts in 10**15.
func Log(x float64) float64 {
	if !(x > 0) || math.IsInf(x, 1) {
		return math.Log(x)
	}
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = fraction+fraction, twos-1
	}
	s := (fraction - 1) / (fraction + 1)
	return float64(float64(twos)*math.Ln2) + float64(s*polynomial(logSeries[:], s*s))
}

// logSeries is that of 2 atanh(s)/s, in s squared.
var logSeries = [...]float64{2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13, 2.0 / 11, 2.0 / 9, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2}

// polynomial takes the coefficient of the highest power first.
func polynomial(coefficients []float64, x float64) float64 {
	sum := coefficients[0]
	for _, c := range coefficients[1:] {
		sum = float64(sum*x) + c
	}
	return sum
}
