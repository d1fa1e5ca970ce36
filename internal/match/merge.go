package match

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"

	"hexane/internal/support/shard"
)

// Merge returns the games of a match's shards as one match. Each path is a
// journal or its folder, which is only read and may still be in use. If out is
// not empty, the whole is saved there as if one runner had played it.
func Merge(paths []string, out string) (*Tally, error) {
	var whole *Tally
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			path = filepath.Join(path, journalName)
		}
		part, _, err := readJournal(path)
		if err != nil {
			return nil, err
		}
		if whole == nil {
			whole = newTally(part.settings, shard.Shard{})
		}
		if change := difference(part.settings, whole.settings); change != "" {
			return nil, fmt.Errorf("%s is from another match than %s (%s)", path, paths[0], change)
		}
		fresh, err := whole.lacking(part)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		for _, game := range fresh {
			whole.add(game)
		}
	}
	if whole == nil {
		return nil, errors.New("there are no journals to merge")
	}
	if out == "" {
		return whole, nil
	}
	return save(whole, out)
}

// save adds games to the journal in a folder, and returns all that it holds.
func save(games *Tally, dir string) (*Tally, error) {
	saved := newTally(games.settings, shard.Shard{})
	j, err := openJournal(dir, saved)
	if err != nil {
		return nil, err
	}
	defer j.close()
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
