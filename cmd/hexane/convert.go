package main

import (
	"bufio"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"hexane/record"
)

type convertCommand struct {
	boards    boardFlags
	positions positionFlags
	to        string
	rhombus   bool
}

var converters = map[string]func(inputGame) (string, error){
	"sgf":      func(g inputGame) (string, error) { return g.record.SGF(), nil },
	"hexworld": func(g inputGame) (string, error) { return g.record.Link() },
	"moves":    moveList,
	"svg":      func(g inputGame) (string, error) { return g.subject().Picture(g.position), nil },
}

// moveList numbers a game of one move or none if there are others around it,
// or its line would be read back as a part of theirs.
func moveList(g inputGame) (string, error) {
	list := g.record.MoveList()
	if g.batch && !strings.Contains(list, " ") {
		list = strings.TrimSpace("1. " + list)
	}
	return list, nil
}

func newConvertCommand() *cobra.Command {
	var c convertCommand
	cmd := &cobra.Command{
		Use:   "convert RECORD...",
		Short: "Write a game as SGF, a HexWorld link, a move list or a picture",
		Long: "Convert writes each game to stdout in another format. SGF keeps variations,\n" +
			"comments and unknown properties; the other formats hold the main line.\n\n" + positionHelp,
		Example: `  hexane convert game.hsgf > game.sgf
  hexane convert game.sgf --to hexworld
  hexane convert 'https://hexworld.org/board/#11c1,a3:sf6e7' --to moves
  hexane convert game.sgf --at 20 --to svg > move20.svg
  hexane convert rectangle.sgf --rhombus > for-hexgui.sgf`,
		RunE: c.run,
	}
	registerExcept(cmd.Flags(), c.boards.register, "swap")
	c.positions.register(cmd.Flags())
	cmd.Flags().StringVar(&c.to, "to", "sgf", "`format`: sgf, hexworld, moves or svg")
	cmd.Flags().BoolVar(&c.rhombus, "rhombus", false, "write Rectangle Hex as a padded Hex board, which HexGui shows rightly")
	_ = cmd.RegisterFlagCompletionFunc("to",
		cobra.FixedCompletions([]string{"sgf", "hexworld", "moves", "svg"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func (c *convertCommand) run(cmd *cobra.Command, args []string) error {
	c.to = strings.ToLower(c.to)
	convert, ok := converters[c.to]
	if !ok {
		return usagef("--to %q: want sgf, hexworld, moves or svg", c.to)
	}
	out := bufio.NewWriter(cmd.OutOrStdout())
	noted := map[string]bool{}
	err := c.positions.each(cmd, args, &c.boards, func(game inputGame) (err error) {
		if c.to == "svg" && game.batch {
			return errOnePicture
		}
		if note := c.sizeNote(game); note != "" && !noted[note] {
			noted[note] = true
			cmd.PrintErrf("hexane: %s: %s\n", game.name, note)
		}
		if c.rhombus {
			if game.record, err = game.record.Rhombus(); err != nil {
				return err
			}
			game.position = game.record.Position()
		}
		text, err := convert(game)
		if err == nil {
			_, _ = out.WriteString(strings.TrimSuffix(text, "\n") + "\n") // Flush reports a failure
		}
		return err
	})
	if flushErr := out.Flush(); flushErr != nil {
		return flushErr
	}
	if err == nil && cmd.Context().Err() != nil {
		return errors.New("interrupted")
	}
	return err
}

// sizeNote says what a move list, read or written, leaves unsaid.
func (c *convertCommand) sizeNote(game inputGame) string {
	shape := game.record.Shape
	if game.record.SizeAssumed {
		return "read as " + game.board()
	}
	if c.to != "moves" || c.rhombus || c.boards.size != "" {
		return ""
	}
	list := game.record.MoveList()
	if again, err := record.Read(strings.NewReader("1. "+list), record.Options{}); err != nil || again.Shape != shape {
		return "a move list names no board: read it with --game " + shape.Game() + " --size " + shape.Size()
	}
	return ""
}
