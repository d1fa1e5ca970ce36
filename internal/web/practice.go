package web

import (
	"context"
	"errors"
	"net/http"

	"hexane/board"
	"hexane/internal/analysis/practice"
	"hexane/search"
)

func (*server) puzzles(w http.ResponseWriter, _ *http.Request) error {
	puzzles, err := practice.Puzzles()
	if err != nil {
		return refusal{err, http.StatusInternalServerError}
	}
	return reply(w, map[string]any{"puzzles": puzzles})
}

func (*server) lessons(w http.ResponseWriter, _ *http.Request) error {
	return reply(w, map[string]any{"lessons": practice.Lessons()})
}

type practiceReply struct {
	Winner  colour   `json:"winner"`
	Move    *string  `json:"move"`
	Settled bool     `json:"settled"`
	Bridges []string `json:"bridges"`
}

// practise plays perfectly in a position of a puzzle or a lesson.
func (s *server) practise(w http.ResponseWriter, r *http.Request) error {
	var request positionRequest
	if err := readJSON(w, r, &request); err != nil {
		return err
	}
	pos, _, err := request.replay()
	if err != nil {
		return err
	}
	if winner := winnerOf(pos); winner != pos.Winner() { // by resignation
		return reply(w, practiceReply{Winner: colour(winner), Bridges: []string{}})
	}
	loan, err := s.searchers.borrow(r.Context(), search.Max) // to count among the searches
	if err != nil {
		return err
	}
	defer s.searchers.giveBack(loan)
	ctx, cancel := context.WithTimeout(r.Context(), s.MaxTime)
	defer cancel()
	answer, err := practice.Answer(ctx, pos)
	switch {
	case r.Context().Err() != nil:
		return errStopping
	case errors.Is(err, practice.ErrTooHard):
		return refusal{err, http.StatusUnprocessableEntity}
	case err != nil:
		return err
	}
	return reply(w, practiceReply{
		Winner: colour(answer.Winner), Move: orNull(answer.Move != board.NoMove, pos.Shape().Name(answer.Move)),
		Settled: answer.Settled, Bridges: pos.Shape().Names(answer.Bridges),
	})
}
