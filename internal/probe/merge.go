package probe

import (
	"cmp"
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

// Merge adds the libraries' reports to the devices that the files show. It
// changes neither, and takes reports in a fixed order whoever answered first.
func Merge(goos string, files []device.Device, reports map[device.Runtime]source.Report) *device.Inventory {
	inv := (&device.Inventory{Schema: device.Schema, OS: goos, Devices: files}).Clone()
	type sighting struct {
		r device.Runtime
		d device.Device
	}
	var doubtful []sighting
	var nameless []device.Device
	for _, r := range device.Runtimes {
		report, asked := reports[r]
		if asked {
			inv.Probes = append(inv.Probes, report.Probe)
		} else if r != device.DXGI && r != device.Metal {
			inv.Probes = append(inv.Probes, device.Probe{Name: r, Status: device.Skipped})
		}
		for i := range report.Devices {
			if s := report.Devices[i].Clone(); r == device.NVML && s.PCI == 0 && s.UUID == "" && s.Name == "" {
				nameless = append(nameless, s)
			} else if !absorb(inv, r, &s) {
				doubtful = append(doubtful, sighting{r, s})
			}
		}
	}
	// A later report may have told twins apart. If none has, adding the sighting would count a card twice.
	for _, s := range doubtful {
		absorb(inv, s.r, &s.d)
	}
	accountForNVML(inv, nameless)
	finish(inv)
	return inv
}

// absorb joins a sighting to its device or adds it, and reports false if it could be any of several.
func absorb(inv *device.Inventory, r device.Runtime, s *device.Device) bool {
	found := candidates(inv, r, s)
	switch {
	case len(found) > 1:
		return false
	case len(found) == 0:
		inv.Devices = append(inv.Devices, newDevice(inv, r, s))
		found = append(found, &inv.Devices[len(inv.Devices)-1])
	}
	d := found[0]
	switch {
	case d.Kind == device.CPU:
		addNumber(d, r, s)
	case r == device.HIP && d.Split(): // HIP cannot say which partition it means
	default:
		enrich(d, r, s)
		for i := range s.Partitions {
			enrich(partitionFor(d, &s.Partitions[i]), r, &s.Partitions[i])
		}
	}
	return true
}

// candidates returns the devices that a sighting can be, by the strongest
// identity that both have. Weaker ones only narrow a tie.
func candidates(inv *device.Inventory, r device.Runtime, s *device.Device) (found []*device.Device) {
	if s.Kind == device.CPU {
		return []*device.Device{inv.CPU()}
	}
	// NVML lists no GPU twice, whatever address or UUID a sandbox makes it give.
	pool := inv.Select(func(d *device.Device) bool { return r != device.NVML || !d.Reported(r) })
	for _, same := range [...]func(*device.Device) bool{
		func(d *device.Device) bool {
			return s.UUID != "" && sameUUID(d.UUID, s.UUID) && d.Partition == device.MIGSlice
		},
		func(d *device.Device) bool { return s.PCI != 0 && d.PCI == s.PCI },
		func(d *device.Device) bool { // AMD puts a partition's number in the function bits
			return s.PCI != 0 && d.PCI == s.PCI.Slot() && d.Vendor == device.AMD && d.Split()
		},
		func(d *device.Device) bool { return s.LUID != "" && d.LUID == s.LUID },
		func(d *device.Device) bool { return s.UUID != "" && d.UUID == s.UUID && agree(d.PCI, s.PCI) },
		func(d *device.Device) bool {
			return len(s.Nodes) > 0 && slices.ContainsFunc(d.Nodes, func(n device.Node) bool { return n.Path == s.Nodes[0].Path })
		},
		func(d *device.Device) bool { // by elimination: nothing tells them apart
			return d.Kind.IsGPU() && d.Partition == "" && !d.Unbound && d.Vendor == s.Vendor && s.ID == "" &&
				(d.Path != "" && s.Kind != device.Discrete || d.Path == "" && agree(d.DeviceID, s.DeviceID)) &&
				agree(d.PCI, s.PCI) && agree(d.LUID, s.LUID) && (d.Vendor != device.NVIDIA || agree(d.UUID, s.UUID))
		},
	} {
		if some := slices.DeleteFunc(slices.Clone(pool), func(d *device.Device) bool { return !same(d) }); len(some) == 1 {
			return some
		} else if len(some) > 1 {
			pool, found = some, some
		}
	}
	return found
}

func agree[T comparable](a, b T) bool {
	var unknown T
	return a == b || a == unknown || b == unknown
}

// sameUUID ignores the prefix, since only NVML says whether a UUID is a slice's.
func sameUUID(a, b string) bool { return len(a) > 4 && len(b) > 4 && a[4:] == b[4:] }

// newDevice makes the entry of a device that no file shows.
func newDevice(inv *device.Inventory, r device.Runtime, s *device.Device) device.Device {
	d := device.Device{Vendor: s.Vendor, Name: "Unknown GPU", Kind: cmp.Or(s.Kind, device.Other), State: device.Ready}
	if s.Kind == "" && r.Vendor() != "" {
		d.Kind = device.Discrete
	}
	index, _ := s.Index(r)
	for _, d.ID = range []string{s.ID, s.PCI.String(), s.UUID, s.LUID, string(r) + "-" + strconv.Itoa(index)} {
		if d.ID != "" && !inv.Has(func(o *device.Device) bool { return o.ID == d.ID }) {
			break
		}
	}
	return d
}

func partitionFor(d, s *device.Device) *device.Device {
	p := d.NewPartition(s.Partition, cmp.Or(s.ID, s.UUID))
	if i := slices.IndexFunc(d.Partitions, func(o device.Device) bool { return o.ID == p.ID }); i >= 0 {
		return &d.Partitions[i]
	}
	if p.Partition == device.MIGSlice {
		p.SetNumber(device.CUDA, device.Number{})
	}
	d.Partitions = append(d.Partitions, p)
	return &d.Partitions[len(d.Partitions)-1]
}

// accountForNVML explains the NVIDIA cards that NVML did not describe. A GPU
// whose handle failed has no identity, so it can only be placed by elimination.
func accountForNVML(inv *device.Inventory, nameless []device.Device) {
	unlisted := inv.Select(func(d *device.Device) bool {
		return d.In(device.NVML) && !d.Reported(device.NVML) && !d.Withheld() && d.Health.Fault != device.FaultExcluded
	})
	for i, d := range unlisted {
		switch {
		case len(nameless) == len(unlisted):
			if len(unlisted) == 1 {
				addNumber(d, device.NVML, &nameless[0])
			}
			d.Health = nameless[i].Health
		case inv.Probe(device.NVML).Status != device.OK, d.Health.Fault != "" && d.Health.Fault != device.FaultUnseen,
			d.Reported(device.CUDA), len(d.NodesWith(device.NoPermission)) > 0:
		case len(d.NodesWith(device.Open)) > 0:
			d.Health = device.Health{Fault: device.FaultLost, Evidence: "its device node opens, but NVML does not list it"}
		default:
			d.Health = device.Health{Fault: device.FaultBlocked, Evidence: "NVML does not list it for this process"}
		}
	}
	// A handle that is refused to this process belongs to a card that is listed as withheld.
	refused := inv.Has(func(d *device.Device) bool { return d.Withheld() || len(d.NodesWith(device.NoPermission)) > 0 })
	for i := range nameless {
		s := &nameless[i]
		if len(nameless) != len(unlisted) && (!refused || s.Health.Fault != device.FaultPermission && s.Health.Fault != device.FaultBlocked) {
			d := newDevice(inv, device.NVML, s)
			enrich(&d, device.NVML, s)
			inv.Devices = append(inv.Devices, d)
		}
	}
}

// finish drops WSL's stand-ins once a library has shown a real GPU, bounds
// unified memory by RAM, and puts devices in PCI order with the CPU last.
func finish(inv *device.Inventory) {
	standIn := func(d device.Device) bool {
		return d.Vendor == device.Microsoft && d.DeviceID == device.HexID(pciids.WSLAdapter)
	}
	if inv.Has(func(d *device.Device) bool { return d.Kind.IsGPU() && !standIn(*d) }) {
		inv.Devices = slices.DeleteFunc(inv.Devices, standIn)
	}
	ram := inv.CPU().Memory
	for d := range inv.All() {
		m := &d.Memory
		if m.Unified && d.Vendor == device.NVIDIA && (d.Reported(device.NVML) || d.Reported(device.CUDA)) {
			m.Total, m.Free = cmp.Or(m.Total, ram.Total), cmp.Or(m.Free, ram.Free)
		}
		if m.Unified && m.Dedicated == nil {
			m.Total, m.Free = device.AtMost(m.Total, ram.Total), device.AtMost(device.AtMost(m.Free, m.Total), ram.Free)
		}
	}
	place := func(d device.Device) uint64 {
		if d.Kind == device.CPU {
			return 1 << 63
		}
		return cmp.Or(uint64(d.PCI), 1<<62)
	}
	slices.SortStableFunc(inv.Devices, func(a, b device.Device) int { return cmp.Compare(place(a), place(b)) })
}
