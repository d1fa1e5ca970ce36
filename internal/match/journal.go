package match

import (
	"bufio"
	"bytes"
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
	journalVersion = 1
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
	dir   string
	shape *board.Shape
	lock  *flock.Flock
	file  *os.File
}

// openJournal starts a journal for an empty tally, or fills the tally from
// the one that is there.
func openJournal(dir string, tally *Tally) (*journal, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := checkNoStrayRecords(dir); err != nil {
		return nil, err
	}
	j := &journal{dir: dir, shape: tally.settings.shape(), lock: flock.New(filepath.Join(dir, "lock"))}
	// A runner that has just been killed may take a moment to let go.
	grace, cancel := context.WithTimeout(context.Background(), time.Second/2)
	defer cancel()
	if _, err := j.lock.TryLockContext(grace, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another runner is using %s: each runner, and each shard, needs its own folder", dir)
	} else if err != nil {
		return nil, err
	}
	if err := j.resume(tally); err != nil {
		j.close()
		return nil, err
	}
	return j, nil
}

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

func (j *journal) resume(tally *Tally) error {
	path := filepath.Join(j.dir, journalName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		line, err := json.Marshal(header{journalFormat, journalVersion, tally.shard.String(), tally.settings})
		if err == nil {
			err = atomicfile.Write(path, append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
	saved, size, err := readJournal(path)
	if err != nil {
		return err
	}
	change := difference(saved.settings, tally.settings)
	if was, now := saved.shard.String(), tally.shard.String(); was != now {
		change = fmt.Sprintf("shard is %s there and %s here", was, now)
	}
	if change != "" {
		return fmt.Errorf("%s holds a match with other settings (%s): repeat its command, or use a new folder", j.dir, change)
	}
	*tally = *saved
	if err := os.Truncate(path, size); err != nil { // drops a line torn by a crash
		return err
	}
	atomicfile.RemoveLeftovers(j.dir)
	for _, game := range tally.games {
		if game == nil {
			continue
		}
		if _, err := os.Stat(j.sgfPath(game)); err != nil {
			if err := j.writeSGF(game); err != nil {
				return err
			}
		}
	}
	j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return err
}

func (j *journal) add(game Game) error {
	if j.file == nil {
		return errors.New("an earlier write to the journal failed")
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
	text, err := game.sgf(j.shape)
	if err != nil {
		return err
	}
	return atomicfile.Write(j.sgfPath(game), []byte(text))
}

// discard removes a journal that holds no game, so that a command which could
// not start its engines can be mended and run on the same folder.
func (j *journal) discard() {
	j.file.Close()
	_ = os.Remove(filepath.Join(j.dir, journalName)) // at worst the mended command is refused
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
	case h.Format != journalFormat || h.Settings == nil && h.Version == journalVersion:
		return nil, errors.New("not a match journal")
	case h.Version != journalVersion:
		return nil, fmt.Errorf("the journal is version %d, and this program reads version %d", h.Version, journalVersion)
	case err != nil:
		return nil, err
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
