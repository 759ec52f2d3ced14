package graphics

import (
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
)

// LeftOutByVulkan explains a healthy GPU that Vulkan answered without. It is no fault, since many machines only compute.
func LeftOutByVulkan(inv *device.Inventory, d *device.Device) device.Verdict {
	vulkan := inv.Probe(device.Vulkan)
	answered := vulkan.Status == device.OK || vulkan.Fault == device.FaultNoDriver
	if !answered || d.In(device.Vulkan) || !d.State.Usable() || d.MIG || hasSelector(inv) ||
		!slices.Contains(candidatesByKind(inv)[d.Kind], d) {
		return device.Verdict{}
	}
	return device.Inform(device.CodeNoRuntime, "Vulkan does not list it", InstallVulkan(inv, d)).In(device.Vulkan)
}

// InstallVulkan is the fix for a GPU that Vulkan does not reach.
func InstallVulkan(inv *device.Inventory, d *device.Device) string {
	const purpose = "to draw on it or use wgpu, "
	switch place := advice.For(inv); {
	case place == advice.Windows:
		return purpose + "install its vendor's newest graphics driver"
	case place == advice.Mac:
		return "to use Vulkan, install MoltenVK"
	case d.Driver != nvidiaDriver:
		return purpose + "install Mesa's Vulkan driver (mesa-vulkan-drivers)"
	case place == advice.Container:
		return purpose + "start the container with NVIDIA_DRIVER_CAPABILITIES=compute,utility,graphics"
	}
	return purpose + "install the driver's graphics libraries"
}
