package rocm

import (
	"cmp"
	"slices"

	"devctl/internal/device"
)

// IsSMIUnit reports whether AMD's tools count the device: a whole card, or one of its partitions.
func IsSMIUnit(d *device.Device) bool {
	isDriven := d.Driver == "amdgpu" || d.KFDNode != nil // a capture may lack the driver's link
	return isDriven && d.Kind.IsGPU() && !d.Split()
}

// SMIOrder returns the units in the order of amd-smi and rocm-smi: by PCI address, whatever the masks.
func SMIOrder(inv *device.Inventory) []*device.Device {
	units := inv.Select(IsSMIUnit)
	address := func(d *device.Device) device.PCIAddr {
		card, _ := device.ParsePCIAddr(string(d.ID.Card()))
		return cmp.Or(d.PCI, card)
	}
	slices.SortStableFunc(units, func(a, b *device.Device) int {
		aMinor, _ := a.RenderMinor()
		bMinor, _ := b.RenderMinor()
		return cmp.Or(cmp.Compare(address(a), address(b)), aMinor-bMinor)
	})
	return units
}

// WhySMIMaySkip says why amd-smi may not count a unit, which leaves the later ones' numbers unsure too, or gives "".
func WhySMIMaySkip(d *device.Device) string {
	switch {
	case d.NotPassedIn():
		return "is not passed to this process"
	case d.Health.Faulty():
		return "is faulty"
	case d.KFDNode == nil:
		return "is not offered to ROCm"
	}
	return ""
}
