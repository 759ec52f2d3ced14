package cuda

import (
	"fmt"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

func fabricNotReady(inv *device.Inventory, d *device.Device) device.Verdict {
	text, found := evidence(inv, d, device.FaultFabric)
	if !found {
		return device.Verdict{}
	}
	return device.Broken(device.CodeFabricNotReady, "the NVLink fabric is not ready: "+text, checkFabricManager(inv, d))
}

// drained is a state that only nvmlDeviceModifyDrainState sets, says nvml.h.
func drained(inv *device.Inventory, d *device.Device) device.Verdict {
	text, found := d.Health.Evidence(device.FaultDrained)
	if !found {
		return device.Verdict{}
	}
	v := device.Warn(device.CodeDrained, text,
		"when it should work again, run "+advice.For(inv).AsAdmin("nvidia-smi drain -p "+d.PCI.String()+" -m 0"))
	v.State = device.Unusable
	return v
}

// unrepairable is a flag that is 0 on a healthy card, says DCGM's DCGM_FI_DEV_MEMORY_UNREPAIRABLE.
func unrepairable(_ *device.Inventory, d *device.Device) device.Verdict {
	if !d.Health.Unrepairable {
		return device.Verdict{}
	}
	return device.Broken(device.CodeMemoryErrors, "it has faulty memory that cannot be repaired", kit.Replace)
}

// unitRepairs follow the retirement of a unit (Xid 160 or 156 in the driver's nverror.h). The public
// nvidia-smi -q reports of healthy H100, B200, L40S and RTX 4080 cards all have none pending.
func unitRepairs(inv *device.Inventory, d *device.Device) device.Verdict {
	unit := "a memory channel"
	switch h := &d.Health; {
	case h.TPCRepairPending:
		unit = "a cluster of multiprocessors (TPC)"
	case !h.ChannelRepairPending:
		return device.Verdict{}
	}
	return device.Impaired(device.CodeMemoryErrors, "the repair of "+unit+" waits for a reset", howToReset(inv, d))
}

// corruptInfoROM is a warning, as in nvidia-smi, since jobs still run. A healthy card's checksums hold, says nvml.h.
func corruptInfoROM(_ *device.Inventory, d *device.Device) device.Verdict {
	if !d.Health.InfoROMCorrupt {
		return device.Verdict{}
	}
	return device.Warn(device.CodeInfoROM, "its InfoROM, which records memory errors and repairs, is corrupt",
		"power the machine off and on; if it stays corrupt, have the card reflashed or replaced")
}

func atTemperature(d *device.Device) string {
	if d.Usage.Celsius == nil {
		return ""
	}
	return fmt.Sprintf(" at %.0f °C", *d.Usage.Celsius)
}

const checkCooling = "check its cooling, and the temperature of the room"

func overheated(_ *device.Inventory, d *device.Device) device.Verdict {
	if d.Health.Slowdown != device.SlowedByHeat {
		return device.Verdict{}
	}
	return device.Impaired(device.CodeOverheating,
		"it is in hardware thermal slowdown"+atTemperature(d)+", which cuts its clocks by half or more", checkCooling)
}

func powerBrake(_ *device.Inventory, d *device.Device) device.Verdict {
	fix := "check the power supplies, and a server's event log"
	switch {
	case !d.Health.PowerBrake && d.Health.Slowdown != device.SlowedByPowerBrake:
		return device.Verdict{}
	case d.IsBuiltIn():
		fix = "connect the computer's own charger; if that does not help, update its firmware or have it serviced"
	case !d.IsModule():
		fix = "check the power supplies and the card's power cables, and a server's event log"
	}
	return device.Impaired(device.CodeThrottled,
		"the system has applied its power brake, which cuts its clocks by half or more", fix)
}

func slowedDown(_ *device.Inventory, d *device.Device) device.Verdict {
	const inspect = "run nvidia-smi -q -d PERFORMANCE,TEMPERATURE,POWER under load, and check its cooling and power supply"
	switch h := &d.Health; {
	case h.Slowdown == device.SlowedByHardware:
		return device.Warn(device.CodeThrottled,
			"it is in hardware slowdown"+atTemperature(d)+", for heat or power", inspect)
	case h.Slowdown == device.SlowedByDriver: // as most laptops are under load
		return device.Inform(device.CodeThrottled, "the driver lowers its clocks to keep it cool"+atTemperature(d),
			"for full speed, "+checkCooling)
	case h.Slowdown == "" && h.SlowdownSeconds > 0:
		return device.Inform(device.CodeThrottled, fmt.Sprintf(
			"it has spent %d s in hardware slowdown since the driver was loaded, but is not now", h.SlowdownSeconds), inspect)
	}
	return device.Verdict{}
}

func noSlices(inv *device.Inventory, d *device.Device) device.Verdict {
	hasSlice := slices.ContainsFunc(d.Partitions, func(p device.Device) bool { return p.Partition == device.MIGSlice })
	if !d.MIG || hasSlice || !d.NVMLHasRead(device.TheMIGSlices) {
		return device.Verdict{}
	}
	gpu, place := "-i "+d.PCI.String(), advice.For(inv)
	fix := "create slices with " + place.AsAdmin("nvidia-smi mig "+gpu+" -cgi PROFILE -C") +
		" (-lgip lists the profiles), or turn MIG off with " + place.AsAdmin("nvidia-smi "+gpu+" -mig 0")
	if place == advice.Container {
		fix = "start the container with a slice; if there is none, " + fix
	}
	return device.Warn(device.CodeNoSlices, "MIG mode is on, but there is no slice here for a job to run on", fix)
}

func unlicensed(inv *device.Inventory, d *device.Device) device.Verdict {
	if !d.Health.Unlicensed {
		return device.Verdict{}
	}
	fix := "put a client token in /etc/nvidia/ClientConfigToken and run sudo systemctl restart nvidia-gridd; " +
		"journalctl -u nvidia-gridd says why it gets no licence"
	if advice.For(inv).HasWindowsDriver() {
		fix = `put a client token in C:\Program Files\NVIDIA Corporation\vGPU Licensing\ClientConfigToken, and restart Windows`
	}
	return device.Impaired(device.CodeUnlicensed, "this vGPU has no licence, so the driver slows it down after a grace period", fix)
}
