package device

// Setup holds the facts of how the system has set a device up.
type Setup struct {
	// UnassignedBAR is set if the system gave the card's memory no addresses.
	UnassignedBAR bool `json:"unassigned_bar,omitzero"`
	// Module is the sort of NVIDIA's kernel module that is loaded. ModuleVersion is set if it has not taken the card.
	Module        KernelModule `json:"module,omitempty"`
	ModuleVersion string       `json:"module_version,omitempty"`
	// ProblemCode is what Windows' Device Manager shows for a card that it has not started.
	ProblemCode int `json:"device_manager_code,omitzero"`
	// MissingNode is a device node that the runtime needs, and that a container was not given beside the card's own.
	MissingNode string `json:"missing_node,omitempty"`
	// RevokedNode is a node that all of a vendor's GPUs share, which a container was given and its cgroup now denies.
	RevokedNode string `json:"revoked_node,omitempty"`
}

// KernelModule is one of the sorts of NVIDIA's kernel module.
type KernelModule string

// The sorts.
const (
	OpenModule        KernelModule = "open"
	ProprietaryModule KernelModule = "proprietary"
)
