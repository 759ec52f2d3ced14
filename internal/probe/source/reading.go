package source

import (
	"slices"

	"devctl/internal/device"
)

// Reading is what one source saw of one device. It holds observations only:
// the device's state, names and findings are concluded later, from all of them.
// A zero field is one of which the source says nothing.
type Reading struct {
	// ID is the source's own name for a device that has no better one. In a partition, it is the suffix to the card's ID.
	ID            string         `json:",omitzero"`
	Vendor        device.Vendor  `json:",omitzero"`
	VendorID      device.PCIID   `json:",omitzero"`
	DeviceID      device.PCIID   `json:",omitzero"`
	Name          string         `json:",omitzero"`
	Kind          device.Kind    `json:",omitzero"`
	PCI           device.PCIAddr `json:",omitzero"`
	Path          string         `json:",omitzero"`
	UUID          string         `json:",omitzero"`
	LUID          string         `json:",omitzero"`
	Driver        string         `json:",omitzero"`
	DriverVersion string         `json:",omitzero"`
	Unbound       bool           `json:",omitzero"`
	Sleeps        bool           `json:",omitzero"`
	Asleep        bool           `json:",omitzero"`
	LoadPending   bool           `json:",omitzero"`
	Persistent    *bool          `json:",omitzero"`
	Arch          string         `json:",omitzero"`
	Serial        string         `json:",omitzero"`
	VBIOS         string         `json:",omitzero"`

	// Named is set if the files tell all that a library would of which device this is.
	Named bool `json:"-"`

	// Index is the device's number in the library that saw it, and Adapter the view of one of that library's drivers.
	Index   *int            `json:",omitzero"`
	Adapter *device.Adapter `json:",omitzero"`
	// OpenTo is the runtimes that the device's kernel driver serves.
	OpenTo []device.Runtime `json:",omitzero"`

	Minor   *int          `json:",omitzero"`
	KFDNode *int          `json:",omitzero"`
	Nodes   device.Nodes  `json:",omitzero"`
	BootVGA bool          `json:",omitzero"`
	Labels  device.Labels `json:",omitzero"`

	NUMANode *int            `json:",omitzero"`
	CPUs     string          `json:",omitzero"`
	Topology device.Topology `json:",omitzero"`

	Memory device.Memory `json:",omitzero"`
	Usage  device.Usage  `json:",omitzero"`
	Link   device.Link   `json:",omitzero"`
	Health device.Health `json:",omitzero"`

	MIG        bool             `json:",omitzero"`
	Partition  device.Partition `json:",omitzero"`
	Partitions []Reading        `json:",omitzero"`
}

// Numbered returns the reading of the device that a runtime lists at index.
func Numbered(r device.Runtime, index int) Reading {
	return Reading{Vendor: r.Vendor(), Index: &index}
}

// CPU returns the reading of the processor.
func CPU(description string, memory device.Memory) Reading {
	return Reading{ID: string(device.CPUID), Name: device.CPUName(description), Kind: device.CPU, Memory: memory}
}

// IsOpenTo reports whether the device's kernel driver serves a runtime.
func (s *Reading) IsOpenTo(r device.Runtime) bool { return slices.Contains(s.OpenTo, r) }

// Split reports whether the source saw partitions that take the card's place.
func (s *Reading) Split() bool {
	replacesCard := func(p Reading) bool { return p.Partition != device.VirtualFunction }
	return s.MIG || slices.ContainsFunc(s.Partitions, replacesCard)
}
