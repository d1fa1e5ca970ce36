package dfpn

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/bits"
	"slices"

	"hexane/board"
)

// A saved table is little-endian: a fileHeader, then for each position a fileEntry
// and its sets, then the CRC-32 of all that. docs/solver.md has the layout. The
// keys rest on package zobrist, so a change there needs a new version.
const (
	fileMagic   = "hexane table"
	fileVersion = 1
	// MostFileBytes bounds a saved table.
	MostFileBytes = 64 << 20
)

type fileHeader struct {
	Magic   [len(fileMagic)]byte
	Version uint32
	// Board is the shape's name, padded with zeros.
	Board [16]byte
}

type fileEntry struct {
	Key                       uint64
	Win, Lose, Work, BestWork uint32
	Best                      board.Move
	Urgent                    uint16
	Refute                    cost
	LooksLost                 bool
	Ranked                    uint8
	Moves                     [rankedMoves]board.Move
	Costs                     [rankedMoves]cost
}

func headerFor(shape *board.Shape) fileHeader {
	h := fileHeader{Version: fileVersion}
	copy(h.Magic[:], fileMagic)
	copy(h.Board[:], shape.String())
	return h
}

func (t *table) entryBytes() int { return binary.Size(fileEntry{}) + 8*setsPerEntry*t.words }

// each visits the expanded entries. Workers may run meanwhile.
func (t *table) each(visit func(p *page, i int)) {
	for i := range t.shards {
		s := &t.shards[i]
		s.Lock()
		for _, p := range s.pages {
			for j, key := range &p.keys {
				if key != 0 && p.entries[j].expanded {
					visit(p, j)
				}
			}
		}
		s.Unlock()
	}
}

// framing is room for a file's header and checksum.
const framing = 64

// Save returns the table for a shape as a file's contents, merged with an earlier
// file's if that is not nil. It may be called from Limits.Progress.
func (s *Solver) Save(shape *board.Shape, earlier []byte) ([]byte, error) {
	s.prepare(shape)
	var entries [][]byte
	if earlier != nil {
		var err error
		if entries, err = s.table.split(shape, earlier); err != nil {
			return nil, err
		}
	}
	// The file is built in memory, which is to stay near its bound.
	const memoryPart, leastBytes = 32, 1 << 20
	size := s.table.entryBytes()
	own := s.table.costliest(int(min(max(s.options.Memory/memoryPart, leastBytes), MostFileBytes)-framing) / size)
	entries = merge(slices.AppendSeq(entries, slices.Chunk(own, size)), (MostFileBytes-framing)/size)
	// Appending values of fixed size cannot fail.
	data, _ := binary.Append(make([]byte, 0, len(entries)*size+framing), binary.LittleEndian, headerFor(shape))
	for _, e := range entries {
		data = append(data, e...)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), nil
}

// costliest encodes the entries that took most work, as many as there is room for.
func (t *table) costliest(room int) []byte {
	var byWork [33]int
	t.each(func(p *page, i int) { byWork[bits.Len32(p.entries[i].work)]++ })
	least, count := len(byWork), 0
	for ; least > 0 && count+byWork[least-1] <= room; least-- {
		count += byWork[least-1]
	}
	data := make([]byte, 0, count*t.entryBytes())
	t.each(func(p *page, i int) {
		if e := &p.entries[i]; bits.Len32(e.work) >= least && count > 0 {
			count--
			data, _ = binary.Append(data, binary.LittleEndian, &fileEntry{
				p.keys[i], e.win, e.lose, e.work, e.bestWork, e.best, e.urgent, e.refute, e.looksLost, e.ranked, e.moves, e.costs,
			})
			data, _ = binary.Append(data, binary.LittleEndian, t.sets(p, i))
		}
	})
	return data
}

// merge keeps one encoded entry for each position: a proof if there is one, or else
// the one with most work. If there is not room for all, it keeps the costliest.
func merge(entries [][]byte, room int) [][]byte {
	// These read the first fields of a fileEntry, which is far quicker than decoding it.
	le := binary.LittleEndian
	key := le.Uint64
	work := func(e []byte) uint32 { return le.Uint32(e[16:]) }
	open := func(e []byte) uint32 { return min(le.Uint32(e[8:]), le.Uint32(e[12:]), 1) }
	slices.SortFunc(entries, func(a, b []byte) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), cmp.Compare(open(a), open(b)), cmp.Compare(work(b), work(a)))
	})
	entries = slices.CompactFunc(entries, func(a, b []byte) bool { return key(a) == key(b) })
	// The costliest come last, so that a table too small for them all ends up with those.
	slices.SortFunc(entries, func(a, b []byte) int { return cmp.Compare(work(a), work(b)) })
	return entries[max(len(entries)-room, 0):]
}

var errDamaged = errors.New("the table is damaged")

// split checks a saved table, and returns its entries still encoded.
func (t *table) split(shape *board.Shape, data []byte) ([][]byte, error) {
	var header fileHeader
	start, err := binary.Decode(data, binary.LittleEndian, &header)
	want, end := headerFor(shape), len(data)-crc32.Size
	switch {
	case err != nil || header.Magic != want.Magic:
		return nil, errors.New("it is not a table that hexane solve saved")
	case header.Version != fileVersion:
		return nil, fmt.Errorf("the table has version %d, and this hexane reads version %d", header.Version, fileVersion)
	case len(data) > MostFileBytes || end < start || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, errDamaged
	case header.Board != want.Board:
		return nil, fmt.Errorf("the table is for %q, not %q", bytes.TrimRight(header.Board[:], "\x00"), shape)
	case (end-start)%t.entryBytes() != 0:
		return nil, errDamaged
	}
	return slices.Collect(slices.Chunk(data[start:end], t.entryBytes())), nil
}

// Load adds a saved table to the one for a shape. After an error it has added nothing.
func (s *Solver) Load(shape *board.Shape, data []byte) error {
	// A file that is refused must not cost the table of another shape.
	t := &table{words: setWords(shape)}
	entries, err := t.split(shape, data)
	if err != nil {
		return err
	}
	var f fileEntry
	sets := make([]uint64, setsPerEntry*t.words)
	if slices.ContainsFunc(entries, func(e []byte) bool { return !f.decode(e, sets, shape) }) {
		return errDamaged
	}
	s.prepare(shape)
	for _, e := range entries {
		f.decode(e, sets, shape)
		s.table.put(&f, sets)
	}
	return nil
}

// decode reads an entry and its sets, and reports whether they fit the shape.
func (f *fileEntry) decode(chunk []byte, sets []uint64, shape *board.Shape) bool {
	n, _ := binary.Decode(chunk, binary.LittleEndian, f)
	_, _ = binary.Decode(chunk[n:], binary.LittleEndian, sets)
	members, words := setMembers(shape), len(sets)/setsPerEntry
	for i := range sets {
		sets[i] &= 1<<min(members-i%words*64, 64) - 1
	}
	offBoard := func(m board.Move) bool { return m < 0 || int(m) >= members }
	return f.Key != 0 && f.Ranked <= rankedMoves && !slices.ContainsFunc(f.Moves[:f.Ranked], offBoard) &&
		(f.Best == board.NoMove || !offBoard(f.Best)) &&
		(numbers{f.Win, f.Lose} == won || numbers{f.Win, f.Lose} == lost || f.Win > 0 && f.Lose > 0 && f.Ranked > 0)
}

func (t *table) put(f *fileEntry, sets []uint64) {
	s := t.lock(f.Key)
	defer s.Unlock()
	p, i := t.claim(s, f.Key)
	if e := &p.entries[i]; e.expanded && e.solved() {
		return
	}
	p.entries[i] = entry{
		numbers: numbers{f.Win, f.Lose}, work: f.Work, bestWork: f.BestWork, best: f.Best, urgent: f.Urgent, refute: f.Refute,
		looksLost: f.LooksLost, ranked: f.Ranked, moves: f.Moves, costs: f.Costs, expanded: true, age: t.age(),
	}
	copy(t.sets(p, i), sets)
}
