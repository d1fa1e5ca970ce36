package bench

import (
	"context"
	"errors"
	"testing"
	"time"
)

// A change to the playout search changes the signature. Update it here only
// with a match that shows the change does no harm.
const signature = "73091eb5"

func TestRunReportsTheSignatureAndSpeeds(t *testing.T) {
	report, err := Run(t.Context(), Options{Threads: 2, Time: 5 * time.Millisecond})
	if err != nil || report.Signature != signature {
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
