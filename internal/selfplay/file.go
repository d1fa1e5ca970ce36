package selfplay

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"slices"

	"hexane/board"
)

// The file format, which docs/training.md describes.
const (
	magic       = "HXSP"
	fileVersion = 1
	maxRecord   = 4 << 20
	// One is a win rate or a share of 100%.
	One = math.MaxUint16
)

// Game is one game of self-play. Black moves first and the colours take turns.
type Game struct {
	Number int
	Shape  *board.Shape
	Winner board.Colour
	Turns  []Turn
}

// Mover returns the colour that plays a turn.
func Mover(turn int) board.Colour { return board.Black + board.Colour(turn%2) }

// Turn is a move and what the search made of the position before it. A quick
// move has the network's win rate and no policy, and an opening move has neither.
type Turn struct {
	Move board.Move
	// Winrate is for the player to move.
	Winrate uint16
	Policy  []Share
}

// Judged reports whether the turn has a win rate.
func (t Turn) Judged() bool { return t.Winrate > 0 || len(t.Policy) > 0 }

// Fraction stores a win rate. Zero is kept for the turns that have none.
func Fraction(winrate float64) uint16 { return max(uint16(winrate*One), 1) }

// Share is the part of a policy that goes to one move.
type Share struct {
	Move   board.Move
	Weight uint16
}

func appendText(out []byte, text string) []byte { return append(append(out, byte(len(text))), text...) }

// frame wraps a record with its length and checksum.
func frame(record []byte) []byte {
	out := binary.LittleEndian.AppendUint32(nil, uint32(len(record)))
	return append(binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(record)), record...)
}

func encodeHeader(settings string) []byte {
	return append(binary.LittleEndian.AppendUint32([]byte(magic), fileVersion), frame([]byte(settings))...)
}

func (g *Game) encode() []byte {
	le := binary.LittleEndian
	out := appendText(appendText(le.AppendUint32(nil, uint32(g.Number)), g.Shape.Game()), g.Shape.Size())
	out = le.AppendUint16(append(out, byte(g.Winner)), uint16(len(g.Turns)))
	for _, turn := range g.Turns {
		out = le.AppendUint16(le.AppendUint16(out, uint16(turn.Move)), turn.Winrate)
		out = le.AppendUint16(out, uint16(len(turn.Policy)))
		for _, share := range turn.Policy {
			out = le.AppendUint16(le.AppendUint16(out, uint16(share.Move)), share.Weight)
		}
	}
	return frame(out)
}

// File is the contents of a file of games.
type File struct {
	// Settings say how the games were made, so that a resume can refuse others.
	Settings string
	Games    []Game
	// whole counts the bytes before a record that a kill cut short.
	whole int64
}

// Load returns the games of some files, each file's in order of number.
func Load(paths ...string) ([]Game, error) {
	var games []Game
	for _, path := range paths {
		in, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		file, err := Read(in)
		if err = errors.Join(err, in.Close()); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		slices.SortStableFunc(file.Games, func(a, b Game) int { return cmp.Compare(a.Number, b.Number) })
		games = append(games, file.Games...)
	}
	return games, nil
}

// Read reads a file of games. It drops a last record that is cut short.
func Read(from io.Reader) (*File, error) {
	in := bufio.NewReader(from)
	start := make([]byte, len(magic)+4)
	if _, err := io.ReadFull(in, start); err != nil || !bytes.HasPrefix(start, []byte(magic)) {
		return nil, errors.New("not a hexane self-play file")
	}
	if version := binary.LittleEndian.Uint32(start[len(magic):]); version != fileVersion {
		return nil, fmt.Errorf("format version %d; this release reads version %d", version, fileVersion)
	}
	settings, err := readRecord(in)
	if err != nil {
		return nil, fmt.Errorf("header: %w", err)
	}
	file := &File{Settings: string(settings), whole: int64(len(encodeHeader(string(settings))))}
	for {
		record, err := readRecord(in)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return file, nil
		}
		var game Game
		if err == nil {
			game, err = decodeGame(record)
		}
		if err != nil {
			return nil, fmt.Errorf("game %d: %w", len(file.Games)+1, err)
		}
		file.Games, file.whole = append(file.Games, game), file.whole+8+int64(len(record))
	}
}

func readRecord(in io.Reader) ([]byte, error) {
	var head [8]byte
	if _, err := io.ReadFull(in, head[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(head[:])
	if size > maxRecord {
		return nil, fmt.Errorf("a record of %d bytes is over the limit of %d", size, maxRecord)
	}
	record := make([]byte, size)
	if _, err := io.ReadFull(in, record); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(record) != binary.LittleEndian.Uint32(head[4:]) {
		return nil, errors.New("wrong checksum: the file is damaged")
	}
	return record, nil
}

// fields reads a record from the front, and gives zeros once it has run out.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(n int) []byte {
	if n > len(f.rest) {
		f.rest, f.short = nil, true
		return make([]byte, n)
	}
	taken := f.rest[:n]
	f.rest = f.rest[n:]
	return taken
}

func (f *fields) uint16() uint16 { return binary.LittleEndian.Uint16(f.take(2)) }
func (f *fields) text() string   { return string(f.take(int(f.take(1)[0]))) }

func decodeGame(record []byte) (Game, error) {
	f := &fields{rest: record}
	g := Game{Number: int(binary.LittleEndian.Uint32(f.take(4)))}
	var err error
	if g.Shape, err = board.ParseShape(f.text(), f.text()); err != nil {
		return g, err
	}
	g.Winner = board.Colour(f.take(1)[0])
	taken := make([]bool, g.Shape.Cells())
	sound := g.Winner == board.Black || g.Winner == board.White
	cell := func() board.Move {
		c := int(f.uint16())
		sound = sound && !f.short && c < len(taken) && !taken[c]
		return board.Move(c)
	}
	turns := int(f.uint16())
	g.Turns = slices.Grow(g.Turns, min(turns, len(taken)))
	for range turns {
		turn := Turn{Move: cell(), Winrate: f.uint16()}
		turn.Policy = make([]Share, f.uint16())
		for i := range turn.Policy {
			turn.Policy[i] = Share{cell(), f.uint16()}
		}
		if !sound {
			break
		}
		taken[turn.Move], g.Turns = true, append(g.Turns, turn)
	}
	if !sound || f.short || len(f.rest) > 0 {
		return g, errors.New("the record is not a legal game")
	}
	return g, nil
}
