package knowledge

import (
	"math"

	"hexane/board"
)

// circuit treats a colour's game as a network of resistors between its sides,
// after Shannon: its stones conduct well, empty cells badly, the opponent's not
// at all. A cell that carries much of the current matters to that colour.
type circuit struct {
	shape *board.Shape
	// band is the furthest that a neighbour's number lies from a cell's, plus 1.
	band int
	// later has each cell's neighbours with greater numbers.
	later [][]board.Move
	// matrix has a row of band values for each cell, from the diagonal on.
	matrix []float32
	// flow is the share of the current through each cell, and volts its voltage.
	flow, volts [3][]float32
	// current is the whole current at one volt.
	current [3]float32
}

// conductance is indexed by how many of two neighbours hold the colour's stone.
var conductance = [3]float32{0.5, 1, 50}

func newCircuit(shape *board.Shape) circuit {
	n := shape.Cells()
	c := circuit{shape: shape, band: 1, later: make([][]board.Move, n)}
	for cell := range board.Move(n) {
		for _, near := range shape.Neighbours(cell) {
			if near > cell {
				c.later[cell], c.band = append(c.later[cell], near), max(c.band, int(near-cell)+1)
			}
		}
	}
	c.matrix = make([]float32, (n+c.band)*c.band)
	for colour := board.Black; colour <= board.White; colour++ {
		c.flow[colour], c.volts[colour] = make([]float32, n), make([]float32, n+c.band)
	}
	return c
}

func (c *circuit) solve(stones []board.Colour, colour board.Colour) {
	const leak = 1e-4 // keeps a region that is cut off solvable
	var own [3]int
	own[colour] = 1
	opponent, volts, flow := colour.Opponent(), c.volts[colour], c.flow[colour]
	source, drain := sides(c.shape, colour)
	clear(c.matrix)
	clear(volts)
	clear(flow)
	for cell, stone := range stones {
		row := c.matrix[cell*c.band:]
		if row[0] += leak; stone == opponent {
			continue
		}
		if c.shape.Touches(board.Move(cell))&drain != 0 {
			row[0] += conductance[1+own[stone]]
		}
		for _, near := range c.later[cell] {
			if stones[near] != opponent {
				g := conductance[own[stone]+own[stones[near]]]
				row[0] += g
				row[int(near)-cell] = -g
				c.matrix[int(near)*c.band] += g
			}
		}
	}
	for _, cell := range source {
		if stones[cell] != opponent {
			volts[cell] = conductance[1+own[stones[cell]]]
			c.matrix[int(cell)*c.band] += volts[cell]
		}
	}
	c.eliminate(volts, len(stones))

	total := float32(leak)
	for _, cell := range source {
		if stones[cell] != opponent {
			flow[cell] = conductance[1+own[stones[cell]]] * abs(1-volts[cell])
			total += flow[cell]
		}
	}
	for cell, stone := range stones {
		if stone == opponent {
			continue
		}
		if c.shape.Touches(board.Move(cell))&drain != 0 {
			flow[cell] += conductance[1+own[stone]] * volts[cell]
		}
		for _, near := range c.later[cell] {
			if stones[near] != opponent {
				current := conductance[own[stone]+own[stones[near]]] * abs(volts[cell]-volts[near])
				flow[cell] += current
				flow[near] += current
			}
		}
		flow[cell] /= 2 * total
	}
	c.current[colour] = total
}

// eliminate solves the banded symmetric system, turning the currents fed in
// into voltages.
func (c *circuit) eliminate(volts []float32, n int) {
	band := c.band
	for i := range n {
		row := c.matrix[i*band : (i+1)*band]
		row[0] = 1 / row[0]
		for j := 1; j < len(row); j++ {
			if row[j] == 0 {
				continue
			}
			factor, tail := row[j]*row[0], row[j:]
			below := c.matrix[(i+j)*band:][:len(tail)]
			for k, x := range tail {
				below[k] -= factor * x
			}
			volts[i+j] -= factor * volts[i]
		}
	}
	for i := n - 1; i >= 0; i-- {
		row := c.matrix[i*band : (i+1)*band]
		sum, rest := volts[i], volts[i:][:len(row)]
		for j := len(row) - 1; j > 0; j-- {
			sum -= row[j] * rest[j]
		}
		volts[i] = sum * row[0]
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
