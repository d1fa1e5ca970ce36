// Package slow marks the tests that -short leaves out.
package slow

import "testing"

// OnOneThread skips a long test that searches on one thread. The race detector
// runs with -short, and would take ten times as long to find nothing in it.
func OnOneThread(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("slow, and on one thread")
	}
}
