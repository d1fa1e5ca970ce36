package dfpn

import (
	"context"
	"encoding/binary"
	"hash/crc32"
	"os"
	"slices"
	"testing"
	"time"

	"hexane/board"
)

func mustSave(t *testing.T, s *Solver, shape *board.Shape, earlier []byte) []byte {
	t.Helper()
	data, err := s.Save(shape, earlier)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// A kill leaves the table that was saved while the workers ran.
func TestATableSavedMidwayResumes(t *testing.T) {
	pos := board.New(mustShape(t, "hex", "6"))
	whole := New(Options{Threads: 1}).SolveAll(t.Context(), pos, Limits{})
	for threads := 1; threads <= 2; threads++ {
		ctx, kill := context.WithCancel(t.Context())
		first, second := New(Options{Threads: threads}), New(Options{Threads: 1})
		var saved []byte
		first.SolveAll(ctx, pos, Limits{Interval: time.Nanosecond, Progress: func(r Result) {
			if r.Nodes > whole.Nodes*2/3 && saved == nil {
				saved = mustSave(t, first, pos.Shape(), nil)
				kill()
			}
		}})
		kill()
		if saved == nil && threads > 1 {
			continue // on a busy machine the other worker can finish alone
		}
		if err := second.Load(pos.Shape(), saved); err != nil {
			t.Fatal(err)
		}
		if rest := second.SolveAll(t.Context(), pos, Limits{}); !slices.Equal(rest.Winning, whole.Winning) || rest.Nodes > whole.Nodes*3/4 {
			t.Errorf("%d threads: %d of %d nodes were left, and %v win", threads, rest.Nodes, whole.Nodes, rest.Winning)
		}
	}
}

func TestSaveKeepsTheCostliestThatFit(t *testing.T) {
	shape, solver := mustShape(t, "hex", "8"), New(Options{Threads: 1, Memory: 32 << 20})
	solver.prepare(shape)
	key := func(i uint32) uint64 { return uint64(i) * reported }
	for i := uint32(1); i <= 20_000; i++ {
		solver.table.save(key(i), &node{numbers: lost, best: board.NoMove, work: 1 + 100_000/i}, true)
	}
	data, loaded, n := mustSave(t, solver, shape, nil), New(Options{Threads: 1}), new(node)
	if err := loaded.Load(shape, data); err != nil || len(data) > 1<<20 || !loaded.table.read(key(3000), n) {
		t.Errorf("%d bytes, and a costly position is %+v: %v", len(data), n.numbers, err)
	}
}

func TestSaveKeepsEveryEarlierProof(t *testing.T) {
	const count = 20_000 // more than the small solver has room for
	shape := mustShape(t, "hex", "8")
	large, small, loaded := New(Options{Memory: 1 << 30}), New(Options{Memory: 1 << 20}), New(Options{})
	large.prepare(shape)
	small.prepare(shape)
	key := func(i uint32) uint64 { return uint64(i) * reported }
	proof := node{numbers: lost, best: board.NoMove, work: 1}
	open := node{numbers: numbers{5, 5}, best: board.NoMove, work: 1000, moves: []choice{{}}}
	for i := uint32(1); i < count; i++ {
		large.table.save(key(i), &proof, true)
	}
	// Each has a costly open node where the other has a cheap proof.
	small.table.save(key(1), &open, true)
	large.table.save(key(count), &open, true)
	small.table.save(key(count), &proof, true)
	if err := loaded.Load(shape, mustSave(t, small, shape, mustSave(t, large, shape, nil))); err != nil {
		t.Fatal(err)
	}
	for i, n := uint32(1), new(node); i <= count; i++ {
		if !loaded.table.read(key(i), n) || n.numbers != lost {
			t.Fatalf("proof %d is gone", i)
		}
	}
}

func TestAFullFileKeepsTheCostliest(t *testing.T) {
	var entries [][]byte
	for key, work := range []uint32{7, 900, 3, 40} {
		e, _ := binary.Append(nil, binary.LittleEndian, fileEntry{Key: uint64(key), Work: work})
		entries = append(entries, e)
	}
	want := [][]byte{entries[3], entries[1]}
	if got := merge(entries, 2); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("kept %v", got)
	}
}

// The sample holds every opening of 5x5, solved.
func TestVersion1Table(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.table")
	if err != nil {
		t.Fatal(err)
	}
	pos, solver := board.New(mustShape(t, "hex", "5")), New(Options{Threads: 1})
	changed := func(at int, value byte, sealed bool) []byte {
		data := slices.Clone(data)
		if data[at] = value; sealed {
			binary.LittleEndian.PutUint32(data[len(data)-4:], crc32.ChecksumIEEE(data[:len(data)-4]))
		}
		return data
	}
	const version, firstBest = 12, 32 + 24
	for name, bad := range map[string][]byte{
		"empty": nil, "only a header": data[:32], "cut short": data[:len(data)-1], "a changed byte": changed(35, ^data[35], false),
		"a later version": changed(version, 2, true), "a move off the board": changed(firstBest+1, 1, true),
	} {
		if solver.Load(pos.Shape(), bad) == nil {
			t.Errorf("%s: it was loaded", name)
		}
	}
	if err := solver.Load(pos.Shape(), data); err != nil {
		t.Fatal(err)
	}
	if r := solver.SolveAll(t.Context(), pos, Limits{}); r.Nodes != 0 || len(r.Winning) != 13 {
		t.Errorf("%d moves win, after %d nodes", len(r.Winning), r.Nodes)
	}
}
