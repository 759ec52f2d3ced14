// Package device is the vocabulary that all other packages share, and the
// shape of a saved inventory. It imports none of them.
package device

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Device is one physical device or, inside Partitions, one part of it.
// A nil pointer is a fact that is not known.
type Device struct {
	ID            ID      `json:"id"`
	Vendor        Vendor  `json:"vendor,omitempty"`
	VendorID      PCIID   `json:"vendor_id,omitzero"`
	DeviceID      PCIID   `json:"device_id,omitzero"`
	Name          string  `json:"name"`
	Kind          Kind    `json:"kind"`
	State         State   `json:"state"`
	PCI           PCIAddr `json:"pci,omitzero"`
	Path          string  `json:"path,omitempty"` // in sysfs, for a device that is not on PCI
	UUID          string  `json:"uuid,omitempty"`
	LUID          string  `json:"luid,omitempty"`
	Driver        string  `json:"driver,omitempty"`
	DriverVersion string  `json:"driver_version,omitempty"`
	Unbound       bool    `json:"unbound,omitzero"` // known to have no kernel driver
	Sleeps        bool    `json:"sleeps,omitzero"`  // it has been suspended before, and will be again if left alone
	Asleep        bool    `json:"-"`                // suspended when it was looked at; from then on State tells
	// FailedRuntime is one that fails on the device, which still works in others.
	FailedRuntime Runtime `json:"-"`
	// LoadPending is set if its load is a rate, which a second reading will give.
	LoadPending bool `json:"-"`
	// Persistent says whether NVIDIA's driver stays started while no program has the GPU open.
	Persistent *bool  `json:"persistence_mode,omitempty"`
	Arch       string `json:"arch,omitempty"`
	Serial     string `json:"serial,omitempty"`
	VBIOS      string `json:"vbios,omitempty"`

	Memory   Memory             `json:"memory"`
	Names    Names              `json:"names"`
	Runtimes map[Runtime]Number `json:"runtimes"`
	MaskedBy string             `json:"masked_by,omitempty"` // the variable that hides it

	Minor   *int   `json:"minor,omitempty"` // N of /dev/nvidiaN
	KFDNode *int   `json:"kfd_node,omitempty"`
	Nodes   Nodes  `json:"nodes,omitempty"`
	BootVGA bool   `json:"boot_vga,omitzero"`
	Labels  Labels `json:"labels,omitzero"`

	NUMANode *int     `json:"numa_node,omitempty"`
	CPUs     string   `json:"cpus,omitempty"` // the nearest, as the kernel lists them
	Topology Topology `json:"topology,omitzero"`

	Usage  Usage  `json:"usage,omitzero"`
	Link   Link   `json:"link,omitzero"`
	Health Health `json:"health,omitzero"`
	Claim  *Claim `json:"claim,omitempty"`

	MIG        bool      `json:"mig,omitzero"` // MIG mode is on, with or without slices
	Partition  Partition `json:"partition,omitempty"`
	Partitions []Device  `json:"partitions"`
}

// ID tells a device from the others of its machine. It is the PCI address
// where there is one, and a partition's is usually its card's with a suffix.
type ID string

// Part returns the ID of one of this card's partitions.
func (id ID) Part(suffix string) ID { return id + "/" + ID(suffix) }

// Card is the ID of the card that a partition is part of, or a whole card's own.
func (id ID) Card() ID {
	card, _, _ := strings.Cut(string(id), "/")
	return ID(card)
}

// Suffix is what tells a partition from its siblings, or "" for a whole card.
func (id ID) Suffix() string {
	_, suffix, _ := strings.Cut(string(id), "/")
	return suffix
}

// Partition says what sort of part of a card a Device is.
type Partition string

// The sorts of partition.
const (
	MIGSlice         Partition = "mig"
	ComputePartition Partition = "compute" // AMD's CPX, TPX and the like
	Tile             Partition = "tile"
	VirtualFunction  Partition = "vf"
)

// CPUID is the ID of the CPU's entry, which every inventory has.
const CPUID ID = "cpu"

// CPUName cuts the clock speed and the integrated graphics from a processor's own description.
func CPUName(description string) string {
	for _, tail := range [...]string{" @ ", " w/ ", " with "} {
		description, _, _ = strings.Cut(description, tail)
	}
	return cmp.Or(UnknownVendor.Model(description), "CPU")
}

// Label names a device for people.
func (d *Device) Label() string { return d.Name + " (" + d.Called() + ")" }

// Split reports whether jobs run on the partitions instead of the whole card.
// Virtual functions leave their parent usable.
func (d *Device) Split() bool {
	return d.MIG || slices.ContainsFunc(d.Partitions, func(p Device) bool { return p.Partition != VirtualFunction })
}

// In reports whether the runtime reaches the device, by a known number or not.
func (d *Device) In(r Runtime) bool {
	_, ok := d.Runtimes[r]
	return ok
}

// Reported reports whether the runtime itself gave the device's number.
func (d *Device) Reported(r Runtime) bool { return d.Runtimes[r].Basis == Reported }

// Index returns the device's number in a runtime, if that is known.
func (d *Device) Index(r Runtime) (int, bool) {
	if n := d.Runtimes[r].Index; n != nil {
		return *n, true
	}
	return 0, false
}

// SetNumber records the device's place in a runtime.
func (d *Device) SetNumber(r Runtime, n Number) {
	if d.Runtimes == nil {
		d.Runtimes = map[Runtime]Number{}
	}
	d.Runtimes[r] = n
}

// ComputeRuntime is the runtime through which torch would reach the device, or "".
func (d *Device) ComputeRuntime() Runtime {
	runtime := d.Vendor.Runtime()
	switch {
	case d.In(Metal):
		return Metal
	case d.Kind == Accelerator && !d.In(runtime): // an NPU does not use the stack of its vendor's GPUs
		return ""
	}
	return runtime
}

// NotPassedIn reports whether a container or cgroup keeps the device from this process.
func (d *Device) NotPassedIn() bool {
	return d.Health.Has(FaultBlocked) || d.Nodes.Any(Missing, Denied)
}

// Reserved reports whether the device is bound to a driver that keeps it for a virtual machine.
// Google's TPUs are the exception: programs use them through that driver.
func (d *Device) Reserved() bool { return IsPassthroughDriver(d.Driver) && d.Vendor != Google }

// IsPassthroughDriver reports whether a kernel driver only keeps devices for virtual machines.
func IsPassthroughDriver(driver string) bool {
	return strings.Contains(driver, "vfio") || driver == "pci-stub" || driver == "pciback"
}

// Clone returns a copy whose maps and slices can be changed freely.
func (d *Device) Clone() Device {
	c := *d
	c.Nodes = slices.Clone(d.Nodes)
	c.Runtimes = maps.Clone(d.Runtimes)
	for r, n := range c.Runtimes {
		n.Adapters = slices.Clone(n.Adapters)
		c.Runtimes[r] = n
	}
	c.Partitions = cloneAll(d.Partitions)
	return c
}

func cloneAll(devices []Device) []Device {
	all := slices.Clone(devices)
	for i := range all {
		all[i] = all[i].Clone()
	}
	return all
}

// WSLAdapter is the device ID of Microsoft's stand-in for a GPU of the Windows host.
const WSLAdapter = 0x008e

// IsGPU reports whether the device is a GPU or a part of one. WSL's stand-in is there whether or not its host has one.
func (d *Device) IsGPU() bool { return d.Kind.IsGPU() && !d.IsWSLStandIn() }

// IsWSLStandIn reports whether the device is what WSL shows on the bus in place of a host's GPU.
func (d *Device) IsWSLStandIn() bool {
	return d.Vendor == Microsoft && d.DeviceID == NewPCIID(WSLAdapter)
}

// IsSameModel reports whether two devices are whole GPUs of one model.
func (d *Device) IsSameModel(other *Device) bool {
	areWholeGPUs := d.Kind.IsGPU() && d.Partition == "" && other.Partition == ""
	return areWholeGPUs && other.Vendor == d.Vendor && other.DeviceID == d.DeviceID && other.Name == d.Name
}
