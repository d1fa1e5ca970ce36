package template

import (
	"context"
	"slices"

	"hexane/board"
	"hexane/internal/dfpn"
	"hexane/internal/knowledge/cellset"
	"hexane/internal/support/memory"
)

// prover asks whether one template's stone connects through various cells.
type prover struct {
	Template
	ctx  context.Context
	host *host
	// hex solves the question as a game of Hex. Where it cannot be put as one,
	// plain solves it by its rule alone, which is far slower.
	hex, plain  *dfpn.Solver
	nodes, most int64
	stopped     bool
}

// outcome is the answer for one set of cells.
type outcome struct {
	known, connects bool
	carrier         []board.Move
	cut             board.Move
}

func newProver(ctx context.Context, t Template, options dfpn.Options, nodes int64) *prover {
	if options.Memory == 0 {
		options.Memory = memory.Default
	}
	options.Memory = max(options.Memory/2, 1)
	p := &prover{Template: t, ctx: ctx, host: newHost(t), hex: dfpn.New(options), most: nodes}
	options.Judge = t.judge
	p.plain = dfpn.New(options)
	return p
}

func (p *prover) prove(cells []board.Move) outcome {
	if game, fits := p.host.embed(cells); fits {
		return p.solve(p.hex, game, cells, p.host.cell)
	}
	// The cells behind the stone are in the way, and are seldom needed.
	near := p.withinReach(cells)
	if game, fits := p.host.embed(near); fits {
		if o := p.solve(p.hex, game, near, p.host.cell); o.connects {
			return o
		}
	}
	game := p.Position
	for _, cell := range game.Legal() {
		if !slices.Contains(cells, cell) {
			_ = game.Set(cell, p.Owner().Opponent())
		}
	}
	game.SetToPlay(p.Owner().Opponent())
	return p.solve(p.plain, game, cells, func(cell board.Move) board.Move { return cell })
}

// solve takes a game with the opponent to play, in which each cell has its image.
func (p *prover) solve(solver *dfpn.Solver, game board.Position, cells []board.Move, image func(board.Move) board.Move) outcome {
	var limits dfpn.Limits
	if p.most > 0 {
		limits.Nodes = p.most - p.nodes
		p.stopped = p.stopped || limits.Nodes <= 0
	}
	o := outcome{cut: board.NoMove}
	if p.stopped {
		return o
	}
	r := solver.Solve(p.ctx, game, limits)
	o.known, o.connects = r.Winner != board.None, r.Winner == game.ToPlay().Opponent()
	p.nodes, p.stopped = p.nodes+r.Nodes, !o.known
	for _, cell := range cells {
		if !image(cell).IsCell() {
			continue
		}
		if o.connects && r.Proof.Has(image(cell)) {
			o.carrier = append(o.carrier, cell)
		} else if !o.connects && image(cell) == r.Move {
			o.cut = cell
		}
	}
	return o
}

// judge is the rule of the template as a game: its owner wins by joining the
// stone to the side or the other stone, and loses once that cannot be done.
func (t Template) judge(pos board.Position) board.Colour {
	shape, owner := pos.Shape(), t.Owner()
	reaches := func(allowed func(board.Move) bool) bool {
		reached := flood(shape, []board.Move{t.Stone}, allowed)
		if t.Side == NoSide {
			return reached.Has(t.To)
		}
		return slices.ContainsFunc(shape.Rules().Borders[t.Side].Cells, reached.Has)
	}
	switch {
	case reaches(func(cell board.Move) bool { return pos.At(cell) == owner }):
		return owner
	case reaches(func(cell board.Move) bool { return pos.At(cell) != owner.Opponent() }):
		return board.None
	}
	return owner.Opponent()
}

// flood returns some cells and all that they reach through allowed ones.
func flood(shape *board.Shape, from []board.Move, allowed func(board.Move) bool) (reached cellset.Set) {
	queue := slices.Clone(from)
	for _, cell := range from {
		reached.Add(cell)
	}
	for i := 0; i < len(queue); i++ {
		for _, near := range shape.Neighbours(queue[i]) {
			if near.IsCell() && !reached.Has(near) && allowed(near) {
				reached.Add(near)
				queue = append(queue, near)
			}
		}
	}
	return reached
}
