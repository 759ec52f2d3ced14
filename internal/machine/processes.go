package machine

import (
	"cmp"

	"devctl/internal/device"
	"devctl/internal/probe/procs"
)

// addProcesses says who is on each device.
func (m *Machine) addProcesses(inv *device.Inventory) {
	if m.Detail < device.DetailRow {
		return
	}
	devices := inv.Select(device.TakesJobs)
	if inv.OS != "linux" { // where the libraries have listed them all
		procs.Identify(devices)
		return
	}
	procs.Complete(procs.Options{
		Root: m.Root, Everything: m.need.AllProcesses, Timeout: min(m.Timeout, cmp.Or(m.StragglerTime, m.Timeout)),
	}, devices)
}
