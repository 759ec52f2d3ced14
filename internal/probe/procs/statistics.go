package procs

import (
	"maps"
	"strconv"
	"sync"
	"time"

	"devctl/internal/device"
)

// pendingReads has each descriptor whose statistics are being read. A read that is stuck in the
// driver cannot be cancelled and holds a thread, so a watch must not repeat it.
var pendingReads sync.Map

// readStatistics returns what the drivers say of each descriptor within the timeout. Each process is read
// apart, so one that is stuck costs only its own figures. A sleeping GPU is left out, since a read would wake it.
func (f finder) readStatistics(openings [][]opening, nodes nodeOwners) map[opening]client {
	results := make(chan map[opening]client, len(openings))
	for _, sameProcess := range openings {
		var awake []opening
		for _, o := range sameProcess {
			if d := nodes[o.node]; d == nil || d.State != device.Asleep {
				awake = append(awake, o)
			}
		}
		go func() { results <- f.readClients(awake) }()
	}
	var deadline <-chan time.Time
	if f.timeout > 0 {
		deadline = time.After(f.timeout)
	}
	all := map[opening]client{}
	for range openings {
		select {
		case clients := <-results:
			maps.Copy(all, clients)
		case <-deadline:
			return all
		}
	}
	return all
}

func (f finder) readClients(openings []opening) map[opening]client {
	clients := map[opening]client{}
	for _, o := range openings {
		file := "proc/" + strconv.Itoa(o.pid) + "/fdinfo/" + o.fd
		if _, isStuck := pendingReads.LoadOrStore(f.path(file), true); !isStuck {
			clients[o] = parseFdinfo(f.read(file))
			pendingReads.Delete(f.path(file))
		}
	}
	return clients
}
