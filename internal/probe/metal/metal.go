// Package metal lists a Mac's GPUs. It calls Metal and IOKit through the Objective-C runtime.
package metal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// GPU holds the properties of one MTLDevice, and what the system says of its memory.
type GPU struct {
	Name                        string
	RegistryID                  uint64
	Unified, LowPower, Headless bool
	WorkingSet                  uint64 // recommendedMaxWorkingSetSize

	FreeRAM *uint64 // the machine's
	Used    *uint64 // by the work of all processes
	Usage   device.Usage
}

// Probe is a source.Func.
func Probe(detail device.Detail, out source.Sink) device.Probe {
	gpus, err := list(detail)
	if err != nil {
		return source.Absent(err)
	}
	for i, d := range Describe(gpus) {
		out(i, &d, true)
	}
	return source.OK
}

// allOrDefault returns every device. In a sandbox that list can be empty although there is a default
// device. It is asked for only then, since that switches a Mac with two GPUs over to the discrete one.
func allOrDefault(all, systemDefault func() []GPU) []GPU {
	if gpus := all(); len(gpus) > 0 {
		return gpus
	}
	return systemDefault()
}

// Describe turns Metal's list into devices, with kinds and places as wgpu gives them.
func Describe(gpus []GPU) (devices []source.Reading) {
	for i, g := range gpus {
		firstWord, _, _ := strings.Cut(device.UnknownVendor.Model(g.Name), " ")
		vendor, _ := device.ParseVendor(firstWord)
		devices = append(devices, source.Reading{
			ID: fmt.Sprintf("metal-%x", g.RegistryID), Vendor: vendor, Name: vendor.Model(g.Name), Kind: g.kind(),
			Index: &i, Adapter: &device.Adapter{Index: i, Kind: g.kind(), LowPower: g.LowPower},
			Memory: g.memory(), Usage: g.Usage,
		})
	}
	inWgpuOrder := slices.Clone(devices)
	slices.SortStableFunc(inWgpuOrder, func(a, b source.Reading) int {
		return cmp.Compare(gpus[*a.Index].wgpuRank(), gpus[*b.Index].wgpuRank())
	})
	ofKind := map[device.Kind]int{}
	for _, d := range inWgpuOrder {
		d.Adapter.Nth = new(ofKind[d.Kind])
		ofKind[d.Kind]++
	}
	return devices
}

func (g GPU) kind() device.Kind {
	if g.Unified {
		return device.Integrated
	}
	return device.Discrete
}

// wgpuRank orders as wgpu does: low-power GPUs last, and among equals, those without a display last.
func (g GPU) wgpuRank() (rank int) {
	if g.LowPower {
		rank += 2
	}
	if g.Headless {
		rank++
	}
	return rank
}

// memory takes the working set for the GPU's size. Where that is part of RAM, a new job also competes with other programs.
func (g GPU) memory() device.Memory {
	m := device.Memory{Total: source.Size(g.WorkingSet), Unified: g.Unified}
	m.Free = device.Remainder(m.Total, g.Used)
	if g.Unified && m.Total != nil {
		m.Held, m.Free = g.Used, device.AtMost(g.FreeRAM, cmp.Or(m.Free, m.Total))
	}
	return m
}
