// Command tune fits constants of the search together, by SPSA, with games that
// "hexane match" referees. docs/match.md has its manual.
package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"github.com/rs/zerolog"
	"github.com/spf13/pflag"

	"hexane/internal/match"
	"hexane/internal/mcts/tuning"
)

func main() {
	log := zerolog.New(zerolog.ConsoleWriter{Out: os.Stderr, NoColor: true}).With().Timestamp().Logger()
	if err := run(os.Args[1:], os.Stdout, log); err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "tune:", err)
		os.Exit(1)
	}
}

func run(args []string, out io.Writer, log zerolog.Logger) error {
	var p plan
	flags := pflag.NewFlagSet("tune [FLAG...] [-- FLAG OF HEXANE MATCH...]", pflag.ContinueOnError)
	flags.Func("constant", "tune `NAME[=START][:STEP]`; by default from the engine's value, in steps of a fifth", func(text string) error {
		c, err := parseConstant(text)
		if slices.ContainsFunc(p.Constants, func(other constant) bool { return other.Name == c.Name }) {
			err = errors.New("it is given twice")
		}
		p.Constants = append(p.Constants, c)
		return err
	})
	flags.IntVar(&p.Rounds, "rounds", 500, "rounds in all")
	flags.IntVar(&p.Games, "games", 8, "games in each round, an even number")
	flags.Float64Var(&p.Rate, "rate", 0.01, "steps that a constant moves for each win of margin, in the last round")
	flags.Uint64Var(&p.Seed, "seed", 1, "chooses the shifts and the openings")
	flags.StringVar(&p.Engine, "engine", "hexane --threads 1", "`command` that starts both players")
	referee := flags.String("hexane", "hexane", "the `program` that runs the matches")
	concurrency := flags.Int("concurrency", 1, "games to play at once")
	path := flags.String("out", "", "`file` that keeps the run; the same command resumes it")
	if err := flags.Parse(args); err != nil {
		return err
	}
	p.Match = append(p.Match, flags.Args()...)
	switch {
	case len(p.Constants) == 0 || *path == "":
		return errors.New("give --out and at least one --constant")
	case p.Rounds < 1 || p.Games < 2 || p.Games%2 != 0 || !(p.Rate > 0 && p.Rate <= 1):
		return errors.New("want --rounds of 1 or more, an even --games, and a --rate above 0 and up to 1")
	}
	s, err := openState(*path, p)
	if err != nil {
		return err
	}
	err = s.finish(*path, p.matchBy(*referee, *concurrency), func(round, margin int) {
		log.Info().Int("round", round).Int("margin", margin).Floats64("values", s.latest()).Send()
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, strings.Join(p.commands(s.latest()), "\n"))
	return err
}

func parseConstant(text string) (c constant, err error) {
	rest, step, hasStep := strings.Cut(text, ":")
	name, start, hasStart := strings.Cut(rest, "=")
	for _, known := range tuning.Constants() {
		if known.Name == name {
			c = constant{Name: name, Start: known.Default, Low: known.Low, High: known.High}
		}
	}
	if hasStart {
		c.Start, err = strconv.ParseFloat(start, 64)
	}
	if c.Step = math.Abs(c.Start) / 5; hasStep && err == nil {
		c.Step, err = strconv.ParseFloat(step, 64)
	}
	if err == nil {
		_, err = tuning.New(map[string]float64{name: c.Start}) // it names what is unknown or out of range
	}
	if err == nil && !(c.Step > 0 && c.Step <= c.High-c.Low) {
		err = fmt.Errorf("want a STEP above 0 and up to %g", c.High-c.Low)
	}
	return c, err
}

// commands returns the GTP commands that give an engine some values.
func (p plan) commands(values []float64) []string {
	var lines []string
	for i, c := range p.Constants {
		lines = append(lines, fmt.Sprintf("hexane-param %s %.6g", c.Name, values[i]))
	}
	return lines
}

// matchBy returns a contest that a hexane program referees.
func (p plan) matchBy(referee string, concurrency int) contest {
	return func(seed uint64, plus, minus []float64) (int, error) {
		args := append([]string{"match"}, p.Match...)
		args = append(args, "--json", fmt.Sprint("--games=", p.Games), fmt.Sprint("--seed=", seed), fmt.Sprint("--concurrency=", concurrency))
		for _, values := range [][]float64{plus, minus} {
			args = append(args, "--engine", p.Engine)
			for _, line := range p.commands(values) {
				args = append(args, "--engine-init", line)
			}
		}
		cmd := exec.Command(referee, args...)
		cmd.Stderr = os.Stderr
		printed, err := cmd.Output()
		var report match.Report
		if err == nil {
			err = json.Unmarshal(printed, &report)
		}
		switch {
		case err != nil:
			return 0, fmt.Errorf("%s match: %w", referee, err)
		case len(report.Engines) != 2:
			return 0, errors.New("the match must have no engines but the tuner's two")
		}
		return report.Engines[0].Wins - report.Engines[1].Wins, nil
	}
}
