package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"
)

type analysisReply struct {
	Source, Error string
	Black         []string
	Candidates    []struct{ Prior float64 }
}

func TestAnalyzeAnswersEachLineAsItArrives(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, "hexane", "analyze", "-", "--json", "--playouts", "20", "--threads", "1")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	replies := json.NewDecoder(out)
	for _, c := range []struct{ question, black, failure string }{
		{"a3\n", "a3", ""},
		{"f6\r\n", "f6", ""},
		{"a1 a1\n", "", "cell a1 is occupied"},
		{"\n# a comment\npl:b\n", "", ""},
		{"(;GM[11]SZ[11]C[a \\] and\n) a bracket]\n;B[b2]\n)\n", "b2", ""},
		{"https://hexworld.org/board/#11c1,c3d4e5\n", "c3 e5", ""},
	} {
		var reply analysisReply
		_, err := io.WriteString(in, c.question)
		if err = errors.Join(err, replies.Decode(&reply)); err != nil {
			t.Fatalf("%q: %v", c.question, err)
		}
		answered := len(reply.Candidates) > 0 && reply.Candidates[0].Prior > 0 && reply.Error == ""
		if strings.Join(reply.Black, " ") != c.black || !strings.Contains(reply.Error, c.failure) || answered != (c.failure == "") {
			t.Errorf("%q: %+v", c.question, reply)
		}
	}
	in.Close()
	if replies.More() || cmd.Wait() == nil || cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("more replies, or after a bad line the exit status is %v", cmd.ProcessState)
	}
}

func TestInputThatEndsIsAFile(t *testing.T) {
	const text = "a3\nf6\ne7\n"
	all, open := awaitPause(t.Context(), strings.NewReader(text))
	if got, err := io.ReadAll(all); open || string(got) != text || err != nil {
		t.Errorf("open %v, %q, %v", open, got, err)
	}
}

func TestCtrlCEndsAWaitForTheNextLine(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	silent, writer := io.Pipe()
	defer writer.Close()
	all, open := awaitPause(ctx, io.MultiReader(strings.NewReader("a3\n"), silent))
	interrupt()
	if _, err := bufio.NewReader(all).ReadString(0); !open || !errors.Is(err, context.Canceled) {
		t.Errorf("open %v, %v", open, err)
	}
}
