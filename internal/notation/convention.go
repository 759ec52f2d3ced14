package notation

import (
	"cmp"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// convention reads a name without a machine, as the nth GPU of a kind behind one
// vendor's API: cuda:N and xpu:N are DiscreteGpu(N), and mps is IntegratedGpu(0).
type convention struct {
	api  device.DLPackType
	kind device.Kind
}

// conventionOf takes, for a wgpu name, the vendor that the user chose, or else the likeliest for the kind.
func (t *Translator) conventionOf(n Name, api device.DLPackType) convention {
	switch {
	case n.nameType == wgpuIntegrated:
		return convention{apiOfVendor(cmp.Or(t.Vendor, device.Apple)), device.Integrated}
	case n.nameType == wgpuDiscrete && t.Vendor != device.Apple:
		return convention{apiOfVendor(cmp.Or(t.Vendor, device.NVIDIA)), device.Discrete}
	case api == device.DLMetal:
		return convention{api, device.Integrated}
	}
	return convention{api, device.Discrete}
}

// assume gives the conventional reading of a name that counts in an API. It gives
// no name if there is none, or if the machine has a GPU that either side could mean.
func (t *Translator) assume(n Name, api device.DLPackType, to *Notation) (Name, error) {
	c := t.conventionOf(n, api)
	vendor, into := apis[c.api].vendor, typeOfAPI(to.nameTypes, c.api)
	if n.isCPU() {
		return into.at(NoIndex), nil
	}
	if to == Wgpu {
		into = wgpuTypeOf(c.kind)
	}
	isCovered := vendor.Runtime() != "" && (vendor != device.Apple || n.id() == 0)
	if !isCovered || into == nil || n.ambiguity != nil || t.Resolve == Always {
		return Name{}, nil
	}
	if t.Resolve != Never {
		ix, err := t.indexFor(n.Need().With(to.Need()))
		if err != nil || ix.inv.Has(c.couldMean) {
			return Name{}, err
		}
		// Elsewhere an integrated GPU is far more likely to be Intel's or AMD's.
		guessesApple := n.nameType == wgpuIntegrated && t.Vendor == ""
		if guessesApple && ix.inv.OS != "darwin" {
			return Name{}, hint.Errorf("pass --vendor apple for mps or --vendor intel for xpu:N; "+
				"with --resolve=never it is Apple's on every machine",
				"this machine has no integrated GPU, so devctl cannot tell which vendor %s belongs to", n)
		}
		t.basis.convention = true
	}
	switch {
	case to == Torch && vendor == device.Apple:
		return into.at(NoIndex), nil
	case into == torchCUDA && n.Notation != Wgpu: // a wgpu name has no vendor of its own
		return into.at(n.id()), t.checkOwner(n, vendor)
	}
	return into.at(n.id()), nil
}

func (c convention) couldMean(d *device.Device) bool {
	vendor := apis[c.api].vendor
	switch {
	case !d.Kind.IsGPU():
		return false
	case d.Kind == c.kind, d.Kind == device.Other, d.Vendor == vendor, d.In(vendor.Runtime()):
		return true
	}
	return d.Vendor.SharesCUDAName() && vendor.SharesCUDAName()
}
