package vulkan

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// adapter is what Vulkan says of one physical device. A part that its driver does not offer is nil.
type adapter struct {
	props  deviceProperties
	memory memoryProperties
	id     *idProperties
	bus    *busProperties
	drm    *drmProperties
	driver *driverProperties
	// storage is nil if the loader cannot be asked for it.
	storage *storageFeatures
}

func readAdapter(lib dl.Lib, handle uintptr) *adapter {
	a := &adapter{props: deviceProperties{Tag: tagProperties}, memory: memoryProperties{Tag: tagMemoryProperties}}
	// The version and the extensions say which parts may be asked for.
	lib.Call("vkGetPhysicalDeviceProperties2", handle, &a.props)
	offered := extensions(lib, "vkEnumerateDeviceExtensionProperties", handle, nil)

	// Each part goes to the front of the chain that starts at props.
	var pins dl.Pins
	defer pins.Release()
	if a.props.APIVersion >= version11 {
		a.id = &idProperties{Tag: tagIDProperties, Next: a.props.Next}
		a.props.Next = pins.Pointer(a.id)
	}
	if slices.Contains(offered, "VK_EXT_pci_bus_info") {
		a.bus = &busProperties{Tag: tagBusProperties, Next: a.props.Next}
		a.props.Next = pins.Pointer(a.bus)
	}
	if slices.Contains(offered, "VK_EXT_physical_device_drm") {
		a.drm = &drmProperties{Tag: tagDRMProperties, Next: a.props.Next}
		a.props.Next = pins.Pointer(a.drm)
	}
	if a.props.APIVersion >= version12 || slices.Contains(offered, "VK_KHR_driver_properties") {
		a.driver = &driverProperties{Tag: tagDriverProperties, Next: a.props.Next}
		a.props.Next = pins.Pointer(a.driver)
	}
	lib.Call("vkGetPhysicalDeviceProperties2", handle, &a.props)
	lib.Call("vkGetPhysicalDeviceMemoryProperties2", handle, &a.memory)
	a.storage = readStorage(lib, handle)
	return a
}

func (a *adapter) describe(index int) source.Reading {
	kind := a.kind()
	d := source.Reading{
		Index: &index, Adapter: &device.Adapter{Index: index, Kind: kind},
		Vendor: device.VendorOfID(a.props.VendorID), Kind: kind,
		Memory: device.Memory{Total: a.localMemory(), Unified: kind == device.Integrated},
	}
	d.Name, _, _ = strings.Cut(d.Vendor.Model(dl.Text(a.props.Name[:])), " (RADV")
	if a.props.VendorID <= math.MaxUint16 && a.props.DeviceID <= math.MaxUint16 { // larger IDs are not PCI's
		d.VendorID, d.DeviceID = device.NewPCIID(a.props.VendorID), device.NewPCIID(a.props.DeviceID)
	}
	if a.id != nil {
		d.UUID = source.UUID(a.id.DeviceUUID[:])
	}
	if a.id != nil && a.id.DeviceLUIDValid != 0 {
		d.LUID = source.LUID(a.id.DeviceLUID[:])
	}
	if a.bus != nil {
		d.PCI = device.NewPCIAddr(a.bus.Domain, a.bus.Bus, a.bus.Device, a.bus.Function)
	}
	if a.drm != nil && a.drm.HasRender != 0 {
		d.Nodes = device.Nodes{{Path: device.RenderNodePrefix + strconv.FormatInt(a.drm.RenderMinor, 10)}}
	}
	if a.driver != nil {
		d.Adapter.Driver = strings.TrimSpace(dl.Text(a.driver.Name[:]) + " " + dl.Text(a.driver.Info[:]))
		d.Adapter.Layered = a.driver.ID == driverDozen
	}
	if d.Adapter.Layered { // its name, UUID and kind are the layer's
		card := strings.TrimSuffix(strings.TrimPrefix(d.Name, "Microsoft Direct3D12 ("), ")")
		d.Name, d.UUID = d.Vendor.Model(card), ""
	}
	return d
}

func (a *adapter) kind() device.Kind {
	switch a.props.Type {
	case typeIntegrated:
		return device.Integrated
	case typeDiscrete:
		return device.Discrete
	case typeVirtual:
		return device.Virtual
	case typeCPU:
		return device.CPU
	}
	return device.Other
}

// isShownByWgpu is false for a driver that has passed no conformance test, unless it is MoltenVK.
func (a *adapter) isShownByWgpu() bool {
	return a.driver == nil || a.driver.ConformanceMajor != 0 || a.driver.ID == driverMoltenVK
}

// localMemory is the largest heap on the device. Adding heaps up would count
// twice the window through which the CPU sees it.
func (a *adapter) localMemory() *uint64 {
	var largest uint64
	for _, heap := range a.memory.Heaps[:min(int(a.memory.HeapCount), len(a.memory.Heaps))] {
		if heap.Flags&heapIsLocal != 0 {
			largest = max(largest, heap.Size)
		}
	}
	return source.Size(largest)
}
