// Command nn generates the network's kernels. Each has a twin in pure Go in
// internal/nn/kernel that says what it computes.
package main

import . "github.com/mmcloughlin/avo/build"

func main() {
	ConstraintExpr("!purego")
	convolveAVX512()
	narrow := narrowAVX2()
	convolveAVX2(narrow)
	fold()
	unfold(narrow)
	pool()
	weigh()
	sweep()
	count()
	Generate()
}
