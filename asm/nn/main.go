// Command nn generates the network's kernels. Each has a twin in pure Go in
// internal/nn that says what it computes.
package main

import . "github.com/mmcloughlin/avo/build"

//go:generate go run . -out ../../internal/nn/kernels_amd64.s -stubs ../../internal/nn/stubs_amd64.go -pkg nn

func main() {
	ConstraintExpr("!purego")
	convolveVNNI()
	convolveAVX2()
	sweep()
	count()
	Generate()
}
