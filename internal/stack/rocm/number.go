package rocm

import (
	"cmp"
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/stack/cuda"
	"devctl/internal/stack/kit"
)

func number(n *kit.Numbering) {
	if n.Has(func(d *device.Device) bool { return d.KFDNode != nil }) {
		numberByKFD(n)
	} else {
		completeReport(n)
	}
	withdrawCUDAComplaint(n)
	dropSharedUUIDs(n.Inventory)
}

// hipLayer returns the variable that HIP reads after ROCr's, or "".
func hipLayer(inv *device.Inventory) string {
	for _, variable := range [...]string{HIPMask, cuda.Mask} {
		if _, set := inv.Masks[variable]; set {
			return variable
		}
	}
	return ""
}

// kfdUnits returns what ROCr lists before masks, in its order.
func kfdUnits(inv *device.Inventory) []*device.Device {
	units := slices.DeleteFunc(kit.Units(inv, device.HIP), func(d *device.Device) bool { return d.KFDNode == nil })
	slices.SortStableFunc(units, func(a, b *device.Device) int { return cmp.Compare(*a.KFDNode, *b.KFDNode) })
	return units
}

func isForbidden(d *device.Device) bool { return d.Nodes.Any(device.NoPermission) }

func numberByKFD(n *kit.Numbering) {
	units := kfdUnits(n.Inventory)
	if len(units) == 0 {
		return
	}
	if slices.ContainsFunc(units, isForbidden) { // the whole runtime then fails to start
		for _, d := range units {
			kit.Hide(d, device.HIP, "")
		}
		return
	}
	for i, d := range units {
		kit.SetMaskEntry(d, device.HIP, strconv.Itoa(i))
	}

	outer := units
	if mask, set := n.Masks[ROCrMask]; set {
		reading := readROCr(mask, kit.UUIDs(units))
		n.Complain(ROCrMask, reading)
		outer = reading.Of(units)
	}
	visible := applyHIPLayer(n, outer, len(outer) < len(units))
	n.ApplyOrder(device.HIP, units, visible, func(d *device.Device) string {
		if slices.Contains(outer, d) {
			return hipLayer(n.Inventory)
		}
		return ROCrMask
	})
	// Under older kernels HIP's report cannot tell a card's partitions apart, so their derived numbers stand.
	for i, d := range visible {
		if d.Partition == device.ComputePartition && !d.In(device.HIP) {
			d.SetNumber(device.HIP, device.Number{MaskEntry: strconv.Itoa(slices.Index(units, d))})
			kit.Derive(d, device.HIP, i)
		}
	}
}

// applyHIPLayer returns what HIP shows of the devices that ROCr leaves.
func applyHIPLayer(n *kit.Numbering, outer []*device.Device, narrowed bool) []*device.Device {
	variable := hipLayer(n.Inventory)
	if variable == "" || len(outer) == 0 {
		return outer
	}
	reading := ReadHIP(n.Masks[variable], kit.UUIDs(outer))
	switch {
	case variable == cuda.Mask && suitsCardsOf(n.Inventory, device.NVIDIA, cuda.ReadMask):
		reading.Problem = ""
	case variable == HIPMask && n.Masks[variable] == "":
		reading.Problem = "it is set but empty, which hides every GPU; older ROCm releases show them all instead"
	case reading.Problem != "" && narrowed:
		reading.Problem += " (it counts within what " + ROCrMask + " leaves)"
	}
	n.Complain(variable, reading)
	return reading.Of(outer)
}

// suitsCardsOf reports whether CUDA's mask, which HIP reads too, is a healthy one for a vendor's GPUs.
func suitsCardsOf(inv *device.Inventory, vendor device.Vendor, read func(string, []string) kit.Reading) bool {
	cards := inv.Select(func(d *device.Device) bool { return d.Vendor == vendor && d.Kind.IsGPU() && !d.Split() })
	return len(cards) > 0 && read(inv.Masks[cuda.Mask], kit.UUIDs(cards)).Problem == ""
}

// withdrawCUDAComplaint accepts a CUDA mask that does not fit NVIDIA's cards because it is meant for AMD's.
// A complaint that HIP has of it too stays.
func withdrawCUDAComplaint(n *kit.Numbering) {
	first := slices.IndexFunc(n.Problems, func(p kit.Problem) bool { return p.Variable == cuda.Mask })
	hasNVIDIA := n.Has(func(d *device.Device) bool { return d.Vendor == device.NVIDIA })
	if first >= 0 && hasNVIDIA && suitsCardsOf(n.Inventory, device.AMD, ReadHIP) {
		n.Problems = slices.Delete(n.Problems, first, first+1)
	}
}

// completeReport adds what HIP's report implies on Windows and WSL, which have no rule to derive from.
func completeReport(n *kit.Numbering) {
	if n.Probe(device.HIP).Status != device.OK {
		return
	}
	units, variable := kit.Units(n.Inventory, device.HIP), hipLayer(n.Inventory)
	reading := kit.Everything(len(units))
	switch {
	case variable == "":
	case n.OS == "windows": // there the mask filters without reordering
		reading = ReadHIP(n.Masks[variable], kit.UUIDs(units))
		slices.Sort(reading.Visible)
	default: // WSL does not show the hidden ones at all, so any index may be valid
		const mostGPUs = 64
		reading = ReadHIP(n.Masks[variable], make([]string, mostGPUs))
	}
	for _, d := range units {
		index, listed := d.Index(device.HIP)
		if !listed {
			kit.Hide(d, device.HIP, variable)
		} else if index < len(reading.Visible) {
			kit.SetMaskEntry(d, device.HIP, strconv.Itoa(reading.Visible[index]))
		}
	}
	// The driver's HIP may leave out a processor's graphics that the HIP in torch's wheel counts (ROCm/TheRock#3392).
	torchHasAnother := n.Torch != nil && n.Torch.OwnHIP != "" && n.Torch.OwnHIP != n.Probe(device.HIP).Path
	isLeftOut := func(d *device.Device) bool { return !d.In(device.HIP) && d.MaskedBy == "" }
	if torchHasAnother && slices.ContainsFunc(units, isLeftOut) {
		for _, d := range units {
			if d.In(device.HIP) {
				d.SetNumber(device.HIP, device.Number{})
			}
		}
	}
}

// dropSharedUUIDs leaves a UUID to the card where its partitions only repeat it. As a name it would select the first.
func dropSharedUUIDs(inv *device.Inventory) {
	for card := range inv.All() {
		for i := range card.Partitions {
			if p := &card.Partitions[i]; p.Partition == device.ComputePartition && p.UUID == card.UUID {
				p.UUID = ""
			}
		}
	}
}
