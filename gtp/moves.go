package gtp

import (
	"context"

	"hexane/board"
	"hexane/search"
)

func (s *session) genMove(req request) (string, error) { return s.choose(req, s.game.Generate) }

func (s *session) regGenMove(req request) (string, error) { return s.choose(req, s.game.Think) }

type chooser func(context.Context, board.Colour, func(search.Result)) (search.Result, error)

func (s *session) choose(req request, choose chooser) (string, error) {
	c, err := board.ParseColour(req.args[0])
	if err != nil {
		return "", err
	}
	pos := s.game.PositionFor(c)
	var progress func(search.Result)
	if s.liveGfx {
		progress = func(r search.Result) { s.drawSearch(pos, r) }
	}
	result, err := choose(req.ctx, c, progress)
	if err != nil {
		return "", err
	}
	return s.announce(req, pos, result), nil
}

// announce logs the move chosen in a position, and returns its name.
func (s *session) announce(req request, pos board.Position, result search.Result) string {
	name := s.coordinates().Name(pos.Shape(), result.Move)
	s.log.Info().Stringer("colour", pos.ToPlay()).Str("move", name).Float64("winrate", result.Winrate).
		Stringer("proven", result.Proven).Int64("playouts", result.Playouts).
		Float64("seconds", result.Elapsed.Seconds()).Msg(req.name)
	return name
}

func (s *session) stop(request) (string, error) {
	s.game.Rest()
	return "", nil
}
