package rocm

import (
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/cuda"
	"devctl/internal/stack/kit"
)

var confinement = kit.Confinement{
	HidingMask: HIPMask, Exclusive: []string{ROCrMask, HIPMask},
	Masks: masks, Unfit: unfit,
}

// masks has only one way, since a job may bring a ROCm of its own, of which the one here proves nothing.
func masks(inv *device.Inventory, chosen []*device.Device, launch kit.Launch) []kit.Mask {
	if inv.OS == "windows" { // there the mask cannot reorder
		chosen = kit.SortedBy(device.HIP, chosen)
	}
	if settings := settingsFor(inv, chosen, launch); settings != nil {
		return []kit.Mask{{Settings: settings, Devices: chosen}}
	}
	return nil
}

// settingsFor prefers HIP's mask alone: Ray refuses ROCr's, and verl refuses the two together.
func settingsFor(inv *device.Inventory, chosen []*device.Device, launch kit.Launch) []kit.Setting {
	indices, haveIndices := kit.ByIndex(inv, device.HIP, chosen)
	uuids, haveUUIDs := kit.ByUUID(inv, chosen)
	hasROCr := chosen[0].KFDNode != nil // Windows and WSL do not
	// OpenCL does not read HIP's mask. Ollama gives each runner a ROCr mask, within which HIP's would name nothing.
	needsROCr := launch.API == kit.OpenCL || launch.API == kit.GGML
	isSure := func(d *device.Device) bool { return isSureInHIP(inv, d) }
	switch {
	case haveIndices && (!hasROCr || !needsROCr && kit.Every(chosen, isSure)):
		return maskInHIP(inv, indices, launch)
	case hasROCr && haveUUIDs:
		return maskInROCr(inv, uuids, len(chosen), launch)
	case haveIndices:
		return maskInROCr(inv, indices, len(chosen), launch)
	}
	return nil
}

// maskInHIP replaces any ROCr mask, so the indices are those of the whole machine.
func maskInHIP(inv *device.Inventory, indices string, launch kit.Launch) []kit.Setting {
	settings := append([]kit.Setting{{Name: HIPMask, Value: indices}}, launch.Without(ROCrMask)...)
	openCLWasConfined := launch.Inherits(OpenCLMask) || launch.MustKeep(inv, ROCrMask, device.AMD)
	if openCLWasConfined {
		settings = append(settings, kit.Setting{Name: OpenCLMask, Value: indices})
	}
	return settings
}

// maskInROCr clears the inner layers, which count within what ROCr leaves.
func maskInROCr(inv *device.Inventory, entries string, count int, launch kit.Launch) []kit.Setting {
	settings := append([]kit.Setting{{Name: ROCrMask, Value: entries}}, launch.Without(OpenCLMask)...)
	if launch.MustKeep(inv, cuda.Mask, device.NVIDIA) { // HIP would read that, had it none of its own
		return append(settings, kit.Setting{Name: HIPMask, Value: kit.List(kit.Everything(count).Visible)})
	}
	return append(settings, launch.Without(HIPMask)...)
}

// isSureInHIP reports whether a device's index in ROCr's mask is also its index in HIP's. Between
// the two, ROCr drops the GPUs that it cannot use, and a job may bring a ROCm of its own.
func isSureInHIP(inv *device.Inventory, d *device.Device) bool {
	mayBeDropped := func(other *device.Device) bool {
		isBefore := other.KFDNode != nil && *other.KFDNode < *d.KFDNode && !other.NotPassedIn()
		wasLeftOut := !other.In(device.HIP) && other.MaskedBy == ""
		mayBeUnknown := other.Arch != d.Arch && !isLongKnown(other)
		isUncertain := wasLeftOut || mayBeUnknown || other.State == device.Unusable
		return isBefore && isUncertain
	}
	return d.Runtimes[device.HIP].Expected == nil && !inv.Has(mayBeDropped)
}

// isLongKnown reports whether a GPU's architecture is from Vega to RDNA 3, which ROCm 6 knew from its start.
func isLongKnown(d *device.Device) bool {
	const vega, lastRDNA3 = 0x900, 0x1103
	cameLater := d.Arch == "gfx950"
	return archVersion(d) >= vega && archVersion(d) <= lastRDNA3 && !cameLater
}

// archVersion reads gfx90a as 0x90a. It is 0 if the architecture is not known.
func archVersion(d *device.Device) int {
	version, _ := strconv.ParseUint(strings.TrimPrefix(d.Arch, "gfx"), 16, 16)
	return int(version)
}

// unfit passes over an APU for an unknown torch, since few people who have one use it with ROCm.
func unfit(inv *device.Inventory, d *device.Device, job kit.Job) string {
	if job.ForTorch && d.Kind == device.Integrated && !job.VendorNamed && inv.Torch == nil {
		return "an integrated AMD GPU is chosen only if torch is a ROCm build, or if you pass --vendor amd"
	}
	return ""
}
