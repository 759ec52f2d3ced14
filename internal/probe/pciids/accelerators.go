package pciids

import (
	"cmp"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// AcceleratorFamily is a line of devices that compute and are no GPUs. Their PCI
// classes vary and other devices share them, so they are known by their IDs.
type AcceleratorFamily struct {
	vendor uint32
	models byID
	// driver has the family's later models too, which are then called by the family's name.
	driver, name string
	// builtIn is set if it is part of the processor, and shares its memory.
	builtIn bool

	// Class is the directory, in its PCI function's, that has the names of its nodes. Without one, the
	// kernel does not say which node is which device's, and NodePrefix is how their names start.
	Class, NodePrefix string
}

// byID has the names of some models.
type byID map[uint32]string

// acceleratorFamilies follows the ID tables of the vendors' kernel drivers.
var acceleratorFamilies = []AcceleratorFamily{
	{vendor: 0x1da3, name: "Gaudi", driver: "habanalabs", Class: "accel", models: byID{
		0x1000: "Gaudi", 0x1010: "Gaudi", 0x1020: "Gaudi 2", 0x1060: "Gaudi 3", 0x1061: "Gaudi 3", 0x1062: "Gaudi 3", 0x1063: "Gaudi 3",
	}},
	{vendor: 0x1d0f, name: "Neuron device", driver: "neuron-driver", NodePrefix: "neuron", models: byID{
		0x7064: "Inferentia", 0x7065: "Inferentia", 0x7066: "Inferentia", 0x7067: "Inferentia", 0x7264: "Inferentia2",
		0x7164: "Trainium", 0x7364: "Trainium2",
	}},
	{vendor: 0x1ae0, Class: "accel", models: byID{
		0x0027: "TPU v2/v3", 0x005e: "TPU v4", 0x0062: "TPU v5p", 0x0063: "TPU v5e",
		0x006f: "TPU v6e", 0x0076: "TPU7x",
	}},
	{vendor: 0x19e5, name: "Ascend", driver: "devdrv_device_driver", NodePrefix: "davinci", models: byID{
		0xd500: "Ascend 310P", 0xd802: "Ascend 910B",
	}},
	{vendor: 0x8086, name: "NPU", driver: "intel_vpu", builtIn: true, Class: "accel", models: byID{
		0x7d1d: "Meteor Lake NPU", 0xad1d: "Arrow Lake NPU", 0x643e: "Lunar Lake NPU",
		0xb03e: "Panther Lake NPU",
	}},
	{vendor: 0x1022, name: "XDNA NPU", driver: "amdxdna", builtIn: true, Class: "accel", models: byID{
		0x1502: "XDNA NPU", 0x17f0: "XDNA 2 NPU",
	}},
	{vendor: 0x17cb, name: "Cloud AI", driver: "qaic", Class: "accel", models: byID{
		0xa080: "Cloud AI 80", 0xa100: "Cloud AI 100",
	}},
	{vendor: 0x1e60, name: "Hailo", driver: "hailo", NodePrefix: "hailo", models: byID{
		0x2864: "Hailo-8",
	}},
	{vendor: 0x1e60, name: "Hailo", driver: "hailo1x", NodePrefix: "h1x-", models: byID{
		0x45c4: "Hailo-10H",
	}},
	{vendor: 0x1ac1, Class: "apex", models: byID{0x089a: "Coral Edge TPU"}},
	{vendor: 0x1e52, name: "Tensix card", driver: "tenstorrent", Class: "tenstorrent", models: byID{
		0xfaca: "Grayskull", 0x401e: "Wormhole", 0xb140: "Blackhole",
	}},
}

// FindAccelerator returns the family and name of a PCI function that is an accelerator, and otherwise nil.
// The driver may be "", if it is not known.
func FindAccelerator(vendor, id uint32, driver string) (family *AcceleratorFamily, name string) {
	for i := range acceleratorFamilies {
		f := &acceleratorFamilies[i]
		if f.vendor == vendor && (f.models[id] != "" || driver != "" && driver == f.driver) {
			return f, cmp.Or(f.models[id], f.name)
		}
	}
	return nil, ""
}

// Describe returns one of the family's devices with all that its IDs tell.
func (f *AcceleratorFamily) Describe(id uint32, name string) source.Reading {
	return source.Reading{
		Vendor: device.VendorOfID(f.vendor), VendorID: device.NewPCIID(f.vendor), DeviceID: device.NewPCIID(id),
		Name: name, Kind: device.Accelerator, Memory: device.Memory{Unified: f.builtIn},
	}
}
