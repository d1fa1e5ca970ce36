package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptPrograms are on the PATH of every script. A test file's init function
// may add to them, and to scriptCommands.
var scriptPrograms = map[string]func(){"hexane": main}

var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"status": checkStatus,
}

func TestMain(m *testing.M) { testscript.Main(m, scriptPrograms) }

// TestScript runs testdata/script/*.txtar against the real program.
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or each run sleeps for a second
			return nil
		},
	})
}

// checkStatus is "status N PROGRAM ARGS...": exec, wanting exit status N.
func checkStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARGS...")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit status %d, want %d", got, want)
	}
}
