package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"

	"hexane/board"
	"hexane/internal/terminal"
	"hexane/solve"
)

func (c *solveCommand) print(out io.Writer, game inputGame, result solve.Result) error {
	if c.json {
		return writeSolutionJSON(out, game.position, result)
	}
	_, err := io.WriteString(out, c.describe(terminal.For(out), game, result))
	return err
}

func writeSolutionJSON(out io.Writer, pos board.Position, r solve.Result) error {
	shape := pos.Shape()
	var winner any
	if r.Winner != board.None {
		winner = r.Winner.String()
	}
	return json.NewEncoder(out).Encode(struct {
		Game     string   `json:"game"`
		Size     string   `json:"size"`
		ToPlay   string   `json:"to_play"`
		Winner   any      `json:"winner"`
		Winning  []string `json:"winning"`
		Unsolved []string `json:"unsolved"`
		PV       []string `json:"pv"`
		Nodes    int64    `json:"nodes"`
		Seconds  float64  `json:"seconds"`
	}{
		shape.Game(), shape.Size(), pos.ToPlay().String(), winner, shape.Names(r.Winning),
		shape.Names(r.Unsolved), shape.Names(r.PV), r.Nodes, r.Elapsed.Seconds(),
	})
}

func (c *solveCommand) describe(screen terminal.Screen, game inputGame, r solve.Result) string {
	var text strings.Builder
	pos, shape := game.position, game.position.Shape()
	list := func(label string, moves []board.Move) {
		if len(moves) > 0 {
			fmt.Fprintf(&text, "%s: %s\n", label, strings.Join(shape.Names(moves), " "))
		}
	}
	if game.batch {
		text.WriteString(game.name + "\n")
	}
	marks := map[board.Move]terminal.Mark{}
	for _, m := range r.Winning {
		marks[m] = terminal.Mark{Symbol: "*", Style: terminal.Good}
	}
	if c.all {
		for _, m := range r.Unsolved {
			marks[m] = terminal.Mark{Symbol: "?", Style: terminal.Uncertain}
		}
	}
	fmt.Fprintf(&text, "%s, %s to play\n%s\n", game.board(), pos.ToPlay(), screen.Draw(pos, marks))
	switch {
	case pos.Winner() != board.None:
		fmt.Fprintf(&text, "winner: %s (the game is over)\n", r.Winner)
	case r.Winner == board.None:
		text.WriteString("winner: unknown (stopped before a proof)\n")
	case pos.InContract():
		fmt.Fprintf(&text, "winner: %s (the player who began as %[1]s, whichever colour they end with)\n", r.Winner)
	default:
		fmt.Fprintf(&text, "winner: %s\n", r.Winner)
	}
	if c.all {
		list("winning moves (*)", r.Winning)
		list("unsolved moves (?)", r.Unsolved)
	} else {
		list("a winning move (*)", r.Winning)
	}
	list("line", r.PV)
	fmt.Fprintf(&text, "nodes: %s in %.2f s\n", humanize.Comma(r.Nodes), r.Elapsed.Seconds())
	if game.batch {
		text.WriteString("\n")
	}
	return text.String()
}
