package fleet

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

// hiddenByMask says which variable hides every GPU that works, or gives "". One that is built in
// beside them is no comfort to someone who asks why a program sees nothing.
func hiddenByMask(inv *device.Inventory) string {
	works := func(d *device.Device) bool {
		return d.IsGPU() && d.State != device.Unusable && !d.Split() && !d.Reserved()
	}
	all := inv.Select(works)
	gpus := inv.Select(func(d *device.Device) bool { return works(d) && d.Kind == device.Discrete })
	which := "discrete GPU"
	if len(gpus) == 0 || len(gpus) == len(all) {
		gpus, which = all, "GPU"
	}
	if len(gpus) == 0 || slices.ContainsFunc(gpus, func(d *device.Device) bool { return d.MaskedBy == "" }) {
		return ""
	}
	return kit.Quote(inv, gpus[0].MaskedBy) + " hides every " + which
}

// visiblePart returns the inventory without the GPUs that this job was not given, and their findings.
func visiblePart(whole *device.Inventory) *device.Inventory {
	inv := whole.Clone()
	gone := map[device.ID]bool{}
	remove := func(d device.Device) bool {
		if !isAnothers(whole, &d) {
			return false
		}
		gone[d.ID] = true
		for _, part := range d.Partitions {
			gone[part.ID] = true
		}
		return true
	}
	inv.Devices = slices.DeleteFunc(inv.Devices, remove)
	for i := range inv.Devices {
		inv.Devices[i].Partitions = slices.DeleteFunc(inv.Devices[i].Partitions, remove)
	}
	inv.Findings = slices.DeleteFunc(inv.Findings, func(f device.Finding) bool { return gone[f.Device] })
	inv.Unchecked = slices.DeleteFunc(inv.Unchecked, func(u device.Unchecked) bool { return u.Device != "" && gone[u.Device] })
	return inv
}

// isAnothers reports whether a mask, a container or a virtual machine keeps a device from this job.
func isAnothers(inv *device.Inventory, d *device.Device) bool {
	switch {
	case d.State == device.Hidden, d.MaskedBy != "", d.Reserved():
		return true
	case d.State != device.Unusable:
		return false
	case d.NotPassedIn():
		return true
	}
	return isMaskedOut(inv, d)
}

// isMaskedOut reports whether a mask leaves out a broken card, which does not record that as a healthy one does.
// It does if the card has no number, while each entry of the mask has found a GPU.
func isMaskedOut(inv *device.Inventory, broken *device.Device) bool {
	s := stack.Of(broken)
	hasNumber := func(d *device.Device) bool { return d.In(s.Runtime) }
	hidesAnother := func(d *device.Device) bool { return d.MaskedBy != "" && stack.Of(d) == s }
	_, hasMask := inv.Masks[s.HidingMask]
	switch {
	case !hasMask && !inv.Has(hidesAnother):
		return false
	case hasNumber(broken), slices.ContainsFunc(broken.Partitions, func(p device.Device) bool { return hasNumber(&p) }):
		return false
	case slices.ContainsFunc(inv.Findings, func(f device.Finding) bool { return f.Code == device.CodeBadMask }):
		return false
	}
	return inv.Has(hasNumber) || inv.Has(hidesAnother) // or else the runtime itself has failed
}
