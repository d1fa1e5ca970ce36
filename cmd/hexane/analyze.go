package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/record"
	"hexane/search"
)

type analyzeCommand struct {
	engine    engineFlags
	positions positionFlags
	top       int
	moves     []string
	svg       string
	json      bool
	streaming bool

	searcher *search.Searcher
	log      zerolog.Logger
}

func newAnalyzeCommand() *cobra.Command {
	var c analyzeCommand
	cmd := &cobra.Command{
		Use:        "analyze [POSITION...]",
		SuggestFor: []string{"analysis", "eval", "evaluate", "hint"},
		Short:      "Show the best moves in a position, with win rates and lines",
		Long: "Analyze searches the position at the end of each game, or the empty board, and\n" +
			"shows the best moves. On a terminal the table updates as the search goes on,\n" +
			"and Ctrl-C ends it with what is known.\n\n" + positionHelp + "\n\n" +
			"With --stream each line of stdin is a request, answered at once by a line of JSON.\n" +
			"It is a record, or an object with id, moves and any of size, game, playouts,\n" +
			"seconds and candidates.",
		Example: `  hexane analyze 'a3 f6 e7' --move-time 10s
  hexane analyze game.sgf --at 20 --moves d4,e5
  hexane analyze 'https://hexworld.org/board/#13c1,a4:sd10' --svg heat.svg
  hexane analyze --game atoll
  hexane analyze positions.txt --playouts 20000 --json
  echo '{"id":1,"moves":"a3 f6","seconds":2}' | hexane analyze - --stream`,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level")
	c.positions.register(cmd.Flags())
	cmd.Flags().IntVar(&c.top, "top", 5, "list the best `N` moves")
	cmd.Flags().StringSliceVar(&c.moves, "moves", nil, "give a value to each of these `moves`, such as a1,b2,swap")
	cmd.Flags().StringVar(&c.svg, "svg", "", "write a heat map to this `file`")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each position")
	cmd.Flags().BoolVar(&c.streaming, "stream", false, "answer each line of stdin at once, in JSON")
	return cmd
}

func (c *analyzeCommand) run(cmd *cobra.Command, args []string) error {
	switch {
	case c.top < 1:
		return usagef("--top %d: want 1 or more", c.top)
	case c.streaming && !slices.Equal(args, []string{"-"}):
		return usagef("--stream reads stdin only: write 'hexane analyze - --stream'")
	case c.streaming && (c.svg != "" || cmd.Flags().Changed("wrapped")):
		return usagef("--stream takes a position from each line, so not with --svg or --wrapped")
	}
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	c.searcher, c.log = search.New(options), log
	if c.streaming {
		return c.stream(cmd)
	}
	out := newResults(cmd, c.json)
	var watch func(report.Position)
	if out.frame.Screen.Live && !c.json {
		watch = func(shown report.Position) { out.frame.Update(out.gap + shown.Text(out.frame.Screen)) }
	}
	return c.positions.each(cmd, args, &c.engine.boardFlags, func(game inputGame) error {
		if c.svg != "" && game.batch {
			return errOnePicture
		}
		shown, err := c.analyze(cmd, game, c.engine.limits(), c.moves, watch)
		if err != nil {
			return err
		}
		if err := out.print(shown); err != nil || c.svg == "" {
			return err
		}
		return writeOutput(cmd, "svg", shown.SVG())
	})
}

// analyze searches one position, or the named moves in it. watch may be nil.
func (c *analyzeCommand) analyze(cmd *cobra.Command, game inputGame, limits search.Limits, moves []string, watch func(report.Position),
) (shown report.Position, err error) {
	limits.SettleAll = true
	if limits.Moves, err = parseNamedMoves(game.position, moves); err != nil {
		return shown, fmt.Errorf("the moves to value: %w", err)
	}
	shown = report.Position{Subject: game.subject(), Position: game.position, Top: c.top}
	if !cmd.Flags().Changed("top") && len(limits.Moves) > 0 {
		shown.Top = len(limits.Moves)
	}
	if watch != nil {
		limits.Progress = func(r search.Result) {
			shown.Result = r
			watch(shown)
		}
	}
	if shown.Result, err = analysis.Position(cmd.Context(), c.searcher, game.position, limits); err != nil {
		return shown, err
	}
	c.log.Info().Str("source", game.name).Int64("playouts", shown.Result.Playouts).Dur("elapsed", shown.Result.Elapsed).Msg("analysed")
	return shown, nil
}

var errOnePicture = usagef("a picture holds one position, and the input has several")

func parseNamedMoves(pos board.Position, named []string) ([]board.Move, error) {
	var moves []board.Move
	for name := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(strings.Join(named, " "), ",", " "))) {
		move, err := record.ParseMove(pos.Shape(), name)
		if trial := pos; err == nil {
			err = trial.Play(pos.ToPlay(), move)
		}
		if err == nil && move == board.Resign {
			err = fmt.Errorf("%s has no value to find", name)
		}
		if err != nil {
			return nil, err
		}
		moves = append(moves, move)
	}
	return moves, nil
}
