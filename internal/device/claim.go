package device

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Claim says who holds a device through "devctl best".
type Claim struct {
	PID     int    `json:"pid,omitzero"`
	User    string `json:"user,omitempty"`
	Command string `json:"command,omitempty"`
	Script  string `json:"script,omitempty"`
	Seconds *int   `json:"elapsed_seconds,omitempty"` // since the job started
	// Ended is set if the command has ended, and what it left in the background keeps the claim a little longer.
	Ended bool `json:"ended,omitzero"`
	// IsOwn is set if it is a claim of the user who runs devctl.
	IsOwn bool `json:"-"`
	// Problem is why an earlier release could not use its lock file, and so took the device for claimed.
	Problem string `json:"problem,omitempty"`
}

// Holder says who has the claim, as far as that is known.
func (c *Claim) Holder() string {
	holder := cmp.Or(c.Problem, Process{PID: c.PID, User: c.User, Command: c.Command, Script: c.Script}.Who())
	if c.Ended {
		holder += ", which has ended but left a process running"
	}
	return holder
}

// GracePeriod is how long a claim also covers what its command has left in the background: time enough to open the GPU.
const GracePeriod = time.Minute

func (c *Claim) String() string {
	if c.Ended && c.Seconds != nil {
		left := max(int(GracePeriod.Seconds())-*c.Seconds, 1)
		return "claimed by " + c.Holder() + "; the claim ends within " + strconv.Itoa(left) + " s"
	}
	return "claimed by " + c.Holder()
}

// Who names a process in a message, as in "alice, python train.py, pid 7".
func (p Process) Who() string {
	parts := []string{p.User, strings.TrimSpace(p.Command + " " + p.Script), ""}
	if p.PID != 0 {
		parts[2] = "pid " + strconv.Itoa(p.PID)
	}
	known := slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return cmp.Or(strings.Join(known, ", "), "another process")
}

// Waiter is a job that waits for devices through "devctl best --wait".
type Waiter struct {
	Process        // its Seconds are those that it has waited
	Wanted  string // as in "2 GPUs with 20 GiB free"
}
