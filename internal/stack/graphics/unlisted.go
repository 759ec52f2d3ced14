package graphics

import (
	"slices"

	"devctl/internal/device"
)

// LeftOutByVulkan explains a sound GPU that Vulkan answered without. It is no fault, since many machines only compute.
func LeftOutByVulkan(inv *device.Inventory, d *device.Device) device.Verdict {
	vulkan := inv.Probe(device.Vulkan)
	answered := vulkan.Status == device.OK || vulkan.Fault == device.FaultNoDriver
	if !answered || d.In(device.Vulkan) || !d.State.Usable() || d.MIG || hasSelector(inv) ||
		!slices.Contains(candidatesByKind(inv)[d.Kind], d) {
		return device.Verdict{}
	}
	fix := "to draw on it or use wgpu, install Mesa's Vulkan driver (mesa-vulkan-drivers), in a container too"
	if d.Driver == nvidiaDriver {
		fix = "to draw on it or use wgpu, install the driver's graphics libraries; " +
			"start a container with NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"
	}
	return device.Inform(device.CodeNoRuntime, "Vulkan does not list it", fix).In(device.Vulkan)
}
