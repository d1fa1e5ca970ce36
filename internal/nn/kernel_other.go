//go:build !amd64 || purego

package nn

// kernels lists the kernels that this CPU can run, fastest first.
func kernels() []*kernel { return []*kernel{portable} }
