package main

import (
	"github.com/spf13/cobra"

	"hexane/board"
	"hexane/internal/game"
)

// flagValues are what the shell offers for a flag of that name on any command.
var flagValues = map[string][]string{
	"game":               board.Games(),
	"size":               nil,
	"level":              game.LevelNames(),
	"evaluator":          {"auto", "net", "playouts"},
	"log-level":          {"debug", "info", "warn", "error"},
	"swap-dialect":       {"auto", "mohex"},
	"coordinates":        {"plain", "doubled"},
	"engine-coordinates": {"plain", "doubled"},
	"colour":             {"black", "white"},
	"to-play":            {"black", "white"},
}

// completeFlagValues covers a command and those below it.
func completeFlagValues(cmd *cobra.Command) {
	for name, values := range flagValues {
		// This fails, as it should, if the command lacks the flag or has its own values.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
	for _, below := range cmd.Commands() {
		completeFlagValues(below)
	}
}
