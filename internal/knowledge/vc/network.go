package vc

import "math"

// network is a set of resistors between two terminals, one held at a volt.
// Its first nodes are joined only to those with nearby numbers; the rest, the
// hubs, to any. That keeps the elimination nearly banded.
type network struct {
	size, firstHub int
	// matrix is the upper triangle, and ends has where each row's band ends.
	matrix []float32
	ends   []int
	volts  []float32
}

func (n *network) reset(size, firstHub int) {
	const leak = 1e-4 // keeps a region that is cut off solvable
	n.size, n.firstHub = size, firstHub
	n.matrix, n.ends, n.volts = atLeast(n.matrix, size*size), atLeast(n.ends, size), atLeast(n.volts, size)
	clear(n.matrix[:size*size])
	for i := range size {
		n.matrix[i*size+i], n.ends[i], n.volts[i] = leak, i+1, 0
	}
}

// join adds a conductance between two nodes.
func (n *network) join(i, j int, conductance float32) {
	i, j = min(i, j), max(i, j)
	n.matrix[i*n.size+i] += conductance
	n.matrix[j*n.size+j] += conductance
	n.matrix[i*n.size+j] -= conductance
	if j < n.firstHub {
		n.ends[i] = max(n.ends[i], j+1)
	}
}

// ground adds a conductance between a node and a terminal at some voltage.
func (n *network) ground(i int, conductance, volts float32) {
	n.matrix[i*n.size+i] += conductance
	n.volts[i] += float32(conductance * volts)
}

// solve sets the voltages, by Gaussian elimination.
func (n *network) solve() {
	size, volts, end := n.size, n.volts[:n.size], 0
	for i := range size {
		row := n.matrix[i*size:][:size]
		row[i] = 1 / row[i]
		end = max(end, n.ends[i])
		n.ends[i] = end
		hubs := max(n.firstHub, end)
		for j := i + 1; j < size; j++ {
			if j == end {
				if j = hubs; j == size {
					break
				}
			}
			if row[j] == 0 {
				continue
			}
			factor, below := float32(row[j]*row[i]), n.matrix[j*size:][:size]
			for k := j; k < end; k++ {
				below[k] -= float32(factor * row[k])
			}
			for k := max(j, hubs); k < size; k++ {
				below[k] -= float32(factor * row[k])
			}
			volts[j] -= float32(factor * volts[i])
		}
	}
	for i := size - 1; i >= 0; i-- {
		row, sum := n.matrix[i*size:][:size], volts[i]
		for k := max(n.firstHub, n.ends[i]); k < size; k++ {
			sum -= float32(row[k] * volts[k])
		}
		for k := n.ends[i] - 1; k > i; k-- {
			sum -= float32(row[k] * volts[k])
		}
		volts[i] = sum * row[i]
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
