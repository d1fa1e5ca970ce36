// Package shard splits numbered jobs between machines that never talk.
package shard

import (
	"fmt"
	"strconv"
	"strings"
)

// Shard is part Index of Count, counted from 1. The zero value is the whole.
// A pointer to it is a command-line flag.
type Shard struct{ Index, Count int }

// Parse reads "I/N", with I from 1 to N.
func Parse(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, errIndex := strconv.ParseUint(first, 10, 20)
	count, errCount := strconv.ParseUint(second, 10, 20)
	if errIndex != nil || errCount != nil || index < 1 || index > count {
		return Shard{}, fmt.Errorf("bad shard %.24q: want I/N with I from 1 to N, such as 2/8", text)
	}
	return Shard{int(index), int(count)}, nil
}

// Whole reports whether the shard has every job.
func (s Shard) Whole() bool { return s.Count <= 1 }

// Has reports whether a job, counted from 0, belongs to the shard.
func (s Shard) Has(job int) bool { return s.Whole() || job%s.Count == s.Index-1 }

// String returns what [Parse] reads.
func (s Shard) String() string { return fmt.Sprintf("%d/%d", max(s.Index, 1), max(s.Count, 1)) }

// Set parses a flag's value.
func (s *Shard) Set(text string) (err error) {
	*s, err = Parse(text)
	return err
}

// Type names the value in a flag's help.
func (*Shard) Type() string { return "I/N" }
