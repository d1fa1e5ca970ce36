package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hexane/internal/analysis/collection"
	"hexane/record"
)

// readCollection reads every source's games, and says on stderr what it left out.
func (f *positionFlags) readCollection(cmd *cobra.Command, sources []source, boards *boardFlags) (*collection.Collection, error) {
	shape, err := f.check(boards)
	if err != nil {
		return nil, err
	}
	if err := checkCollectionFiles(sources); err != nil {
		return nil, err
	}
	all := new(collection.Collection)
	for _, s := range sources {
		if err := all.Add(cmd.Context(), s.name(), s.records(cmd, f.recordOptions(boards), shape)); err != nil {
			return nil, err
		}
	}
	for _, fault := range slices.Concat(all.Warnings, all.Faults) {
		cmd.PrintErrf("hexane: %s\n", fault)
	}
	note := func(count int, noun, format string) {
		if count > 0 {
			cmd.PrintErrf("hexane: "+format+"\n", english.Plural(count, noun, ""))
		}
	}
	note(all.Faulty, "faulty game", "left out %s")
	note(all.Repeated, "game", "left out %s that an earlier file has")
	note(all.SizeAssumed, "move list", "assumed the size of %s; --size sets it")
	if len(all.Games) == 0 {
		return nil, errors.New("there is no game that can be read")
	}
	return all, nil
}

// checkCollectionFiles refuses what is missing or too large before anything is read.
func checkCollectionFiles(sources []source) error {
	var total int64
	for _, s := range sources {
		if !s.isFile || s.text == "-" {
			continue
		}
		info, err := os.Stat(s.text)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", s.name(), errors.Unwrap(err))
		case info.IsDir():
			return fmt.Errorf("%s is a folder: name the files in it", s.name())
		case info.Size() > record.MaxBytes:
			return fmt.Errorf("%s is larger than the limit of %s for one file", s.name(), humanize.IBytes(record.MaxBytes))
		}
		if total += info.Size(); total > collection.MostBytes {
			return fmt.Errorf("the files together are larger than the limit of %s", humanize.IBytes(collection.MostBytes))
		}
	}
	return nil
}

// faultyGames is the result of a command that has done what it could with a collection.
func faultyGames(all *collection.Collection) error {
	if all.Faulty > 0 {
		return errReported
	}
	return nil
}
