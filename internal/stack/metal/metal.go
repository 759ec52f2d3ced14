// Package metal is Apple's stack, which on a Mac serves every vendor's GPUs. It has no masks.
package metal

import (
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// Stack describes Metal.
var Stack = kit.Stack{
	Runtime: device.Metal, Torch: device.TorchMPS, DLPack: device.DLMetal,
	Number: func(*kit.Numbering) {}, // Metal reports them all
	Name:   name,
}

// name gives torch's one mps device to the first GPU that is not a low-power one.
func name(inv *device.Inventory) {
	hasMPS := false
	for _, d := range kit.InOrder(inv, device.Metal) {
		index, _ := d.Index(device.Metal)
		d.Names.DLPack = device.DLPackName{Type: device.DLMetal, Index: index}
		if !hasMPS && !kit.AdapterOf(d, device.Metal).LowPower {
			d.Names.Torch, hasMPS = device.TorchName{Type: device.TorchMPS, Index: device.NoIndex}, true
		}
	}
}
