package cuda

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

func wants(s kit.Situation) (libraries []device.Runtime) {
	// NVML takes tens of milliseconds to start, and seconds without persistence mode.
	if s.Need.Detail <= device.DetailIdentity && s.Named[device.NVML] {
		return nil
	}
	if wantsNVML(s) {
		libraries = append(libraries, device.NVML)
	}
	if wantsCUDA(s) {
		libraries = append(libraries, device.CUDA)
	}
	return libraries
}

// wantsNVML is always true on Windows, where DXGI does not list a card in TCC mode.
func wantsNVML(s kit.Situation) bool {
	return s.Reaches(device.NVML) || s.DriverNodes || s.OS == "windows"
}

func wantsCUDA(s kit.Situation) bool {
	nvml := s.Probe(device.NVML)
	switch {
	case !s.Reaches(device.CUDA) && !s.DriverNodes:
		return false
	case nvml.Status == device.Timeout, nvml.Fault == device.FaultMismatch: // CUDA would only fail the same way
		return false
	case s.Need.Detail == device.DetailCheck:
		return true
	case s.Need.Detail >= device.DetailState && s.Has(lacksNode): // only starting CUDA tells whether it can make the node
		return true
	case nvml.Status == device.Skipped && wantsNVML(s):
		// CUDA starts beside NVML only where NVML's answer cannot make it needless, as UUIDs can for a mask.
		return s.OS == "linux" && s.Masks[Mask] == "" && needsOrder(s)
	case s.Need.Detail >= device.DetailRow && s.Has(lacksSize):
		return true
	case nvml.Status != device.OK, s.Has(isUnknownToNVML): // as on a Jetson
		return true
	}
	return needsOrder(s)
}

func lacksNode(d *device.Device) bool { return d.Health.MissingNode != "" }

func lacksSize(d *device.Device) bool {
	return d.In(device.CUDA) && !d.NotPassedIn() && d.Memory.Total == nil
}

func needsOrder(s kit.Situation) bool {
	// A job's mask goes by NVML's order. CUDA's own matters only to read an inherited mask, or beside MIG slices.
	if _, inheritsMask := s.Masks[Mask]; s.SetsMasks && !inheritsMask && !s.HasMIG() {
		return false
	}
	return s.Need.Order && !orderIsDerivable(s.Inventory, kit.Units(s.Inventory, device.CUDA))
}

func isUnknownToNVML(d *device.Device) bool {
	isHealthyCard := d.Partition == "" && !d.NotPassedIn() && !d.Health.Faulty()
	return isHealthyCard && d.In(device.CUDA) && !d.Reported(device.NVML)
}
