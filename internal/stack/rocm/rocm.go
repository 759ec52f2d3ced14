// Package rocm is AMD's stack: HIP, and on Linux the ROCr runtime beneath it.
package rocm

import (
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// The variables that ROCm reads. HIP also reads CUDA's mask, where its own is not set.
const (
	ROCrMask   = "ROCR_VISIBLE_DEVICES"
	HIPMask    = "HIP_VISIBLE_DEVICES"
	OpenCLMask = "GPU_DEVICE_ORDINAL"
)

// Stack describes ROCm.
var Stack = kit.Stack{
	Runtime: device.HIP, Torch: device.TorchCUDA, DLPack: device.DLROCm, Number: number,

	Variables: []string{ROCrMask, HIPMask, OpenCLMask},

	Wants: wants, Generation: archVersion,
	Drives: func(d *device.Device) bool { return d.KFDNode != nil },

	Confinement: confinement, Builds: builds, Rules: rules,
}

// wants asks HIP only where there is no KFD, whose files otherwise give its numbers.
func wants(s kit.Situation) []device.Runtime {
	onWindows := s.OS == "windows" && s.Reaches(device.HIP) && s.Need.Order
	if onWindows || s.HasUnidentifiedGPU() {
		return []device.Runtime{device.HIP}
	}
	return nil
}

// IsInstinct reports whether a GPU is one of AMD's compute cards, which have no graphics engine.
func IsInstinct(d *device.Device) bool {
	cdna := []string{"gfx908", "gfx90a", "gfx940", "gfx941", "gfx942", "gfx950"}
	// A name such as "Radeon Pro VII/Radeon Instinct MI50" is of a PCI ID that a desktop card shares.
	isNamedInstinct := strings.Contains(d.Name, "Instinct") && !strings.Contains(d.Name, "Radeon Pro")
	return d.Vendor == device.AMD && (slices.Contains(cdna, d.Arch) || d.Arch == "" && isNamedInstinct)
}
