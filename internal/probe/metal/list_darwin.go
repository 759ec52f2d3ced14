package metal

import (
	"github.com/ebitengine/purego"
	"github.com/ebitengine/purego/objc"
)

// list uses MTLCopyAllDevices, which unlike the default device does not switch a dual-GPU Mac over.
func list() (gpus []GPU, err error) {
	lib, err := purego.Dlopen("/System/Library/Frameworks/Metal.framework/Metal", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return nil, err
	}
	var copyAll func() objc.ID
	purego.RegisterLibFunc(&copyAll, lib, "MTLCopyAllDevices")
	all, sel := copyAll(), objc.RegisterName
	for i := range objc.Send[uint64](all, sel("count")) {
		d := all.Send(sel("objectAtIndex:"), i)
		gpus = append(gpus, GPU{
			Name:       objc.Send[string](d.Send(sel("name")), sel("UTF8String")),
			RegistryID: objc.Send[uint64](d, sel("registryID")),
			Unified:    objc.Send[bool](d, sel("hasUnifiedMemory")),
			LowPower:   objc.Send[bool](d, sel("isLowPower")),
			WorkingSet: objc.Send[uint64](d, sel("recommendedMaxWorkingSetSize")),
		})
	}
	return gpus, nil
}
