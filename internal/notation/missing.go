package notation

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
)

const seeList = `"devctl list" shows every device with its names`

// seeNames says how to see each device's name in a notation, which the usual table may lack.
func seeNames(t *Notation) string {
	if t.Base() == Torch {
		return seeList
	}
	return `"devctl list --fields name,` + t.Name + `" shows which devices have one`
}

// whyUnasked says what became of asking a runtime, or gives "" if it answered.
func whyUnasked(inv *device.Inventory, r device.Runtime) string {
	switch status := inv.Probe(r).Status; {
	case r == "" || status == device.OK:
		return ""
	case status == device.Skipped:
		return r.Title() + " was not loaded; run devctl on the machine itself with --probe all"
	default:
		return "the " + r.Title() + " probe's status is " + string(status)
	}
}

// noDeviceError is a name that no device is known to have. Its text is made only when it is asked for.
type noDeviceError struct {
	*listing
	name Name
}

func (e *noDeviceError) Error() string {
	if unsure := e.findAmbiguity(); unsure != nil {
		return "which device " + e.name.String() + " means cannot be determined here: " + unsure.why
	}
	const most = 16
	t := e.name.Notation.Base()
	var names []string
	for d := range e.inv.All() {
		if n, err := e.NameOf(d, t); err == nil && !slices.Contains(names, n.String()) {
			names = append(names, n.String())
		}
		if len(names) > most {
			names[most] = "…"
			break
		}
	}
	missing := "no device " + e.name.String() + " on this machine, "
	if len(names) == 0 {
		return missing + "where devctl finds no device with a name in the notation " + t.Name
	}
	return missing + "which has " + strings.Join(names, ", ")
}

func (e *noDeviceError) Hint() string {
	if unsure := e.findAmbiguity(); unsure != nil {
		return unsure.next
	}
	isCalledSo := func(d *device.Device) bool { return keyOf(e.printed[d]) == keyOf(e.name) }
	if rival := e.inv.Find(isCalledSo); rival != nil && e.name.nameType == torchCUDA {
		return "cuda:N means " + e.owner.Title() + "'s cards here; " +
			"for " + rival.Label() + " pass --vendor " + string(rival.Vendor)
	}
	return seeNames(e.name.Notation)
}

// findAmbiguity returns the reason why a device may have the name all the same, or nil.
func (e *noDeviceError) findAmbiguity() *ambiguity {
	if unsure := cmp.Or(e.name.ambiguity, e.unsureNames[e.name.nameType]); unsure != nil {
		return unsure
	}
	n := e.name
	runtime := cmp.Or(n.Notation.runtime, apis[n.apiFor(e.owner)].vendor.Runtime())
	if n.Notation == Wgpu {
		runtime = e.inv.WgpuRuntime()
	}
	mayHaveName := func(d *device.Device) bool {
		_, isNumbered := d.Index(runtime)
		isOtherKind := n.Notation == Wgpu && string(d.Kind) != n.typ
		mayBeServed := runtime.Vendor() == "" || runtime.Vendor() == d.Vendor
		mayBeIn := d.In(runtime) || d.State == device.Unknown && mayBeServed
		return d.Kind.IsGPU() && mayBeIn && !isNumbered && !isOtherKind
	}
	d := e.inv.Find(mayHaveName)
	if runtime == "" || d == nil {
		return nil
	}
	why := runtime.Title() + "'s number for " + d.Label() + " is not known"
	return &ambiguity{why, cmp.Or(whyUnasked(e.inv, runtime), useFixedName)}
}

// noNameError is a device that has no name in a notation.
type noNameError struct {
	inv     *device.Inventory
	device  *device.Device
	to      *Notation
	asked   Name   // what the user called the device, if anything
	because string // why the name that it has is refused, if it has one
}

func (e *noNameError) Error() string {
	subject := e.device.Label()
	if e.asked.Known() {
		subject = e.asked.String() + " is " + subject + ", which"
	}
	if e.because != "" {
		return subject + " has no " + e.to.Name + " name of its own: " + e.because
	}
	return subject + " has no " + e.to.Name + " name here"
}

func (e *noNameError) Hint() string {
	finding := slices.IndexFunc(e.inv.Findings, func(f device.Finding) bool { return f.Device == e.device.ID })
	switch {
	case e.because != "":
		return seeNames(e.to)
	case finding >= 0:
		return e.inv.Findings[finding].Text
	case e.inv.HasMIG() && e.device.Vendor == device.NVIDIA && !e.device.MIG && e.to.Via(e.inv, e.device) == device.CUDA:
		return `CUDA shows only some devices beside a MIG slice; name its UUID in CUDA_VISIBLE_DEVICES, or let "devctl best" do so`
	case e.device.Split():
		return "it is partitioned; " + seeNames(e.to)
	}
	return cmp.Or(whyUnasked(e.inv, e.to.Via(e.inv, e.device)), seeNames(e.to))
}
