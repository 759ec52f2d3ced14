package render

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// Filter accepts the devices to show; nil accepts all. A card that is accepted
// keeps its partitions, and a partition keeps its card.
type Filter func(*device.Device) bool

// shows reports whether d is shown. card is d itself, unless d is a partition.
func (keep Filter) shows(d, card *device.Device) bool {
	keepsPart := func(part device.Device) bool { return keep(&part) }
	return keep == nil || keep(d) || keep(card) || slices.ContainsFunc(d.Partitions, keepsPart)
}

// apply returns an inventory of the devices that are shown, with their findings and those of the whole host.
func (keep Filter) apply(inv *device.Inventory) *device.Inventory {
	if keep == nil || !inv.Has(func(d *device.Device) bool { return !keep(d) }) {
		return inv
	}
	part := inv.Clone()
	part.Devices = slices.DeleteFunc(part.Devices, func(card device.Device) bool { return !keep.shows(&card, &card) })
	shown, vendors := map[device.ID]bool{"": true}, map[device.Vendor]bool{}
	for d := range part.All() {
		d.Partitions = slices.DeleteFunc(d.Partitions, func(p device.Device) bool { return !keep.shows(&p, d) })
		shown[d.ID], vendors[d.Vendor] = true, true
	}
	part.Findings = slices.DeleteFunc(part.Findings, func(f device.Finding) bool { return !shown[f.Device] })

	isDropped := func(d *device.Device) bool { return !shown[d.ID] }
	part.Filtered = inv.Filtered || inv.Has(isDropped)

	// A reader of the part alone must give cuda:N to the same cards.
	owner := stack.Owner(inv, "")
	for vendor := range vendors {
		if stack.Owner(part, "") != owner || stack.Foreign(part, vendor, "") != stack.Foreign(inv, vendor, "") {
			part.CUDAOwner = owner
		}
	}
	return part
}
