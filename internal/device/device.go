// Package device is the vocabulary that all other packages share, and the
// shape of a saved inventory. It imports none of them.
package device

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Device is one physical device or, inside Partitions, one part of it.
// A nil pointer is a fact that is not known.
type Device struct {
	ID            string  `json:"id"`
	Vendor        Vendor  `json:"vendor,omitempty"`
	VendorID      string  `json:"vendor_id,omitempty"`
	DeviceID      string  `json:"device_id,omitempty"`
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
	Arch          string  `json:"arch,omitempty"`

	Memory   Memory             `json:"memory"`
	Names    Names              `json:"names"`
	Runtimes map[Runtime]Number `json:"runtimes"`
	MaskedBy string             `json:"masked_by,omitempty"` // the variable that hides it

	Minor   *int   `json:"minor,omitempty"` // N of /dev/nvidiaN
	KFDNode *int   `json:"kfd_node,omitempty"`
	Nodes   []Node `json:"nodes,omitempty"`
	BootVGA bool   `json:"boot_vga,omitzero"`

	Usage  Usage  `json:"usage,omitzero"`
	Link   Link   `json:"link,omitzero"`
	Health Health `json:"health,omitzero"`
	Claim  *Claim `json:"claim,omitempty"`

	MIG        bool      `json:"mig,omitzero"` // MIG mode is on, with or without slices
	Partition  Partition `json:"partition,omitempty"`
	Partitions []Device  `json:"partitions"`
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

// Memory is in bytes. With Unified memory, Total is what the GPU can use,
// Dedicated the firmware's carve-out and Shared the pool of system memory.
type Memory struct {
	Total     *uint64 `json:"total_bytes"`
	Free      *uint64 `json:"free_bytes"`
	Unified   bool    `json:"unified"`
	Dedicated *uint64 `json:"dedicated_bytes,omitempty"`
	Shared    *uint64 `json:"shared_bytes,omitempty"`
}

// Names are a device's names in the three main notations; nil where it has none.
type Names struct {
	Torch  *string `json:"torch"`
	DLPack *string `json:"dlpack"`
	Wgpu   *string `json:"wgpu"`
}

// Access is what this process would get if it opened a device node.
type Access string

// The outcomes.
const (
	Open         Access = "ok"
	Missing      Access = "missing"
	Denied       Access = "denied"        // by the device cgroup
	NoPermission Access = "no-permission" // by the file mode
)

// KFDNode is the device node that every ROCm program opens.
const KFDNode = "/dev/kfd"

// Node is a file under /dev that a device is used through.
type Node struct {
	Path   string `json:"path"`
	Access Access `json:"access,omitempty"` // empty if the root does not say
	Group  string `json:"group,omitempty"`
	Mode   string `json:"mode,omitempty"`
}

// Usage is what a device is doing at the moment.
type Usage struct {
	Percent   *int      `json:"load_percent,omitempty"`
	Celsius   *float64  `json:"temperature_celsius,omitempty"`
	Watts     *float64  `json:"power_watts,omitempty"`
	Processes []Process `json:"processes,omitempty"`
}

// Process is a user of a device.
type Process struct {
	PID   int     `json:"pid"`
	Bytes *uint64 `json:"memory_bytes"`
}

// Link is the PCIe link between a card and its slot. No link has zero lanes
// or generation zero, so unknown values are simply left out.
type Link struct {
	Width     int `json:"width,omitzero"`
	MaxWidth  int `json:"max_width,omitzero"`
	SlotWidth int `json:"slot_width,omitzero"`
	Gen       int `json:"generation,omitzero"`
	MaxGen    int `json:"max_generation,omitzero"` // that card and slot both offer
}

// Health holds the facts from which findings are made.
type Health struct {
	Fault          Fault   `json:"fault,omitempty"`
	Evidence       string  `json:"evidence,omitempty"`
	ECCUncorrected *uint64 `json:"ecc_uncorrected,omitempty"`
	RepairPending  bool    `json:"repair_pending,omitzero"` // a row remap or page retirement
	RepairFailed   bool    `json:"repair_failed,omitzero"`
	Recovery       string  `json:"recovery,omitempty"` // the action that the driver asks for
	ComputeMode    string  `json:"compute_mode,omitempty"`
}

// The compute modes that restrict a device.
const (
	ModeProhibited = "prohibited"
	ModeExclusive  = "exclusive"
)

// Claim says who holds a device through "devctl best".
type Claim struct {
	PID     int    `json:"pid,omitzero"`
	User    string `json:"user,omitempty"`
	Command string `json:"command,omitempty"`
	// Problem says why the lock file cannot be used; the device then counts as taken.
	Problem string `json:"problem,omitempty"`
}

func (c *Claim) String() string {
	switch {
	case c.Problem != "":
		return "blocked: " + c.Problem
	case c.PID == 0:
		return "claimed by another process"
	}
	s := "claimed by "
	if c.User != "" {
		s += c.User + ", "
	}
	if c.Command != "" {
		s += c.Command + ", "
	}
	return s + "pid " + strconv.Itoa(c.PID)
}

// NewCPU returns the entry that every inventory has.
func NewCPU(name string, memory Memory) Device {
	for _, tail := range [...]string{" @ ", " w/ ", " with "} {
		name, _, _ = strings.Cut(name, tail)
	}
	return Device{ID: "cpu", Name: cmp.Or(UnknownVendor.Model(name), "CPU"), Kind: CPU, State: Ready, Memory: memory}
}

// NewPartition returns a part of d that shares its description.
func (d *Device) NewPartition(sort Partition, suffix string) Device {
	return Device{
		ID: d.ID + "/" + suffix, Vendor: d.Vendor, Name: d.Name, Kind: d.Kind, State: d.State,
		Driver: d.Driver, Arch: d.Arch, Partition: sort, Memory: Memory{Unified: d.Memory.Unified},
	}
}

// Label names a device for people.
func (d *Device) Label() string { return d.Name + " (" + d.ID + ")" }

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
	if d.In(Metal) {
		return Metal
	}
	return d.Vendor.Runtime()
}

// NodesWith returns the device nodes that have one of the given outcomes.
func (d *Device) NodesWith(access ...Access) (nodes []Node) {
	for _, n := range d.Nodes {
		if slices.Contains(access, n.Access) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Withheld reports whether a container or cgroup keeps the device from this process.
func (d *Device) Withheld() bool {
	return d.Health.Fault == FaultBlocked || len(d.NodesWith(Missing, Denied)) > 0
}

// Reserved reports whether the device is bound to a driver that keeps it for a virtual machine.
func (d *Device) Reserved() bool {
	return strings.Contains(d.Driver, "vfio") || d.Driver == "pci-stub" || d.Driver == "pciback"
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

// Text returns what a nullable string holds, or "".
func Text(s *string) string {
	if s == nil {
		return ""
	}
	return *s
}

// AtMost caps a size, where both it and the limit are known.
func AtMost(n, limit *uint64) *uint64 {
	if n != nil && limit != nil && *limit < *n {
		return limit
	}
	return n
}

// FormatBytes writes a size in binary units, to a tenth.
func FormatBytes(n uint64) string {
	if n < 1<<30 {
		return strconv.FormatUint(n>>20, 10) + " MiB"
	}
	return GiB(n) + " GiB"
}

// GiB writes a size as a number of GiB, to a tenth.
func GiB(n uint64) string {
	return strconv.FormatFloat(float64((n>>10*10+1<<19)>>20)/10, 'f', -1, 64)
}
