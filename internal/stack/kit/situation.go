package kit

import "devctl/internal/device"

// Situation is what is known when the next libraries are chosen.
type Situation struct {
	*device.Inventory
	Need device.Need
	// Named has the runtimes whose devices the files all name as a library would, with no slice left out.
	Named map[device.Runtime]bool
	// DriverNodes is set if /dev offers an NVIDIA or WSL driver, whatever the bus shows.
	DriverNodes bool
	// StandIns is how many GPUs of a Windows host WSL shows on the bus.
	StandIns int
	// SetsMasks is set if the devices will be given to a job through masks.
	SetsMasks bool
	// Display is set in a desktop session, whose server can change the order of Vulkan's devices.
	Display bool
}

// Reaches reports whether a runtime should have a device that this process may open.
func (s Situation) Reaches(r device.Runtime) bool {
	return s.Has(func(d *device.Device) bool { return d.In(r) && !d.NotPassedIn() })
}

// FilesLackGPUs reports whether a driver has GPUs that no file shows, as under WSL and gVisor.
// Only a library can then tell even whose cards cuda:N means.
func (s Situation) FilesLackGPUs() bool {
	return s.DriverNodes && !s.Has(func(d *device.Device) bool { return d.In(device.CUDA) && d.Driver != "" })
}

// HasUnidentifiedGPU reports whether WSL has a GPU that no library has shown,
// after NVML, the likeliest, has had its turn. Its bus may show no stand-in at all.
func (s Situation) HasUnidentifiedGPU() bool {
	if !s.DriverNodes || s.Probe(device.NVML).Status == device.Skipped {
		return false
	}
	isIdentified := func(d *device.Device) bool { return d.IsGPU() && d.Partition == "" }
	return len(s.Select(isIdentified)) < max(s.StandIns, 1)
}
