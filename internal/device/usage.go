package device

import (
	"slices"
	"time"
)

// Usage is what a device is doing at the moment.
type Usage struct {
	Percent   *int      `json:"load_percent,omitempty"`
	Celsius   *float64  `json:"temperature_celsius,omitempty"`
	Watts     *float64  `json:"power_watts,omitempty"`
	Processes []Process `json:"processes,omitempty"`
	// Seen says how much of the truth Processes is. It is empty if nothing was looked at.
	Seen Seen `json:"processes_seen,omitempty"`
}

// RateInterval is the least time between two readings of a counter. Over less, its own steps would show.
const RateInterval = 200 * time.Millisecond

// Seen is how many of a device's processes could be seen.
type Seen string

// The extents. Where only some are seen, an empty list does not mean that there are none.
const (
	SeenAll Seen = "all"
	// SeenCompute leaves out graphics programs, which only a walk of /proc finds.
	SeenCompute Seen = "compute"
	// SeenOwn leaves out other users' processes.
	SeenOwn Seen = "own-user"
	// SeenContainer leaves out the processes of other PID namespaces.
	SeenContainer Seen = "own-container"
)

// Process is a user of a device.
type Process struct {
	PID     int         `json:"pid"`
	User    string      `json:"user,omitempty"`
	Command string      `json:"command,omitempty"` // without arguments, which may hold secrets
	Script  string      `json:"script,omitempty"`  // what an interpreter runs: a file's base name, or a module
	Seconds *int        `json:"elapsed_seconds,omitempty"`
	Bytes   *uint64     `json:"memory_bytes"`
	Job     string      `json:"job,omitempty"` // a Slurm job, container or pod
	Role    ProcessRole `json:"role,omitempty"`
}

// ProcessRole is what a process uses a device for.
type ProcessRole string

// The roles. A process whose role is not known counts as computing.
const (
	RoleCompute  ProcessRole = "compute"
	RoleGraphics ProcessRole = "graphics"
	// RoleClient has the device open, where the system does not say what for. On a Mac, every program with a window has.
	RoleClient ProcessRole = "client"
	// RoleServer is a daemon that holds a device for its clients, as NVIDIA's MPS server does.
	RoleServer ProcessRole = "server"
	// RoleWaiting is a Waiter's, and so never that of a process on a device.
	RoleWaiting ProcessRole = "waiting"
)

// Computes reports whether the process is neither a desktop's nor a server. Device.IsJob also knows idle daemons.
func (p Process) Computes() bool {
	return p.Role != RoleGraphics && p.Role != RoleClient && p.Role != RoleServer
}

// IsServed reports whether a server shares the device out, whatever its compute mode.
func (u Usage) IsServed() bool {
	return slices.ContainsFunc(u.Processes, func(p Process) bool { return p.Role == RoleServer })
}
