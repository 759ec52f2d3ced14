//go:build unix

package sysfs

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// gaps collects what one scan could not see, so that a failed read does not pass for a missing file.
// Any goroutine may add to it.
type gaps struct {
	mu      sync.Mutex
	notes   []device.Unchecked
	failure error // the first; a shortage replaces any other
}

// isShortage reports whether a call failed for lack of descriptors or memory, which says nothing of its file.
func isShortage(err error) bool {
	return errors.Is(err, unix.EMFILE) || errors.Is(err, unix.ENFILE) || errors.Is(err, unix.ENOMEM)
}

// isFailure reports whether a call should have worked. Drivers have many other
// errors for what a card does not support, or does not answer while it sleeps.
func isFailure(err error) bool {
	errno, _ := errors.AsType[unix.Errno](err)
	return isShortage(errno) || slices.Contains([]unix.Errno{unix.EIO, unix.ETIMEDOUT, unix.ETIME, unix.ESTALE}, errno)
}

func shortageError(err error) error {
	const advice = "raise the limit on open files (ulimit -n) or free some memory, and try again"
	return hint.Errorf(advice, "cannot search for GPUs: %w", err)
}

// noteFailure takes the outcome of any call on a file.
func (g *gaps) noteFailure(file string, err error) {
	isUsual := err == nil || errors.Is(err, unix.ENOENT)
	if g == nil || isUsual || !isFailure(err) {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	switch {
	case isShortage(err):
		g.failure = err
	case g.failure == nil:
		g.failure = fmt.Errorf("reading %s: %w", file, err)
	}
}

func (g *gaps) add(note device.Unchecked) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.notes = append(g.notes, note)
}

// shortage returns the failure, if a call has lacked descriptors or memory so far.
func (g *gaps) shortage() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if isShortage(g.failure) {
		return g.failure
	}
	return nil
}

func (g *gaps) unchecked() []device.Unchecked {
	g.mu.Lock()
	defer g.mu.Unlock()
	all := slices.Clone(g.notes)
	if g.failure != nil {
		all = append(all, device.Unchecked{What: "some of the kernel's files", Why: g.failure.Error(), Failed: true})
	}
	slices.SortFunc(all, func(a, b device.Unchecked) int { return cmp.Compare(a.What, b.What) })
	return all
}
