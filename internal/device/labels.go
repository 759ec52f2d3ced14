package device

import "strings"

// Labels are the facts from which other programs' names for a device follow.
type Labels struct {
	Card   *int `json:"drm_card,omitzero"`   // N of /dev/dri/cardN
	Render *int `json:"drm_render,omitzero"` // N of /dev/dri/renderDN
	// RenderMissing says that the render node is not in /dev, as in a container that was not given it.
	RenderMissing bool `json:"drm_render_missing,omitzero"`
	// CDI holds the names under which the spec files offer this device alone, such as nvidia.com/gpu=0.
	CDI     []string `json:"cdi,omitzero"`
	CDISpec CDISpec  `json:"cdi_spec,omitzero"`
	// Multiprocessors is known only where CUDA was asked.
	Multiprocessors int `json:"multiprocessors,omitzero"`
	// Launcher is the variable, with its value, which says that this process is one of a job's several.
	Launcher string `json:"launcher,omitzero"`
}

// The paths of device nodes, up to their numbers.
const (
	RenderNodePrefix = "/dev/dri/renderD"
	CardNodePrefix   = "/dev/dri/card"
	NVIDIANodePrefix = "/dev/nvidia"
)

// NodeNumber returns the N of a path that is prefixN.
func NodeNumber(path, prefix string) (int, bool) {
	digits, hasPrefix := strings.CutPrefix(path, prefix)
	if !hasPrefix {
		return 0, false
	}
	return readIndex(digits)
}

// RenderMinor returns the N of the device's /dev/dri/renderDN, which on some SoCs is its display controller's.
func (d *Device) RenderMinor() (int, bool) {
	if d.Labels.Render != nil {
		return *d.Labels.Render, true
	}
	for _, node := range d.Nodes {
		if minor, ok := NodeNumber(node.Path, RenderNodePrefix); ok {
			return minor, true
		}
	}
	return 0, false
}

// CDISpec says what the machine's CDI spec files hold for a device's vendor. It is empty if they were not looked at.
type CDISpec string

// The outcomes.
const (
	NoCDISpec         CDISpec = "none"
	CDISpecRead       CDISpec = "read"
	CDISpecUnreadable CDISpec = "unreadable" // a file that may be the vendor's
)

// CDIVendors are those whose tools write CDI specs for GPUs.
var CDIVendors = []Vendor{NVIDIA, AMD, Intel}

// CDIKind is what stands before the equals sign in the CDI names of a vendor's GPUs.
func CDIKind(vendor Vendor) string { return string(vendor) + ".com/gpu" }

// VulkanTraits are what ggml asks of an adapter before it lists it.
type VulkanTraits struct {
	DriverID  uint32 `json:"driver_id"`  // a VkDriverId
	Storage16 bool   `json:"storage_16"` // it has storageBuffer16BitAccess
	// SameAs is the index of the first adapter that has its UUID or LUID, if that is another.
	SameAs *int `json:"same_as,omitzero"`
	// Desktop is set if it was listed in a desktop session, whose GPU Mesa puts first for programs that draw.
	Desktop bool `json:"desktop,omitzero"`
}
