package probe

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
)

// enrich adds what runtime r says in s to d. A vendor's own library overrules
// the files; the portable APIs mostly fill gaps.
func enrich(d *device.Device, r device.Runtime, s *device.Device) {
	own := r.Vendor() != ""
	layered := slices.ContainsFunc(s.Runtimes[r].Adapters, func(a device.Adapter) bool { return a.Layered })
	addNumber(d, r, s)

	if unnamed := d.Name == "Unknown GPU" || strings.HasPrefix(d.Name, "Device ") || d.Path != ""; s.Name != "" &&
		(unnamed || r == device.NVML || r == device.CUDA && !d.Reported(device.NVML) && d.Partition == "") {
		d.Name = s.Name
	}
	if (s.Kind == device.Discrete || s.Kind == device.Integrated) && !layered && d.Kind != device.Virtual {
		d.Kind, d.Memory.Unified = s.Kind, s.Kind == device.Integrated
	}
	if d.Path == "" && d.Partition == "" {
		d.PCI, d.VendorID, d.DeviceID = cmp.Or(d.PCI, s.PCI), cmp.Or(d.VendorID, s.VendorID), cmp.Or(d.DeviceID, s.DeviceID)
	}
	if own || d.In(device.CUDA) { // elsewhere each API has a UUID of its own, which no mask takes
		d.UUID = cmp.Or(d.UUID, s.UUID)
	}
	d.LUID, d.Arch, d.Minor = cmp.Or(d.LUID, s.LUID), cmp.Or(d.Arch, s.Arch), cmp.Or(s.Minor, d.Minor)
	d.DriverVersion = cmp.Or(d.DriverVersion, s.DriverVersion)
	d.MIG = s.MIG || d.MIG && r != device.NVML
	if d.Link.Width == 0 {
		d.Link = s.Link
	}
	d.Link.MaxGen = cmp.Or(d.Link.MaxGen, s.Link.MaxGen) // a guest's files show no slot
	if s.Usage.Percent != nil || s.Usage.Celsius != nil || s.Usage.Watts != nil {
		d.Usage = s.Usage
	} else if len(s.Usage.Processes) > 0 {
		d.Usage.Processes = s.Usage.Processes
	}
	if m := &d.Memory; s.Memory.Free != nil || m.Total == nil {
		m.Total, m.Free = s.Memory.Total, s.Memory.Free
		m.Dedicated, m.Shared = cmp.Or(m.Dedicated, s.Memory.Dedicated), cmp.Or(m.Shared, s.Memory.Shared)
	}
	if r == device.NVML && !d.In(device.CUDA) && d.Partition == "" {
		d.SetNumber(device.CUDA, device.Number{})
	}
	if r == device.DXGI && !d.In(d.Vendor.Runtime()) && d.Vendor.Runtime().Vendor() != "" {
		d.SetNumber(d.Vendor.Runtime(), device.Number{})
	}
	if d.State == device.Asleep {
		d.State = device.Ready
	}
	enrichHealth(d, r, s)
}

// enrichHealth keeps what the files saw of a failing card. Their doubts about
// access end when the vendor's library reaches it.
func enrichHealth(d *device.Device, r device.Runtime, s *device.Device) {
	before := d.Health
	if r == device.NVML || s.Health.Fault != "" {
		d.Health = s.Health
	}
	reached := r.Vendor() != "" && s.Health.Fault == ""
	switch doubt := before.Fault == device.FaultUnseen || reached && (before.Fault == device.FaultBlocked || before.Fault == device.FaultCrashed); {
	case doubt && s.Health.Fault == "":
		d.Health.Fault, d.Health.Evidence = "", ""
	case d.Health.Fault == "":
		d.Health.Fault, d.Health.Evidence = before.Fault, before.Evidence
	}
	if reached {
		d.Nodes = slices.DeleteFunc(d.Nodes, func(n device.Node) bool { return n.Access == device.Missing })
	}
}

// addNumber records a reported number. Of several drivers for one card, the
// first that is native and that wgpu shows gives the index.
func addNumber(d *device.Device, r device.Runtime, s *device.Device) {
	n, ok := s.Runtimes[r]
	if !ok {
		return
	}
	if old := d.Runtimes[r]; old.Basis == device.Reported {
		if len(n.Adapters) == 0 {
			return
		}
		worth := func(a device.Adapter) (rank int) {
			if a.Layered {
				rank++
			}
			if a.Nth == nil {
				rank += 2
			}
			return rank
		}
		n.Adapters = slices.Concat(old.Adapters, n.Adapters)
		slices.SortStableFunc(n.Adapters, func(a, b device.Adapter) int { return worth(a) - worth(b) })
		n.Index = new(n.Adapters[0].Index)
	}
	d.SetNumber(r, n)
}
