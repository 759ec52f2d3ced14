package graphics

import (
	"cmp"
	"maps"
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack/cuda"
	"devctl/internal/stack/kit"
	"devctl/internal/stack/rocm"
	"devctl/internal/stack/xpu"
)

// NameWgpu gives devices the names by which CubeCL reaches them. Where Vulkan has listed adapters of a kind,
// they are named as reported. The others are named as they would be with their driver installed, as cuda:N
// is, so that a name does not depend on whether a command had reason to ask Vulkan.
func NameWgpu(inv *device.Inventory) {
	reported := countReported(inv)
	nameReported(inv, reported)
	if reported[device.Other] > 0 { // it stands in for every kind, so a derived name could be its own
		return
	}
	groups := candidatesByKind(inv)
	counts := maps.Clone(reported)
	for kind, group := range groups {
		if reported[kind] == 0 {
			counts[kind] = len(group)
		}
	}
	for kind, group := range groups {
		if reported[kind] == 0 {
			nameDerived(inv, group, counts)
		}
	}
}

// wgpuName returns the name of the nth adapter of a kind. CubeCL takes the
// nth adapter of kind Other where the kind that was asked for has no nth.
func wgpuName(kind device.Kind, nth int, counts map[device.Kind]int) device.WgpuName {
	switch kind {
	case device.CPU:
		return device.WgpuName{Kind: kind, Index: device.NoIndex}
	case device.Other:
		for _, standsFor := range device.WgpuKinds {
			if standsFor != device.CPU && counts[standsFor] <= nth {
				return device.WgpuName{Kind: standsFor, Index: nth}
			}
		}
		return device.WgpuName{}
	}
	return device.WgpuName{Kind: kind, Index: nth}
}

// countReported counts, by kind, the adapters that wgpu shows.
func countReported(inv *device.Inventory) map[device.Kind]int {
	counts := map[device.Kind]int{}
	for d := range inv.All() {
		for _, a := range d.Runtimes[inv.WgpuRuntime()].Adapters {
			if a.Nth != nil {
				counts[a.Kind] = max(counts[a.Kind], *a.Nth+1)
			}
		}
	}
	return counts
}

func nameReported(inv *device.Inventory, counts map[device.Kind]int) {
	for d := range inv.All() {
		adapters := d.Runtimes[inv.WgpuRuntime()].Adapters
		for i := range adapters {
			a := &adapters[i]
			if a.Nth != nil {
				a.Wgpu = wgpuName(a.Kind, *a.Nth, counts)
			}
			d.Names.Wgpu = cmp.Or(d.Names.Wgpu, a.Wgpu)
		}
		if d.Kind == device.CPU {
			d.Names.Wgpu = wgpuName(device.CPU, 0, nil)
		}
	}
}

func nameDerived(inv *device.Inventory, group []*device.Device, counts map[device.Kind]int) {
	answered := inv.Probe(inv.WgpuRuntime()).Status == device.OK
	if answered && hasSelector(inv) { // what is missing was removed on purpose
		return
	}
	inLoaderOrder := orderIsDerivable(inv, group)
	for nth, d := range group {
		switch {
		case d.In(inv.WgpuRuntime()): // listed, but hidden by wgpu or not told from another of its model
			continue
		case len(group) == 1 && isReachable(d), inLoaderOrder:
			d.Names.Wgpu = wgpuName(d.Kind, nth, counts)
		case !answered && !mayBeListed(d):
			d.SetNumber(device.Vulkan, device.Number{})
		}
	}
}

// candidatesByKind groups, in PCI order, the GPUs that Vulkan should list.
func candidatesByKind(inv *device.Inventory) map[device.Kind][]*device.Device {
	groups := map[device.Kind][]*device.Device{}
	for d := range inv.All() {
		isWhole := d.MIG || !d.Split()
		if d.Kind.IsGPU() && isWhole && isOpenToVulkan(d) && hasVulkanDriver(d) {
			groups[d.Kind] = append(groups[d.Kind], d)
		}
	}
	return groups
}

// isOpenToVulkan allows for Vulkan needing the render node but not ROCm's. It ignores compute masks.
func isOpenToVulkan(d *device.Device) bool {
	shut := d.Nodes.With(device.Missing, device.Denied, device.NoPermission)
	switch {
	case d.State.Usable(), shut.OnlyKFD():
		return true
	case len(shut) > 0:
		return false
	}
	return mayBeListed(d)
}

// mayBeListed reports whether Vulkan may or may not list a GPU that is not
// healthy or is in MIG mode. The numbers of the GPUs after it then cannot be derived.
func mayBeListed(d *device.Device) bool {
	uncertain := d.MIG || d.State == device.Unusable || d.State == device.Unknown
	return uncertain && !d.Unbound && !d.Reserved()
}

// isReachable reports whether a GPU is healthy, or at least answers its compute runtime.
func isReachable(d *device.Device) bool {
	return !mayBeListed(d) || d.Reported(device.LevelZero)
}

// CanDraw reports whether a GPU is of use without its compute runtime.
func CanDraw(d *device.Device) bool {
	return d.Kind.IsGPU() && hasVulkanDriver(d) && !d.Split() && !cuda.OnlyComputes(d)
}

// hasVulkanDriver rules out hardware that no Vulkan driver serves.
func hasVulkanDriver(d *device.Device) bool {
	switch {
	case d.Partition != "" && d.Partition != device.VirtualFunction:
		return false
	case d.Driver == "radeon", d.Driver == "lima", d.Driver == "vc4-drm":
		return false
	case d.Vendor == device.AMD:
		return !rocm.IsInstinct(d) // which RADV refuses
	case d.Vendor == device.Intel && d.DeviceID.Known():
		return d.DeviceID.Number() >= firstIvyBridge && !slices.Contains(intelWithoutVulkan, xpu.Family(d))
	}
	return true
}

const firstIvyBridge = 0x0150

var (
	// intelWithoutVulkan is the chipset graphics, whose IDs are higher than Ivy Bridge's, and the Data Center GPU Max.
	intelWithoutVulkan = []uint32{0x25, 0x27, 0x29, 0x2a, 0x2e, 0x35, 0xa0, xpu.PonteVecchio}
)

// orderIsDerivable reports whether GPUs of one kind will all be listed, in the Linux
// loader's order, which is by PCI address. Variables can change that, and
// Mesa's device-select layer, if it is installed, moves the boot GPU first.
func orderIsDerivable(inv *device.Inventory, group []*device.Device) bool {
	return inv.OS == "linux" && !hasSelector(inv) &&
		kit.Every(group, func(d *device.Device) bool { return d.PCI != 0 && isReachable(d) }) &&
		kit.Every(group[1:], func(d *device.Device) bool { return !d.BootVGA })
}

func hasSelector(inv *device.Inventory) bool {
	return slices.ContainsFunc(Variables, func(name string) bool { return inv.Masks[name] != "" })
}
