package cuda

import (
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

func number(n *kit.Numbering) {
	numberCUDA(n)
	numberNVML(n)
}

func hasUUID(d *device.Device) bool   { return d.UUID != "" }
func isHealthy(d *device.Device) bool { return d.State.Usable() }
func namesSlice(mask string) bool     { return strings.HasPrefix(mask, "MIG-") }
func isOpenMIG(d *device.Device) bool { return d.MIG && !d.NotPassedIn() }

// orderIsDerivable reports whether CUDA's numbers follow from what is already
// known, so that asking libcuda could not change them.
func orderIsDerivable(inv *device.Inventory, units []*device.Device) bool {
	mask, masked := inv.Masks[Mask]
	switch {
	case len(units) == 0:
		return true
	case kit.IsUUID(mask):
		return uuidMaskIsDerivable(inv, units)
	case masked && len(ReadMask(mask, kit.UUIDs(units)).Visible) == 0:
		return true
	case inv.Has(isOpenMIG), !kit.Every(units, isHealthy):
		return false
	case len(units) == 1:
		return true
	case !kit.Every(units, func(d *device.Device) bool { return d.PCI != 0 }):
		return false
	case inv.Masks[Order] == pciOrder:
		return true
	}
	// The default order is an unpublished guess at speed, which leaves identical cards in PCI order.
	return kit.Every(units, func(d *device.Device) bool { return d.DeviceID.Known() && d.DeviceID == units[0].DeviceID })
}

func uuidMaskIsDerivable(inv *device.Inventory, units []*device.Device) bool {
	mask, hasMIG := inv.Masks[Mask], inv.Has(isOpenMIG)
	visible := ReadMask(mask, kit.UUIDs(units)).Of(units)
	switch {
	case !kit.Every(units, hasUUID), !kit.Every(visible, isHealthy):
		return false
	case hasMIG: // how many slices one process sees depends on the driver
		return len(visible) == 1 && len(kit.Entries(mask)) == 1
	}
	return !namesSlice(mask) // only NVML knows slices
}

func numberCUDA(n *kit.Numbering) {
	units := kit.Units(n.Inventory, device.CUDA)
	if len(units) == 0 {
		return
	}
	n.Complain(Order, readOrder(n.Masks))
	mask, masked := n.Masks[Mask]
	reading, hiddenBy := kit.Everything(len(units)), ""
	if masked {
		reading, hiddenBy = ReadMask(mask, kit.UUIDs(units)), Mask
	}
	visible := reading.Of(units)

	// A UUID that matches nothing may be that of a card or slice whose own is not known.
	mayNameUnknownSlice := namesSlice(mask) && len(visible) == 0
	allUUIDsKnown := kit.Every(units, hasUUID) && !mayNameUnknownSlice
	readingIsSure := !kit.IsUUID(mask) || allUUIDsKnown
	if orderIsDerivable(n.Inventory, units) {
		readingIsSure = true
		n.ApplyOrder(device.CUDA, units, visible, func(*device.Device) string { return hiddenBy })
	} else {
		hideUnreported(n, units, visible, hiddenBy, readingIsSure)
	}
	if readingIsSure {
		n.Complain(Mask, reading)
	}
	if !kit.IsUUID(mask) {
		noteMaskEntries(units, reading)
	}
}

// hideUnreported settles the devices that CUDA has not numbered, where its order cannot be derived.
func hideUnreported(n *kit.Numbering, units, visible []*device.Device, hiddenBy string, readingIsSure bool) {
	answered := n.Probe(device.CUDA).Status == device.OK
	byUUID := kit.IsUUID(n.Masks[Mask])
	for _, d := range units {
		named := byUUID && slices.Contains(visible, d)
		switch {
		case d.Reported(device.CUDA):
			continue
		case named && answered: // granted, but not visible beside a MIG slice
			kit.Hide(d, device.CUDA, "")
		case named:
			continue
		case answered, byUUID && readingIsSure:
			kit.Hide(d, device.CUDA, hiddenBy)
		case len(visible) < len(units):
			n.Ambiguity(d, Mask)
		}
	}
}

// noteMaskEntries records that the nth visible device is the one that the mask's nth entry names.
func noteMaskEntries(units []*device.Device, reading kit.Reading) {
	for _, d := range units {
		if index, ok := d.Index(device.CUDA); ok && index < len(reading.Visible) {
			kit.SetMaskEntry(d, device.CUDA, strconv.Itoa(reading.Visible[index]))
		}
	}
}

// numberNVML derives nvidia-smi's index: PCI order among the GPUs that this
// process may open. NVML obeys no mask, but may or may not count a faulty card.
func numberNVML(n *kit.Numbering) {
	cards := n.Select(func(d *device.Device) bool { return d.In(device.NVML) && !d.NotPassedIn() })
	isSurelyCounted := func(d *device.Device) bool {
		return d.PCI != 0 && !d.Health.Faulty() && d.State != device.Unusable
	}
	if kit.Every(cards, isSurelyCounted) {
		n.ApplyOrder(device.NVML, cards, cards, nil)
	}
}
