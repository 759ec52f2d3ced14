package vulkan

import (
	"os"
	"slices"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
)

func readStorage(lib dl.Lib, handle uintptr) *storageFeatures {
	var pins dl.Pins
	defer pins.Release()
	storage := &storageFeatures{Tag: tagStorageFeatures}
	features := deviceFeatures{Tag: tagFeatures, Next: pins.Pointer(storage)}
	if lib.Call("vkGetPhysicalDeviceFeatures2", handle, &features) == dl.Missing {
		return nil
	}
	return storage
}

// traits returns nil unless all of them are known. earlier are the adapters before this one.
func (a *adapter) traits(earlier []*adapter) *device.VulkanTraits {
	if a.storage == nil {
		return nil
	}
	traits := &device.VulkanTraits{
		DriverID:  a.driverID(),
		Storage16: a.storage.StorageBuffer != 0,
		Desktop:   os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != "",
	}
	if first := slices.IndexFunc(earlier, a.hasIdentityOf); first >= 0 {
		traits.SameAs = &first
	}
	return traits
}

func (a *adapter) driverID() uint32 {
	if a.driver == nil {
		return 0
	}
	return a.driver.ID
}

func (a *adapter) hasIdentityOf(other *adapter) bool {
	switch {
	case a.id == nil, other.id == nil:
		return false
	case a.driverID() == driverMoltenVK && other.driverID() == driverMoltenVK: // it gives identical card cards one UUID
		return false
	case a.id.DeviceUUID == other.id.DeviceUUID:
		return true
	}
	return a.id.DeviceLUIDValid != 0 && other.id.DeviceLUIDValid != 0 && a.id.DeviceLUID == other.id.DeviceLUID
}
