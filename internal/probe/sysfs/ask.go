//go:build unix

package sysfs

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"devctl/internal/device"
)

// reader is the goroutine that takes one card through driverSteps. A read that
// is stuck in the kernel cannot be cancelled, so the scan may abandon it.
type reader struct {
	mu        sync.Mutex
	known     card   // as of the last step that finished
	file      string // the one being read, or else the last
	reading   bool
	finished  bool
	abandoned bool
	// shortestWait is the least time for which this scan waits for a read.
	shortestWait time.Duration
}

// stuckReads has each abandoned read that has not returned yet, and how long it was waited for. Each holds a
// thread and descriptors, so a later scan that would wait no longer calls the card hung without repeating the read.
var stuckReads sync.Map

type stuckRead struct {
	card inode
	file string
}

// askDrivers returns the cards with what their drivers answered in time.
func (s *scan) askDrivers(cards []*card) []*card {
	if len(cards) == 0 {
		return nil
	}
	timeout := cmp.Or(s.Timeout, time.Minute)
	shortestWait := min(cmp.Or(s.StragglerTime, timeout), timeout)
	waiting, stopWaiting := context.WithCancelCause(context.Background())
	defer stopWaiting(nil)
	hurry := sync.OnceFunc(func() { time.AfterFunc(shortestWait, func() { stopWaiting(errStragglers) }) })

	var running atomic.Int64
	running.Store(int64(len(cards)))
	for _, c := range cards {
		c.reader = &reader{shortestWait: shortestWait}
		c.reader.known = *c
		s.retain()
		go func() {
			hasAnswered := s.takeDriverSteps(c)
			c.dir.close()
			s.release()
			switch {
			case running.Add(-1) == 0:
				stopWaiting(nil)
			case hasAnswered && isBoundGPU(c) && shortestWait < timeout:
				hurry()
			}
		}()
	}
	s.Slow.Wait(waiting.Done(), timeout, func() string { return "the kernel's GPU drivers" })

	waited := timeout
	if errors.Is(context.Cause(waiting), errStragglers) {
		waited = shortestWait
	}
	answered := make([]*card, len(cards))
	for i, c := range cards {
		answered[i] = c.reader.result(waited)
	}
	return answered
}

var errStragglers = errors.New("other GPUs have answered")

func (s *scan) takeDriverSteps(c *card) (finished bool) {
	for i, st := range driverSteps {
		s.take(st, c)
		if !c.reader.keep(c, i == len(driverSteps)-1) {
			return false
		}
	}
	return true
}

// keep records the card after a step, and reports whether to go on.
func (r *reader) keep(c *card, last bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.abandoned {
		return false
	}
	r.known, r.finished = *c, last
	return true
}

// result returns what is known of the card, and abandons a reader that has not finished.
func (r *reader) result(waited time.Duration) *card {
	r.mu.Lock()
	defer r.mu.Unlock()
	c := r.known
	c.dir = noDir // the goroutine's to close
	if r.finished {
		return &c
	}
	r.abandoned = true
	if r.reading {
		stuckReads.Store(stuckRead{c.found.inode, r.file}, waited)
	}
	c.Health.Add(device.FaultHung, "reading "+cmp.Or(r.file, "a file")+" did not return")
	return &c
}

// begin reports whether the file may be read. If so, end must follow.
func (r *reader) begin(file string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.abandoned {
		return false
	}
	waited, wasAbandoned := stuckReads.Load(stuckRead{r.known.found.inode, file})
	stuck := wasAbandoned && waited.(time.Duration) >= r.shortestWait
	r.file = file
	r.reading = !stuck
	r.abandoned = stuck
	return !stuck
}

func (r *reader) end() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.reading = false
	if r.abandoned {
		stuckReads.Delete(stuckRead{r.known.found.inode, r.file})
	}
}

// askInto returns the start of a file under d that the card's driver answers.
func (c *card) askInto(buf []byte, d dir, file string) []byte {
	if !c.reader.begin(file) {
		return nil
	}
	defer c.reader.end()
	content, _ := d.readInto(buf, file, 0)
	return content
}

// ask returns a file under d that the card's driver answers, trimmed; "" if that fails.
func (c *card) ask(d dir, file string) string {
	var buf page
	return trim(c.askInto(buf[:], d, file))
}

// askAll is ask for a binary attribute, which may be longer than a page and then takes several reads.
func (c *card) askAll(d dir, file string) string {
	if !c.reader.begin(file) {
		return ""
	}
	defer c.reader.end()
	return d.readAll(file)
}
