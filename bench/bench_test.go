package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"hexane/internal/testutil/slow"
	"hexane/search"
)

// A change to a search changes its signature. Update one only with a match that
// shows that the change does no harm.
const (
	playoutSignature = "73091eb5"
	// netSignature is the only one that changes with the built-in network.
	netSignature = "fba4fd89"
	// defaultSearchSignature adds Hex knowledge and the solver, which the other two
	// leave out, and has a network that never changes.
	defaultSearchSignature = "46759ab4"
)

func TestTheDefaultSearchKeepsItsSignature(t *testing.T) {
	slow.OnOneThread(t)
	network, err := search.LoadNetwork("../internal/nn/testdata/v1.net")
	if err != nil {
		t.Fatal(err)
	}
	got, err := sign(t.Context(), search.Options{Threads: 1, Seed: 1, Network: network}, netSimulations)
	if err != nil || got != defaultSearchSignature {
		t.Errorf("signature %s, error %v; want %s", got, err, defaultSearchSignature)
	}
}

func TestRunReportsTheSignaturesAndSpeeds(t *testing.T) {
	report, err := Run(t.Context(), Options{Threads: 2, Time: 5 * time.Millisecond})
	if err != nil {
		t.Fatal(err)
	}
	if report.NetSignature != netSignature {
		t.Errorf("net signature %s, want %s", report.NetSignature, netSignature)
	}
	if report.Signature != playoutSignature {
		t.Errorf("signature %s, want %s", report.Signature, playoutSignature)
	}
	var rows []string
	for _, r := range report.Results {
		if rows = append(rows, fmt.Sprint(r.Name, "/", r.Threads)); r.Size != "11" || r.PerSecond <= 0 {
			t.Errorf("result %+v", r)
		}
	}
	if want := []string{"search/1", "search/2", "net/1", "uct/1", "uct/2", "playouts/1"}; !slices.Equal(rows, want) {
		t.Errorf("names and threads %v, want %v", rows, want)
	}
}

func TestAnInterruptedRunHasNoSignature(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := Run(ctx, Options{}); !errors.Is(err, context.Canceled) || report.Signature != "" {
		t.Errorf("got %+v, %v", report, err)
	}
}
