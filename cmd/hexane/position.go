package main

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"hexane/board"
	"hexane/internal/report"
	"hexane/internal/support/plaintext"
	"hexane/record"
)

// positionHelp is the paragraph of help on the POSITION and RECORD arguments.
const positionHelp = `A game is a file (SGF, Little Golem, links or move lists), - for stdin, a
link from HexWorld, PlayHex, trmph or hexane's own page, or a move list such as
"a3 swap f6". A list may set up stones and the turn: "ab:c3+aw:b2+pl:w d4".
A file may hold many games, and several files or links may be given.`

// positionFlags read the POSITION and RECORD arguments.
type positionFlags struct {
	at             int
	toPlay         string
	wrapped        bool
	gamePerLine    bool
	rowsFromBottom bool
	rowsFromTop    bool
	flags          *pflag.FlagSet
}

func (f *positionFlags) register(flags *pflag.FlagSet) {
	f.flags = flags
	flags.IntVar(&f.at, "at", 0, "stop after `N` moves (default: the end of the game)")
	flags.StringVar(&f.toPlay, "to-play", "", "whose turn it is, black or white (default: as the game says)")
	flags.BoolVar(&f.wrapped, "wrapped", false, "read a move list on several lines as one game")
	flags.BoolVar(&f.gamePerLine, "game-per-line", false, "read each line of moves as a game")
	flags.BoolVar(&f.rowsFromTop, "rows-from-top", false, "read an Atoll move list as hexane counts, even if it looks like Abstract Play's")
	flags.BoolVar(&f.rowsFromBottom, "rows-from-bottom", false, "read an Atoll move list from Abstract Play, which counts rows upwards")
}

// inputGame is one game from the command line, after --at and --to-play.
type inputGame struct {
	// name says where the game came from, and is safe to print.
	name     string
	record   *record.Game
	position board.Position
	// batch is set if there are other games in the run.
	batch bool
}

// check judges the flags, and returns the board that they ask for.
func (f *positionFlags) check(boards *boardFlags) (*board.Shape, error) {
	shape, err := boards.shape()
	if err != nil {
		return nil, err
	}
	if f.at < 0 {
		return nil, usagef("--at %d: want a number of moves, 0 or more", f.at)
	}
	if _, err := board.ParseColour(f.toPlay); err != nil && f.toPlay != "" {
		return nil, usagef("--to-play: %w", err)
	}
	switch {
	case f.wrapped && f.gamePerLine:
		return nil, usagef("give either --wrapped or --game-per-line")
	case f.rowsFromBottom && f.rowsFromTop:
		return nil, usagef("give either --rows-from-bottom or --rows-from-top")
	case f.rowsFromBottom && shape.Game() != "atoll":
		return nil, usagef("--rows-from-bottom is for Atoll's move lists: add --game atoll")
	}
	return shape, nil
}

// each calls do for every game that args name, or for the empty board if
// there are none. A game that fails is reported in one line on stderr and the
// rest still run; the result is then errReported. Ctrl-C ends the batch.
func (f *positionFlags) each(cmd *cobra.Command, args []string, boards *boardFlags, do func(inputGame) error) error {
	shape, err := f.check(boards)
	if err != nil {
		return err
	}
	var failed error
	sources := splitSources(args)
	for _, source := range sources {
		for game, err := range f.read(cmd, source, boards, shape) {
			game.batch = game.batch || len(sources) > 1
			if err == nil {
				err = do(game)
			}
			if errors.As(err, new(usageError)) {
				return err
			}
			if err != nil {
				cmd.PrintErrf("hexane: %s: %s\n", game.name, plaintext.Line(err.Error()))
				failed = errReported
			}
			if cmd.Context().Err() != nil {
				return failed
			}
		}
	}
	return failed
}

// source is a file, stdin, or text that is itself the game.
type source struct {
	text   string
	isFile bool
}

// splitSources joins arguments that are single moves, as in "analyze a3 f6".
func splitSources(args []string) []source {
	var sources []source
	joinable := false
	for _, arg := range args {
		info, err := os.Stat(arg)
		exists := err == nil && !info.IsDir()
		isText := strings.ContainsAny(arg, "#[") || strings.Contains(arg, "://")
		s := source{arg, exists || arg == "-" || !isText && (err == nil || looksLikePath(arg))}
		word := !s.isFile && !isText && !strings.Contains(arg, " ")
		if word && joinable {
			sources[len(sources)-1].text += " " + arg
		} else {
			sources = append(sources, s)
		}
		joinable = word
	}
	if sources == nil {
		return []source{{}}
	}
	return sources
}

// looksLikePath tells "game.sgf" from "1.a3", for the sake of the error.
func looksLikePath(arg string) bool {
	dot := strings.LastIndexByte(arg, '.')
	if strings.ContainsAny(arg, `/\`) || dot < 0 {
		return strings.ContainsAny(arg, `/\`)
	}
	extension := strings.ToLower(arg[dot+1:])
	return len(extension) >= 3 && strings.Trim(extension, "abcdefghijklmnopqrstuvwxyz") == "" &&
		!strings.Contains("swap pass resign forfeit", extension)
}

func (s source) name() string {
	switch {
	case s.text == "-":
		return "stdin"
	case s.isFile:
		return plaintext.Line(s.text)
	case strings.TrimSpace(s.text) == "":
		return "empty board"
	}
	return plaintext.Short(s.text, 48)
}

func (s source) records(cmd *cobra.Command, options record.Options, shape *board.Shape) iter.Seq2[*record.Game, error] {
	switch {
	case s.text == "-":
		return record.Games(cmd.InOrStdin(), options)
	case s.isFile:
		return record.GamesInFile(s.text, options)
	case strings.TrimSpace(s.text) == "":
		return func(yield func(*record.Game, error) bool) { yield(record.New(shape), nil) }
	}
	return record.Games(strings.NewReader(s.text), options)
}

func (f *positionFlags) recordOptions(boards *boardFlags) record.Options {
	return record.Options{
		Game: boards.game, Size: boards.size, Wrapped: f.wrapped, Openings: f.gamePerLine,
		RowsFromBottom: f.rowsFromBottom, RowsFromTop: f.rowsFromTop,
	}
}

// read yields a source's games, and prints their warnings on stderr. It runs
// one ahead, to number the games only if there are several.
func (f *positionFlags) read(cmd *cobra.Command, s source, boards *boardFlags, shape *board.Shape) iter.Seq2[inputGame, error] {
	return func(yield func(inputGame, error) bool) {
		next, stop := iter.Pull2(s.records(cmd, f.recordOptions(boards), shape))
		defer stop()
		r, err, more := next()
		for number := 1; more; number++ {
			game, gameErr := inputGame{name: s.name(), record: r}, err
			if r, err, more = next(); more || number > 1 {
				game.name, game.batch = fmt.Sprintf("%s, game %d", game.name, number), true
			}
			if gameErr == nil {
				for _, warning := range game.record.Warnings() {
					cmd.PrintErrf("hexane: %s: warning: %s\n", game.name, warning)
				}
				gameErr = f.prepare(&game, shape)
			}
			if !yield(game, gameErr) {
				return
			}
		}
	}
}

// prepare checks the game against the flags and finds its position.
func (f *positionFlags) prepare(game *inputGame, asked *board.Shape) error {
	r := game.record
	if f.flags.Changed("game") && r.Shape.Game() != asked.Game() {
		return fmt.Errorf("the record is a game of %s, but --game says %s", r.Shape.Game(), asked.Game())
	}
	if f.flags.Changed("size") && r.Shape.Size() != asked.Size() {
		return fmt.Errorf("the record has size %s, but --size says %s", r.Shape.Size(), asked.Size())
	}
	if f.flags.Changed("at") {
		if err := r.Cut(f.at); err != nil {
			return err
		}
	}
	game.position = r.Position()
	if toPlay, err := board.ParseColour(f.toPlay); err == nil && toPlay != game.position.ToPlay() {
		line := r.MainLine()
		cmp.Or(r.Cursor, line[len(line)-1]).ToPlay = toPlay
		game.position.SetToPlay(toPlay)
	}
	return nil
}

func (g inputGame) subject() report.Subject { return report.Subject{Source: g.name, Record: g.record} }

// board names the game and its size, and says if the size was assumed.
func (g inputGame) board() string { return g.subject().Board(g.position.Shape()) }
