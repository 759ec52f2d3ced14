package job

import (
	"cmp"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"devctl/internal/device"
	"devctl/internal/pick"
)

const (
	// A waiter touches its record at every heartbeat. One that has been stopped, as by Ctrl-Z, is skipped.
	heartbeat    = time.Second
	stoppedAfter = 3 * heartbeat
	// lingerTime keeps a waiter's place for a GPU whose load or memory is slow to fall after a job.
	lingerTime = 3 * time.Second
	// outageTime does the same while a driver fails. After that, the fault may well be this job's alone.
	outageTime = 10 * time.Second
)

// place is a process's place in the queue. It has a file only while it waits.
type place struct {
	record
	dir directory
	own *os.File
	// unwantedSince has those of the record's devices that are no longer worth waiting for.
	unwantedSince map[device.ID]time.Time
	// isStalled is set while the process could not start its job, so that it is skipped like a stopped one.
	isStalled atomic.Bool
	// watched is the earlier waiter that this one sleeps behind, and left is closed when it has gone.
	watched string
	left    chan struct{}
}

// waitFor puts the process in the queue for the devices, at its time of arrival.
// It stays in the queue for its earlier devices until they have been unwanted for as long as linger.
func (p *place) waitFor(wanted []device.ID, linger time.Duration) error {
	ids := slices.Clone(wanted)
	unwantedSince := map[device.ID]time.Time{}
	for _, id := range p.Devices {
		since := cmp.Or(p.unwantedSince[id], time.Now())
		if !slices.Contains(wanted, id) && time.Since(since) < linger {
			unwantedSince[id] = since
			ids = append(ids, id)
		}
	}
	p.unwantedSince = unwantedSince
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if p.own != nil && slices.Equal(ids, p.Devices) {
		return nil
	}
	p.Devices = ids
	f, err := p.dir.add(p.record, waiterSuffix)
	if err != nil {
		return err
	}
	p.leave()
	p.own = f
	go func() { // apart from the search, which a driver may hold up for longer
		for p.isStalled.Load() || os.Chtimes(f.Name(), time.Time{}, time.Now()) == nil {
			time.Sleep(heartbeat)
		}
	}()
	return nil
}

func (p *place) leave() {
	remove(p.own)
	p.own = nil
}

// earlier yields the live waiters that arrived before this one, the nearest first.
func (p *place) earlier(yield func(*record) bool) {
	arrival := ticket(p.Since)
	for _, name := range slices.Backward(p.dir.names(waiterSuffix)) {
		if name >= arrival {
			continue
		}
		r := p.dir.read(name)
		if r != nil && r.Within == p.Within && r.age() <= stoppedAfter && !yield(r) {
			return
		}
	}
}

// position counts from 1 among those who wait for any of the devices.
func (p *place) position(ids []device.ID) int {
	position := 1
	for r := range p.earlier {
		if slices.ContainsFunc(ids, r.overlaps) {
			position++
		}
	}
	return position
}

// behind returns, for those of the devices that an earlier waiter is to have, the nearest such waiter, and the last
// that it read. It reads no further than it must: in a long queue, usually one record.
// A waiter has no right to a device that would not do for it, and so does not hold up a job that asks for less.
func (p *place) behind(
	ids []device.ID, wouldDo func(pick.Needs, device.ID) bool,
) (promised map[device.ID]*record, waiter string) {
	promised = map[device.ID]*record{}
	for r := range p.earlier {
		for _, id := range ids {
			if promised[id] == nil && r.overlaps(id) && wouldDo(r.Needs, id) {
				promised[id], waiter = r, r.name
			}
		}
		if len(promised) == len(ids) {
			break
		}
	}
	return promised, waiter
}

// departure returns a channel that is closed when an earlier waiter leaves the queue. Waiting for that costs nothing.
func (p *place) departure(waiter string) <-chan struct{} {
	if waiter != p.watched {
		left := make(chan struct{})
		p.watched, p.left = waiter, left
		go func() {
			if f, err := p.dir.open(waiter); err == nil {
				awaitUnlocked(f)
				_ = f.Close()
			}
			close(left)
		}()
	}
	return p.left
}

// Waiters returns the jobs that wait for a GPU, in order of arrival.
func (c Claims) Waiters() (waiters []device.Waiter) {
	for _, name := range c.dir.names(waiterSuffix) {
		if r := c.dir.read(name); r != nil {
			waiters = append(waiters, r.waiter())
		}
	}
	return waiters
}

func (r *record) waiter() device.Waiter {
	job := device.Process{
		PID: r.PID, User: ownerOf(r.file), Command: r.Command, Script: r.Script,
		Seconds: new(int(time.Since(r.Since).Seconds())), Role: device.RoleWaiting,
	}
	return device.Waiter{Process: job, Wanted: r.Wanted}
}
