package graphics

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// The variables of Mesa's device-select layer, which serves every vendor's driver, and of NVIDIA's driver.
const (
	mesaPrime     = "DRI_PRIME" // OpenGL reads it too
	mesaSelect    = "MESA_VK_DEVICE_SELECT"
	mesaOnlyFirst = "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE"
	mesaLayerOff  = "NODEVICE_SELECT"

	nvidiaOffload = "__NV_PRIME_RENDER_OFFLOAD"
	nvidiaLayer   = "__VK_LAYER_NV_optimus"
	glxVendor     = "__GLX_VENDOR_LIBRARY_NAME"
)

const (
	nvidiaDriver  = "nvidia"
	llvmpipeModel = "10005:0"
)

// Selections returns the settings that may leave Vulkan only the job's device, the likeliest first.
func (j *Job) Selections() [][]kit.Setting {
	d := j.Devices[0]
	switch {
	case !j.mustSelect(), j.Inside.OS != "linux", len(j.Devices) > 1:
		return nil
	case d.Kind == device.CPU:
		return [][]kit.Setting{j.completed(kit.Setting{Name: mesaSelect, Value: llvmpipeModel})}
	case d.PCI == 0 || !d.DeviceID.Known():
		return nil
	}
	address := strings.NewReplacer(":", "_", ".", "_").Replace(d.PCI.String())
	byAddress := kit.Setting{Name: mesaPrime, Value: "pci-" + address}
	byModel := kit.Setting{Name: mesaSelect, Value: fmt.Sprintf("%04x:%04x", d.VendorID.Number(), d.DeviceID.Number())}
	if !j.hasIdenticalCard() { // the model outranks the address, which is then for OpenGL
		return [][]kit.Setting{j.completed(byAddress, byModel)}
	}
	// Only an address tells identical cards apart, and Mesa 22.3 takes it for any device but that one. What
	// is left there is the last of a model, the default GPU, and the first that is not the default.
	return [][]kit.Setting{
		j.completed(byAddress),
		j.completed(byAddress, byModel),
		j.completed(),
		j.completed(kit.Setting{Name: mesaPrime, Value: "1"}),
	}
}

// completed adds to the settings that put a device first, and removes the inherited ones that would interfere.
func (j *Job) completed(first ...kit.Setting) []kit.Setting {
	settings := slices.Concat(first, []kit.Setting{{Name: mesaOnlyFirst, Value: "1"}})
	if j.Devices[0].Driver == nvidiaDriver {
		settings = append(settings,
			kit.Setting{Name: nvidiaOffload, Value: "1"},
			kit.Setting{Name: nvidiaLayer, Value: "NVIDIA_only"},
			kit.Setting{Name: glxVendor, Value: "nvidia"})
	}
	for _, variable := range [...]string{mesaPrime, mesaSelect, nvidiaOffload, nvidiaLayer, glxVendor} {
		if !kit.Mentions(settings, variable) {
			settings = append(settings, j.Without(variable)...)
		}
	}
	return settings
}

func (j *Job) hasIdenticalCard() bool {
	d := j.Devices[0]
	return slices.ContainsFunc(j.rivals(), func(other *device.Device) bool {
		return other.VendorID == d.VendorID && other.DeviceID == d.DeviceID
	})
}
