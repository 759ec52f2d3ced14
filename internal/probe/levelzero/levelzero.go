// Package levelzero asks Intel's Level Zero for its order under the caller's mask, and Sysman for free memory.
package levelzero

import (
	"fmt"
	"os"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

var started = source.Library(start, "libze_loader.so.1", "ze_loader.dll")

func start(lib dl.Lib) device.Probe {
	// With this set, Intel's driver starts Sysman in the old way, and before Xe2 then refuses zesInit.
	_ = os.Unsetenv("ZES_ENABLE_SYSMAN")
	switch code := lib.Call("zeInit", initGPUOnly); code {
	case success:
		return source.OK
	case uninitialized:
		return device.Probe{Status: device.Absent, Detail: "the loader found no driver with a GPU to offer"}
	case noPermission:
		return source.Failed(device.FaultPermission, "zeInit returned %#x (no permission)", code)
	default:
		return source.Failed(device.FaultInit, "zeInit returned %#x", uint32(code))
	}
}

// asker makes the calls that concern one device, or all, and records those that fail.
type asker struct {
	lib dl.Lib
	*source.Reading
}

func (a asker) note(function string, code int32) (succeeded bool) {
	evidence := fmt.Sprintf("%s returned %#x", function, uint32(code))
	switch code {
	case success, uninitialized, oldVersion, unsupported, dl.Missing: // the driver has no such fact
		return code == success
	case deviceLost, needsReset:
		a.Health.Add(device.FaultLost, evidence+" (it is lost or needs a reset)")
	default:
		a.Health.AddUnread("Level Zero's description", evidence)
	}
	return code == success
}

func (a asker) get(function string, args ...any) bool {
	return a.note(function, a.lib.Call(function, args...))
}

// list returns what an enumerating call lists, which is nothing if it fails.
func list[T any](a asker, function string, blank T, args ...any) (all []T, ok bool) {
	all, code := dl.Enumerate(a.lib, function, blank, args...)
	return all, a.note(function, code)
}

func (a asker) handles(function string, args ...any) []uintptr {
	handles, _ := list(a, function, uintptr(0), args...)
	return handles
}

// gpu is a card or a tile as Level Zero lists it.
type gpu struct {
	handle   uintptr
	platform int
}

// Probe is a source.Func.
func Probe(detail device.Detail, out source.Sink) device.Probe {
	lib, end := started()
	if end.Status != device.OK {
		return end
	}
	var gpus []gpu
	all := asker{lib, new(source.Reading)}
	for platform, driver := range all.handles("zeDriverGet") {
		for _, handle := range all.handles("zeDeviceGet", driver) {
			// One that does not say what it is keeps its number, and describe reports the failure.
			props := deviceProperties{Tag: tagDeviceProperties}
			if lib.Call("zeDeviceGetProperties", handle, &props) != success || props.Type == typeGPU {
				gpus = append(gpus, gpu{handle, platform})
			}
		}
	}
	if all.Failure() != "" {
		return source.Failed(device.FaultInit, "%s", all.Failure())
	}
	out.Each(device.LevelZero, len(gpus), func(index int, d *source.Reading, save func()) {
		a := asker{lib, d}
		d.Adapter = &device.Adapter{Index: index, Platform: &gpus[index].platform}
		a.describe(gpus[index].handle)
		save()
		if detail >= device.DetailRow {
			a.addSysman()
		}
	})
	return end
}

// describe fills in a card. If the handle is that of a tile, the tile is the card's one partition, and has the number.
func (a asker) describe(handle uintptr) {
	var pins dl.Pins
	defer pins.Release()
	if pci := (pciProperties{Tag: tagPCIProperties}); a.get("zeDevicePciGetPropertiesExt", handle, &pci) {
		a.PCI = pci.Address.addr()
	}
	luid := luidProperties{Tag: tagLUIDProperties}
	props := deviceProperties{Tag: tagDeviceProperties, Next: pins.Pointer(&luid)}
	if a.lib.Call("zeDeviceGetProperties", handle, &props) != success { // Linux drivers may refuse the LUID
		props.Next = nil
		if !a.get("zeDeviceGetProperties", handle, &props) {
			return
		}
	}
	a.Vendor = device.VendorOfID(props.VendorID)
	a.VendorID, a.DeviceID = device.NewPCIID(props.VendorID), device.NewPCIID(props.DeviceID)
	a.Name, a.Kind = a.Vendor.Model(dl.Text(props.Name[:])), device.Discrete
	if props.Flags&flagIntegrated != 0 {
		a.Kind = device.Integrated
	}

	listed := a.Reading
	if tile, isTile := tileNumber(&props); isTile {
		a.Partitions = []source.Reading{*listed}
		a.Index, a.Adapter = nil, nil
		listed = &a.Partitions[0]
		listed.Partition = device.Tile
		listed.ID = strconv.Itoa(tile)
		listed.PCI = 0
	}
	listed.UUID, listed.LUID = source.UUID(props.UUID[:]), source.LUID(luid.LUID[:])
	memories, _ := list(a, "zeDeviceGetMemoryProperties", memoryProperties{Tag: tagMemoryProperties}, handle)
	var total uint64
	for i := range memories {
		total += memories[i].TotalSize
	}
	listed.Memory = device.Memory{Total: source.Size(total), Unified: a.Kind == device.Integrated}
}

// tileNumber says which tile of its card a device is.
func tileNumber(props *deviceProperties) (tile int, isTile bool) {
	if props.Flags&flagTile != 0 {
		return int(props.Tile), true
	}
	// A flat hierarchy offers a Max card's tiles without the flag. Their UUID ends in the tile's number plus one.
	const maxFamily, mostTiles = 0x0b, 4
	tile = int(props.UUID[len(props.UUID)-1]) - 1
	return tile, props.DeviceID>>8 == maxFamily && 0 <= tile && tile < mostTiles
}
