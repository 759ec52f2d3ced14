package notation

import (
	"devctl/internal/device"
	"devctl/internal/stack/rocm"
)

// The notations that are a plain index, such as nvml:1.
var (
	NVML   = indexIn(device.NVML, "nvidia-smi's index", device.NeedState)
	Vulkan = indexIn(device.Vulkan, "Vulkan's device index", device.Need{Vulkan: true})
	OpenCL = indexIn(device.OpenCL, "OpenCL's device index", device.Need{OpenCL: true})
	// AMDSMI is the index of amd-smi and rocm-smi. It goes by PCI address, which HIP's does not, and obeys no mask.
	AMDSMI = &Notation{
		Name: "amd-smi", Example: "amd-smi:1", About: "amd-smi and rocm-smi",
		nameTypes: []*nameType{amdSMI}, list: listAMDSMI, need: device.NeedState, bareForms: []string{"#"},
	}
)

func indexIn(r device.Runtime, about string, need device.Need) *Notation {
	s := &nameType{typ: string(r), written: string(r) + ":#"}
	list := func(l *listing) {
		for d := range l.inv.All() {
			for _, index := range indicesIn(r, d) {
				l.add(d, s.at(index))
			}
		}
	}
	return &Notation{
		Name: s.typ, Example: s.typ + ":1", About: about,
		nameTypes: []*nameType{s}, list: list, need: need, runtime: r, bareForms: []string{"#"},
	}
}

// indicesIn returns a device's index in a runtime, and then the one that each of its drivers there gives it.
func indicesIn(r device.Runtime, d *device.Device) (indices []int64) {
	if index, known := d.Index(r); known {
		indices = append(indices, int64(index))
	}
	for _, adapter := range d.Runtimes[r].Adapters {
		indices = append(indices, int64(adapter.Index))
	}
	return indices
}

var amdSMI = &nameType{typ: "amd-smi", written: "amd-smi:#", forms: []string{"rocm-smi:#"}}

// listAMDSMI takes the numbers that the whole machine gave, so that they outlast a filter.
func listAMDSMI(l *listing) {
	for _, d := range l.inv.Select(rocm.IsSMIUnit) {
		if index, known := d.Names.Number.Index(); known && rocm.WhySMIMaySkip(d) == "" {
			l.add(d, amdSMI.at(int64(index)))
		}
	}
	_, unsure := countAMDUnits(l.inv, rocm.WhySMIMaySkip)
	l.ambiguity(amdSMI, unsure, rocm.IsSMIUnit)
}

// countAMDUnits returns AMD's GPUs in PCI order, up to the first for which whyUnsure has a reason.
func countAMDUnits(inv *device.Inventory, whyUnsure func(*device.Device) string) ([]*device.Device, *ambiguity) {
	if unsure := ambiguityOfFilter(inv); unsure != nil {
		return nil, unsure
	}
	units := rocm.SMIOrder(inv)
	for i, d := range units {
		if saved, isNumbered := d.Names.Number.Index(); isNumbered && saved != i { // filtered by an earlier release
			return nil, filteredInventory
		}
		if why := whyUnsure(d); why != "" {
			return units[:i], &ambiguity{d.Label() + " " + why + ", and may or may not be counted", useFixedName}
		}
	}
	return units, nil
}
