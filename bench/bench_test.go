package bench

import (
	"context"
	"errors"
	"testing"
	"time"

	"hexane/search"
)

// A change to a tree changes its signature. Update it here only
// with a match that shows the change does no harm.
const (
	signature = "73091eb5"
	// fixedNetSignature is for a network that stays while the built-in one improves.
	fixedNetSignature = "b675c624"
)

func TestTheNetworksSearchKeepsItsSignature(t *testing.T) {
	network, err := search.LoadNetwork("../internal/nn/testdata/v1.net")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := netSignature(t.Context(), network); err != nil || got != fixedNetSignature {
		t.Errorf("signature %s, error %v; want %s", got, err, fixedNetSignature)
	}
}

func TestRunReportsTheSignatureAndSpeeds(t *testing.T) {
	report, err := Run(t.Context(), Options{Threads: 2, Time: 5 * time.Millisecond})
	if err != nil || report.Signature != signature || len(report.NetSignature) != len(signature) {
		t.Fatalf("signature %s, error %v; want %s", report.Signature, err, signature)
	}
	threads := map[string]int{}
	for _, r := range report.Results {
		if threads[r.Name] += r.Threads; r.Size != "11" || r.PerSecond <= 0 {
			t.Errorf("result %+v", r)
		}
	}
	if threads["playouts"] != 1 || threads["uct"] != 1+2 {
		t.Errorf("results %+v, want playouts on one thread and uct on one and two", report.Results)
	}
}

func TestAnInterruptedRunHasNoSignature(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := Run(ctx, Options{}); !errors.Is(err, context.Canceled) || report.Signature != "" {
		t.Errorf("got %+v, %v", report, err)
	}
}
