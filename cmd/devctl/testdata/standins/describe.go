// This file takes the place of the system's own description of processes, since the spec's do not exist.

package procs

import (
	"devctl/internal/device"
	"devctl/internal/testbed"
)

func newDescriber() describer {
	return func(pid int) (p device.Process) {
		p.User, p.Command = testbed.Running().Owner(pid)
		return p
	}
}
