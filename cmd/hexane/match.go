package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hexane/internal/match"
	"hexane/internal/match/stats"
	"hexane/internal/support/plaintext"
	"hexane/search"
)

// mostConcurrency keeps a slip of the finger from starting thousands of engines.
const mostConcurrency = 1024

// fewestJudgedCells is the smallest board whose openings a match has the network
// judge. On smaller ones a search often sees who wins, so that none is even.
const fewestJudgedCells = 64

type matchFlags struct {
	board          boardFlags
	entrants       entrantFlags
	settings       match.Settings
	options        match.Options
	openings, sprt string
	openingStones  int
	json           bool
}

func newMatchCommand() *cobra.Command {
	var f matchFlags
	cmd := &cobra.Command{
		Use:   "match --engine CMD --engine CMD",
		Short: "Play games between GTP engines, with statistics",
		Long: `Match plays GTP engines against each other and referees the games. Each opening
is played twice, once with each colour, and the statistics are over those pairs.

An --engine-* flag applies to the --engine before it. --move-time, --clock,
--playouts, --memory and --init apply to every engine. An engine that is given
no limit follows its own settings. {seed} in a command becomes a number that
differs for each game, and the engine is then started afresh for each.

With --out, running the same command again resumes the match. With more --games,
or another --engine at the end, it grows, and keeps the games played.`,
		Example: `  hexane match --size 9 --games 100 --move-time 0.2s \
    --engine 'hexane --threads 1' --engine 'hexane --threads 1 --level medium'

  hexane match --size 11 --games 60 --out results \
    --engine 'hexane --threads 1' --engine-move-time 1s \
    --engine mohex --engine-preset mohex --engine-move-time 0.7s

  hexane match --engine ./new --engine ./old --clock 10s+0.1s --games 4000 --sprt 0,20`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := f.resolve(cmd); err != nil {
				return err
			}
			return f.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.entrants.register(flags)
	f.board.register(flags)
	flags.IntVar(&f.settings.Games, "games", 100, "games for each pairing of engines")
	flags.BoolVar(&f.settings.Gauntlet, "gauntlet", false, "play the first engine against each other, not all against all")
	flags.StringVar(&f.sprt, "sprt", "", "stop once the first engine is shown to be ELO0 or ELO1 ahead: `ELO0,ELO1[,ALPHA,BETA]`")
	flags.StringVar(&f.openings, "openings", "", "read openings from a `FILE` of records, one a line or SGF (default: even ones are generated)")
	flags.IntVar(&f.openingStones, "opening-moves", 0, "length of generated openings, 0 for none (default 3, or 1 with --swap)")
	flags.Uint64Var(&f.settings.Seed, "seed", 1, "chooses the generated openings and each {seed}")
	flags.DurationVar(&f.settings.Stall, "stall", time.Minute, "how long past its time an engine may stay silent")
	flags.DurationVar(&f.settings.TimeMargin, "time-margin", 0, "how far a clock may be overdrawn")
	flags.IntVar(&f.options.Concurrency, "concurrency", 1, "games to play at once")
	flags.Var(&f.options.Shard, "shard", "play only part I of N, to be joined by 'hexane match merge'")
	flags.StringVar(&f.options.Out, "out", "", "keep a journal and an SGF for each game in `DIR`")
	flags.BoolVar(&f.json, "json", false, "print the result as one JSON object")
	cmd.AddCommand(newMergeCommand(), newRatingsCommand())
	return cmd
}

// resolve turns the flags into settings that are fit to play.
func (f *matchFlags) resolve(cmd *cobra.Command) error {
	shape, err := f.board.shape()
	if err != nil {
		return err
	}
	s, stonesGiven := &f.settings, cmd.Flags().Changed("opening-moves")
	s.Game, s.Size, s.Swap, s.Engines = shape.Game(), shape.Size(), f.board.swap, f.entrants.resolve()
	switch {
	case f.options.Concurrency < 1 || f.options.Concurrency > mostConcurrency:
		return usagef("--concurrency %d: want 1 to %d", f.options.Concurrency, mostConcurrency)
	case stonesGiven && f.openings != "":
		return usagef("--opening-moves is for generated openings, not for --openings")
	case !stonesGiven:
		f.openingStones = match.DefaultOpeningStones(shape, f.board.swap)
	}
	if cmd.Flags().Changed("sprt") {
		test, err := stats.ParseSPRT(f.sprt)
		if err != nil {
			return usageError{err}
		}
		s.SPRT = &test
	}
	s.OpeningMoves = &f.openingStones
	if err := s.Check(); err != nil {
		return usageError{err}
	}
	if f.openings != "" {
		s.OpeningMoves = nil
		s.Openings, err = match.ReadOpenings(f.openings, shape, func(text string) { cmd.PrintErrln("hexane:", text) })
	} else if shape.Rhombus() != nil && shape.Cells() >= fewestJudgedCells {
		even := evenOpenings{shape: shape, seed: s.Seed, moves: f.openingStones, count: min((s.Games+1)/2, match.MostEvenOpenings)}
		f.options.EvenOpenings = even.find(cmd, search.Options{Threads: 1}, search.Limits{})
	}
	return err
}

func (f *matchFlags) run(ctx context.Context) error {
	var line matchProgress
	f.options.Warn = func(text string) {
		line.clear()
		fmt.Fprintln(os.Stderr, "hexane:", text)
	}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		f.options.Progress = line.show
	}
	tally, err := match.Run(ctx, &f.settings, f.options)
	line.clear()
	if tally == nil {
		return err
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
		if f.options.Out != "" {
			err = errors.New("interrupted: the same command resumes the match")
		}
	} else if played, _ := tally.Count(); err != nil && played == 0 {
		return err
	}
	return errors.Join(err, printMatch(tally.Report(), f.json))
}

func printMatch(result fmt.Stringer, asJSON bool) error {
	if asJSON {
		return json.NewEncoder(os.Stdout).Encode(result)
	}
	_, err := fmt.Print(result)
	return err
}

// matchProgress is the live line on a terminal.
type matchProgress struct{ bar *progressbar.ProgressBar }

func (p *matchProgress) show(tally *match.Tally) {
	played, planned := tally.Count()
	if tally.Finished() {
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(planned, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(5), progressbar.OptionUseANSICodes(true))
	}
	const barWidth = 40 // a line that wraps cannot be redrawn
	columns, _, _ := term.GetSize(int(os.Stderr.Fd()))
	p.bar.Describe(plaintext.Short(tally.Summary(), max(cmp.Or(columns, 80)-barWidth, 1)))
	_ = p.bar.Set(played) // the match matters more than its progress line
}

func (p *matchProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
