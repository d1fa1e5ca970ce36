package match

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"hexane/board"
)

// startTries is how often an engine may die or stall while being set up
// before the match stops: no game has begun, so none can be scored.
const startTries = 3

// clockDialect is how an engine is told its time left.
type clockDialect int

const (
	clockUntold     clockDialect = iota
	clockWhole                   // time_left COLOUR SECONDS 0, in whole seconds as GTP has it
	clockFractional              // the same with fractions
	clockMoHex                   // time_left COLOUR SECONDS
)

// player speaks GTP to one engine, starting it again whenever it has died.
type player struct {
	Engine
	settings *Settings
	warn     func(string)
	process  *process
	clock    clockDialect
	// mirrored means that the engine took a swap in the other form than the
	// referee, and so sees the board transposed and the colours reversed.
	mirrored bool
}

func (p *player) stop() {
	if p.process != nil {
		p.process.close()
		p.process = nil
	}
}

// tell sends a command that needs no thought.
func (p *player) tell(format string, args ...any) error {
	_, err := p.process.ask(fmt.Sprintf(format, args...), p.settings.Stall)
	return err
}

// tellFirstAccepted sends commands until one is accepted, and returns its index, or -1.
func (p *player) tellFirstAccepted(commands ...string) (int, error) {
	for i, command := range commands {
		if err := p.tell("%s", command); !isRefusal(err) {
			return i, err
		}
	}
	return -1, nil
}

// newGame leaves the engine with an empty board and its limits.
func (p *player) newGame(ctx context.Context, seed int) (err error) {
	if p.seeded() {
		p.stop()
	}
	p.mirrored = false
	for range startTries {
		if err = p.start(ctx, seed); err == nil {
			err = p.setUp()
		}
		if err == nil {
			return nil
		}
		p.stop()
		if !errors.As(err, new(*fault)) || ctx.Err() != nil {
			break
		}
	}
	return fmt.Errorf("engine %s cannot start a game: %w", p.Name, err)
}

func (p *player) start(ctx context.Context, seed int) (err error) {
	if p.process != nil {
		return nil
	}
	withSeed := func(texts []string) []string {
		texts = slices.Clone(texts)
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], seedMark, strconv.Itoa(seed))
		}
		return texts
	}
	command, init, memory := withSeed(p.Command), withSeed(p.Init), p.Memory
	if p.Preset == MoHex {
		if memory == 0 && CanCapMemory {
			memory = 4 << 30
		}
		command = append(command, "--use-logfile=false", "--quiet")
		tree := int64(1e9)
		if memory > 0 {
			tree = min(tree, memory/4)
		}
		init = slices.Insert(init, 0, fmt.Sprint("param_mohex max_memory ", tree))
	}
	if p.process, err = startProcess(ctx, command, memory); err != nil {
		return err
	}
	for _, line := range init {
		if err := p.tell("%s", line); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) setUp() error {
	if err := p.setBoard(p.settings.shape()); err != nil {
		return err
	}
	swap := "param_game allow_swap 0"
	if p.settings.Swap {
		swap = "param_game allow_swap 1"
	}
	accepted, err := p.tellFirstAccepted(swap)
	if err != nil {
		return err
	}
	if accepted < 0 && p.settings.Swap {
		p.warn(fmt.Sprintf("%s refused %q, so it may not know that swap is on", p.Name, swap))
	}
	return p.setLimits()
}

func (p *player) setBoard(shape *board.Shape) (err error) {
	switch columns, rows := shape.Grid(); {
	case shape.Rhombus() != shape:
		err = p.tell("hexane-game %s %s", shape.Game(), shape.Size())
	case columns == rows:
		if err = p.tell("boardsize %d", columns); !isRefusal(err) {
			break
		}
		fallthrough // some engines always want both numbers
	default:
		err = p.tell("boardsize %d %d", columns, rows)
	}
	if err != nil {
		return err
	}
	return p.tell("clear_board")
}

// setPlayouts fails if they are refused, since the runner cannot count them.
// hexane is asked for its own command first, because it also accepts MoHex's,
// as a strength and not as a count.
func (p *player) setPlayouts(count int) error {
	known, err := p.process.ask("known_command hexane-playouts", p.settings.Stall)
	if err != nil && !isRefusal(err) {
		return err
	}
	if known == "true" {
		return p.tell("hexane-playouts %d", count)
	}
	err = p.tell("param_mohex max_games %d", count)
	if isRefusal(err) && p.tell("kata-set-param maxVisits %d", count) == nil {
		return nil
	}
	return err
}

// setLimits only warns if a time is refused: the runner measures that itself.
func (p *player) setLimits() (err error) {
	t, accepted := p.Time, 0
	if t.Playouts > 0 {
		if err := p.setPlayouts(t.Playouts); err != nil {
			return err
		}
	}
	switch {
	case t.MoveTime > 0:
		accepted, err = p.tellFirstAccepted("param_mohex max_time "+seconds(t.MoveTime), "time_settings 0 "+seconds(t.MoveTime)+" 1")
	case t.Playouts > 0:
		// Its default time would cut the search short.
		_, err = p.tellFirstAccepted("param_mohex max_time 86400", "kata-set-param maxTime 86400")
	case t.Base > 0 && p.Preset == MoHex:
		p.clock = clockMoHex
		err = p.tell("param_mohex use_time_management 1")
	case t.Base > 0:
		accepted, err = p.tellFirstAccepted(
			"kata-time_settings fischer "+seconds(t.Base)+" "+seconds(t.Increment),
			fmt.Sprintf("time_settings %d 0 0", max(t.Base/time.Second, 1)))
		if p.clock = clockWhole; accepted == 0 {
			p.clock = clockFractional
		}
	}
	if accepted < 0 {
		p.warn(p.Name + " refused to be told its time: set it in its own command or with --engine-init")
	}
	return err
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

// tellClock reports the time left, until the engine refuses to hear it.
func (p *player) tellClock(colour board.Colour, left time.Duration) (err error) {
	colour, left = p.view(colour), left.Truncate(time.Millisecond)
	switch p.clock {
	case clockWhole:
		err = p.tell("time_left %v %d 0", colour, left/time.Second)
	case clockFractional:
		err = p.tell("time_left %v %s 0", colour, seconds(left))
	case clockMoHex:
		err = p.tell("time_left %v %s", colour, seconds(left))
	}
	if isRefusal(err) {
		p.clock, err = clockUntold, nil
	}
	return err
}
