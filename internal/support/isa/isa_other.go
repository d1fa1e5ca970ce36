//go:build purego || !amd64

package isa

func detect() []Set { return nil }
