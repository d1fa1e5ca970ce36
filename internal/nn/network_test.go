package nn

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"hexane/board"
	"hexane/internal/nn/kernel"
)

// sample returns the sample of a format version. Its weights are random.
func sample(t testing.TB, version string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/" + version + ".net")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The references, written by train/reference.py, have the trainer's outputs in
// floating point, so only the rounding of activations lies between the two.
func TestAgreesWithTheTrainer(t *testing.T) {
	for _, version := range []string{"v1", "v2", "v3"} {
		t.Run(version, func(t *testing.T) { checkAgainstReference(t, version) })
	}
}

func checkAgainstReference(t *testing.T, version string) {
	net := onKernel(t, sample(t, version), kernel.Best())
	data, err := os.ReadFile("testdata/" + version + ".json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Game, Size string
		White      bool // to play
		Winrate    float64
		// These go by the sampler's cells. In Holds, x is a stone of the player to move.
		Holds              string
		Logits, Advantages []float64
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%d cases: %v", len(cases), err)
	}
	for _, c := range cases {
		shape, toPlay := mustShape(t, c.Game, c.Size), board.Black
		if c.White {
			toPlay = board.White
		}
		stones, cells := make([]board.Colour, shape.Cells()), NewSampler(shape, toPlay, nil).Cells()
		for i, cell := range cells {
			stones[cell] = map[byte]board.Colour{'x': toPlay, 'o': toPlay.Opponent()}[c.Holds[i]]
		}
		got := net.Evaluator(shape).Evaluate(stones, toPlay)
		if math.Abs(float64(got.Winrate)-c.Winrate) > 0.01 || len(got.Choices) != strings.Count(c.Holds, ".") {
			t.Errorf("%s: win rate %v with %d moves, want %v", shape, got.Winrate, len(got.Choices), c.Winrate)
		}
		for _, choice := range got.Choices {
			// The engine's outputs all carry the half step that rounds activations.
			i := slices.Index(cells, choice.Move)
			logit := c.Logits[i] + step/2
			advantage := float64(choice.Logit) * 350 * float64(len(cells)-len(got.Choices)+5) / float64(len(cells)*len(cells))
			if c.Advantages != nil {
				advantage = c.Advantages[i] + step/2
			}
			if math.Abs(float64(choice.Logit)-logit) > 0.1 || math.Abs(float64(choice.Advantage)-advantage) > 0.02 {
				t.Errorf("%s %s: got %v, want %v and %v", shape, shape.Name(choice.Move), choice, logit, advantage)
			}
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	v1, v2, v3 := sample(t, "v1"), sample(t, "v2"), sample(t, "v3")
	body, body2 := v1[:len(v1)-crc32.Size], v2[:len(v2)-crc32.Size]
	value := bytes.LastIndex(body2, []byte("value\x00\x00\x00"))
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
		{v1[:10], "cut short"},
		{v1[:len(v1)/2], "wrong checksum"},
		{with(v2, 5000, 0x12345678), "wrong checksum"},
		{with(v2, 4, 4), "format version 4"},
		{sealed(with(body, 8, 33)), "unsupported size"},
		{sealed(with(body, 12, math.MaxUint32)), "unsupported size"},
		{sealed(with(body, 12, maxBlocks)), "out of range|fewer weights"},
		{sealed(body[:len(body)-4]), "fewer weights"},
		{sealed(append(slices.Clone(body), 0)), "1 bytes follow"},
		{sealed(with(body, len(body)-4, math.Float32bits(float32(math.NaN())))), "out of range"},
		{sealed(with(body2, 8, 2)), "inputs of version 2"},
		{sealed(with(body2, 12, 0)), "unsupported size: 0 channels"},
		{sealed(with(body2, value+8, 61)), "unsupported size: 61 channels in a head"},
		{sealed(body2[:len(body2)-4]), "fewer weights"},
		{sealed(bytes.Replace(v3[:len(v3)-crc32.Size], []byte("bridges"), []byte("ladders"), 1)), `unknown kind of block "ladders"`},
		{sealed(body2[:value]), "no value head"},
		{sealed(bytes.Replace(body2, []byte("policy"), []byte("police"), 1)), "policy must be the first"},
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
