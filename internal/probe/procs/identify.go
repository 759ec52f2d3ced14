package procs

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// Identify says who and what each of the devices' processes is, on macOS and Windows.
func Identify(devices []*device.Device) {
	described := remembering(newDescriber())
	for _, d := range devices {
		d.Usage.Processes = slices.Clone(d.Usage.Processes) // a library's report has them too
		for i, p := range d.Usage.Processes {
			d.Usage.Processes[i] = withDescription(p, described(p.PID))
		}
		sortByPID(d.Usage.Processes)
	}
}

// describer returns a process's user, program and age, as far as they can be seen.
type describer func(pid int) device.Process

// remembering asks only once about a process, which may be on every GPU.
func remembering(describe describer) describer {
	known := map[int]device.Process{}
	return func(pid int) device.Process {
		if _, isKnown := known[pid]; !isKnown {
			known[pid] = describe(pid)
		}
		return known[pid]
	}
}

// withDescription adds what the system says of a process to what a driver has listed.
func withDescription(listed, described device.Process) device.Process {
	p := described
	p.PID = listed.PID
	p.Bytes = listed.Bytes
	p.Role = listed.Role
	p.Command = cmp.Or(p.Command, listed.Command)
	if !p.Computes() && stack.RunsGGML(baseName(p.Command)) { // through Vulkan or Metal, on any queue
		p.Role = device.RoleCompute
	}
	return p
}

func sortByPID(processes []device.Process) {
	slices.SortFunc(processes, func(a, b device.Process) int { return cmp.Compare(a.PID, b.PID) })
}
