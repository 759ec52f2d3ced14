package pciids

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

type span struct{ first, last uint32 }

func within(id uint32, spans []span) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.first <= id && id <= s.last })
}

var (
	// Every APU since Kaveri has an ID from 1100 to 19ff, where AMD puts no
	// card; then chipset graphics, the MI300A and the older APUs.
	amdIntegrated = []span{
		{0x1100, 0x19ff}, {0x4136, 0x4137}, {0x4237, 0x4237}, {0x4336, 0x4337}, {0x4437, 0x4437}, {0x5834, 0x5835},
		{0x5954, 0x5975}, {0x5a41, 0x5a62}, {0x74a0, 0x74a0}, {0x7834, 0x7835}, {0x791e, 0x796f},
		{0x9610, 0x964f}, {0x9710, 0x9715}, {0x9800, 0x99ff},
	}
	// nForce and ION chipsets, Jetson Thor and GB10.
	nvidiaIntegrated = []span{
		{0x01a0, 0x01a0}, {0x01f0, 0x01f0}, {0x0240, 0x0247}, {0x03d0, 0x03d6}, {0x0531, 0x053e}, {0x07e0, 0x07e5},
		{0x0840, 0x087f}, {0x08a0, 0x08a5}, {0x2b00, 0x2b3f}, {0x2e00, 0x2e3f},
	}
	// Max, DG1, Alchemist and Flex, Crescent Island, Battlemage.
	intelDiscrete = []span{
		{0x0b69, 0x0b6e}, {0x0bd0, 0x0bdb}, {0x4905, 0x4909}, {0x4f80, 0x4f8c}, {0x5690, 0x56cf},
		{0x674c, 0x674f}, {0xe200, 0xe2ff},
	}
	// Integrated graphics from Tiger Lake on, by the ID's first byte.
	intelXe = []uint32{0x46, 0x4c, 0x64, 0x7d, 0x9a, 0xa7, 0xb0, 0xb6, 0xd7, 0xfd}

	// Rage XL and ES1000, on server boards.
	amdDisplay = []uint32{0x4752, 0x515e}

	displayOnly = []device.Vendor{
		"aspeed", "matrox", "cirrus", "qemu", "amazon", device.Google, "hisilicon", "virtualbox", "siliconmotion",
	}
)

// Kind returns the kind of a display-class device as far as its IDs tell.
func Kind(vendorID, dev uint32) device.Kind {
	integratedIf := func(integrated bool) device.Kind {
		if integrated {
			return device.Integrated
		}
		return device.Discrete
	}
	switch vendor := device.VendorOfID(vendorID); {
	case vendor == device.NVIDIA:
		return integratedIf(within(dev, nvidiaIntegrated))
	case vendor == device.AMD && slices.Contains(amdDisplay, dev):
		return device.Display
	case vendor == device.AMD:
		return integratedIf(within(dev, amdIntegrated))
	case vendor == device.Intel:
		return integratedIf(!within(dev, intelDiscrete))
	case vendor == device.Apple, vendor == "qualcomm":
		return device.Integrated
	case vendor == "virtio", vendor == "vmware", vendor == "parallels":
		return device.Virtual
	case vendor == device.Microsoft && dev == device.WSLAdapter:
		return device.Virtual
	case vendor == device.Microsoft, slices.Contains(displayOnly, vendor):
		return device.Display
	}
	return device.Other
}

// IntelComputes reports whether Intel's current compute runtime drives the GPU.
func IntelComputes(dev uint32) bool {
	return within(dev, intelDiscrete) || slices.Contains(intelXe, dev>>8)
}

// Describe returns a device with all that its IDs tell.
func Describe(vendor, dev uint32) source.Reading {
	kind := Kind(vendor, dev)
	return source.Reading{
		Vendor: device.VendorOfID(vendor), VendorID: device.NewPCIID(vendor), DeviceID: device.NewPCIID(dev),
		Name: Name(vendor, dev), Kind: kind, Memory: device.Memory{Unified: kind == device.Integrated},
	}
}
