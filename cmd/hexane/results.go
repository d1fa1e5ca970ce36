package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"hexane/internal/terminal"
	"hexane/search"
)

// results prints reports on stdout, as text or as JSON lines.
type results struct {
	frame terminal.Frame
	json  bool
	// gap goes before the next report in text.
	gap string
}

func newResults(cmd *cobra.Command, asJSON bool) *results {
	out := cmd.OutOrStdout()
	return &results{frame: terminal.Frame{Out: out, Screen: terminal.For(out)}, json: asJSON}
}

func (r *results) print(report interface {
	Text(terminal.Screen) string
	JSON() any
},
) error {
	if r.json {
		return json.NewEncoder(r.frame.Out).Encode(report.JSON())
	}
	text := r.gap + report.Text(r.frame.Screen)
	r.gap = "\n"
	return r.frame.Finish(text)
}

// showProgress returns a function that moves a bar on stderr, if that is a
// terminal, and one that removes the bar.
func showProgress(cmd *cobra.Command, label string) (update func(done, total int), remove func()) {
	if !terminal.For(cmd.ErrOrStderr()).Live {
		return nil, func() {}
	}
	bar := progressbar.NewOptions(100, progressbar.OptionSetWriter(cmd.ErrOrStderr()), progressbar.OptionSetDescription(label),
		progressbar.OptionSetWidth(30), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	return func(done, total int) { _ = bar.Set(min(100*done/total, 99)) }, func() { _ = bar.Finish() }
}

func (f *engineFlags) optionsAndLog() (search.Options, zerolog.Logger, error) {
	options, err := f.options()
	if err != nil {
		return options, zerolog.Nop(), err
	}
	log, err := f.logger()
	return options, log, err
}

// setDefaultTime gives a command that makes many searches its own --move-time.
func (f *engineFlags) setDefaultTime(each time.Duration, usage string) {
	flag := f.flags.Lookup("move-time")
	f.moveTime, flag.DefValue, flag.Usage = each, each.String(), usage
}

// checkOutputs refuses, before any work is done, output files that are inputs,
// are named twice or cannot be made. Empty names are skipped.
func checkOutputs(args []string, outputs ...string) error {
	for i, output := range outputs {
		if output == "" {
			continue
		}
		if info, err := os.Stat(filepath.Dir(output)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: its folder does not exist", output)
		}
		for _, other := range outputs[:i] {
			if other != "" && filepath.Clean(other) == filepath.Clean(output) {
				return usagef("two outputs are both named %s", output)
			}
		}
		target, err := os.Stat(output)
		if err != nil {
			continue
		}
		if target.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", output)
		}
		for _, arg := range args {
			input, err := os.Stat(arg)
			if arg == "-" {
				input, err = os.Stdin.Stat()
			}
			if err == nil && input.Mode().IsRegular() && os.SameFile(input, target) {
				return usagef("%s is the input, and will not be overwritten: choose another name", output)
			}
		}
	}
	return nil
}
