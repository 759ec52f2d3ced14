// Package stack holds all that is particular to a compute stack, in a directory
// for each, and is how the rest of devctl reaches them. It does no I/O.
package stack

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack/cuda"
	"devctl/internal/stack/graphics"
	"devctl/internal/stack/kit"
	"devctl/internal/stack/metal"
	"devctl/internal/stack/rocm"
	"devctl/internal/stack/xpu"
)

// all has a row for each stack. ROCm reads CUDA's mask too, and so comes after it.
var all = []*kit.Stack{
	&cuda.Stack,
	&rocm.Stack,
	&xpu.Stack,
	&metal.Stack,
}

// The stacks' types that their users handle.
type (
	// Setting is one environment variable.
	Setting = kit.Setting
	// Situation is what is known when the next libraries are chosen.
	Situation = kit.Situation
	// Numbering is an inventory with numbers and names, and what was wrong with its masks.
	Numbering = kit.Numbering
	// Job is what a choice of devices is for.
	Job = kit.Job
)

// none stands for the stack of a device that has no compute stack.
var none kit.Stack

// Of returns the stack through which a device computes. For a device that has none, all its fields are zero.
func Of(d *device.Device) *kit.Stack { return ofRuntime(d.ComputeRuntime()) }

func ofRuntime(r device.Runtime) *kit.Stack {
	for _, s := range all {
		if s.Runtime == r || slices.Contains(s.Managers, r) {
			return s
		}
	}
	return &none
}

// Generation orders the architectures of one vendor's devices, the newest highest. It is 0 if that is not known.
func Generation(d *device.Device) int {
	if generation := Of(d).Generation; generation != nil {
		return generation(d)
	}
	return 0
}

// TorchTypes lists the types under which torch knows the stacks' devices.
func TorchTypes() (types []device.TorchType) {
	for _, s := range all {
		if !slices.Contains(types, s.Torch) {
			types = append(types, s.Torch)
		}
	}
	return types
}

// VisibilityVariables lists those through which devctl keeps a job to its devices.
func VisibilityVariables() (names []string) {
	for _, s := range all {
		if s.HidingMask != "" {
			names = append(names, s.HidingMask)
		}
		names = append(names, s.Exclusive...)
	}
	return names
}

// Masks collects the variables that hide or reorder devices. Unset and empty are different states.
func Masks(lookup func(string) (string, bool)) map[string]string {
	masks := map[string]string{}
	for _, name := range variables() {
		if value, set := lookup(name); set {
			masks[name] = value
		}
	}
	return masks
}

func variables() (names []string) {
	for _, s := range all {
		names = append(names, s.Variables...)
	}
	return slices.Concat(names, graphics.Variables, programVariables)
}

// Wants returns the libraries whose answers could change what is known so far.
func Wants(situation Situation) (libraries []device.Runtime) {
	for _, s := range all {
		if s.Wants != nil {
			libraries = append(libraries, s.Wants(situation)...)
		}
	}
	return slices.Concat(libraries, graphics.Wants(situation), programWants(situation.Inventory, situation.Need))
}

// Opens reports whether loading a library would open a device, and so wake it. The portable APIs start every
// vendor's driver. Level Zero opens every render node on Linux, and on Windows only Intel's adapters.
func Opens(inv *device.Inventory, library device.Runtime, d *device.Device) bool {
	s := ofRuntime(library)
	opensOnlyItsOwn := s.OpensOnlyItsOwn || library == device.LevelZero && inv.OS == "windows"
	return !opensOnlyItsOwn || s == Of(d)
}

// Unanswered returns the libraries whose failure to start would concern a device.
func Unanswered(d *device.Device) []device.Runtime {
	s := ofRuntime(d.Vendor.Runtime())
	return kit.Unanswered(d, s.Runtime, s.Managers...)
}
