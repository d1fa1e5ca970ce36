// Command farm is hexane selfplay for a network that its parent process runs,
// on a GPU for instance. It keeps --threads games under way, which may be
// thousands, and sends out their positions in batches.
//
// A batch on stdout is four int32 (samples, rows, columns, cells) and the planes
// as bytes, by sample, row and column. Its answer on stdin is, for each sample, a
// float32 win rate and then a float32 policy logit for each place.
package main

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"hexane/internal/nn"
	"hexane/internal/selfplay"
)

func main() {
	var f selfplay.Flags
	f.Register(pflag.CommandLine)
	pflag.Uint32Var(&f.Job.Checksum, "network-id", 0, "a number for the network, so that a resume can refuse another")
	pflag.Parse()
	if err := run(&f); err != nil {
		fmt.Fprintln(os.Stderr, "farm:", err)
		os.Exit(1)
	}
}

func run(f *selfplay.Flags) (err error) {
	if err := f.Check(); err != nil {
		return err
	}
	if f.Job.Threads < 1 {
		return errors.New("--threads must be at least 1")
	}
	if f.Job.Earlier, err = selfplay.Load(f.From...); err != nil {
		return err
	}
	batcher := nn.NewBatcher()
	f.Job.Backend = batcher
	// Two batches are out at once, so that one travels while the other is worked on.
	sent, ended := make(chan *nn.Batch), make(chan error, 3)
	go func() { ended <- f.Job.Run(context.Background(), f.Out) }()
	go func() { ended <- send(os.Stdout, batcher, sent) }()
	go func() { ended <- receive(os.Stdin, sent) }()
	return <-ended
}

// send returns only if the pipe fails.
func send(to io.Writer, batcher *nn.Batcher, sent chan<- *nn.Batch) error {
	var out []byte
	for {
		batch := batcher.Next()
		out = out[:0]
		for _, size := range []int{batch.Len(), batch.Rows, batch.Columns, batch.Cells} {
			out = binary.LittleEndian.AppendUint32(out, uint32(size))
		}
		for i := range batch.Len() {
			out = append(out, batch.Inputs(i)...)
		}
		if _, err := to.Write(out); err != nil {
			return err
		}
		sent <- batch
	}
}

// receive returns only if the pipe fails.
func receive(from io.Reader, sent <-chan *nn.Batch) error {
	in := bufio.NewReader(from)
	for {
		batch := <-sent
		outputs := make([]float32, batch.Len()*(1+batch.Places()))
		if err := binary.Read(in, binary.LittleEndian, outputs); err != nil {
			return fmt.Errorf("no answer from the network: %w", err)
		}
		batch.Answer(outputs)
	}
}
