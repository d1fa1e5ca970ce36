package main

import (
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"hexane/internal/game"
	"hexane/internal/support/memory"
	"hexane/internal/web"
	"hexane/search"
)

const (
	mostSearches = 256
	// serverOverhead is the memory for connections and requests, which other commands do not need.
	serverOverhead = 16 << 20
)

type serveFlags struct {
	engineFlags
	addr     string
	hosts    []string
	searches int
	maxTime  time.Duration
	open     bool
}

func newServeCommand() *cobra.Command {
	var f serveFlags
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Play and analyse in the browser",
		Long: `Serve a board for playing, analysing and learning, and the JSON API behind it.

It prints its URL, opens it when run from a terminal, and serves until Ctrl-C.
The page needs no network. A game lives in the page's address, so a restart
loses nothing.

--game, --size, --swap and --level are the page's first choices. --move-time is
the time of level max. --memory is shared out among the searches.`,
		Example: `  hexane serve
  hexane serve --size 9 --level easy
  hexane serve --addr :8080 --allow-host hex.lan    # for other machines too`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.serve(cmd) },
	}
	flags := cmd.Flags()
	f.register(flags)
	f.level = search.Easy.String()
	flags.Lookup("level").DefValue = f.level
	flags.StringVar(&f.addr, "addr", "127.0.0.1:4390", "HOST:PORT to listen on; port 0 takes a free one")
	flags.StringSliceVar(&f.hosts, "allow-host", nil, "a host name, besides localhost, that the page may be reached by")
	flags.IntVar(&f.searches, "searches", web.DefaultSearches, `most searches at once; more get "busy"`)
	flags.DurationVar(&f.maxTime, "max-time", web.DefaultMaxTime, "most time for one search")
	flags.BoolVar(&f.open, "open", true, "open the page in a browser, if stdout is a terminal")
	return cmd
}

func (f *serveFlags) serve(cmd *cobra.Command) error {
	options, err := f.webOptions()
	if err != nil {
		return err
	}
	host, port, err := net.SplitHostPort(f.addr)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return usagef("--addr %q: want HOST:PORT, such as 127.0.0.1:8080", f.addr)
	}
	listener, err := net.Listen("tcp", f.addr)
	if err != nil {
		return fmt.Errorf("%w (choose another address with --addr)", err)
	}
	bound := listener.Addr().(*net.TCPAddr)
	options.Public = !bound.IP.IsLoopback()
	if host == "" || bound.IP.IsUnspecified() {
		host = "localhost"
	} else if host != "localhost" && net.ParseIP(host) == nil {
		options.Hosts = append(options.Hosts, host)
	}
	url := "http://" + net.JoinHostPort(host, strconv.Itoa(bound.Port)) + "/"

	if options.Public {
		options.Log.Warn().Msgf("anyone who can reach %s can use the engine", bound)
	}
	memory.LimitProcess(options.Engine.Search.Memory + serverOverhead)
	fmt.Fprintln(cmd.OutOrStdout(), url)
	if term.IsTerminal(int(os.Stdout.Fd())) {
		fmt.Fprintln(cmd.ErrOrStderr(), "Open that address to play. Ctrl-C stops the server.")
		if f.open {
			browser.Stdout, browser.Stderr = io.Discard, io.Discard
			go func() { options.Log.Debug().Err(browser.OpenURL(url)).Msg("open the browser") }()
		}
	}
	return web.Serve(cmd.Context(), listener, options)
}

func (f *serveFlags) webOptions() (web.Options, error) {
	limits := f.limits()
	options := web.Options{
		Engine:   game.Settings{MoveTime: limits.MoveTime, Playouts: limits.Playouts, Swap: f.swap},
		Searches: f.searches, MaxTime: f.maxTime, Hosts: f.hosts,
	}
	var err error
	if options.Shape, err = f.shape(); err != nil {
		return options, err
	}
	if options.Engine.Search, err = f.options(); err != nil {
		return options, err
	}
	const leastShare = 256 << 10
	switch {
	case f.searches < 1 || f.searches > mostSearches:
		return options, usagef("--searches %d: want 1 to %d", f.searches, mostSearches)
	case options.Engine.Search.Memory/int64(f.searches) < leastShare:
		return options, usagef("--memory %s is too little for %d searches: each needs 256KiB", f.memory, f.searches)
	case f.maxTime <= 0:
		return options, usagef("--max-time %v: want a positive time", f.maxTime)
	case f.flags.Changed("move-time") && f.moveTime > f.maxTime:
		return options, usagef("--move-time %v is over --max-time %v", f.moveTime, f.maxTime)
	}
	for _, host := range f.hosts {
		if host == "" || strings.ContainsAny(host, ":/* ") {
			return options, usagef("--allow-host %q: want a bare name, such as hex.lan", host)
		}
	}
	options.Log, err = f.logger()
	return options, err
}
