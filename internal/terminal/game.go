package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"strings"

	"github.com/rs/zerolog"

	"hexane/board"
	"hexane/internal/game"
	"hexane/internal/support/atomicfile"
	"hexane/internal/support/plaintext"
	"hexane/record"
	"hexane/search"
)

// Game is a game between the person at the terminal and the engine.
type Game struct {
	game    *game.Game
	out     io.Writer
	options GameOptions
	// began is the person's colour before any trade of colours.
	began board.Colour
	left  bool
	// earlier has the games before this one, as SGF.
	earlier string
	// written has the files that hold only what a new save would hold too.
	written map[string]bool
}

// GameOptions are the person's choices that are not the engine's settings.
type GameOptions struct {
	// Colour is the person's colour in the present position.
	Colour board.Colour
	// Handicap is how many moves the person makes before Black's first.
	Handicap int
	// SaveAll, if not "", is the file that gets every game on leaving.
	SaveAll string
	// CheckSave refuses a file that must not be written.
	CheckSave func(name string) error
	Log       zerolog.Logger
}

// NewGame seats a person at a game, which it shows on out.
func NewGame(played *game.Game, out io.Writer, options GameOptions) *Game {
	// A trade of colours is its own inverse.
	return &Game{game: played, out: out, options: options, began: played.ColourOf(options.Colour), written: map[string]bool{}}
}

type action struct {
	name, argument, help string
	run                  func(g *Game, ctx context.Context, argument string) error
}

func actions() []action {
	return []action{
		{"swap", "", "take over the first move, under --swap", func(g *Game, _ context.Context, _ string) error { return g.move("swap") }},
		{"pass", "", "take Black, during Unlur's contract", func(g *Game, _ context.Context, _ string) error { return g.move("pass") }},
		{"hint", "", "ask what the engine would play", (*Game).hint},
		{"undo", "", "take back your last move", (*Game).undo},
		{"level", "LEVEL", fmt.Sprintf("1 to %d, easy, medium, hard or max", len(search.Ladder())), (*Game).setLevel},
		{"save", "FILE", "write the game as SGF", func(g *Game, _ context.Context, name string) error { return g.save(name) }},
		{"board", "", "draw the board again", func(g *Game, _ context.Context, _ string) error { g.show(); return nil }},
		{"resign", "", "give up this game", func(g *Game, _ context.Context, _ string) error { return g.move("resign") }},
		{"new", "", "start another game", (*Game).restart},
		{"help", "", "show this list", func(g *Game, _ context.Context, _ string) error { g.say("%s", GameHelp()); return nil }},
		{"quit", "", "leave", func(g *Game, _ context.Context, _ string) error { g.left = true; return nil }},
	}
}

// GameHelp lists what may be typed at the prompt.
func GameHelp() string {
	lines := []string{fmt.Sprintf("  %-11s %s", "f6", "play on a cell")}
	for _, a := range actions() {
		lines = append(lines, fmt.Sprintf("  %-11s %s", a.name+" "+a.argument, a.help))
	}
	return strings.Join(lines, "\n")
}

func (g *Game) say(format string, args ...any) { fmt.Fprintf(g.out, format+"\n", args...) }

// Run plays until "quit", the end of input or the end of ctx, and then lists the
// moves and saves the games.
func (g *Game) Run(ctx context.Context, in io.Reader) error {
	err := g.play(ctx, in)
	g.listMoves()
	if g.options.SaveAll != "" && (g.earlier != "" || g.game.Position().Moves() > 0) {
		return errors.Join(err, g.save(g.options.SaveAll))
	}
	return err
}

func (g *Game) play(ctx context.Context, in io.Reader) error {
	// Reading on the side lets Ctrl-C end the wait for a line.
	lines, scanner := make(chan string), bufio.NewScanner(in)
	go func() {
		defer close(lines)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()
	g.introduce()
	for !g.left && ctx.Err() == nil {
		if g.game.Winner() == board.None && !g.personToMove(g.game.Position()) {
			if err := g.reply(ctx); err != nil {
				return err
			}
			continue
		}
		fmt.Fprint(g.out, g.prompt())
		select {
		case <-ctx.Done():
			g.say("")
		case line, more := <-lines:
			if !more {
				g.say("")
				if err := scanner.Err(); err != nil {
					return fmt.Errorf("read a move (a line may have %d bytes): %w", bufio.MaxScanTokenSize, err)
				}
				return nil
			}
			if err := g.obey(ctx, line); err != nil {
				g.say("%s", plaintext.Line(err.Error()))
			}
		}
	}
	return nil
}

func (g *Game) obey(ctx context.Context, line string) error {
	word, argument, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")), " ")
	argument = strings.TrimSpace(argument)
	for _, a := range actions() {
		if strings.EqualFold(word, a.name) {
			if (argument == "") != (a.argument == "") {
				return errors.New(strings.TrimSpace("usage: " + a.name + " " + a.argument))
			}
			return a.run(g, ctx, argument)
		}
	}
	switch {
	case word == "":
		return nil
	case argument != "":
		return errors.New("want one move or command a line; 'help' lists them")
	}
	return g.move(word)
}

func (g *Game) colour() board.Colour { return g.game.ColourOf(g.began) }

// turn is who moves next, which the handicap overrides at first.
func (g *Game) turn(pos board.Position) board.Colour {
	switch {
	case pos.Moves() < g.options.Handicap:
		return g.began
	case pos.Moves() == g.options.Handicap && g.options.Handicap > 0:
		return board.Black
	}
	return pos.ToPlay()
}

func (g *Game) personToMove(pos board.Position) bool {
	return (g.turn(pos) == g.began) != pos.Traded()
}

var errGameOver = errors.New("the game is over: try undo, save, new or quit")

func (g *Game) move(name string) error {
	pos := g.game.Position()
	m, err := g.game.ParseMove(name)
	switch {
	case err != nil:
		return fmt.Errorf("%w; 'help' lists the commands", err)
	case g.game.Winner() != board.None:
		return errGameOver
	case m == board.Pass && !pos.InContract():
		return errors.New("passing is only for a contract")
	case m.IsSwap() && !g.game.Settings().Swap && !pos.Shape().Rules().Contract:
		return errors.New("the swap rule is off: start with --swap")
	}
	if err := g.game.Play(g.colour(), m); err != nil {
		return err
	}
	g.show()
	return nil
}

func (g *Game) reply(ctx context.Context) error {
	before := g.game.Position()
	result, err := g.game.Generate(ctx, g.turn(before), nil)
	if err != nil {
		return err
	}
	if ctx.Err() != nil { // a move cut short by Ctrl-C is not worth saving
		g.game.Reset(before)
		return nil
	}
	name := before.Shape().Name(result.Move)
	g.options.Log.Info().Str("move", name).Float64("winrate", result.Winrate).Int64("playouts", result.Playouts).Msg("engine move")
	g.say("hexane plays %s.", name)
	g.show()
	return nil
}

// hint is at full strength whatever the level, as a weak hint helps nobody.
func (g *Game) hint(ctx context.Context, _ string) error {
	if g.game.Winner() != board.None {
		return errGameOver
	}
	g.game.Rest()
	adviser, settings := g.game, g.game.Settings()
	if settings.Search.Level != search.Max {
		settings.Search.Level = search.Hard
		adviser = game.New(g.game.Position(), settings)
	}
	result, err := adviser.Think(ctx, g.colour(), nil)
	if err != nil {
		return err
	}
	outlook := fmt.Sprintf("your chances are about %.0f%%", 100*result.Winrate)
	if result.Proven != board.None && !g.game.Position().InContract() && !result.Move.IsSwap() {
		outlook = fmt.Sprintf("%s wins with best play", result.Proven)
	}
	g.say("Hint: %s (%s).", g.game.Position().Shape().Name(result.Move), outlook)
	return nil
}

// undo goes back to the person's latest turn.
func (g *Game) undo(context.Context, string) error {
	for pos := g.game.Position(); pos.Undo() == nil; {
		if !g.personToMove(pos) {
			continue
		}
		g.game.Reset(pos)
		g.show()
		return nil
	}
	return errors.New("you have no move to take back")
}

func (g *Game) setLevel(_ context.Context, name string) (err error) {
	settings := g.game.Settings()
	if settings.Search.Level, err = search.ParseLevel(name); err != nil {
		return err
	}
	g.game.Configure(settings)
	g.say("The level is %s.", settings.Search.Level)
	return nil
}

func (g *Game) restart(context.Context, string) error {
	if g.options.SaveAll != "" && g.game.Position().Moves() > 0 {
		text, err := g.sgf()
		if err != nil {
			return err
		}
		g.earlier += text
	}
	maps.DeleteFunc(g.written, func(name string, _ bool) bool { return name != g.options.SaveAll })
	g.listMoves()
	g.game.Reset(board.New(g.game.Start().Shape()))
	g.introduce()
	return nil
}

func (g *Game) sgf() (string, error) {
	r, err := record.FromPosition(g.game.Position())
	if err != nil {
		return "", err
	}
	players := map[board.Colour]string{g.colour(): "Human", g.colour().Opponent(): "hexane " + g.game.Settings().Search.Level.String()}
	r.SetPlayers(players[board.Black], players[board.White])
	return r.SGF(), nil
}

// save writes this game, and to the file for all games those before it too.
func (g *Game) save(name string) error {
	if !g.written[name] {
		if err := g.options.CheckSave(name); err != nil {
			return err
		}
	}
	text, err := g.sgf()
	if err != nil {
		return err
	}
	if name == g.options.SaveAll && g.earlier != "" {
		if g.game.Position().Moves() == 0 {
			text = ""
		}
		text = g.earlier + text
	}
	if err := atomicfile.Write(name, []byte(text)); err != nil {
		return err
	}
	g.written[name] = true
	g.say("Saved %s.", plaintext.Line(name))
	return nil
}

func (g *Game) listMoves() {
	if r, err := record.FromPosition(g.game.Position()); err == nil && g.game.Position().Moves() > 0 {
		g.say("Moves: %s", strings.TrimSpace(r.MoveList()))
	}
}
