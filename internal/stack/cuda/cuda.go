// Package cuda is NVIDIA's stack: CUDA, and NVML beside it.
package cuda

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// The variables that CUDA reads.
const (
	Mask  = "CUDA_VISIBLE_DEVICES"
	Order = "CUDA_DEVICE_ORDER"

	pciOrder = "PCI_BUS_ID"
)

// Stack describes CUDA.
var Stack = kit.Stack{
	Runtime: device.CUDA, Torch: device.TorchCUDA, DLPack: device.DLCUDA, Number: number,

	Variables: []string{Mask, Order},

	Wants: wants, Managers: []device.Runtime{device.NVML}, OpensOnlyItsOwn: true, GivesUUIDs: true,

	Generation: func(d *device.Device) int { return int(capabilityOf(d)) },
	Drives:     func(d *device.Device) bool { return d.Driver == "nvidia" },

	Confinement: confinement, Builds: builds, Rules: rules,
}
