package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"regexp"
	"testing"
	"time"

	"hexane/search"
)

func TestStreamAnswersEachLineAsItArrives(t *testing.T) {
	analyze := startHexane(t, "analyze", "-", "--stream", "--size", "7", "--playouts", "4", "--threads", "1")
	for _, c := range []struct{ request, answer string }{
		{"\ufeffa3", `^\{"source":"stdin, line 1",.*"black":\["a3"\].*"candidates":\[\{`},
		{"f6\r", `"black":\["f6"\]`},
		{"a1 a1", `"error":".*cell a1 is occupied"`},
		{"\n# a comment\npl:b", `"stdin, line 6".*"black":\[\]`},
		{"(;GM[11]SZ[7];B[b2])", `"black":\["b2"\]`},
		{"(;GM[11]SZ[7];B[b2])(;GM[11]SZ[7])", `"error":".*has several"`},
		{"https://hexworld.org/board/#7c1,c3d4e5", `"black":\["c3","e5"\]`},
		{`{"id":12345678901234567890}`, `^\{"id":12345678901234567890,.*"size":"7".*"black":\[\]`},
		{`{"id":"q","moves":["a1","b2"],"size":9}`, `^\{"id":"q",.*"size":"9".*"white":\["b2"\]`},
		{`{"moves":"b1","game":"rectangle","size":"3x5"}`, `"game":"rectangle","size":"3x5"`},
		{`{"game":"atoll"}`, `"game":"atoll"`},
		{`{"moves":"b2","size":3,"candidates":["a1","swap"],"playouts":40}`, `"candidates":\[\{"move":"swap-pieces"[^{]*\{"move":"a1"[^{]*$`},
		{`{"moves":"b2","size":3,"candidates":"c3","seconds":0.01}`, `"candidates":\[\{"move":"c3"[^{]*$`},
		{`{"id":1,"moves":"-"}`, `^\{"id":1,"error":`},
		{`{"id":2,"moves":"a1","candidates":["a1"]}`, `^\{"id":2,"error":".*occupied`},
		{`{"playout":9,"id":3}`, `^\{"id":3,"error":".*unknown field .*playout`},
		{`{"moves":5,"id":4}`, `^\{"id":4,"error":"moves `},
		{`{"id":5,"playouts":"many"}`, `^\{"id":5,"error":"playouts `},
		{`{"id":6,"playouts":0}`, `^\{"id":6,"error":"playouts 0`},
		{`{"id":7,"seconds":1e300}`, `^\{"id":7,"error":"seconds`},
		{`{"id":8,"size":99}`, `^\{"id":8,"error":".*size`},
		{`{"id":9,"size":5,"moves":"(;GM[11]SZ[3])"}`, `^\{"id":9,"error":".*size`},
		{`{"id":10`, `^\{"error":".*not one JSON object`},
	} {
		if answer := analyze.ask(t, c.request+"\n", ""); !json.Valid([]byte(answer)) || !regexp.MustCompile(c.answer).MatchString(answer) {
			t.Errorf("%q: %s", c.request, answer)
		}
	}
	analyze.in.Close()
	if rest, _ := io.ReadAll(analyze.out); len(rest) > 0 || analyze.Wait() == nil || analyze.ProcessState.ExitCode() != 1 {
		t.Errorf("more answers %q, or after a bad line the exit status is %v", rest, analyze.ProcessState)
	}
}

func TestARequestsBudgetReplacesTheFlags(t *testing.T) {
	flags := search.Limits{Playouts: 7, MoveTime: time.Second}
	for line, want := range map[string]search.Limits{
		`{}`: flags, `{"playouts":30}`: {Playouts: 30}, `{"seconds":2.5}`: {MoveTime: 2500 * time.Millisecond},
		`{"playouts":30,"seconds":2}`: {Playouts: 30, MoveTime: 2 * time.Second},
	} {
		r, parseErr := parseRequest([]byte(line))
		if got, err := r.limits(flags); parseErr != nil || err != nil || got.Playouts != want.Playouts || got.MoveTime != want.MoveTime {
			t.Errorf("%s: %+v, %v, %v", line, got, parseErr, err)
		}
	}
}

func TestCtrlCEndsAWaitForTheNextRequest(t *testing.T) {
	analyze := startHexane(t, "analyze", "-", "--stream", "--size", "2", "--playouts", "1")
	analyze.ask(t, "a1\n", "")
	analyze.signal(t, os.Interrupt)
	if err := analyze.Wait(); err != nil {
		t.Error(err)
	}
}

func TestAPauseDoesNotChangeWhatInputMeans(t *testing.T) {
	answer := func(pause time.Duration) string {
		analyze := startHexane(t, "analyze", "-", "--json", "--size", "3", "--playouts", "1", "--threads", "1", "--seed", "1")
		for _, line := range []string{"a1\n", "b2\n"} {
			if _, err := io.WriteString(analyze.in, line); err != nil {
				t.Fatal(err)
			}
			time.Sleep(pause)
		}
		analyze.in.Close()
		out, _ := io.ReadAll(analyze.out)
		return fmt.Sprint(string(out), analyze.Wait())
	}
	if quick, paused := answer(0), answer(300*time.Millisecond); quick != paused {
		t.Errorf("at once: %s\nwith pauses: %s", quick, paused)
	}
}
