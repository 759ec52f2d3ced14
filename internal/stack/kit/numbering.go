package kit

import (
	"slices"

	"devctl/internal/device"
)

// Numbering is an inventory while the stacks give its devices their numbers, and their result.
// They leave states alone: what a mask hides is noted in MaskedBy.
type Numbering struct {
	*device.Inventory
	// Problems are the masks that do not do what their authors can have meant.
	Problems []Problem
	// MaybeMasked holds the devices that their MaskedBy may or may not hide.
	MaybeMasked map[device.ID]bool
}

// Problem is what is wrong with one mask.
type Problem struct {
	Variable string
	Text     string // names the offending entry and its effect
	Fix      string // if the usual one does not fit
}

// Complain records the problem of a reading, if it has one.
func (n *Numbering) Complain(variable string, r Reading) {
	if r.Problem != "" {
		n.Problems = append(n.Problems, Problem{variable, r.Problem, r.Fix})
	}
}

// Ambiguity notes that a variable hides some devices, and that nothing says whether d is one.
func (n *Numbering) Ambiguity(d *device.Device, variable string) {
	if IsOffered(d) {
		d.MaskedBy = variable
		n.MaybeMasked[d.ID] = true
	}
}

// IsOffered reports whether a device is healthy, and no mask is known to hide it.
func IsOffered(d *device.Device) bool { return d.State.Usable() && d.MaskedBy == "" }

// Hide takes a device out of one runtime, because of a variable if one is given.
func Hide(d *device.Device, r device.Runtime, variable string) {
	delete(d.Runtimes, r)
	if IsOffered(d) {
		d.MaskedBy = variable
	}
}

// ApplyOrder numbers the units that the masks leave visible, and hides the others. Where
// the runtime has answered, its report stands. hiddenBy names the variable that hides a unit.
func (n *Numbering) ApplyOrder(r device.Runtime, units, visible []*device.Device, hiddenBy func(*device.Device) string) {
	answered := n.Probe(r).Status == device.OK
	for _, d := range units {
		index := slices.Index(visible, d)
		switch expected := index >= 0; {
		case d.Reported(r) && !expected:
			continue
		case !expected:
			Hide(d, r, hiddenBy(d))
		case answered && !d.Reported(r):
			Hide(d, r, "")
		default:
			Derive(d, r, index)
		}
	}
}

// Derive records the index that a runtime's rules give. A reported one stands, and a difference is noted.
func Derive(d *device.Device, r device.Runtime, index int) {
	n := d.Runtimes[r]
	switch {
	case n.Basis != device.Reported:
		n.Index, n.Basis = &index, device.Derived
	case *n.Index != index:
		n.Expected = &index
	}
	d.SetNumber(r, n)
}

// SetMaskEntry records how the runtime's outermost mask names a device that the runtime reaches.
func SetMaskEntry(d *device.Device, r device.Runtime, entry string) {
	if n, ok := d.Runtimes[r]; ok {
		n.MaskEntry = entry
		d.SetNumber(r, n)
	}
}

// Units returns what a runtime would list before masks, in the inventory's order, which is by PCI address.
func Units(inv *device.Inventory, r device.Runtime) []*device.Device {
	return inv.Select(func(d *device.Device) bool { return d.In(r) && !d.Split() && !d.NotPassedIn() })
}

// InOrder returns the devices that have a number in a runtime, by that number.
func InOrder(inv *device.Inventory, r device.Runtime) []*device.Device {
	return SortedBy(r, inv.Select(func(d *device.Device) bool { return d.Runtimes[r].Index != nil }))
}

// UUIDs returns each device's UUID, or "" for one that has none.
func UUIDs(devices []*device.Device) []string {
	uuids := make([]string, len(devices))
	for i, d := range devices {
		uuids[i] = d.UUID
	}
	return uuids
}

// Every reports whether all of the devices pass a test.
func Every(devices []*device.Device, pass func(*device.Device) bool) bool {
	return !slices.ContainsFunc(devices, func(d *device.Device) bool { return !pass(d) })
}

// AdapterOf returns the preferred driver's view of a device, or the zero value.
func AdapterOf(d *device.Device, r device.Runtime) device.Adapter {
	if all := d.Runtimes[r].Adapters; len(all) > 0 {
		return all[0]
	}
	return device.Adapter{}
}

// SetNames gives a device the torch and DLPack names that share an index.
func SetNames(d *device.Device, torch device.TorchType, dlpack device.DLPackType, index int) {
	d.Names.Torch = device.TorchName{Type: torch, Index: index}
	d.Names.DLPack = device.DLPackName{Type: dlpack, Index: index}
}
