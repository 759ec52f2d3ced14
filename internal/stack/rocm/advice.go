package rocm

import (
	"strconv"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var rules = kit.Rules{
	Causes:  []device.Rule{stoppedByAnothersNode, blockErrors},
	Remarks: []device.Rule{noComputeDriver, memoryLimit, deferredErrors, unretiredPages, unlistedByHIP},
	Advice:  fixes,
}

var fixes = kit.Advice{
	LoadDriver: loadDriver, Unhide: unhide,
	InstallRuntime:     installRuntime,
	TorchBringsRuntime: true,
	ContainerOption:    "--device /dev/kfd --device /dev/dri",
	ListNodes:          "ls -l /dev/kfd /dev/dri",
}

func installRuntime(place advice.Place) string {
	if place == advice.Windows {
		return "install AMD's newest graphics driver, which brings HIP"
	}
	return "install ROCm"
}

// beforeAMDGPU has the blocks of PCI device IDs that amdgpu never drove: all before Southern Islands.
var beforeAMDGPU = [][2]uint32{
	{0x3100, 0x5fff}, {0x6700, 0x677f}, {0x6840, 0x685f}, {0x6880, 0x68ff}, {0x7100, 0x72ff},
	{0x7800, 0x79ff}, {0x9400, 0x982f}, {0x9900, 0x99ff},
}

func isBeforeAMDGPU(d *device.Device) bool {
	for _, block := range beforeAMDGPU {
		if id := d.DeviceID.Number(); block[0] <= id && id <= block[1] {
			return true
		}
	}
	return false
}

func loadDriver(d *device.Device) string {
	const ifThatFails = "; if that fails, dmesg says why (missing firmware, an old kernel, nomodeset)"
	isBeforeRadeon := strings.Contains(d.Name, "Rage") || strings.Contains(d.Name, "Mach")
	switch {
	case !isBeforeAMDGPU(d):
		return "run sudo modprobe amdgpu" + ifThatFails
	case isBeforeRadeon && !strings.Contains(d.Name, "Radeon"):
		return "nothing: today's kernels have no graphics driver for a card this old, and it cannot compute"
	}
	return "run sudo modprobe radeon" + ifThatFails
}

// unhide shows cards that CUDA's mask hides from HIP, without showing the NVIDIA cards that it may be meant for.
func unhide(inv *device.Inventory, d *device.Device) string {
	if d.MaskedBy == HIPMask || d.MaskedBy == ROCrMask {
		return ""
	}
	var indices []string
	for other := range inv.All() {
		isLeftByROCr := other.In(device.HIP) || other.MaskedBy == d.MaskedBy
		if other.Vendor == device.AMD && isLeftByROCr && !other.Split() && !other.NotPassedIn() {
			indices = append(indices, strconv.Itoa(len(indices)))
		}
	}
	return "set " + HIPMask + "=" + strings.Join(indices, ",") + ", which ROCm reads in its place"
}
