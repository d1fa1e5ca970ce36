package gtp

import (
	"bufio"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rs/zerolog"

	"hexane/search"
)

// FuzzCommands feeds lines to a session. Each command must get one well-formed
// reply, and one that fails must leave the session as it was.
func FuzzCommands(f *testing.F) {
	for _, seed := range []string{
		"1 boardsize 3 2\r\nplay b a1 # a comment\nplay w swap-pieces\nplay w b1\nundo\nshowboard\nprintsgf",
		"hexane-game unlur 4\nplay-game d4 pass d1\nall_legal_moves w\nfinal_score\nclear_board",
		"hexane-game rectangle 3x3\nset_position b a1 w \"c2\"\ngenmove b\n# interrupt\nstop",
		"time_settings 1 2 3\nkgs-time_settings byoyomi 1 2 3\nkata-time_settings fischer-capped 1 2 3 -1\ntime_left b 1.5 2",
		"hexane-param level easy\nparam_mohex max_time 1e9\nparam_game allow_swap 1\nparam_dfpn\nhexane-param memory 2MiB",
		"boardsize 2\nkata-analyze b 10 allow b a1,b2 1 maxmoves 2\nlz-analyze\ngogui-gfx-analyze",
		"hexane-param coordinates doubled\nboardsize 3:2\nplay b (1,1)\nkata-raw-nn 0\nkata-set-param maxVisits 9\nlz-genmove_analyze w allow w D4,(2,3) 1",
		"\xff\xfen\x00a\x00m\x00e\x00\n\x89\x1b[2J\n99999999999999999999999\n7\n\"",
	} {
		f.Add(seed)
	}
	stopped, stop := context.WithCancel(context.Background())
	stop()
	quiet := zerolog.Nop()
	reader := bufio.NewReaderSize(nil, longestLine)
	f.Fuzz(func(t *testing.T, input string) {
		s, err := newSession(Options{Search: search.Options{Threads: 1, Seed: 1, Memory: 1 << 20}})
		if err != nil {
			t.Fatal(err)
		}
		var out strings.Builder
		s.out, s.log = &out, &quiet
		defer s.game.Rest()
		for reader.Reset(strings.NewReader(input)); err == nil; out.Reset() {
			var req request
			req, err = readRequest(reader)
			touchesFiles := slices.Contains([]string{"loadsgf", "printsgf"}, req.name) && len(req.args) > 0
			if !req.isCommand() || touchesFiles {
				continue
			}
			state := func() [4]any {
				listed, _ := paramCommand(hexaneParams)(s, request{})
				left, _ := s.timeLeft(request{})
				return [4]any{s.game.Position(), s.game.TimeControl(), s.preferences, listed + left}
			}
			before := state()
			req.ctx, req.overtaken = stopped, new(atomic.Bool)
			s.answer(req)
			reply := out.String()
			if strings.HasSuffix(req.name, "analyze") && reply[0] != '?' {
				continue // a stream, not one reply
			}
			if i := strings.LastIndex(reply, "\n\n="); i >= 0 && strings.HasPrefix(reply, "gogui-gfx:") {
				reply = reply[i+2:]
			}
			if !oneReply.MatchString(reply) || !strings.HasPrefix(reply[1:], req.id+" ") {
				t.Fatalf("%+v got %q", req, reply)
			}
			if reply[0] == '?' && state() != before {
				t.Fatalf("%+v failed and changed the session", req)
			}
		}
	})
}
