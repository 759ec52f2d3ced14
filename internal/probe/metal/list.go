package metal

import (
	"runtime"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/host"
)

var (
	openMetal = framework("Metal")
	// Without Core Graphics there is no default device.
	openCoreGraphics = framework("CoreGraphics")
)

func list(detail device.Detail) ([]GPU, error) {
	if _, err := openObjC(); err != nil {
		return nil, err
	}
	metal, err := openMetal()
	if err != nil {
		return nil, err
	}
	// The pool frees the strings that are made on the way. It belongs to one thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pool := class("NSAutoreleasePool").get("new")
	defer pool.release()

	gpus := allOrDefault(func() []GPU { return all(metal) }, func() []GPU { return systemDefault(metal) })
	for i := range gpus {
		gpus[i].FreeRAM = host.Memory().Free
		gpus[i].readRegistry(detail)
	}
	return gpus, nil
}

func all(metal dl.Lib) (gpus []GPU) {
	devices := object(metal.Word("MTLCopyAllDevices"))
	defer devices.release()
	for _, d := range devices.elements() {
		gpus = append(gpus, read(d))
	}
	return gpus
}

func systemDefault(metal dl.Lib) []GPU {
	_, _ = openCoreGraphics()
	d := object(metal.Word("MTLCreateSystemDefaultDevice"))
	if d == 0 {
		return nil
	}
	defer d.release()
	return []GPU{read(d)}
}

// read takes the properties of an MTLDevice.
func read(d object) GPU {
	return GPU{
		Name:       d.get("name").text(),
		RegistryID: uint64(d.send("registryID")),
		Unified:    d.is("hasUnifiedMemory"),
		LowPower:   d.is("isLowPower"),
		Headless:   d.is("isHeadless"),
		WorkingSet: uint64(d.send("recommendedMaxWorkingSetSize")),
	}
}
