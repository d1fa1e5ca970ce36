package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"hexane/internal/support/atomicfile"
	"hexane/record"
)

// outputFlag is a flag that names a file to write, on any command that has it.
type outputFlag struct {
	name string
	// mayChange judges a file that is already there by its name and first bytes.
	// It is nil for a flag that writes games: one game is no stand-in for another.
	mayChange func(path string, head []byte) bool
	refusal   string
}

var outputFlags = []outputFlag{
	{"sgf", nil, "already exists"},
	{"save", nil, "already exists"},
	{"html", startsWith(`(?i)\s*<(!doctype html|html)`), "is not an HTML page"},
	{"svg", startsWith(`\s*(<[?!][^>]*>\s*)*<svg`), "is not an SVG picture"},
	{"table", func(_ string, head []byte) bool { return isTable(head) }, "is not a table that hexane solve saved"},
	{"log-file", isLog, "is not a log"},
}

func startsWith(pattern string) func(string, []byte) bool {
	return func(_ string, head []byte) bool { return regexp.MustCompile(`^\x{feff}?` + pattern).Match(head) }
}

// isLog also takes another program's log, since a match runner names the file.
func isLog(path string, head []byte) bool {
	if ours := bytes.HasPrefix(head, []byte(`{"level":`)); ours || filepath.Ext(path) != ".log" {
		return ours
	}
	for _, err := range record.Games(bytes.NewReader(head), record.Options{}) {
		if err == nil {
			return false
		}
	}
	return !bytes.Contains(head, []byte("(;"))
}

// offerForce adds --force to each command that has an output flag.
func offerForce(cmd *cobra.Command) {
	flags := cmd.Flags()
	if slices.ContainsFunc(outputFlags, func(o outputFlag) bool { return flags.Lookup(o.name) != nil }) {
		flags.Bool("force", false, "let a flag write to a file that holds a game, or something of another kind")
	}
	for _, below := range cmd.Commands() {
		offerForce(below)
	}
}

// flagText returns "" if the command has no such flag.
func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// checkOutputFlags runs before every command, so that a file is refused before any
// work is done.
func checkOutputFlags(cmd *cobra.Command, args []string) error {
	used := slices.DeleteFunc(slices.Clone(outputFlags), func(o outputFlag) bool {
		return o.name == "log-file" && isOpenAs(flagText(cmd, o.name), os.Stderr) // where the log goes anyway
	})
	var paths []string
	for _, o := range used {
		paths = append(paths, flagText(cmd, o.name))
	}
	if err := checkOutputs(append([]string{flagText(cmd, "net")}, args...), paths...); err != nil {
		return err
	}
	for _, o := range used {
		if err := o.check(cmd, flagText(cmd, o.name)); err != nil {
			return err
		}
	}
	return nil
}

// checkOutputs refuses, whatever --force says, files that cannot be made, are inputs
// or are named twice. Empty names, devices and pipes pass.
func checkOutputs(inputs []string, outputs ...string) error {
	for i, output := range outputs {
		same := func(other string) bool { return other != "" && sameFile(other, output) }
		folder, folderErr := os.Stat(filepath.Dir(output))
		switch info, err := os.Stat(output); {
		case output == "":
		case folderErr != nil || !folder.IsDir():
			return fmt.Errorf("cannot write %s: its folder does not exist", output)
		case err == nil && info.IsDir():
			return fmt.Errorf("cannot write %s: it is a folder", output)
		case err == nil && !info.Mode().IsRegular():
		case err == nil && slices.ContainsFunc(inputs, same), isOpenAs(output, os.Stdin):
			return usagef("%s is the input, and will not be overwritten: choose another name", output)
		case slices.ContainsFunc(outputs[:i], same), isOpenAs(output, os.Stdout):
			return usagef("two outputs would share %s: choose another name", output)
		}
	}
	return nil
}

// sameFile sees through links, and judges files that are yet to be made by their place.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		first, errA = os.Stat(filepath.Dir(a))
		second, errB = os.Stat(filepath.Dir(b))
	}
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func isOpenAs(path string, stream *os.File) bool {
	named, nameErr := os.Stat(path)
	open, err := stream.Stat()
	return nameErr == nil && err == nil && os.SameFile(named, open)
}

// check refuses a file whose contents the flag must not change.
func (o outputFlag) check(cmd *cobra.Command, path string) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 || flagText(cmd, "force") == "true" {
		return nil //nolint:nilerr // there is no file to lose
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	const headBytes = 4 << 10
	head, err := io.ReadAll(io.LimitReader(file, headBytes))
	if err != nil || o.mayChange != nil && o.mayChange(path, head) {
		return err
	}
	return fmt.Errorf("%s %s: choose another name, or use --force", path, o.refusal)
}

func outputNamed(name string) outputFlag {
	return outputFlags[slices.IndexFunc(outputFlags, func(o outputFlag) bool { return o.name == name })]
}

// writeOutput writes a flag's file. It looks again, since one may have come during the work.
func writeOutput(cmd *cobra.Command, flag, text string) error {
	path := flagText(cmd, flag)
	if err := outputNamed(flag).check(cmd, path); err != nil {
		return err
	}
	return atomicfile.Write(path, []byte(text))
}
