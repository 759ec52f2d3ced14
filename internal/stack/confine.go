package stack

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/graphics"
	"devctl/internal/stack/kit"
)

// The types that a job's confinement is made of.
type (
	// Launch is what is known of a job and of the environment that it starts from.
	Launch = kit.Launch
	// Mask is one way to leave a job only its devices.
	Mask = kit.Mask
	// Confinement is what gives a job its devices.
	Confinement = graphics.Job
)

// VendorVariable tells a devctl inside a job whose cards the job's cuda:N means.
const VendorVariable = "DEVCTL_VENDOR"

// MasksFor returns the ways to keep a job to the chosen devices, the most welcome
// first, whatever masks inv was taken under. All must be of one stack.
func MasksFor(inv *device.Inventory, chosen []*device.Device, launch Launch) []Mask {
	ways, vendor := []Mask{{Settings: hideEveryGPU(inv, launch), Devices: chosen}}, chosen[0].Vendor
	if isMasked(inv, chosen[0]) {
		ways = Of(chosen[0]).Masks(inv, chosen, launch)
	}
	for i := range ways {
		settings := append(ways[i].Settings, dropRefusedMasks(inv, ways[i].Settings, launch)...)
		if vendor.SharesCUDAName() && Drives(inv, device.NVIDIA) && Drives(inv, device.AMD) {
			settings = append(settings, Setting{Name: VendorVariable, Value: string(vendor)})
		}
		ways[i].Settings = settings
	}
	return ways
}

func isMasked(inv *device.Inventory, d *device.Device) bool {
	return Of(d).Masks != nil && Maskable(inv, d)
}

// Begin returns the confinement of a job that has its compute masks, and nothing more.
func Begin(inv *device.Inventory, mask Mask, launch Launch) *Confinement {
	job := &Confinement{Launch: launch, Inside: inv.Clone(), Settings: slices.Clip(mask.Settings)}
	for _, d := range mask.Devices {
		job.Devices = append(job.Devices, job.Inside.ByID(d.ID))
	}
	if first := mask.Devices[0]; isMasked(inv, first) {
		renumber(job.Inside, Of(first), job.Devices)
	}
	return job
}

// hideEveryGPU is for a job that was given nothing to compute on, and must not take what is others'.
func hideEveryGPU(inv *device.Inventory, launch Launch) (settings []Setting) {
	for _, s := range all {
		hide := Setting{Name: s.HidingMask, Value: kit.Nothing}
		if s.HidesByEmpty && inv.OS != "windows" && !launch.DropsEmpty {
			hide.Value = ""
		}
		if s.HidingMask != "" && inv.OS != "darwin" && Drives(inv, s.Runtime.Vendor()) {
			settings = append(settings, hide)
		}
	}
	return settings
}

// IsHiddenOnRequest reports whether a device's mask has one of the values that people set to have no GPU.
func IsHiddenOnRequest(inv *device.Inventory, d *device.Device) bool {
	const slurmsWord = "NoDevFiles"
	value, isSet := inv.Masks[cmp.Or(d.MaskedBy, Of(d).HidingMask)]
	return isSet && slices.Contains([]string{"", kit.Nothing, slurmsWord}, strings.TrimSpace(value))
}

// dropRefusedMasks removes the inherited masks that launchers would refuse beside
// the settings, unless they keep the job from GPUs that it was not granted.
func dropRefusedMasks(inv *device.Inventory, settings []Setting, launch Launch) (removals []Setting) {
	setsExclusiveMask := false
	for _, s := range all {
		for _, mask := range s.Exclusive {
			switch {
			case kit.Mentions(settings, mask):
				setsExclusiveMask = true
			case !launch.MustKeep(inv, mask, s.Runtime.Vendor()):
				removals = append(removals, launch.Without(mask)...)
			}
		}
	}
	if !setsExclusiveMask {
		return nil
	}
	return removals
}

// renumber leaves only the job's devices in a stack, counted from 0.
func renumber(inv *device.Inventory, s *kit.Stack, own []*device.Device) {
	for _, d := range inv.Select(func(d *device.Device) bool { return Of(d) == s }) {
		d.Names.Torch, d.Names.DLPack = device.TorchName{}, device.DLPackName{}
		index := slices.Index(own, d)
		if index < 0 {
			delete(d.Runtimes, s.Runtime)
			continue
		}
		number := device.NewNumber(index, device.Derived)
		number.Adapters = d.Runtimes[s.Runtime].Adapters
		d.SetNumber(s.Runtime, number)
	}
	nameForTorch(inv)
}

// Maskable reports whether a compute runtime can be pointed at the device.
func Maskable(inv *device.Inventory, d *device.Device) bool {
	s := Of(d)
	if d.In(s.Runtime) {
		return true
	}
	return s.CanMask != nil && s.CanMask(inv, d)
}

// Group is equal for the devices of one stack that one torch process can use together.
func Group(d *device.Device) int {
	if group := Of(d).Group; group != nil {
		return group(d)
	}
	return 0
}

// Unfit says why a healthy device will not do for a job, or gives "".
func Unfit(inv *device.Inventory, d *device.Device, job Job) string {
	if unfit := Of(d).Unfit; unfit != nil {
		return unfit(inv, d, job)
	}
	return ""
}
