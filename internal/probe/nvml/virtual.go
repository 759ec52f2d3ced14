package nvml

import (
	"slices"
	"structs"

	"devctl/internal/device"
)

// Values of nvmlGpuVirtualizationMode_t.
const (
	passedThrough = 1
	virtualGPU    = 2
	vGPUHost      = 3
)

type licensableFeature struct {
	_          structs.HostLayout
	Code       uint32    `c:"featureCode"`
	IsLicensed uint32    `c:"featureState"`
	_          [256]byte // names
	IsEnabled  uint32    `c:"featureEnabled"`
	_          [4]uint32 // when the licence expires
}

type licensableFeatures struct {
	_           structs.HostLayout
	IsSupported int32                `c:"isGridLicenseSupported"`
	Count       uint32               `c:"licensableFeaturesCount"`
	Features    [3]licensableFeature `c:"gridLicensableFeatures"`
}

func readVirtualization(g *gpu) {
	mode, _ := g.number("nvmlDeviceGetVirtualizationMode")
	g.Health.HostsVGPUs = mode == vGPUHost
	if mode == passedThrough || mode == virtualGPU {
		g.Link.Wiring = device.WiredVirtual
	}
	var all licensableFeatures
	if mode != virtualGPU || !g.get("nvmlDeviceGetGridLicensableFeatures_v4", &all) || all.IsSupported == 0 {
		return
	}
	features := all.Features[:min(int(all.Count), len(all.Features))]
	hasLicence := slices.ContainsFunc(features, func(f licensableFeature) bool { return f.IsLicensed != 0 })
	g.Health.Unlicensed = len(features) > 0 && !hasLicence
}
