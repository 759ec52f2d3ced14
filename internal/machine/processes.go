package machine

import (
	"cmp"

	"devctl/internal/device"
	"devctl/internal/probe/procs"
)

// addProcesses says who is on each device, where the system's files can tell.
func (m *Machine) addProcesses(inv *device.Inventory) {
	if !m.Need.Any(device.NeedUsers) || inv.OS != "linux" {
		return
	}
	devices := inv.Select(device.TakesJobs)
	procs.Complete(procs.Options{
		Root: m.Root, Everything: m.Need.Any(device.NeedProcesses), Timeout: min(m.Timeout, cmp.Or(m.StragglerTime, m.Timeout)),
	}, devices)
}
