package merge

import (
	"slices"

	"devctl/internal/device"
)

// isAnonymous reports whether a GPU failed before it could say which it is.
func (v libraryView) isAnonymous() bool { return v.PCI == 0 && v.UUID == "" && v.Name == "" }

// explainUnlistedByNVML accounts for the NVIDIA cards that NVML did not describe.
// Its anonymous GPUs can only be placed by elimination.
func explainUnlistedByNVML(inv *device.Inventory, anonymous []libraryView) {
	unlisted := inv.Select(func(d *device.Device) bool {
		isLeftOut := d.NotPassedIn() || d.Health.Has(device.FaultExcluded) || d.Health.Has(device.FaultDrained)
		return d.In(device.NVML) && !d.Reported(device.NVML) && !isLeftOut
	})
	if len(anonymous) == len(unlisted) {
		for i, d := range unlisted { // both are in PCI order
			addHealth(d, anonymous[i])
		}
		if len(unlisted) == 1 {
			addNumber(unlisted[0], anonymous[0])
		}
		return
	}
	if inv.Probe(device.NVML).Status == device.OK {
		for _, d := range unlisted {
			explainAbsence(d)
		}
	}
	// Where the files show cards that this process may not open, those are the GPUs that were refused to it.
	if inv.Has(func(d *device.Device) bool { return d.NotPassedIn() || d.Nodes.Any(device.NoPermission) }) {
		anonymous = slices.DeleteFunc(anonymous, func(v libraryView) bool {
			return v.Health.Has(device.FaultPermission) || v.Health.Has(device.FaultBlocked)
		})
	}
	// Only those that outnumber the known cards are further GPUs.
	for i, view := range anonymous {
		if i < len(unlisted) {
			leaveUnplaced(inv, view)
		} else {
			enrich(addDevice(inv, view), view)
		}
	}
}

// explainAbsence says why a working NVML does not list a card, unless that is already known.
func explainAbsence(d *device.Device) {
	faults := d.Health.Faults
	faults.Remove(device.FaultUnseen)
	switch {
	case faults.Faulty(), d.Reported(device.CUDA), d.Nodes.Any(device.NoPermission):
		return
	case d.Nodes.Any(device.Open):
		faults.Add(device.FaultLost, "its device node opens, but NVML does not list it")
	default:
		faults.Add(device.FaultBlocked, "NVML does not list it for this process")
	}
	d.Health.Faults = faults
}
