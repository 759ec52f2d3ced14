package device

import "slices"

// Kind is the class of a device, which decides its rank.
type Kind string

// The kinds. Other is an adapter whose class nothing tells; Display cannot compute.
const (
	Discrete   Kind = "discrete"
	Other      Kind = "other"
	Integrated Kind = "integrated"
	Virtual    Kind = "virtual"
	CPU        Kind = "cpu"
	Display    Kind = "display"
)

// Kinds lists every kind, best first. Other ranks above Integrated because an
// adapter of unknown kind is usually discrete.
var Kinds = []Kind{Discrete, Other, Integrated, Virtual, CPU, Display}

// Rank is the position in Kinds: lower is better. A kind from a later release ranks as Other.
func (k Kind) Rank() int {
	if i := slices.Index(Kinds, k); i >= 0 {
		return i
	}
	return Other.Rank()
}

// IsGPU reports whether the kind is neither the CPU nor a display-only chip.
func (k Kind) IsGPU() bool { return k != CPU && k != Display }

// State says whether this process can use a device.
type State string

// The states. The last three always come with a finding.
const (
	Ready    State = "ready"
	Asleep   State = "asleep" // usable; wakes on use
	Hidden   State = "hidden" // by a mask or the container
	Unusable State = "unusable"
	Unknown  State = "unknown"
)

// Usable reports whether a job could start on the device.
func (s State) Usable() bool { return s == Ready || s == Asleep }
