package saved

import (
	"io"
	"iter"
	"runtime"

	"devctl/internal/fleet"
	"devctl/internal/hint"
)

const (
	batchSize = 64 << 10 // bytes of text that one core decodes at a time; more would not stay in its cache
	pieceCost = 256      // what a piece counts beside its text
	// batchesAhead bounds memory on a machine with many cores, more of which one reader could not feed.
	batchesAhead = 8
)

// decoded yields the input's pieces in order, and decodes a few batches ahead.
func decoded(r io.Reader) iter.Seq[*piece] {
	return func(yield func(*piece) bool) {
		batches := make(chan chan []*piece, min(runtime.GOMAXPROCS(0), batchesAhead))
		stop := make(chan struct{})
		defer close(stop)
		go sendBatches(r, batches, stop)
		for batch := range batches {
			for _, p := range <-batch {
				if !yield(p) {
					return
				}
			}
		}
	}
}

func sendBatches(r io.Reader, batches chan<- chan []*piece, stop <-chan struct{}) {
	defer close(batches)
	var pieces []*piece
	size, documents := 0, 0
	send := func() bool {
		batch := make(chan []*piece, 1)
		go func(pieces []*piece) {
			for _, p := range pieces {
				p.read()
			}
			batch <- pieces
		}(pieces)
		pieces, size = nil, 0
		select {
		case batches <- batch:
			return true
		case <-stop:
			return false
		}
	}
	err := split(r, func(p *piece) bool {
		pieces = append(pieces, p)
		size += len(p.text) + pieceCost
		if p.decode != nil {
			documents++
		}
		return documents <= fleet.MaxHosts && (size < batchSize || send())
	})
	if documents > fleet.MaxHosts {
		err = hint.Errorf("check the cluster in parts", "it has more than %d hosts", fleet.MaxHosts)
	}
	if err != nil {
		pieces = append(pieces, &piece{problem: err})
	}
	send()
}
