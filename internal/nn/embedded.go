package nn

import (
	_ "embed"
	"sync"
)

//go:embed hexane.net
var embedded []byte

// Embedded returns the network built into the binary, parsed at first use.
var Embedded = sync.OnceValues(func() (*Network, error) { return Parse(embedded) })
