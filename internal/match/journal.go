package match

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"hexane/board"
	"hexane/internal/support/atomicfile"
	"hexane/internal/support/shard"
)

const (
	journalName    = "journal.jsonl"
	journalFormat  = "hexane-match"
	journalVersion = 2
	// mostLine has room for a header with the largest file of openings.
	mostLine = 256 << 20
)

// header is a journal's first line. Each further line is a Game.
type header struct {
	Format   string    `json:"format"`
	Version  int       `json:"version"`
	Shard    string    `json:"shard"`
	Settings *Settings `json:"settings"`
}

// journal is a match's folder, open for writing. A game counts once its line,
// newline included, is in the file; the SGF can be made again from that.
type journal struct {
	dir  string
	lock *flock.Flock
	// saved is what the file held when it was opened, or nil, and size is the
	// length of its whole lines.
	saved *Tally
	size  int64
	// tally is the match being played, and covered is how many of its games the
	// header in the file has a place for.
	tally   *Tally
	covered int
	file    *os.File
}

// openJournal locks a folder and reads its journal, if it has one.
func openJournal(dir string) (*journal, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := checkNoStrayRecords(dir); err != nil {
		return nil, err
	}
	j := &journal{dir: dir, lock: flock.New(filepath.Join(dir, "lock"))}
	// A runner that has just been killed may take a moment to let go.
	grace, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	if _, err := j.lock.TryLockContext(grace, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another runner is using %s: each runner, and each shard, needs its own folder", dir)
	} else if err != nil {
		return nil, err
	}
	var err error
	if j.saved, j.size, err = readJournal(j.path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		j.close()
		return nil, err
	}
	return j, nil
}

func (j *journal) path() string { return filepath.Join(j.dir, journalName) }

var recordName = regexp.MustCompile(`(?i)^game-\d{4,}\.sgf$`)

// checkNoStrayRecords refuses a folder whose games a new match would overwrite.
func checkNoStrayRecords(dir string) error {
	entries, err := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == journalName }) {
		return nil
	}
	for _, entry := range entries {
		if recordName.MatchString(entry.Name()) {
			return fmt.Errorf("%s holds %s but no journal, and a match would overwrite such files: use a new folder", dir, entry.Name())
		}
	}
	return err
}

// resume fills an empty tally with the saved games, for which its settings
// must have a place, and makes ready to add more.
func (j *journal) resume(tally *Tally) (err error) {
	j.tally = tally
	atomicfile.RemoveLeftovers(j.dir)
	if j.saved == nil {
		return j.rewrite()
	}
	if err := os.Truncate(j.path(), j.size); err != nil { // drops a line torn by a crash
		return err
	}
	for game := range j.saved.finished() {
		tally.add(*game)
		if _, err := os.Stat(j.sgfPath(game)); err != nil {
			if err := j.writeSGF(game); err != nil {
				return err
			}
		}
	}
	j.covered = len(j.saved.schedule)
	j.file, err = os.OpenFile(j.path(), os.O_WRONLY|os.O_APPEND, 0)
	return err
}

// rewrite replaces the file, in one step, with the tally's settings and games.
func (j *journal) rewrite() error {
	j.file.Close() // Windows does not replace an open file
	j.file = nil
	var text bytes.Buffer
	lines := json.NewEncoder(&text)
	err := lines.Encode(header{journalFormat, journalVersion, j.tally.shard.String(), j.tally.settings})
	for game := range j.tally.finished() {
		err = cmp.Or(err, lines.Encode(game))
	}
	if err == nil {
		err = atomicfile.Write(j.path(), text.Bytes())
	}
	if err == nil {
		j.covered = len(j.tally.schedule)
		j.file, err = os.OpenFile(j.path(), os.O_WRONLY|os.O_APPEND, 0)
	}
	return err
}

// add saves a game that the tally does not have yet.
func (j *journal) add(game Game) error {
	if j.file == nil {
		return errors.New("an earlier write to the journal failed")
	}
	// A match grows only now, so that a mistyped new engine can still be mended.
	if game.Number > j.covered {
		if err := j.rewrite(); err != nil {
			return err
		}
	}
	err := json.NewEncoder(j.file).Encode(game)
	if err == nil {
		err = j.file.Sync()
	}
	if err != nil {
		j.file.Close() // nothing may follow a torn line
		j.file = nil
		return err
	}
	return j.writeSGF(&game)
}

func (j *journal) sgfPath(game *Game) string {
	return filepath.Join(j.dir, fmt.Sprintf("game-%04d.sgf", game.Number))
}

func (j *journal) writeSGF(game *Game) error {
	text, err := game.sgf(j.tally.settings.shape())
	if err != nil {
		return err
	}
	return atomicfile.Write(j.sgfPath(game), []byte(text))
}

// discard removes a journal that holds no game, so that a command which could
// not start its engines can be mended and run on the same folder.
func (j *journal) discard() {
	j.file.Close()
	_ = os.Remove(j.path()) // at worst the mended command is refused
}

func (j *journal) close() {
	j.file.Close() // every line has been synced
	_ = j.lock.Unlock()
}

// readJournal returns a journal's games, and the size of its whole lines.
func readJournal(path string) (tally *Tally, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, mostLine)
	lines.Split(func(data []byte, _ bool) (int, []byte, error) {
		if end := bytes.IndexByte(data, '\n'); end >= 0 {
			return end + 1, data[:end+1], nil
		}
		return 0, nil, nil
	})
	for number := 1; lines.Scan(); number++ {
		size += int64(len(lines.Bytes()))
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case tally == nil:
			tally, err = readHeader(bytes.TrimPrefix(line, []byte("\ufeff")))
		default:
			err = readGame(line, tally)
		}
		if err != nil {
			return nil, 0, fmt.Errorf("%s, line %d: %w", path, number, err)
		}
	}
	if err = lines.Err(); err == nil && tally == nil {
		err = errors.New("not a match journal")
	}
	if err != nil {
		return nil, 0, fmt.Errorf("%s: %w", path, err)
	}
	return tally, size, nil
}

func readHeader(line []byte) (*Tally, error) {
	var h header
	err := json.Unmarshal(line, &h)
	switch {
	case h.Format == journalFormat && (h.Version < 1 || h.Version > journalVersion):
		return nil, fmt.Errorf("the journal is version %d, and this program reads versions 1 to %d", h.Version, journalVersion)
	case h.Format != journalFormat || h.Settings == nil:
		return nil, errors.New("not a match journal")
	case err != nil:
		return nil, err
	case len(h.Settings.Openings) == 0:
		return nil, errNoOpenings
	}
	part, err := shard.Parse(h.Shard)
	if err == nil {
		err = h.Settings.Check()
	}
	if err != nil {
		return nil, err
	}
	return newTally(h.Settings, part), nil
}

// readGame adds a line to the tally, once its moves bear out its result.
func readGame(line []byte, t *Tally) error {
	var g Game
	if err := json.Unmarshal(line, &g); err != nil {
		return fmt.Errorf("damaged: %w", err)
	}
	if g.Number < 1 || g.Number > len(t.schedule) || !t.shard.Has(t.schedule[g.Number-1].pair) {
		return fmt.Errorf("game %d is not part of this match", g.Number)
	}
	if t.games[g.Number-1] != nil {
		return fmt.Errorf("game %d is there twice", g.Number)
	}
	f, end := t.schedule[g.Number-1], board.New(t.settings.shape())
	after, err := replay(end.Shape(), g.Moves)
	if err != nil {
		return fmt.Errorf("game %d: %w", g.Number, err)
	}
	if len(after) > 0 {
		end = after[len(after)-1]
	}
	winner, sound := end.Winner(), g.Ending == Connection
	if winner == board.None {
		winner, sound = end.ToPlay().Opponent(), g.Ending == Resignation || slices.Contains(faultEndings, g.Ending)
	}
	for seat, used := range g.Seats {
		sound = sound && used.Name == t.settings.Engines[f.seats[seat]].Name
	}
	if !sound || g.Colour != winner.String() || g.Winner != seatOf(end, winner) {
		return fmt.Errorf("game %d: the result does not fit the moves and the schedule", g.Number)
	}
	t.add(g)
	return nil
}
