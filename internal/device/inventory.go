package device

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Schema is the version of the inventory format that this release writes.
const Schema = 1

// Revision goes up when inventories gain facts about health, so that
// one which lacks them is not taken for that of a healthy machine.
const Revision = 3

// Inventory is all that is known of one machine. The keys that may be left out
// come first, so that a saved one cannot lose its end and still look whole.
type Inventory struct {
	Schema int    `json:"schema"`
	Host   string `json:"host"`
	OS     string `json:"os"`
	WSL    bool   `json:"wsl,omitzero"` // its GPUs are a Windows host's
	// InContainer and InSlurmJob say where devctl ran.
	InContainer bool `json:"in_container,omitzero"`
	InSlurmJob  bool `json:"in_slurm_job,omitzero"`
	// IsNameless is set if Host only says where in a saved input the inventory stood.
	IsNameless bool `json:"-"`
	// Revision is that of the release which looked at the machine; 0 for the first.
	Revision int `json:"revision,omitzero"`
	System
	// Filtered is set if devices were left out when the inventory was saved.
	Filtered bool `json:"filtered,omitzero"`
	// Masks holds the variables in force that hide or reorder devices.
	Masks map[string]string `json:"masks,omitempty"`
	Frameworks
	// CUDAOwner is whose cards cuda:N means, where a filter has removed the devices that would tell.
	CUDAOwner Vendor `json:"cuda_owner,omitempty"`
	// Unchecked is what was not looked at.
	Unchecked []Unchecked `json:"unchecked,omitempty"`
	NICs      []NIC       `json:"nics,omitempty"`
	Devices   []Device    `json:"devices"`
	Probes    []Probe     `json:"probes"`
	// FindingCount shows whether YAML was cut off between two findings. It is set only in a saved inventory.
	FindingCount int       `json:"finding_count,omitzero"`
	Findings     []Finding `json:"findings"`
}

// System is what a bug report needs to say about the software. No answer depends on it.
type System struct {
	Devctl       string `json:"devctl_version,omitempty"`
	Kernel       string `json:"kernel,omitempty"`
	Distribution string `json:"distribution,omitempty"`
}

// MarshalJSONTo writes the inventory with its FindingCount.
func (inv Inventory) MarshalJSONTo(out *jsontext.Encoder) error {
	type fields Inventory // without this method
	inv.FindingCount = len(inv.Findings)
	return json.MarshalEncode(out, (*fields)(&inv))
}

// All yields every device, each followed by its partitions.
func (inv *Inventory) All() iter.Seq[*Device] {
	return func(yield func(*Device) bool) {
		for i := range inv.Devices {
			d := &inv.Devices[i]
			if !yield(d) {
				return
			}
			for j := range d.Partitions {
				if !yield(&d.Partitions[j]) {
					return
				}
			}
		}
	}
}

// Select returns the devices and partitions that keep accepts.
func (inv *Inventory) Select(keep func(*Device) bool) (kept []*Device) {
	for d := range inv.All() {
		if keep(d) {
			kept = append(kept, d)
		}
	}
	return kept
}

// Find returns the first device or partition that match accepts, or nil.
func (inv *Inventory) Find(match func(*Device) bool) *Device {
	for d := range inv.All() {
		if match(d) {
			return d
		}
	}
	return nil
}

// Has reports whether match accepts any device or partition.
func (inv *Inventory) Has(match func(*Device) bool) bool { return inv.Find(match) != nil }

// GPUs returns the GPUs and their partitions.
func (inv *Inventory) GPUs() []*Device { return inv.Select((*Device).IsGPU) }

// HasMIG reports whether any card is in MIG mode.
func (inv *Inventory) HasMIG() bool { return inv.Has(func(d *Device) bool { return d.MIG }) }

// CPU returns the CPU's entry, or nil if a hand-made inventory lacks one.
func (inv *Inventory) CPU() *Device {
	return inv.Find(func(d *Device) bool { return d.Kind == CPU })
}

// Probe returns the record of one source; one that is not recorded was skipped.
func (inv *Inventory) Probe(name Runtime) Probe {
	for _, p := range inv.Probes {
		if p.Name == name {
			return p
		}
	}
	return Probe{Name: name, Status: Skipped}
}

// WgpuRuntime is the graphics API that CubeCL enumerates on this system.
func (inv *Inventory) WgpuRuntime() Runtime {
	if inv.OS == "darwin" {
		return Metal
	}
	return Vulkan
}

// Clone returns a copy that can be changed freely.
func (inv *Inventory) Clone() *Inventory {
	c := *inv
	c.Devices = cloneAll(inv.Devices)
	c.Probes = slices.Clone(inv.Probes)
	c.Unchecked = slices.Clone(inv.Unchecked)
	c.Findings = slices.Clone(inv.Findings)
	return &c
}

// IsFiltered reports whether the inventory was saved through a filter, and so may lack devices that count.
// Earlier releases did not record that, but most filters drop the CPU's entry.
func (inv *Inventory) IsFiltered() bool { return inv.Filtered || inv.CPU() == nil }

// AwaitsFabric reports whether a GPU may be unusable only because it has yet to join the NVLink fabric.
func (inv *Inventory) AwaitsFabric() bool {
	return inv.Probe(CUDA).Fault == FaultFabric || inv.Has(func(d *Device) bool { return d.Health.IsJoiningFabric })
}
