package merge

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

// fromFiles makes the entry of a device that the system's files show.
func fromFiles(s *source.Reading) device.Device {
	return withFiles(device.Device{ID: device.ID(s.ID)}, s)
}

func withFiles(d device.Device, s *source.Reading) device.Device {
	fillGaps(&d, s)
	for _, r := range s.OpenTo {
		d.SetNumber(r, device.Number{})
	}
	for i := range s.Partitions {
		if seen := &s.Partitions[i]; seen.Partition == device.VirtualFunction { // a PCI function of its own
			d.Partitions = append(d.Partitions, fromFiles(seen))
		} else {
			d.Partitions = append(d.Partitions, withFiles(newPartition(&d, seen), seen))
		}
	}
	return d
}

// enrich adds a library's view to a device. The vendor's own library
// overrules the files; the portable APIs mostly fill gaps.
func enrich(d *device.Device, v libraryView) {
	addNumber(d, v)
	if v.Name != "" && knowsNameBetter(d, v) {
		d.Name = v.Name
	}
	if knowsKindBetter(d, v) {
		d.Kind, d.Memory.Unified = v.Kind, v.Kind == device.Integrated
	}
	if v.runtime == device.NVML { // the files only hint at MIG
		d.MIG = v.MIG
	}
	d.Minor = cmp.Or(v.Minor, d.Minor)
	processes := joinProcesses(d.Usage.Processes, v.Usage.Processes)
	d.Usage = overlay(v.Usage, d.Usage)
	d.Usage.Processes = processes
	if v.isVendorsOwn() || !d.Reported(device.NVML) { // or its size would depend on whether Vulkan was asked
		addMemory(&d.Memory, v.Memory)
	}
	addHealth(d, v)
	fillGaps(d, remainder(d, v))
	addImpliedRuntimes(d, v.runtime)
	d.Asleep = v.Asleep // any library but DXGI has woken it
}

// joinProcesses lists each process once. On Windows, NVML tells which compute, and only the system tells their memory.
func joinProcesses(earlier, later []device.Process) []device.Process {
	joined := slices.Clone(later)
	for _, p := range earlier {
		if i := slices.IndexFunc(joined, func(other device.Process) bool { return other.PID == p.PID }); i >= 0 {
			joined[i] = overlay(joined[i], p)
		} else {
			joined = append(joined, p)
		}
	}
	return joined
}

func knowsNameBetter(d *device.Device, v libraryView) bool {
	standsInForNVML := v.runtime == device.CUDA && d.Partition == "" && !d.Reported(device.NVML)
	return pciids.IsPlaceholder(d.Name) || d.Path != "" || v.runtime == device.NVML || standsInForNVML
}

func knowsKindBetter(d *device.Device, v libraryView) bool {
	switch {
	case v.Kind != device.Discrete && v.Kind != device.Integrated, v.isLayered(), d.Kind == device.Virtual:
		return false
	case v.runtime == device.NVML: // it only infers, from a memory call that a listed card may refuse too
		return pciids.IsPlaceholder(pciids.Name(d.VendorID.Number(), d.DeviceID.Number()))
	}
	return true
}

// remainder is the view without the facts that have rules of their own, or that it cannot be trusted with.
func remainder(d *device.Device, v libraryView) *source.Reading {
	s := *v.Reading
	s.Vendor, s.Partition, s.Nodes = "", "", nil // these only served to find the device
	s.Memory, s.Health = device.Memory{}, device.Health{}
	if d.Path != "" || d.Partition != "" { // libraries make up a place on the bus for these
		s.PCI = 0
		s.VendorID = device.PCIID{}
		s.DeviceID = device.PCIID{}
	}
	if !v.isVendorsOwn() && !d.In(device.CUDA) { // each API has a UUID of its own, which no mask takes
		s.UUID = ""
	}
	return &s
}

// addMemory takes total and free from one source, so that they fit each other.
func addMemory(m *device.Memory, seen device.Memory) {
	if seen.Free != nil || m.Total == nil {
		m.Total = seen.Total
		m.Free = seen.Free
		m.Reserved = seen.Reserved
		m.Held = cmp.Or(seen.Held, m.Held)
		m.Dedicated, m.Shared = cmp.Or(m.Dedicated, seen.Dedicated), cmp.Or(m.Shared, seen.Shared)
	}
}

// addHealth keeps every source's faults. The files' doubts end when a library reaches the device.
func addHealth(d *device.Device, v libraryView) {
	faults := d.Health.Faults
	faults.Remove(device.FaultUnseen)
	if v.isVendorsOwn() && !v.Health.Faulty() {
		faults.Remove(device.FaultBlocked)
		// NVIDIA's nodes are made on demand.
		d.Nodes = slices.DeleteFunc(slices.Clone(d.Nodes), func(n device.Node) bool { return n.Access == device.Missing })
	}
	for _, seen := range v.Health.All() {
		seen.Library = v.runtime
		faults.Observe(seen)
	}
	unread := slices.Concat(d.Health.Unread, v.Health.Unread)
	d.Health = overlay(v.Health, d.Health)
	d.Health.Faults, d.Health.Unread = faults, unread
}

// addImpliedRuntimes notes the compute runtime that should reach a device which a managing API lists.
func addImpliedRuntimes(d *device.Device, seenBy device.Runtime) {
	compute := d.Vendor.Runtime()
	manages := seenBy == device.NVML || seenBy == device.DXGI
	if manages && !d.Unbound && compute.Vendor() != "" && d.Partition == "" && !d.In(compute) {
		d.SetNumber(compute, device.Number{})
	}
}

// addNumber records a reported number. Of several drivers for one card, the
// first that is native and that wgpu shows gives the index.
func addNumber(d *device.Device, v libraryView) {
	switch {
	case v.Index == nil:
		return
	case v.Adapter != nil:
		adapters := append(slices.Clone(d.Runtimes[v.runtime].Adapters), *v.Adapter)
		slices.SortStableFunc(adapters, func(a, b device.Adapter) int { return drawbacks(a) - drawbacks(b) })
		n := device.NewNumber(adapters[0].Index, device.Reported)
		n.Adapters = adapters
		d.SetNumber(v.runtime, n)
	case !d.Reported(v.runtime):
		d.SetNumber(v.runtime, device.NewNumber(*v.Index, device.Reported))
	}
}

func drawbacks(a device.Adapter) (weight int) {
	if a.Layered {
		weight++
	}
	if a.Nth == nil {
		weight += 2
	}
	return weight
}
