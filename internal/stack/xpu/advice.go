package xpu

import (
	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var rules = kit.Rules{Advice: fixes}

var fixes = kit.Advice{
	LoadDriver: func(*device.Device) string {
		return "run sudo modprobe xe (older GPUs: i915); " +
			"if that fails, dmesg says why (missing firmware, an old kernel, nomodeset)"
	},
	InstallRuntime: func(place advice.Place) string {
		if place == advice.Windows {
			return "install Intel's newest graphics driver"
		}
		return "install Intel's compute runtime (libze-intel-gpu1 and libze1)"
	},
}

var builds = kit.Builds{Install: func(inv *device.Inventory, f device.Installed, _ *device.Device) string {
	if f.Framework != device.FrameworkTorch {
		return "install Intel's extension for " + f.Title() + "; github.com/intel has it"
	}
	return kit.TorchWheel("xpu").InstallFor(inv, f, device.Intel)
}}
