// Package kit is what a compute stack is built from: the description that it
// fills in, and the pieces of numbering and mask reading that stacks share.
package kit

import (
	"devctl/internal/device"
)

// Stack is all that is particular to one way of computing, such as CUDA.
// Only the first group of fields is required.
type Stack struct {
	Runtime device.Runtime // through which programs reach a device
	Torch   device.TorchType
	DLPack  device.DLPackType
	// Number gives each of the stack's devices its number under the masks.
	Number func(*Numbering)

	// Variables are those that hide or reorder its devices.
	Variables []string

	// Wants returns the libraries whose answers could change what is known so far.
	Wants func(Situation) []device.Runtime
	// Managers are the libraries besides Runtime's whose failure to start concerns its devices.
	Managers []device.Runtime
	// OpensOnlyItsOwn is set if its libraries leave other vendors' GPUs asleep.
	OpensOnlyItsOwn bool
	// GivesUUIDs is set if its libraries know a UUID for every device.
	GivesUUIDs bool

	// Drives reports whether its kernel driver has the device, visible or not.
	Drives func(*device.Device) bool
	// Generation is higher for a newer architecture, and 0 if that is not known.
	Generation func(*device.Device) int
	// Name gives torch and DLPack names, where they are not simply the runtime's numbers.
	Name func(*device.Inventory)

	Confinement
	Builds
	Rules
}
