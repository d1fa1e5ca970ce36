package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/rs/zerolog"
)

// toyPlan starts 3 and 4 steps from the peak of toyContest. The third constant
// would be best beyond its bound.
var toyPlan = plan{Rounds: 400, Games: 8, Rate: 0.01, Seed: 1, Constants: []constant{
	{"a", 0.4, 0.2, 0, 10}, {"b", 90, 10, 0, 1000}, {"c", 0.9, 0.1, 0, 1},
}}

// toyContest draws games between players whose Elo is a known function.
func toyContest(seed uint64, plus, minus []float64) (margin int, err error) {
	elo := func(v []float64) float64 {
		a, b := (v[0]-1)/0.2, (v[1]-50)/10
		return -10*(a*a+b*b) + 400*v[2]
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for range toyPlan.Games {
		if margin--; random.Float64() < 1/(1+math.Pow(10, (elo(minus)-elo(plus))/400)) {
			margin += 2
		}
	}
	return margin, nil
}

func TestItFindsAKnownPeak(t *testing.T) {
	for seed := range uint64(10) {
		p, values := toyPlan, []float64{0.4, 90, 0.9}
		p.Seed = seed
		for number := 1; number <= p.Rounds; number++ {
			values, _, _ = p.round(number, values, toyContest)
		}
		if math.Abs(values[0]-1) > 0.2 || math.Abs(values[1]-50) > 10 || values[2] < 0.95 || values[2] > 1 {
			t.Errorf("seed %d ends at %v, more than a step from [1 50 1]", seed, values)
		}
	}
}

func TestAStoppedRunResumesToTheSameEnd(t *testing.T) {
	p, dir := toyPlan, t.TempDir()
	p.Rounds = 6
	// play stops after so many rounds.
	play := func(name string, rounds int) (*state, error) {
		s, err := openState(filepath.Join(dir, name), p)
		if err != nil {
			t.Fatal(err)
		}
		return s, s.finish(filepath.Join(dir, name), func(seed uint64, plus, minus []float64) (int, error) {
			if rounds--; rounds < 0 || seed%2 != 0 {
				return 0, errors.New("stopped")
			}
			return toyContest(seed, plus, minus)
		}, func(int, int) {})
	}
	whole, err := play("whole", 6)
	if _, stopped := play("parts", 4); err != nil || stopped == nil {
		t.Fatal(err, stopped)
	}
	if parts, err := play("parts", 2); err != nil || !reflect.DeepEqual(parts, whole) || len(whole.Values) != 7 {
		t.Errorf("resumed: %v, %v\none run: %v", parts, err, whole)
	}
}

func TestStateFiles(t *testing.T) {
	const version1 = `{"format":"hexane-tune","version":1,"plan":{"constants":[{"name":"a","start":1,"step":0.2,"low":0,"high":9}],` +
		`"rounds":5,"games":2,"rate":0.01,"seed":1,"engine":"hexane","match":["--size=5"]},"values":[[1],[1.25]]}`
	p := plan{[]constant{{"a", 1, 0.2, 0, 9}}, 5, 2, 0.01, 1, "hexane", []string{"--size=5"}}
	path := filepath.Join(t.TempDir(), "run.json")
	for _, c := range [][3]string{
		{"", "", ""}, {version1, "notes", "not a tuning run"}, {`"version":1`, `"version":2`, "is version 2"},
		{"size=5", "size=7", "other settings"}, {"[1.25]", "[]", "damaged"}, {"[[1],[1.25]]", `"x"`, "damaged"},
	} {
		if err := os.WriteFile(path, []byte(strings.Replace(version1, c[0], c[1], 1)), 0o666); err != nil {
			t.Fatal(err)
		}
		s, err := openState(path, p)
		if c[2] == "" && (err != nil || s.latest()[0] != 1.25) || c[2] != "" && (err == nil || !strings.Contains(err.Error(), c[2])) {
			t.Errorf("%v: %v, %v", c, s, err)
		}
	}
}

func TestBadFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--out x":                                       "at least one --constant",
		"--out x --constant luck":                       `unknown constant "luck"`,
		"--out x --constant explore=-1":                 "explore -1: want",
		"--out x --constant explore=0":                  "want a STEP",
		"--out x --constant explore:NaN":                "want a STEP",
		"--out x --constant explore --constant explore": "given twice",
		"--out x --constant explore --games 3":          "an even --games",
	} {
		if err := run(strings.Fields(args), nil, zerolog.Nop()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", args, err)
		}
	}
}

// An engine that does nothing but explore plays far worse, so real games must
// bring that constant down.
func TestThroughRealMatches(t *testing.T) {
	if testing.Short() {
		t.Skip("builds hexane and plays with it")
	}
	dir := t.TempDir()
	hexane := filepath.Join(dir, "hexane.exe")
	if text, err := exec.Command("go", "build", "-o", hexane, "hexane/cmd/hexane").CombinedOutput(); err != nil {
		t.Fatal(err, string(text))
	}
	args := []string{
		"--hexane", hexane, "--engine", "'" + filepath.ToSlash(hexane) + "' --threads 1 --evaluator playouts --seed 1",
		"--constant", "explore=5:5", "--rounds", "2", "--games", "10", "--out", filepath.Join(dir, "run.json"),
		"--", "--size", "7", "--playouts", "300", "--init", "hexane-param knowledge 0",
	}
	var first, again strings.Builder
	if err := run(args, &first, zerolog.Nop()); err != nil || !regexp.MustCompile(`^hexane-param explore [0-4]\.\d+\n$`).MatchString(first.String()) {
		t.Fatalf("%q, %v", first.String(), err)
	}
	args[1] = "no-such-program" // a finished run plays no more
	if err := run(args, &again, zerolog.Nop()); err != nil || again.String() != first.String() {
		t.Errorf("%q, %v", again.String(), err)
	}
}
