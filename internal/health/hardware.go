package health

import (
	"fmt"

	"devctl/internal/device"
)

func memoryErrors(_ *device.Inventory, d *device.Device) verdict {
	v := verdict{code: "memory-errors", severity: device.Error, fix: "when its jobs end, reset it with sudo nvidia-smi --gpu-reset, or reboot; replace it if errors return"}
	switch h := d.Health; {
	case h.RepairFailed:
		v.state, v.text, v.fix = device.Unusable, "remapping a faulty memory row has failed", "have the card replaced"
	case h.ECCUncorrected != nil && *h.ECCUncorrected > 0:
		v.state, v.text = device.Unusable, fmt.Sprintf("%d uncorrected ECC errors since the driver was loaded", *h.ECCUncorrected)
	case h.Recovery != "":
		v.state, v.text = device.Unusable, "the driver asks for a "+h.Recovery
	case h.RepairPending: // work goes on meanwhile
		v.text = "the repair of faulty memory waits for a reset"
	default:
		return verdict{}
	}
	return v
}

// linkDegraded compares a link with what card and slot both offer. An idle
// link slows down, and AMD's also narrows, so neither counts while idle.
func linkDegraded(_ *device.Inventory, d *device.Device) verdict {
	l := d.Link
	v := verdict{code: "link-degraded", severity: device.Warning, fix: "reseat the card and any riser, and check the slot's lane and speed settings in the firmware"}
	const busy = 80
	switch width := min(l.MaxWidth, l.SlotWidth); {
	case d.State == device.Unusable || l.Width == 0:
		return verdict{}
	case l.Width < width && (d.Vendor != device.AMD || l.Gen >= l.MaxGen):
		v.text = fmt.Sprintf("its PCIe link has %d lanes, although card and slot both offer %d", l.Width, width)
	case l.Gen > 0 && l.Gen < l.MaxGen && d.Usage.Percent != nil && *d.Usage.Percent >= busy:
		v.text = fmt.Sprintf("its PCIe link runs at generation %d under load, although card and slot both offer %d", l.Gen, l.MaxGen)
	default:
		return verdict{}
	}
	return v
}
