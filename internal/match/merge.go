package match

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"hexane/internal/support/shard"
)

// Merge returns the games of a match's shards as one match, as large as the
// shard that has grown most. Each path is a journal or its folder, which is only
// read and may still be in use. If out is not empty, the whole is saved there
// as if one runner had played it.
func Merge(paths []string, out string) (*Tally, error) {
	parts, err := readJournals(paths)
	if err != nil {
		return nil, err
	}
	largest := slices.MaxFunc(parts, func(a, b *Tally) int { return len(a.schedule) - len(b.schedule) })
	whole := newTally(largest.settings, shard.Shard{})
	for i, part := range parts {
		if err := whole.settings.holds(part.settings); err != nil {
			return nil, fmt.Errorf("%s is from another match than %s: %w", paths[i], paths[slices.Index(parts, largest)], err)
		}
		fresh, err := whole.lacking(part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", paths[i], err)
		}
		for _, game := range fresh {
			whole.add(game)
		}
	}
	if out == "" {
		return whole, nil
	}
	return save(whole, out)
}

// readJournals reads at least one journal, each named by itself or its folder.
func readJournals(paths []string) ([]*Tally, error) {
	if len(paths) == 0 {
		return nil, errors.New("there are no journals")
	}
	tallies := make([]*Tally, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, journalName)
		}
		var err error
		if tallies[i], _, err = readJournal(path); err != nil {
			return nil, err
		}
	}
	return tallies, nil
}

// save adds games to the journal in a folder, and returns all that it holds.
func save(games *Tally, dir string) (*Tally, error) {
	j, err := openJournal(dir)
	if err != nil {
		return nil, err
	}
	defer j.close()
	if old := j.saved; old != nil {
		if err := cmp.Or(old.checkShard(games.shard), games.settings.holds(old.settings)); err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
	}
	saved := newTally(games.settings, games.shard)
	if err := j.resume(saved); err != nil {
		return nil, err
	}
	fresh, err := saved.lacking(games)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	for _, game := range fresh {
		if err := j.add(game); err != nil {
			return nil, err
		}
		saved.add(game)
	}
	return saved, nil
}

// lacking returns the games that only the other tally has. A game that was
// played twice is an error, since choosing between results would bias them.
func (t *Tally) lacking(other *Tally) (fresh []Game, err error) {
	for i, game := range other.games {
		switch {
		case game == nil:
		case t.games[i] == nil:
			fresh = append(fresh, *game)
		case !reflect.DeepEqual(t.games[i], game):
			return nil, fmt.Errorf("game %d was also played in another journal: the shards overlap", game.Number)
		}
	}
	return fresh, nil
}
