package nn

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"hexane/board"
)

// sampleNetwork is the sample of format version 1: random weights, and two
// chunks wide, which the built-in network is not.
func sampleNetwork(t testing.TB) *Network {
	t.Helper()
	net, err := Load("testdata/v1.net")
	if err != nil {
		t.Fatal(err)
	}
	return net
}

// The reference, written by train/reference.py, has the trainer's outputs in
// floating point, so only the rounding of activations lies between the two.
func TestAgreesWithTheTrainer(t *testing.T) {
	data, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Game, Size string
		Moves      []string
		Winrate    float64
		Logits     []float64 // by place
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		shape := mustShape(t, c.Game, c.Size)
		stones, toPlay := make([]board.Colour, shape.Cells()), board.Black
		for _, name := range c.Moves {
			move, err := shape.ParseMove(name)
			if err != nil {
				t.Fatal(err)
			}
			stones[move], toPlay = toPlay, toPlay.Opponent()
		}
		got, sampler := sampleNetwork(t).Evaluator(shape).Evaluate(stones, toPlay), NewSampler(shape, toPlay, false)
		if math.Abs(float64(got.Winrate)-c.Winrate) > 0.01 || len(got.Choices) != shape.Cells()-len(c.Moves) {
			t.Errorf("%s: win rate %v with %d moves, want %v", shape, got.Winrate, len(got.Choices), c.Winrate)
		}
		for _, choice := range got.Choices {
			// The engine's logits all carry the half step that rounds activations.
			if want := c.Logits[sampler.Place(choice.Move)] + step/2; math.Abs(float64(choice.Logit)-want) > 0.1 {
				t.Errorf("%s %s: logit %v, want %v", shape, shape.Name(choice.Move), choice.Logit, want)
			}
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	body := embedded[:len(embedded)-crc32.Size]
	sealed := func(b []byte) []byte { return binary.LittleEndian.AppendUint32(slices.Clone(b), crc32.ChecksumIEEE(b)) }
	with := func(b []byte, at int, value uint32) []byte {
		b = slices.Clone(b)
		binary.LittleEndian.PutUint32(b[at:], value)
		return b
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a hexane network"},
		{[]byte("(;GM[11])"), "not a hexane network"},
		{embedded[:10], "cut short"},
		{embedded[:len(embedded)/2], "wrong checksum"},
		{with(embedded, 5000, 0x12345678), "wrong checksum"},
		{with(embedded, 4, 2), "format version 2"},
		{sealed(with(body, 8, 33)), "unsupported size"},
		{sealed(with(body, 12, math.MaxUint32)), "unsupported size"},
		{sealed(with(body, 12, maxBlocks)), "out of range|fewer weights"},
		{sealed(body[:len(body)-4]), "fewer weights"},
		{sealed(append(slices.Clone(body), 0)), "1 bytes follow"},
		{sealed(with(body, len(body)-4, math.Float32bits(float32(math.NaN())))), "out of range"},
	} {
		_, err := Parse(c.data)
		if err == nil || !slices.ContainsFunc(strings.Split(c.want, "|"), func(s string) bool { return strings.Contains(err.Error(), s) }) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestEmbeddedIsSmall(t *testing.T) {
	if len(embedded) >= 2e6 {
		t.Errorf("%d bytes", len(embedded))
	}
}
