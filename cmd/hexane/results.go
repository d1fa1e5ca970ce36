package main

import (
	"encoding/json"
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
