package health

import "devctl/internal/device"

// acceleratorCauses are the reasons why an accelerator may be unusable.
var acceleratorCauses = []device.Rule{
	passthrough, acceleratorWithoutDriver, lost, mildIfBuiltIn(notInContainer), mildIfBuiltIn(noPermission), unseen,
}

// acceleratorWithoutDriver is no fault: most laptops have an NPU that nobody has set up.
func acceleratorWithoutDriver(_ *device.Inventory, d *device.Device) device.Verdict {
	if !d.Unbound {
		return device.Verdict{}
	}
	v := device.Inform(device.CodeNoDriver, "no kernel driver is bound to it", "to use it, install its vendor's driver")
	v.State = device.Unusable
	return v
}

// mildIfBuiltIn makes a rule's finding information for an NPU that came with the processor, and was not asked for.
func mildIfBuiltIn(rule device.Rule) device.Rule {
	return func(inv *device.Inventory, d *device.Device) device.Verdict {
		v := rule(inv, d)
		if v.Code != "" && d.Memory.Unified {
			v.Severity = device.Info
		}
		return v
	}
}
