package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rs/zerolog"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/record"
	"hexane/internal/support/atomicfile"
	"hexane/internal/support/plaintext"
	"hexane/search"
)

// table is a game between the person at the terminal and the engine.
type table struct {
	game *game.Game
	out  io.Writer
	log  zerolog.Logger
	// began is the person's colour before any trade of colours.
	began board.Colour
	// handicap is how many moves the person makes before Black's first.
	handicap int
	// inputs are the files that must not be saved over.
	inputs []string
	left   bool
}

type playAction struct {
	name, argument, help string
	run                  func(t *table, ctx context.Context, argument string) error
}

func playActions() []playAction {
	return []playAction{
		{"swap", "", "take over the first move, under --swap", func(t *table, _ context.Context, _ string) error { return t.move("swap") }},
		{"pass", "", "take Black, during Unlur's contract", func(t *table, _ context.Context, _ string) error { return t.move("pass") }},
		{"hint", "", "ask what the engine would play", (*table).hint},
		{"undo", "", "take back your last move", (*table).undo},
		{"level", "LEVEL", fmt.Sprintf("1 to %d, easy, medium, hard or max", len(search.Ladder())), (*table).setLevel},
		{"save", "FILE", "write the game as SGF", func(t *table, _ context.Context, name string) error { return t.save(name) }},
		{"board", "", "draw the board again", func(t *table, _ context.Context, _ string) error { t.show(); return nil }},
		{"resign", "", "give up this game", func(t *table, _ context.Context, _ string) error { return t.move("resign") }},
		{"new", "", "start another game", (*table).restart},
		{"help", "", "show this list", func(t *table, _ context.Context, _ string) error { t.say("%s", playHelp()); return nil }},
		{"quit", "", "leave", func(t *table, _ context.Context, _ string) error { t.left = true; return nil }},
	}
}

func playHelp() string {
	lines := []string{fmt.Sprintf("  %-11s %s", "f6", "play on a cell")}
	for _, a := range playActions() {
		lines = append(lines, fmt.Sprintf("  %-11s %s", a.name+" "+a.argument, a.help))
	}
	return strings.Join(lines, "\n")
}

func (t *table) say(format string, args ...any) { fmt.Fprintf(t.out, format+"\n", args...) }

// run plays until "quit", the end of input or Ctrl-C, and then lists the moves.
func (t *table) run(ctx context.Context, in io.Reader) error {
	// Reading on the side lets Ctrl-C end the wait for a line.
	lines, scanner := make(chan string), bufio.NewScanner(in)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	defer t.listMoves()
	t.introduce()
	for !t.left && ctx.Err() == nil {
		if t.game.Winner() == board.None && !t.personToMove(t.game.Position()) {
			if err := t.reply(ctx); err != nil {
				return err
			}
			continue
		}
		fmt.Fprint(t.out, t.prompt())
		select {
		case <-ctx.Done():
			t.say("")
		case line, more := <-lines:
			if !more {
				t.say("")
				if err := scanner.Err(); err != nil {
					return fmt.Errorf("read a move (a line may have %d bytes): %w", bufio.MaxScanTokenSize, err)
				}
				return nil
			}
			if err := t.obey(ctx, line); err != nil {
				t.say("%s", plaintext.Line(err.Error()))
			}
		}
	}
	return nil
}

func (t *table) obey(ctx context.Context, line string) error {
	word, argument, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), " ")
	argument = strings.TrimSpace(argument)
	for _, a := range playActions() {
		if strings.EqualFold(word, a.name) {
			if (argument == "") != (a.argument == "") {
				return errors.New(strings.TrimSpace("usage: " + a.name + " " + a.argument))
			}
			return a.run(t, ctx, argument)
		}
	}
	switch {
	case word == "":
		return nil
	case argument != "":
		return errors.New("want one move or command a line; 'help' lists them")
	}
	return t.move(word)
}

func (t *table) colour() board.Colour { return t.game.ColourOf(t.began) }

// turn is who moves next, which the handicap overrides at first.
func (t *table) turn(pos board.Position) board.Colour {
	switch {
	case pos.Moves() < t.handicap:
		return t.began
	case pos.Moves() == t.handicap && t.handicap > 0:
		return board.Black
	}
	return pos.ToPlay()
}

func (t *table) personToMove(pos board.Position) bool {
	return (t.turn(pos) == t.began) != pos.Traded()
}

var errGameOver = errors.New("the game is over: try undo, save, new or quit")

func (t *table) move(name string) error {
	pos := t.game.Position()
	m, err := t.game.ParseMove(name)
	switch {
	case err != nil:
		return fmt.Errorf("%w; 'help' lists the commands", err)
	case t.game.Winner() != board.None:
		return errGameOver
	case m == board.Pass && !pos.InContract():
		return errors.New("passing is only for a contract")
	case m.IsSwap() && !t.game.Settings().Swap && !pos.Shape().Rules().Contract:
		return errors.New("the swap rule is off: start with --swap")
	}
	if err := t.game.Play(t.colour(), m); err != nil {
		return err
	}
	t.show()
	return nil
}

func (t *table) reply(ctx context.Context) error {
	before := t.game.Position()
	result, err := t.game.Generate(ctx, t.turn(before), nil)
	if err != nil {
		return err
	}
	if ctx.Err() != nil { // a move cut short by Ctrl-C is not worth saving
		t.game.Reset(before)
		return nil
	}
	name := before.Shape().Name(result.Move)
	t.log.Info().Str("move", name).Float64("winrate", result.Winrate).Int64("playouts", result.Playouts).Msg("engine move")
	t.say("hexane plays %s.", name)
	t.show()
	return nil
}

// hint is at full strength whatever the level, as a weak hint helps nobody.
func (t *table) hint(ctx context.Context, _ string) error {
	if t.game.Winner() != board.None {
		return errGameOver
	}
	t.game.Rest()
	adviser, settings := t.game, t.game.Settings()
	if settings.Search.Level != search.Max {
		settings.Search.Level = search.Hard
		adviser = game.New(t.game.Position(), settings)
	}
	result, err := adviser.Think(ctx, t.colour(), nil)
	if err != nil {
		return err
	}
	outlook := fmt.Sprintf("your chances are about %.0f%%", 100*result.Winrate)
	if result.Proven != board.None && !t.game.Position().InContract() && !result.Move.IsSwap() {
		outlook = fmt.Sprintf("%s wins with best play", result.Proven)
	}
	t.say("Hint: %s (%s).", t.game.Position().Shape().Name(result.Move), outlook)
	return nil
}

// undo goes back to the person's latest turn.
func (t *table) undo(context.Context, string) error {
	for pos := t.game.Position(); pos.Undo() == nil; {
		if !t.personToMove(pos) {
			continue
		}
		t.game.Reset(pos)
		t.show()
		return nil
	}
	return errors.New("you have no move to take back")
}

func (t *table) setLevel(_ context.Context, name string) (err error) {
	settings := t.game.Settings()
	if settings.Search.Level, err = search.ParseLevel(name); err != nil {
		return err
	}
	t.game.Configure(settings)
	t.say("The level is %s.", settings.Search.Level)
	return nil
}

func (t *table) restart(context.Context, string) error {
	t.listMoves()
	t.game.Reset(board.New(t.game.Start().Shape()))
	t.introduce()
	return nil
}

func (t *table) save(name string) error {
	if err := checkOutputs(t.inputs, name); err != nil {
		return err
	}
	r := record.FromPosition(t.game.Position())
	players := map[board.Colour]string{t.colour(): "Human", t.colour().Opponent(): "hexane " + t.game.Settings().Search.Level.String()}
	r.Root.Set("PB", players[board.Black])
	r.Root.Set("PW", players[board.White])
	if err := atomicfile.Write(name, []byte(r.SGF())); err != nil {
		return err
	}
	t.say("Saved %s.", plaintext.Line(name))
	return nil
}

func (t *table) listMoves() {
	if list, err := record.FromPosition(t.game.Position()).MoveList(); err == nil && t.game.Position().Moves() > 0 {
		t.say("Moves: %s", strings.TrimSpace(list))
	}
}
