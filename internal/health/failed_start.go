package health

import "devctl/internal/device"

// withFailedStart adds the kernel log's reason to a rule's verdict on a card that does not answer.
func withFailedStart(rule device.Rule) device.Rule {
	return func(inv *device.Inventory, d *device.Device) device.Verdict {
		v := rule(inv, d)
		if v.Code == "" {
			return v
		}
		if fix := fixFailedStart(d); fix != "" {
			v.Text, v.Fix = v.Text+"; "+d.Health.FailedStart.Describe(), fix
		}
		return v
	}
}

// fixFailedStart gives "" if the log has no reason, or one that the card has since got past.
func fixFailedStart(d *device.Device) string {
	effect, hasStarted := d.Health.FailedStart.Effect, d.Memory.Total != nil
	switch {
	case effect == device.LogNoPower:
		return "reboot; if it recurs, update the computer's firmware, or boot with pcie_port_pm=off"
	case hasStarted:
		return ""
	case effect == device.LogNoFirmware:
		return "install or update the package that has that file (linux-firmware, or the driver's own), " +
			"rebuild the initramfs and reboot"
	case effect == device.LogNotStarted:
		return "read dmesg before that line; try another release of the driver or kernel, " +
			"and Above 4G Decoding in the firmware; if it used to work, " + linkFix(d)
	case !d.Unbound:
		return ""
	case effect == device.LogOldKernel:
		return "install a newer kernel, or boot with the force_probe option that dmesg names"
	case effect == device.LogUnsignedModule && d.Health.ModuleVersion == "":
		return "if the card's driver is installed, enrol its key with sudo mokutil --import, " +
			"or turn Secure Boot off, and reboot; if it is not, install it first"
	}
	return ""
}
