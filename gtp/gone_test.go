//go:build unix || windows

package gtp

import (
	"bufio"
	"os"
	"strings"
	"testing"
	"time"
)

func TestASearchEndsWhenTheClientHasGone(t *testing.T) {
	for _, command := range []string{"dfpn-solve-state b", "dfpn-solver-find-winning b", "genmove b"} {
		replies, out, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer out.Close()
		ended := make(chan error)
		go func() { ended <- Serve(t.Context(), strings.NewReader("boardsize 19\n"+command+"\n"), out, endless) }()
		if _, err := bufio.NewReader(replies).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		if command == "genmove b" { // a script has closed its input too, and still waits
			select {
			case err := <-ended:
				t.Fatalf("ended with a reader still there: %v", err)
			case <-time.After(3 * watchInterval / 2):
			}
		}
		replies.Close()
		select {
		case err := <-ended:
			if err != nil {
				t.Errorf("%s: %v", command, err)
			}
		case <-time.After(time.Minute):
			t.Fatalf("%s runs on", command)
		}
	}
}
