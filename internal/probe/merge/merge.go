// Package merge joins what the sources saw into one entry for each device. It does no I/O.
package merge

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

// Facts returns the devices that the files and the libraries show. They have no state,
// and only the numbers that a library reported: nothing has been concluded yet.
// The arguments stay as they are, and it does not matter which library answered first.
func Facts(goos string, files []source.Reading, reports map[device.Runtime]source.Report) *device.Inventory {
	inv := &device.Inventory{Schema: device.Schema, Revision: device.Revision, OS: goos, Probes: probesOf(reports)}
	for i := range files {
		inv.Devices = append(inv.Devices, fromFiles(&files[i]))
	}

	var ambiguous, anonymous []libraryView
	for _, r := range device.Runtimes {
		for i := range reports[r].Devices {
			view := libraryView{r, &reports[r].Devices[i]}
			switch {
			case r == device.NVML && view.isAnonymous():
				anonymous = append(anonymous, view)
			case !join(inv, view):
				ambiguous = append(ambiguous, view)
			}
		}
	}
	// A later report may have told identical cards apart. If none has, adding the view would count a card twice.
	for _, view := range ambiguous {
		if !join(inv, view) {
			leaveUnplaced(inv, view)
		}
	}
	explainUnlistedByNVML(inv, anonymous)
	numberPartitions(inv, reports[device.HIP].Devices)
	dropWSLStandIns(inv)
	boundUnifiedMemory(inv)
	slices.SortStableFunc(inv.Devices, func(a, b device.Device) int { return cmp.Compare(place(&a), place(&b)) })
	return inv
}

// libraryView is a reading with the library that made it.
type libraryView struct {
	runtime device.Runtime
	*source.Reading
}

// isVendorsOwn reports whether the library belongs to the device's vendor, and so knows better than the files.
func (v libraryView) isVendorsOwn() bool { return v.runtime.Vendor() != "" }

// isLayered reports whether the view is that of a translation to another API, which describes itself.
func (v libraryView) isLayered() bool { return v.Adapter != nil && v.Adapter.Layered }

func probesOf(reports map[device.Runtime]source.Report) (probes []device.Probe) {
	for _, r := range device.Runtimes {
		ofAnotherSystem := r == device.DXGI || r == device.Metal // their own systems always ask them
		if report, asked := reports[r]; asked || !ofAnotherSystem {
			probes = append(probes, cmp.Or(report.Probe, device.Probe{Name: r, Status: device.Skipped}))
		}
	}
	return probes
}

// join adds a view to its device, or makes a device for it. It reports false if it could be any of several.
func join(inv *device.Inventory, v libraryView) bool {
	found := candidates(inv, v)
	if len(found) > 1 {
		return false
	}
	if len(found) == 0 {
		found = append(found, addDevice(inv, v))
	}
	switch d := found[0]; {
	case d.Kind == device.CPU:
		addNumber(d, v)
	case v.runtime == device.HIP && d.Split(): // left to numberPartitions
		return true
	default:
		enrich(d, v)
		for i := range v.Partitions {
			part := libraryView{v.runtime, &v.Partitions[i]}
			enrich(partitionFor(d, part.Reading), part)
		}
	}
	return true
}

// leaveUnplaced records that a runtime lists devices that it cannot tell apart, and keeps the failure of one as its own.
func leaveUnplaced(inv *device.Inventory, v libraryView) {
	for _, d := range candidates(inv, v) {
		if !d.In(v.runtime) {
			d.SetNumber(v.runtime, device.Number{})
		}
	}
	for i := range inv.Probes {
		if p := &inv.Probes[i]; p.Name == v.runtime && p.Fault == "" && v.Failure() != "" {
			p.Fault, p.Detail = device.FaultUnseen, v.Failure()+", for a GPU that did not say which it is"
		}
	}
}

// addDevice makes the entry of a device that no file shows.
func addDevice(inv *device.Inventory, v libraryView) *device.Device {
	d := device.Device{Vendor: v.Vendor, Name: pciids.UnknownName, Kind: cmp.Or(v.Kind, device.Other)}
	if v.Kind == "" && v.isVendorsOwn() {
		d.Kind = device.Discrete
	}
	lastResort := string(v.runtime) + "-" + strconv.Itoa(*cmp.Or(v.Index, new(0)))
	for _, id := range [...]string{v.ID, v.PCI.String(), v.UUID, v.LUID, lastResort} {
		d.ID = device.ID(id)
		if id != "" && !inv.Has(func(other *device.Device) bool { return other.ID == d.ID }) {
			break
		}
	}
	inv.Devices = append(inv.Devices, d)
	return &inv.Devices[len(inv.Devices)-1]
}

// partitionFor returns the card's partition that a library saw, which is new unless another saw it first.
func partitionFor(card *device.Device, s *source.Reading) *device.Device {
	p := newPartition(card, s)
	if i := slices.IndexFunc(card.Partitions, func(other device.Device) bool { return other.ID == p.ID }); i >= 0 {
		return &card.Partitions[i]
	}
	if p.Partition == device.MIGSlice {
		p.SetNumber(device.CUDA, device.Number{})
	}
	card.Partitions = append(card.Partitions, p)
	return &card.Partitions[len(card.Partitions)-1]
}

// newPartition returns a part of a card that shares its description.
func newPartition(card *device.Device, s *source.Reading) device.Device {
	return device.Device{
		ID: card.ID.Part(cmp.Or(s.ID, s.UUID)), Partition: s.Partition,
		Vendor: card.Vendor, Name: card.Name, Kind: card.Kind, Asleep: card.Asleep, Driver: card.Driver, Arch: card.Arch,
		Memory: device.Memory{Unified: card.Memory.Unified},
	}
}

// CountStandIns returns how many GPUs of a Windows host the files show under WSL.
func CountStandIns(files []source.Reading) (count int) {
	for i := range files {
		if d := (device.Device{Vendor: files[i].Vendor, DeviceID: files[i].DeviceID}); d.IsWSLStandIn() {
			count++
		}
	}
	return count
}

// dropWSLStandIns removes WSL's placeholders once a library has shown a real GPU.
func dropWSLStandIns(inv *device.Inventory) {
	if inv.Has((*device.Device).IsGPU) {
		inv.Devices = slices.DeleteFunc(inv.Devices, func(d device.Device) bool { return d.IsWSLStandIn() })
	}
}

// boundUnifiedMemory keeps a GPU that has no memory of its own within the machine's RAM.
func boundUnifiedMemory(inv *device.Inventory) {
	ram := inv.CPU().Memory
	for d := range inv.All() {
		m := &d.Memory
		if !m.Unified || m.Dedicated != nil {
			continue
		}
		if d.Reported(device.NVML) || d.Reported(device.CUDA) { // NVIDIA's may use all of it
			m.Total, m.Free = cmp.Or(m.Total, ram.Total), cmp.Or(m.Free, ram.Free)
		}
		m.Free = device.AtMost(device.AtMost(m.Free, m.Total), ram.Free)
		m.Total = device.AtMost(m.Total, ram.Total)
	}
}

// place orders devices by PCI address, then those without one, then the CPU.
func place(d *device.Device) uint64 {
	switch {
	case d.Kind == device.CPU:
		return math.MaxUint64
	case d.PCI == 0:
		return math.MaxUint64 - 1
	}
	return uint64(d.PCI)
}
