package stack

import "devctl/internal/device"

// Owner returns the vendor whose cards cuda:N means: the one chosen by the
// user, else that of the installed torch, else whose kernel driver has a GPU.
func Owner(inv *device.Inventory, chosen device.Vendor) device.Vendor {
	switch {
	case chosen.SharesCUDAName():
		return chosen
	case inv.CUDAOwner.SharesCUDAName():
		return inv.CUDAOwner
	case inv.Torch != nil && inv.Torch.Vendor.SharesCUDAName():
		return inv.Torch.Vendor
	case !Drives(inv, device.NVIDIA) && Drives(inv, device.AMD):
		return device.AMD
	}
	return device.NVIDIA
}

// IsOwnerGuessed reports whether both NVIDIA and AMD have a compute GPU, and nothing says whose cuda:N means.
func IsOwnerGuessed(inv *device.Inventory, chosen device.Vendor) bool {
	torchSays := inv.Torch != nil && inv.Torch.Vendor.SharesCUDAName()
	if chosen.SharesCUDAName() || inv.CUDAOwner.SharesCUDAName() || torchSays {
		return false
	}
	return Drives(inv, device.NVIDIA) && Drives(inv, device.AMD)
}

// Drives reports whether a vendor's compute driver has a GPU here, visible or not.
func Drives(inv *device.Inventory, vendor device.Vendor) bool {
	s := ofRuntime(vendor.Runtime())
	return inv.Has(func(d *device.Device) bool {
		switch {
		case d.Vendor != vendor:
			return false
		case d.In(s.Runtime), d.MaskedBy != "":
			return true
		}
		return s.Drives != nil && s.Drives(d)
	})
}

// Foreign reports whether the owner would read a vendor's cuda:N as one of its own cards.
func Foreign(inv *device.Inventory, vendor, chosen device.Vendor) bool {
	owner := Owner(inv, chosen)
	ownerHasCards := owner == inv.CUDAOwner || Drives(inv, owner)
	return vendor.SharesCUDAName() && vendor != owner && ownerHasCards
}
