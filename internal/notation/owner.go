package notation

import (
	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

// NVIDIA's and AMD's cards are both cuda:N, each to its own build of torch.
// One vendor owns the name in a run, and the other is its rival.

// apiFor returns the API that a type's names count in, given the owner.
func (s *nameType) apiFor(owner device.Vendor) device.DLPackType {
	if s.dependsOnOwner {
		return apiOfVendor(owner)
	}
	return s.api
}

// apiOf returns the API that n counts in. It looks at the machine only if the owner decides that.
func (t *Translator) apiOf(n Name) (device.DLPackType, error) {
	if !n.dependsOnOwner || t.Vendor.SharesCUDAName() {
		return n.apiFor(t.Vendor), nil
	}
	ix, err := t.indexFor(device.Need{Detail: device.DetailOwner})
	if err != nil {
		return 0, err
	}
	t.basis.owner = true
	if t.Resolve == Always { // the name has been found, so its device decides
		return n.apiFor(ix.listing(Torch).owner), nil
	}
	return n.apiFor(ix.owner), nil
}

// frameworkVendor is the vendor whose GPUs a name without a vendor means: the only one that has any, or cuda:N's owner.
func (ix *Index) frameworkVendor() device.Vendor {
	computes := func(d *device.Device) bool { return d.Vendor.SharesCUDAName() && d.In(d.Vendor.Runtime()) }
	ownerStands := ix.owner == ix.chosen || ix.inv.CUDAOwner != "" || stack.Drives(ix.inv, ix.owner)
	if other := ix.inv.Find(computes); other != nil && !ownerStands {
		return other.Vendor
	}
	return ix.owner
}

// checkOwner refuses to write n, which is a device of that vendor, as a cuda:N that would read back as another GPU.
// That can happen only where both vendors have one.
func (t *Translator) checkOwner(n Name, vendor device.Vendor) error {
	if vendor == t.Vendor {
		return nil
	}
	ix, err := t.indexFor(device.Need{Detail: device.DetailOwner})
	if err != nil {
		return err
	}
	if vendor == ix.owner {
		t.basis.owner = true
		return nil
	}
	ownerHasGPUs, vendorHasGPUs := stack.Foreign(ix.inv, vendor, ix.chosen), stack.Drives(ix.inv, vendor)
	if ownerHasGPUs && vendorHasGPUs {
		return rivalError(n.String(), vendor, ix.owner, Torch)
	}
	if ownerHasGPUs || vendorHasGPUs {
		t.basis.otherVendor = vendor
	}
	return nil
}

// rivalError refuses a name, in Torch or TensorFlow, that the owner would read as one of its own cards.
func rivalError(subject string, vendor, owner device.Vendor, to *Notation) error {
	name, program := "cuda:N", "torch"
	if to == TensorFlow {
		name, program = "/GPU:N", "TensorFlow"
	}
	next := "pass --vendor " + string(vendor) + " if the name is for a " + program + " built for " + vendor.Title()
	return hint.Errorf(next, "%s is an %s device, but here %s means %s's cards", subject, vendor.Title(), name, owner.Title())
}
