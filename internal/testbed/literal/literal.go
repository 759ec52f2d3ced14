// Package literal writes inventories for table tests, as the merge would give them: with no files and no drivers.
package literal

import (
	"cmp"
	"fmt"

	"devctl/internal/device"
)

// Change alters a device.
type Change func(*device.Device)

// GiB is a size for a Memory field.
func GiB(n uint64) *uint64 { return new(n << 30) }

func card(vendor device.Vendor, id uint32, name, driver string,
	changes []Change, runtimes ...device.Runtime) device.Device {
	d := device.Device{
		Vendor: vendor, DeviceID: device.NewPCIID(id), Name: name, Driver: driver,
		Kind: device.Discrete, State: device.Ready,
		Memory: device.Memory{Total: GiB(80), Free: GiB(80)},
	}
	for _, r := range runtimes {
		d.SetNumber(r, device.Number{})
	}
	for _, change := range changes {
		change(&d)
	}
	return d
}

// NVIDIA is an H100 as the files show it.
func NVIDIA(changes ...Change) device.Device {
	return card(device.NVIDIA, 0x2330, "H100", "nvidia", changes, device.CUDA, device.NVML)
}

// AMD is a Radeon at a place in the kernel's topology.
func AMD(kfdNode int, changes ...Change) device.Device {
	d := card(device.AMD, 0x744c, "Radeon", "amdgpu", changes, device.HIP)
	d.KFDNode = &kfdNode
	return d
}

// Intel is an Arc as the files show it.
func Intel(changes ...Change) device.Device {
	return card(device.Intel, 0xe20b, "Arc", "xe", changes, device.LevelZero)
}

// Model makes a card another product.
func Model(id uint32) Change { return func(d *device.Device) { d.DeviceID = device.NewPCIID(id) } }

// Kind sets the kind.
func Kind(k device.Kind) Change { return func(d *device.Device) { d.Kind = k } }

// Free sets the free memory, in GiB.
func Free(n uint64) Change { return func(d *device.Device) { d.Memory.Free = GiB(n) } }

// Faulty adds a fault.
func Faulty(f device.Fault) Change {
	return func(d *device.Device) { d.Health.Add(f, "some evidence") }
}

// Reported gives the number that a runtime has said.
func Reported(r device.Runtime, index int) Change {
	return func(d *device.Device) { d.SetNumber(r, device.NewNumber(index, device.Reported)) }
}

// Node adds a device node.
func Node(path string, access device.Access) Change {
	return func(d *device.Device) {
		d.Nodes = append(d.Nodes, device.Node{Path: path, Access: access, Group: "render", Mode: "0660"})
	}
}

// Asleep suspends a card.
func Asleep(d *device.Device) { d.State = device.Asleep }

// Machine puts cards on buses 1, 2 and so on, with IDs and UUIDs to match, beside a CPU.
// A library that has reported a number has answered.
func Machine(masks map[string]string, cards ...device.Device) *device.Inventory {
	inv := &device.Inventory{Schema: device.Schema, Revision: device.Revision, OS: "linux", Masks: masks}
	for i, given := range cards {
		d := given.Clone()
		d.PCI = device.NewPCIAddr(0, uint32(i+1), 0, 0)
		d.ID, d.UUID = device.ID(d.PCI.String()), cmp.Or(d.UUID, fmt.Sprintf("GPU-%d0", i+1))
		inv.Devices = append(inv.Devices, d)
	}
	inv.Devices = append(inv.Devices,
		device.Device{ID: device.CPUID, Name: "CPU", Kind: device.CPU, State: device.Ready})
	for _, r := range device.Runtimes {
		if inv.Has(func(d *device.Device) bool { return d.Reported(r) }) {
			inv.Probes = append(inv.Probes, device.Probe{Name: r, Status: device.OK})
		}
	}
	return inv
}
