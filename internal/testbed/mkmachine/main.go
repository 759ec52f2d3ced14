//go:build unix

// Command mkmachine builds a made-up machine: mkmachine DIR < SPEC.
package main

import (
	"io"
	"log"
	"os"

	"devctl/internal/testbed"
)

func main() {
	spec, err := io.ReadAll(os.Stdin)
	if err != nil || len(os.Args) != 2 {
		log.Fatal("usage: mkmachine DIR < SPEC")
	}
	if err := testbed.Parse(string(spec)).Build(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
