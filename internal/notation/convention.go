package notation

import (
	"cmp"

	"devctl/internal/device"
)

// reading is a device as convention sees it: the nth GPU of a kind, behind one maker's API.
type reading struct {
	api   *dlType
	kind  device.Kind
	index int64
}

// conventional reads a torch, DLPack or wgpu name without a machine: cuda:N
// and xpu:N are DiscreteGpu(N), and mps is IntegratedGpu(0).
func (t *Translator) conventional(n Name) (r reading, ok bool) {
	r.index = n.id()
	if n.Notation.Base() == Wgpu {
		r.kind = device.Kind(n.Type)
		maker := cmp.Or(t.Vendor, device.NVIDIA)
		if r.kind == device.Integrated {
			maker = cmp.Or(t.Vendor, device.Apple)
		} else if r.kind != device.Discrete || maker == device.Apple {
			return r, false
		}
		r.api = findDLType(func(row *dlType) bool { return row.vendor == maker && !row.memory })
	} else {
		r.api, _ = dlTypeOf(n, func() (device.Vendor, error) { return device.NVIDIA, nil }) // either owner reads alike
		if r.kind = device.Discrete; r.api.vendor == device.Apple {
			r.kind = device.Integrated
		}
	}
	return r, r.api.vendor.Runtime() != "" && (r.api.vendor != device.Apple || r.index == 0)
}

// fallBack gives the conventional reading, if there is one and the machine
// has no GPU that either side could mean.
func (t *Translator) fallBack(n Name, to *Notation) (out Name, ok bool, err error) {
	r, ok := t.conventional(n)
	if !ok {
		return Name{}, false, nil
	}
	if t.Resolve != Never {
		inv, err := t.Look(n.Need() | to.Need())
		if err != nil || inv.Has(r.couldMean) {
			return Name{}, false, err
		}
		t.Assumed = true
	}
	switch {
	case to == Wgpu:
		return Name{Type: string(r.kind), Index: r.index}, true, nil
	case to == DLPack:
		return r.api.named(r.index), true, nil
	case r.api.vendor == device.Apple:
		return Name{Type: r.api.torch, Index: NoIndex}, true, nil
	}
	return Name{Type: r.api.torch, Index: r.index}, true, nil
}

func (r reading) couldMean(d *device.Device) bool {
	ofAPI := d.Vendor == r.api.vendor || d.Vendor.SharesCUDAName() && r.api.vendor.SharesCUDAName() ||
		d.In(r.api.vendor.Runtime())
	return d.Kind.IsGPU() && (ofAPI || d.Kind == r.kind || d.Kind == device.Other)
}
