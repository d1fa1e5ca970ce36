package player

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hexane/board"
	"hexane/internal/analysis"
	"hexane/internal/support/atomicfile"
	"hexane/record"
	"hexane/search"
)

// Settings are all that a review depends on but the game and chance.
type Settings struct {
	// Network is a checksum of the network's opinions, or empty if it is not used.
	Network   string  `json:"network"`
	Evaluator string  `json:"evaluator"`
	Seconds   float64 `json:"seconds"`
	// Threads is 0 unless time is limited.
	Threads  int  `json:"threads"`
	Playouts int  `json:"playouts"`
	Swap     bool `json:"swap"`
}

// SettingsOf describes the reviews that [analysis.NewReviewer] would make.
func SettingsOf(options search.Options, limits search.Limits) (Settings, error) {
	s := Settings{Evaluator: options.Evaluator.String(), Seconds: limits.MoveTime.Seconds(), Playouts: limits.Playouts, Swap: limits.Swap}
	if limits.MoveTime > 0 {
		s.Threads = cmp.Or(options.Threads, runtime.GOMAXPROCS(0))
	}
	if options.Evaluator == search.Playouts {
		return s, nil
	}
	// Asking it tells networks apart whatever their files are called, and the built-in ones of two releases.
	shape, _ := board.ParseShape("hex", "9")
	winrate, policy, err := search.New(options).Judge(board.New(shape).After(11).After(40))
	s.Network = checksum(fmt.Sprintf("%.5f", append(policy, winrate)))
	return s, err
}

func checksum(text string) string { return fmt.Sprintf("%.12x", sha256.Sum256([]byte(text))) }

// Store keeps finished reviews in a folder, a file for each game and [Settings].
// Several runs can share one.
type Store struct {
	folder   string
	settings Settings
}

// OpenStore makes the folder if need be.
func OpenStore(folder string, settings Settings) (*Store, error) {
	return &Store{folder, settings}, os.MkdirAll(folder, 0o777)
}

// subject is what a stored review is of. Names are no part of it.
type subject struct {
	Settings Settings `json:"settings"`
	Board    string   `json:"board"`
	Moves    string   `json:"moves"`
	Result   string   `json:"result"`
	// Site can say that the swap rule applied.
	Site string `json:"site"`
}

func (s *Store) place(game *record.Game) (of subject, path string) {
	of = subject{s.settings, game.Shape.String(), game.MoveList(), game.Result(), strings.ToValidUTF8(game.Root.Get("SO"), "")}
	text, _ := json.Marshal(of) // it is only text and numbers
	return of, filepath.Join(s.folder, checksum(string(text))+".json")
}

// ErrDamaged means that a stored review cannot be read, and may be replaced.
var ErrDamaged = errors.New("the stored review is damaged")

// Get returns nil if the game has no review with these settings.
func (s *Store) Get(game *record.Game) (*analysis.Review, error) {
	of, path := s.place(game)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var stored storedReview
	err = json.Unmarshal(data, &stored)
	if stored.Version > storeVersion {
		return nil, fmt.Errorf("%s has version %d, from a newer hexane: upgrade, or use another folder", path, stored.Version)
	}
	var review *analysis.Review
	if err == nil && stored.Version == storeVersion && stored.Of == of {
		review = stored.review(game)
	}
	if review == nil {
		return nil, fmt.Errorf("%s: %w", path, ErrDamaged)
	}
	return review, nil
}

// Put keeps a complete review.
func (s *Store) Put(review *analysis.Review) error {
	of, path := s.place(review.Record)
	data, err := json.Marshal(newStoredReview(of, review))
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'))
}
