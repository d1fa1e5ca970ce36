// Command planes prints the network's inputs for a position as JSON, by row,
// column and plane. Its arguments are a game, a size and the moves.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"hexane/board"
	"hexane/internal/knowledge"
	"hexane/internal/nn"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "planes:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: planes GAME SIZE [MOVE...]")
	}
	shape, err := board.ParseShape(args[0], args[1])
	if err != nil {
		return err
	}
	if !nn.Supports(shape) {
		return fmt.Errorf("the network does not play %s", shape.Game())
	}
	pos := board.New(shape)
	for _, name := range args[2:] {
		move, err := shape.ParseMove(name)
		if err == nil {
			err = pos.Play(pos.ToPlay(), move)
		}
		if err != nil {
			return err
		}
	}
	sampler := nn.NewSampler(pos.Shape(), pos.ToPlay(), false)
	planes := make([]uint8, sampler.Places()*nn.Planes)
	if !sampler.Encode(knowledge.Stones(nil, pos), planes) {
		return errors.New("the game is over")
	}
	var places [][nn.Planes]uint8
	for place := range slices.Chunk(planes, nn.Planes) {
		places = append(places, [nn.Planes]uint8(place))
	}
	return json.NewEncoder(os.Stdout).Encode(slices.Collect(slices.Chunk(places, sampler.Columns)))
}
