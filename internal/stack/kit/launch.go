package kit

import (
	"slices"

	"devctl/internal/device"
)

// Confinement is how a stack keeps a job to its devices.
type Confinement struct {
	// Masks returns the ways to leave only the chosen devices visible, the most welcome first.
	Masks func(inv *device.Inventory, chosen []*device.Device, launch Launch) []Mask
	// CanTestMasks is set if its runtime comes with the driver, so that the one here is the one that a job gets.
	CanTestMasks bool
	// HidingMask is the variable that hides all of its devices when it is set to Nothing.
	HidingMask string
	// HidesByEmpty is set if that variable is better left empty, since Ray counts Nothing as one GPU.
	HidesByEmpty bool
	// Exclusive are those of its masks that launchers refuse beside any other stack's.
	Exclusive []string
	// CanMask reports whether a mask can reach a device that the runtime does not list now.
	CanMask func(*device.Inventory, *device.Device) bool
	// Group is equal for the devices that one torch process can use together.
	Group func(*device.Device) int
	// Unfit says why a healthy device will not do for a job, or gives "".
	Unfit func(*device.Inventory, *device.Device, Job) string
}

// Mask is one way to leave a job only its devices.
type Mask struct {
	Settings []Setting
	// Devices are in the order in which the job is expected to see them.
	Devices []*device.Device
	// MustBeTested is set if the settings could mean other devices, and so will do only if the runtime confirms them.
	MustBeTested bool
}

// Job is what a choice of devices is for.
type Job struct {
	Count       int
	ForTorch    bool
	VendorNamed bool // the user asked for this vendor
}

// Nothing hides every GPU in any mask. An empty value would show them all to
// Level Zero and to old ROCm, and Windows cannot hold one.
const Nothing = "-1"

// Setting gives one environment variable a value, or removes it.
type Setting struct {
	Name, Value string
	Unset       bool
}

// API is a way of reaching devices, other than a vendor's compute runtime, that a job is known to use.
type API string

// The APIs, each under the name of its notation.
const (
	Vulkan API = "vulkan"
	Wgpu   API = "wgpu"
	OpenCL API = "opencl"
	GGML   API = "ggml"
)

// Launch is what is known of a job and of the environment that it starts from.
type Launch struct {
	API API
	// Environment holds the caller's variables. Under a saved inventory they need not be those that it records.
	Environment map[string]string
	// Entries are the same variables, as NAME=value.
	Entries []string
	// DropsEmpty is set where an empty value removes a variable, as in PowerShell.
	DropsEmpty bool
}

// Lookup is os.LookupEnv for the caller's variables.
func (l Launch) Lookup(variable string) (value string, isSet bool) {
	value, isSet = l.Environment[variable]
	return value, isSet
}

// Inherits reports whether the caller has set a variable.
func (l Launch) Inherits(variable string) bool {
	_, set := l.Environment[variable]
	return set
}

// Without returns the settings that remove those of the variables that the caller has set.
func (l Launch) Without(variables ...string) (settings []Setting) {
	for _, name := range variables {
		if l.Inherits(name) {
			settings = append(settings, Setting{Name: name, Unset: true})
		}
	}
	return settings
}

// MustKeep reports whether an inherited mask may be what keeps the job from a vendor's GPUs that it was not granted.
// The graphics in a processor do not count, since schedulers set every vendor's mask whatever a node has.
func (l Launch) MustKeep(inv *device.Inventory, mask string, vendor device.Vendor) bool {
	if !l.Inherits(mask) {
		return false
	}
	recorded, isRecorded := inv.Masks[mask]
	effectIsKnown := isRecorded && recorded == l.Environment[mask]
	return inv.Has(func(d *device.Device) bool {
		mayBeHidden := d.MaskedBy != "" || !effectIsKnown
		isPartOfProcessor := d.Kind == device.Integrated && d.Partition == ""
		return d.Vendor == vendor && d.Kind.IsGPU() && !isPartOfProcessor && mayBeHidden
	})
}

// Mentions reports whether one of the settings is of a variable.
func Mentions(settings []Setting, variable string) bool {
	return slices.ContainsFunc(settings, func(s Setting) bool { return s.Name == variable })
}
