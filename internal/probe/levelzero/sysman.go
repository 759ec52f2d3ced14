package levelzero

import (
	"os"
	"runtime"
	"strconv"
	"sync"

	"devctl/internal/device"
)

// startSysman returns zesInit's code. That call and the two that list devices came with version 1.5 of the specification.
var startSysman = sync.OnceValue(func() int32 {
	lib, _ := started()
	return lib.Call("zesInit", 0)
})

// addSysman adds free memory and processes. It finds the card by address, since Sysman obeys no mask and has its own order.
func (a asker) addSysman() {
	if !a.note("zesInit", startSysman()) {
		return
	}
	for _, driver := range a.handles("zesDriverGet") {
		for _, handle := range a.handles("zesDeviceGet", driver) {
			pci := pciProperties{Tag: tagSysmanPCIProperties}
			if a.lib.Call("zesDevicePciGetProperties", handle, &pci) != success || pci.Address.addr() != a.PCI {
				continue
			}
			a.addMemory(handle)
			a.addProcesses(handle)
			return
		}
	}
	a.Health.AddUnread("the free memory", "Level Zero's Sysman does not list it")
}

func (a asker) addMemory(handle uintptr) {
	var sum moduleState
	for _, module := range a.handles("zesDeviceEnumMemoryModules", handle) {
		state := moduleState{Tag: tagModuleState}
		if !a.get("zesMemoryGetState", module, &state) {
			return
		}
		sum.Free += state.Free
		sum.Size += state.Size
		if a.Split() && a.isOnTile(module) {
			tile := &a.Partitions[0]
			tile.Memory = memoryOf(tile.Memory, state, seesMemoryUse(), runtime.GOOS)
		}
	}
	a.Memory = memoryOf(a.Memory, sum, seesMemoryUse(), runtime.GOOS)
}

func (a asker) isOnTile(module uintptr) bool {
	props := moduleProperties{Tag: tagModuleProperties}
	return a.get("zesMemoryGetProperties", module, &props) &&
		props.OnTile && strconv.Itoa(int(props.Tile)) == a.Partitions[0].ID
}

// memoryOf completes what the core API says of a device's memory with what can be believed of Sysman's figures.
func memoryOf(core device.Memory, sysman moduleState, seesUse bool, goos string) device.Memory {
	m := core
	switch {
	case sysman.Size == 0:
		return m
	case core.Unified && goos == "windows":
		// There the size never equals the core API's, and DXGI's counters give the memory in use.
	case core.Unified:
		// On Linux, Intel's driver gives the machine's MemAvailable as the size, and as free
		// its MemFree, which leaves out the cache that the kernel would give up.
		free := sysman.Size
		if core.Total != nil && sysman.Size == *core.Total { // the figures are the GPU's own
			free = sysman.Free
		}
		m.Free = device.AtMost(&free, core.Total)
	case sysman.Free < sysman.Size, seesUse:
		m.Total, m.Free = &sysman.Size, &sysman.Free
	default:
		// To a process without privilege, i915 and early versions of xe call all memory free, however full the card.
		m.Total = &sysman.Size
	}
	return m
}

// addProcesses lists those that Sysman finds. On Linux it looks through their open files, so it misses other users'.
func (a asker) addProcesses(handle uintptr) {
	states, ok := list(a, "zesDeviceProcessesGetState", processState{Tag: tagProcessState}, handle)
	if !ok {
		return
	}
	usage := &a.Usage
	usage.Seen = device.SeenAll
	if runtime.GOOS == "linux" && os.Geteuid() != 0 {
		usage.Seen = device.SeenOwn
	}
	for _, s := range states {
		// As with NVML, a program that also draws, or has yet to run, is part of the desktop unless it holds much.
		onlyComputes := s.Engines&^engineCopy == engineCompute
		mayCompute := s.Engines&engineCompute != 0 || s.Engines == 0
		p := device.Process{PID: int(s.PID), Bytes: new(s.MemSize), Role: device.RoleGraphics}
		if onlyComputes || mayCompute && s.MemSize >= device.DesktopBytes {
			p.Role = device.RoleCompute
		}
		if s.MemSize > 0 { // unlike this probe itself
			usage.Processes = append(usage.Processes, p)
		}
	}
}
