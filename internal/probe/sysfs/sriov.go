//go:build unix

package sysfs

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

func (*scan) readPhysicalFunction(c *card) {
	c.physfn, _ = device.ParsePCIAddr(c.dir.linkName("physfn"))
}

func (c *card) isVirtualFunction() bool { return c.physfn != 0 }

// nestFunctions makes each SR-IOV virtual function a partition of its parent.
func nestFunctions(cards []*card) []source.Reading {
	devices := make([]source.Reading, 0, len(cards)+1) // with room for the CPU
	for _, c := range cards {
		parent := slices.IndexFunc(devices, func(d source.Reading) bool { return d.PCI == c.physfn })
		if parent >= 0 {
			c.Kind = devices[parent].Kind
		}
		if parent < 0 || c.Split() { // partitions do not nest
			devices = append(devices, c.Reading)
			continue
		}
		c.Partition = device.VirtualFunction
		devices[parent].Partitions = append(devices[parent].Partitions, c.Reading)
	}
	return devices
}
