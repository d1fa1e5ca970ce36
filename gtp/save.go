package gtp

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"

	"hexane/internal/support/atomicfile"
	"hexane/record"
)

// save writes a game's text to a file. Unless forced, it replaces only a record
// that the game includes, or a file that this very game made, even after an undo.
func (s *session) save(path string, game *record.Game, text string, force bool) error {
	old, err := contents(path)
	own := force || err == nil && (len(old) == 0 || string(old) == s.saved[path])
	if !own {
		if err == nil {
			err = checkIncludes(game, old)
		}
		if err != nil {
			return fmt.Errorf("will not replace %s: %w; choose another name, or add --force after it", path, err)
		}
	}
	if err := atomicfile.Write(path, []byte(text)); err != nil {
		return err
	}
	if own {
		s.saved[path] = text
	}
	return nil
}

var errOtherKind = errors.New("it is not a game in SGF")

// contents returns what writing to a path would replace.
func contents(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil || !info.Mode().IsRegular():
		return nil, nil //nolint:nilerr // there is no file to lose
	case info.Size() > record.MaxBytes:
		return nil, errOtherKind
	}
	return os.ReadFile(path)
}

// onlySGF matches Hex in SGF with no text around it. Little Golem's files have no GM.
var onlySGF = regexp.MustCompile(`(?s)^\x{feff}?\s*\(\s*;.*GM\s*\[\s*11\s*\].*\)\s*$`)

// checkIncludes says what a file has that a game lacks, if anything.
func checkIncludes(game *record.Game, text []byte) error {
	if !onlySGF.Match(text) {
		return errOtherKind
	}
	var old *record.Game
	for g, err := range record.Games(bytes.NewReader(text), record.Options{}) {
		switch {
		case old != nil:
			return errors.New("it holds more than one game")
		case err != nil || len(g.Warnings()) > 0:
			return errors.New("it holds something that hexane cannot read")
		}
		old = g
	}
	if len(moveNodes(game)) > len(moveNodes(old)) {
		old.Root.Set("RE") // playing on has made it untrue
	}
	if old.Shape != game.Shape || !includes(game.Root, old.Root) {
		return errors.New("it holds moves or notes that the present game lacks")
	}
	return nil
}

// includes reports whether a node and its variations say all that another's do.
func includes(node, other *record.Node) bool {
	if node.Colour != other.Colour || node.Move != other.Move || node.ToPlay != other.ToPlay || !slices.Equal(node.Setup, other.Setup) {
		return false
	}
	for _, want := range other.Properties {
		same := func(p record.Property) bool { return p.Name == want.Name && slices.Equal(p.Values, want.Values) }
		if !slices.ContainsFunc(node.Properties, same) {
			return false
		}
	}
	for _, want := range other.Children {
		if !slices.ContainsFunc(node.Children, func(child *record.Node) bool { return includes(child, want) }) {
			return false
		}
	}
	return true
}
