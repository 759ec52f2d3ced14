package stack

import (
	"maps"

	"devctl/internal/device"
	"devctl/internal/stack/graphics"
	"devctl/internal/stack/kit"
)

// Number returns a copy of the inventory in which every device has its numbers and
// names under the masks. Devices must already have the state that their own health gives them.
func Number(judged *device.Inventory) *Numbering {
	n := &Numbering{Inventory: judged.Clone(), MaybeMasked: map[device.ID]bool{}}
	for _, s := range all {
		s.Number(n)
	}
	for d := range n.All() {
		dropUnreachableRuntimes(d)
	}
	graphics.NameWgpu(n.Inventory)
	nameForTorch(n.Inventory)
	NumberGPUs(n.Inventory)
	return n
}

// dropUnreachableRuntimes forgets the runtimes that could have served a device, had it been whole, healthy and granted.
func dropUnreachableRuntimes(d *device.Device) {
	delete(d.Runtimes, d.FailedRuntime)
	if d.State == device.Unusable || d.NotPassedIn() || d.Split() {
		maps.DeleteFunc(d.Runtimes, func(_ device.Runtime, n device.Number) bool { return n.Index == nil })
	}
}

// nameForTorch gives the torch and DLPack names that follow from the runtimes' numbers.
func nameForTorch(inv *device.Inventory) {
	if cpu := inv.CPU(); cpu != nil {
		cpu.Names.Torch = device.TorchName{Type: device.TorchCPU, Index: device.NoIndex}
		cpu.Names.DLPack = device.DLPackName{Type: device.DLCPU}
	}
	for _, s := range all {
		if s.Name != nil {
			s.Name(inv)
			continue
		}
		for d := range inv.All() {
			if index, numbered := d.Index(s.Runtime); numbered {
				kit.SetNames(d, s.Torch, s.DLPack, index)
			}
		}
	}
	graphics.NameByOpenCL(inv)
}
