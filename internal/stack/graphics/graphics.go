// Package graphics is the APIs that serve every vendor: Vulkan, wgpu above it, and OpenCL.
package graphics

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// Variables reorder or remove Vulkan devices in ways that only the loader can tell.
var Variables = []string{
	mesaPrime, mesaSelect, mesaOnlyFirst, nvidiaOffload, nvidiaLayer,
	"VK_LOADER_DEVICE_SELECT", "VK_LOADER_DISABLE_SELECT", "VK_DRIVER_FILES", "VK_ICD_FILENAMES",
	"VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE",
	"VK_LOADER_DEVICE_ID_FILTER", "VK_LOADER_VENDOR_ID_FILTER", "VK_LOADER_DRIVER_ID_FILTER",
}

// CubeCLDevice is the variable that moves CubeCL's default device.
const CubeCLDevice = "CUBECL_WGPU_DEFAULT_DEVICE"

// Wants returns the libraries whose answers could change what is known so far.
func Wants(s kit.Situation) (libraries []device.Runtime) {
	if wantsVulkan(s) {
		libraries = append(libraries, device.Vulkan)
	}
	if s.Need.OpenCL {
		libraries = append(libraries, device.OpenCL)
	}
	return libraries
}

func wantsVulkan(s kit.Situation) bool {
	switch {
	case s.Need.Vulkan:
		return true
	case s.WgpuRuntime() != device.Vulkan:
		return false
	case s.Has(func(d *device.Device) bool { return d.Kind == device.Other && d.State.Usable() }): // it tells the kind
		return true
	case s.Need.Detail >= device.DetailRow && s.Has(func(d *device.Device) bool { return onlyVulkanKnowsMemory(s, d) }):
		return true
	case !s.Need.Wgpu:
		return false
	}
	for _, group := range candidatesByKind(s.Inventory) {
		if !orderIsCertain(s, group) {
			return true
		}
	}
	return false
}

// onlyVulkanKnowsMemory reports whether a card has no compute runtime to give its size, as under nouveau.
func onlyVulkanKnowsMemory(s kit.Situation, d *device.Device) bool {
	if d.Kind != device.Discrete || d.State != device.Ready || d.Memory.Total != nil {
		return false
	}
	runtime := d.ComputeRuntime()
	return !d.In(runtime) || s.Probe(runtime).Status == device.Absent && runtime == device.LevelZero
}

// orderIsCertain reports whether Vulkan could only confirm the derived names of the GPUs of one kind.
// It is asked wherever two could be confused, except for NVIDIA's identical cards with no desktop to
// prefer one: that is the usual server, and NVIDIA's Vulkan driver opens every card as it starts.
func orderIsCertain(s kit.Situation, group []*device.Device) bool {
	if hasSelector(s.Inventory) {
		return false
	}
	if len(group) == 1 {
		return true
	}
	isIdentical := func(d *device.Device) bool { return d.Driver == nvidiaDriver && d.DeviceID == group[0].DeviceID }
	// Vulkan would name no card that a program can use, or would hang as NVML did.
	isInVain := kit.Every(group, mayBeListed) || s.Probe(device.NVML).Status == device.Timeout
	return !s.Display && kit.Every(group, isIdentical) && (isInVain || orderIsDerivable(s.Inventory, group))
}

// NameByOpenCL gives a DLPack name to the devices that only OpenCL reaches.
func NameByOpenCL(inv *device.Inventory) {
	for _, d := range kit.InOrder(inv, device.OpenCL) {
		if index, _ := d.Index(device.OpenCL); kit.IsOffered(d) && !d.Names.DLPack.Known() {
			d.Names.DLPack = device.DLPackName{Type: device.DLOpenCL, Index: index}
		}
	}
}
