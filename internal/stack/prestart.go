package stack

import (
	"slices"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// PreStartFailure says that a runtime does not give a job the devices that were chosen for it.
type PreStartFailure struct {
	Devices   []device.ID // those to do without
	Text, Fix string
}

func (d *PreStartFailure) Error() string { return d.Text }

// RuntimeToTest returns the runtime that must confirm a job's masks, or "" if the job does not depend on one that can be asked.
func RuntimeToTest(inv *device.Inventory, d *device.Device, launch Launch) device.Runtime {
	onlyDraws := launch.API == kit.Vulkan || launch.API == kit.Wgpu
	if s := Of(d); s.CanTestMasks && Maskable(inv, d) && !onlyDraws {
		return s.Runtime
	}
	return ""
}

// Verify returns a mask's devices in the order in which a runtime shows them, or a PreStartFailure if it shows more or fewer.
// view is the machine as it is under the mask's settings.
func Verify(mask Mask, view *device.Inventory, r device.Runtime) ([]*device.Device, error) {
	isShown := func(d *device.Device) bool { return d.Reported(r) && !d.Health.Has(device.FaultHung) }
	shown := kit.SortedBy(r, view.Select(isShown))
	missing := slices.DeleteFunc(device.IDs(mask.Devices), func(id device.ID) bool {
		return slices.Contains(device.IDs(shown), id)
	})
	if len(missing) == 0 && len(shown) == len(mask.Devices) {
		return shown, nil
	}

	probe := view.Probe(r)
	isHung := func(d *device.Device) bool { return d.Health.Has(device.FaultHung) }
	switch {
	case len(missing) == 0:
		missing = device.IDs(mask.Devices)
	case probe.Status == device.OK: // a mask ends at its first bad entry, so the later ones may be healthy
		missing = missing[:1]
	case probe.Status == device.Timeout && !view.Has(isHung):
		// It hung before it came to any GPU, so each of the others would cost one more timeout.
		isOther := func(d *device.Device) bool { return Of(d).Runtime == r && !slices.Contains(missing, d.ID) }
		missing = append(missing, device.IDs(view.Select(isOther))...)
	}
	testFailure := &PreStartFailure{Devices: missing, Text: r.Title() + " cannot be made to show only this GPU"}
	if probe.Status != device.OK {
		testFailure.Text = r.Title() + " does not start: " + probe.Detail
	}
	for _, f := range slices.Backward(view.Findings) { // the worst is first
		if f.Device == missing[0] && f.Severity == device.Error {
			testFailure.Text, testFailure.Fix = f.Text, f.Fix
		}
	}
	return nil, testFailure
}
