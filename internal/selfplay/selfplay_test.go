package selfplay

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/nn"
	"hexane/internal/support/shard"
)

func newJob(t testing.TB, boards ...[2]string) *Job {
	t.Helper()
	net, err := nn.Embedded()
	if err != nil {
		t.Fatal(err)
	}
	job := &Job{Backend: net, Checksum: net.Checksum(), Games: 8, Playouts: 8, Seed: 7, Threads: 2}
	for _, name := range boards {
		shape, err := board.ParseShape(name[0], name[1])
		if err != nil {
			t.Fatal(err)
		}
		job.Shapes = append(job.Shapes, shape)
	}
	return job
}

var smallBoards = [][2]string{{"hex", "7"}, {"rectangle", "6x7"}, {"hex", "1"}, {"hex", "8"}}

// run returns the games in the file afterwards, in order of number.
func run(t testing.TB, job *Job, path string) []Game {
	t.Helper()
	if err := job.Run(context.Background(), path); err != nil {
		t.Fatal(err)
	}
	file, err := Read(bytes.NewReader(contents(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	return byNumber(file.Games)
}

func byNumber(games []Game) []Game {
	slices.SortFunc(games, func(a, b Game) int { return cmp.Compare(a.Number, b.Number) })
	return games
}

func contents(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestShardsAndResumesGiveTheSameGames(t *testing.T) {
	dir, job := t.TempDir(), newJob(t, smallBoards...)
	job.Earlier = run(t, job, filepath.Join(dir, "earlier.games"))
	job.Quick, job.Forks = 0.5, 0.5
	path := filepath.Join(dir, "whole.games")
	want := run(t, job, path)
	if len(want) != job.Games {
		t.Fatalf("%d games", len(want))
	}

	whole, header := contents(t, path), len(encodeHeader(job.settings()))
	for _, cut := range []int{header, header + 3, len(whole) / 2, len(whole) - 1} {
		if err := os.WriteFile(path, whole[:cut], 0o600); err != nil {
			t.Fatal(err)
		}
		if got := run(t, job, path); !reflect.DeepEqual(got, want) {
			t.Errorf("other games after a kill at byte %d", cut)
		}
	}

	var merged []Game
	for i, name := range []string{"a", "b", "c"} {
		job.Shard = shard.Shard{Index: i + 1, Count: 3}
		merged = append(merged, run(t, job, filepath.Join(dir, name))...)
	}
	if !reflect.DeepEqual(byNumber(merged), want) {
		t.Error("the shards played other games")
	}
}

func TestPoliciesSumToOne(t *testing.T) {
	searched := 0
	for _, game := range run(t, newJob(t, smallBoards...), filepath.Join(t.TempDir(), "a")) {
		for _, turn := range game.Turns {
			total := 0
			for _, share := range turn.Policy {
				total += int(share.Weight)
			}
			if searched += min(total, 1); total > One || total > 0 && total < One*9/10 {
				t.Errorf("game %d has a policy that sums to %d", game.Number, total)
			}
		}
	}
	if searched == 0 {
		t.Error("no move was searched")
	}
}

func TestQuickMovesHaveAWinrateAndNoPolicy(t *testing.T) {
	for _, quick := range []float64{0, 0.7} {
		job := newJob(t, [2]string{"hex", "9"})
		job.Quick = quick
		var judged, unsearched float64
		for _, game := range run(t, job, filepath.Join(t.TempDir(), "a")) {
			for _, turn := range game.Turns[slices.IndexFunc(game.Turns, Turn.Judged):] {
				if judged++; !turn.Judged() {
					t.Fatalf("game %d has a turn without a win rate after its opening", game.Number)
				} else if len(turn.Policy) == 0 {
					unsearched++
				}
			}
		}
		if share := unsearched / judged; math.Abs(share-quick) > 0.3*quick {
			t.Errorf("%.2f of the moves were quick, want about %g", share, quick)
		}
	}
}

func TestForksStartBeforeTheSurprise(t *testing.T) {
	job := newJob(t, [2]string{"hex", "9"})
	const surprise = 12
	earlier := Game{Shape: job.Shapes[0], Winner: board.Black}
	for i := range 20 {
		earlier.Turns = append(earlier.Turns, Turn{Move: board.Move(i * 3), Winrate: One / 2})
		if i >= surprise {
			earlier.Turns[i].Winrate = []uint16{One / 10, One - One/10}[i%2]
		}
	}
	job.Earlier, job.Forks, job.Quick = []Game{earlier}, 1, 0.9
	for _, game := range run(t, job, filepath.Join(t.TempDir(), "a")) {
		shared := 0
		for shared < len(game.Turns) && !game.Turns[shared].Judged() && game.Turns[shared].Move == earlier.Turns[shared].Move {
			shared++
		}
		if shared < surprise-6 || shared > surprise {
			t.Errorf("game %d shares %d moves", game.Number, shared)
		}
	}
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	sample := contents(t, "testdata/v1.games")
	damaged, future := slices.Clone(sample), slices.Clone(sample)
	damaged[len(damaged)-5]++
	future[4] = 2
	for want, data := range map[string][]byte{
		"other settings": sample, "wrong checksum": damaged, "format version 2": future,
		"not a hexane self-play file": []byte("notes"),
		"not a legal game":            append(slices.Clone(sample), frame([]byte("\x00\x00\x00\x00\x03hex\x012\x01\x01\x00\x09\x00\x00\x00\x00\x00"))...),
	} {
		path := filepath.Join(t.TempDir(), "a")
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
		err := newJob(t, smallBoards...).Run(context.Background(), path)
		if err == nil || !strings.Contains(err.Error(), want) || !bytes.Equal(contents(t, path), data) {
			t.Errorf("got %v, want %q and the file unchanged", err, want)
		}
	}
}

func TestVersion1Opens(t *testing.T) {
	sample := contents(t, "testdata/v1.games")
	file, err := Read(bytes.NewReader(sample))
	if err != nil {
		t.Fatal(err)
	}
	again := encodeHeader(file.Settings)
	for _, game := range file.Games {
		again = append(again, game.encode()...)
	}
	if len(file.Games) != 2 || file.Games[1].Shape.String() != "rectangle 6x7" || !bytes.Equal(again, sample) {
		t.Errorf("the sample did not read whole: %+v", file)
	}
}

func BenchmarkGame(b *testing.B) {
	job := newJob(b, [2]string{"hex", "11"})
	job.Games, job.Playouts, job.Threads = b.N, 32, 1
	run(b, job, filepath.Join(b.TempDir(), "a"))
}
