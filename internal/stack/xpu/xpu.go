// Package xpu is Intel's stack: Level Zero, with SYCL and torch.xpu above it.
package xpu

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// The variables that Level Zero and SYCL read.
const (
	Mask      = "ZE_AFFINITY_MASK"
	Selector  = "ONEAPI_DEVICE_SELECTOR"
	hierarchy = "ZE_FLAT_DEVICE_HIERARCHY"
	pciOrder  = "ZE_ENABLE_PCI_ID_DEVICE_ORDER"
)

// Stack describes Level Zero.
var Stack = kit.Stack{
	Runtime: device.LevelZero, Torch: device.TorchXPU, DLPack: device.DLOneAPI, Number: number,

	Variables: []string{Mask, hierarchy, pciOrder, Selector},

	Wants: wants, GivesUUIDs: true,
	Name: name,

	Confinement: confinement, Builds: builds, Rules: rules,
}

func wants(s kit.Situation) []device.Runtime {
	if s.HasUnidentifiedGPU() || wantsKnownGPU(s) {
		return []device.Runtime{device.LevelZero}
	}
	return nil
}

func wantsKnownGPU(s kit.Situation) bool {
	switch {
	case !s.Reaches(device.LevelZero):
		return false
	case s.Need.UUIDs, s.Need.Detail >= device.DetailRow: // no file has the UUID or the free memory
		return true
	case hasTiles(s.Inventory), !s.Named[device.LevelZero]: // only the library knows those, and the newest models
		return true
	}
	return s.Need.Order && (!orderIsDerivable(s.Inventory) || mixesFamilies(s.Inventory))
}

// mixesFamilies reports whether the order rests on the loader's sorting of drivers, so that only its answer is sure.
func mixesFamilies(inv *device.Inventory) bool {
	units := kit.Units(inv, device.LevelZero)
	return slices.ContainsFunc(units, func(d *device.Device) bool { return Family(d) != Family(units[0]) })
}

// Family is the part of a device ID that the GPUs of one Intel product family share.
func Family(d *device.Device) uint32 { return d.DeviceID.Number() >> 8 }

// PonteVecchio is the family of the Data Center GPU Max, whose tiles may each be a device.
const PonteVecchio = 0x0b

func hasTiles(inv *device.Inventory) bool {
	return inv.Has(func(d *device.Device) bool { return d.Vendor == device.Intel && Family(d) == PonteVecchio })
}
