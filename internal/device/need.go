package device

// Need is the set of facts that a command will use. It decides how much is
// looked at, and never what is concluded: a fact is the same whatever else is needed.
type Need uint32

// The needs.
const (
	// NeedOwner is what tells whose cards cuda:N means: which drivers have devices, and the installed torch.
	NeedOwner    Need = 1 << iota
	NeedIdentity      // every GPU and partition, with its name
	NeedUUID
	NeedCompute // numbers in CUDA, HIP and Level Zero, and so torch and DLPack names
	NeedWgpu
	NeedVulkan
	NeedOpenCL
	NeedMemory
	NeedHealth
	NeedLoad
	NeedTemperature
	NeedUsers // the processes that drivers list
	NeedPower
	NeedProcesses // also those that only a walk of /proc finds
	NeedTopology
	NeedBoard  // serial number and VBIOS
	NeedLabels // what other programs' names follow from, as far as files and NVML tell
	NeedProof  // start the compute runtime to see that it starts
	// NeedGGML and NeedTensorFlow ask Vulkan and CUDA, but only where that program's numbers depend on them.
	NeedGGML
	NeedTensorFlow
	NeedFrameworks // JAX and TensorFlow, besides torch
	NeedPersistence

	// NeedDetail is what a device is doing.
	NeedDetail = NeedLoad | NeedTemperature | NeedUsers
	// NeedState is what tells whether a device can be used.
	NeedState = NeedIdentity | NeedCompute | NeedMemory | NeedHealth
	// NeedRow is what one row of the device table shows.
	NeedRow = NeedState | NeedUUID | NeedWgpu | NeedDetail
	// NeedInventory is what a saved inventory holds.
	NeedInventory = NeedRow | NeedPower | NeedTopology | NeedBoard | NeedLabels | NeedFrameworks | NeedPersistence
	// NeedCheck is what a verdict on a machine takes.
	NeedCheck = NeedInventory | NeedProof
)

// Any reports whether n has at least one of the needs in m.
func (n Need) Any(m Need) bool { return n&m != 0 }

// Covers reports whether n has all of the needs in m.
func (n Need) Covers(m Need) bool { return n&m == m }

// Complete adds the facts that the needed ones are concluded from.
func (n Need) Complete() Need {
	if n == 0 {
		return NeedOwner
	}
	if n != NeedOwner {
		n |= NeedIdentity
	}
	if n.Any(NeedProcesses) {
		n |= NeedUsers
	}
	// A broken or hidden device changes the numbers of the others.
	if n.Any(NeedCompute | NeedWgpu | NeedProof) {
		n |= NeedCompute | NeedHealth
	}
	if n.Any(NeedCompute | NeedFrameworks | NeedGGML | NeedTensorFlow) {
		n |= NeedOwner
	}
	return n
}

// Wake says which sleeping GPUs a command may wake to learn what it needs.
type Wake int

// The choices.
const (
	WakeNone   Wake = iota
	WakeRivals      // those that have a rival of their kind, since memory then decides between them
	WakeAll
)
