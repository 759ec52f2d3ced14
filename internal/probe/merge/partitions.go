package merge

import (
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// numberPartitions gives AMD's compute partitions the numbers that HIP reported. HIP has a partition's index
// as its PCI function. Older kernels give them all function 0, which therefore counts only beside another.
func numberPartitions(inv *device.Inventory, reported []source.Reading) {
	hasFunctions := slices.ContainsFunc(reported, func(s source.Reading) bool {
		return s.PCI.Function() > 0 && partitionAt(inv, s.PCI) != nil
	})
	if !hasFunctions {
		return
	}
	for i := range reported {
		if partition := partitionAt(inv, reported[i].PCI); partition != nil {
			addNumber(partition, libraryView{device.HIP, &reported[i]})
		}
	}
}

func partitionAt(inv *device.Inventory, address device.PCIAddr) *device.Device {
	id := device.ID(address.Slot().String()).Part(strconv.Itoa(address.Function()))
	return inv.Find(func(d *device.Device) bool { return d.ID == id && d.Partition == device.ComputePartition })
}
