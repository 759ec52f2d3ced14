// Package vulkan lists Vulkan's adapters in the order in which a program started from here would see them.
package vulkan

import (
	"slices"
	"sync"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

const portability = "VK_KHR_portability_enumeration"

// wgpuExtensions are those that wgpu enables and that change the list: Mesa
// moves the display's GPU first only for a program that could draw on it.
var wgpuExtensions = []string{
	"VK_KHR_surface", "VK_KHR_xlib_surface", "VK_KHR_xcb_surface", "VK_KHR_wayland_surface", "VK_KHR_win32_surface",
	portability,
}

var noDevice = device.Probe{Status: device.Absent, Detail: "the loader found no driver with a device to offer"}

// instance is the process's one VkInstance. It is kept, since destroying it would unload every driver.
type instance struct {
	lib    dl.Lib
	handle uintptr
}

var started = sync.OnceValues(start)

func start() (instance, device.Probe) {
	lib, err := dl.Open("libvulkan.so.1", "vulkan-1.dll",
		"/usr/local/lib/libvulkan.1.dylib", "/opt/homebrew/lib/libvulkan.1.dylib")
	if err != nil {
		return instance{}, source.Absent(err)
	}
	handle, code := createInstance(lib)
	return instance{lib, handle}, outcomeOf(code)
}

func outcomeOf(code int32) device.Probe {
	switch code {
	case success:
		return source.OK
	case incompatibleDriver:
		return noDevice
	}
	return source.Failed(device.FaultInit, "creating an instance returned %d", code)
}

// Probe is a source.Func.
func Probe(_ device.Detail, out source.Sink) device.Probe {
	vk, outcome := started()
	if outcome.Status != device.OK {
		return outcome
	}
	handles, code := dl.Enumerate(vk.lib, "vkEnumeratePhysicalDevices", uintptr(0), vk.handle)
	if code == initializationFailed {
		return noDevice
	}
	shownOfKind := map[device.Kind]int{}
	var earlier []*adapter
	for i, handle := range handles {
		a := readAdapter(vk.lib, handle)
		d := a.describe(i)
		d.Adapter.Traits = a.traits(earlier)
		earlier = append(earlier, a)
		if a.isShownByWgpu() {
			d.Adapter.Nth = new(shownOfKind[d.Kind])
			shownOfKind[d.Kind]++
		}
		out(i, &d, true)
	}
	return outcomeOf(code)
}

func createInstance(lib dl.Lib) (handle uintptr, code int32) {
	var pins dl.Pins
	defer pins.Release()
	offered := extensions(lib, "vkEnumerateInstanceExtensionProperties", nil)
	var enabled []unsafe.Pointer
	for _, name := range wgpuExtensions {
		if slices.Contains(offered, name) {
			enabled = append(enabled, pins.Pointer(name))
		}
	}
	info := instanceInfo{
		Tag:            tagInstanceInfo,
		Application:    pins.Pointer(&applicationInfo{Tag: tagApplicationInfo, APIVersion: version11}),
		ExtensionCount: uint32(len(enabled)),
		Extensions:     pins.Pointer(enabled),
	}
	if slices.Contains(offered, portability) {
		info.Flags = enumeratePortability
	}
	code = lib.Call("vkCreateInstance", &info, nil, &handle)
	return handle, code
}

func extensions(lib dl.Lib, call string, args ...any) (names []string) {
	list, _ := dl.Enumerate(lib, call, extensionProperties{}, args...)
	for i := range list {
		names = append(names, dl.Text(list[i].Name[:]))
	}
	return names
}
