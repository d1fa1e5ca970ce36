package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/report"
	"hexane/internal/support/atomicfile"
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
			"A program can keep 'analyze - --json' open: each line gets its answer at once.",
		Example: `  hexane analyze 'a3 f6 e7' --move-time 10s
  hexane analyze game.sgf --at 20 --moves d4,e5
  hexane analyze 'https://hexworld.org/board/#13c1,a4:sd10' --svg heat.svg
  hexane analyze --game atoll
  hexane analyze positions.txt --playouts 20000 --json`,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.engine.register, "level")
	c.positions.register(cmd.Flags())
	cmd.Flags().IntVar(&c.top, "top", 5, "list the best `N` moves")
	cmd.Flags().StringSliceVar(&c.moves, "moves", nil, "give a value to each of these `moves`, such as a1,b2,swap")
	cmd.Flags().StringVar(&c.svg, "svg", "", "write a heat map to this `file`")
	cmd.Flags().BoolVar(&c.json, "json", false, "print one JSON object for each position")
	return cmd
}

func (c *analyzeCommand) run(cmd *cobra.Command, args []string) error {
	options, log, err := c.engine.optionsAndLog()
	if err != nil {
		return err
	}
	if c.top < 1 {
		return usagef("--top %d: want 1 or more", c.top)
	}
	if err := checkOutputs(args, c.svg); err != nil {
		return err
	}
	searcher := search.New(options)
	out := newResults(cmd, c.json)
	analyze := func(game inputGame) (err error) {
		if c.svg != "" && game.batch {
			return errOnePicture
		}
		limits := c.engine.limits()
		limits.SettleAll = true
		if limits.Moves, err = parseNamedMoves(game.position, c.moves); err != nil {
			return fmt.Errorf("--moves: %w", err)
		}
		shown := report.Position{Subject: game.subject(), Position: game.position, Top: c.top}
		if !cmd.Flags().Changed("top") && len(limits.Moves) > 0 {
			shown.Top = len(limits.Moves)
		}
		if out.frame.Screen.Live && !c.json {
			limits.Progress = func(r search.Result) {
				shown.Result = r
				out.frame.Update(out.gap + shown.Text(out.frame.Screen))
			}
		}
		if shown.Result, err = analysis.Position(cmd.Context(), searcher, game.position, limits); err != nil {
			return err
		}
		log.Info().Str("source", game.name).Int64("playouts", shown.Result.Playouts).Dur("elapsed", shown.Result.Elapsed).Msg("analysed")
		if err := out.print(shown); err != nil || c.svg == "" {
			return err
		}
		return atomicfile.Write(c.svg, []byte(shown.SVG()))
	}
	if c.json && slices.Equal(args, []string{"-"}) && !c.positions.wrapped && c.svg == "" {
		return c.eachOnStdin(cmd, analyze)
	}
	return c.positions.each(cmd, args, &c.engine.boardFlags, analyze)
}

var errOnePicture = usagef("a picture holds one position, and the input has several")

func parseNamedMoves(pos board.Position, named []string) ([]board.Move, error) {
	var moves []board.Move
	for name := range strings.FieldsSeq(strings.ToLower(strings.Join(named, " "))) {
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
