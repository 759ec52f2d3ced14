package cuda

import (
	"cmp"
	"fmt"

	"devctl/internal/advice"
	"devctl/internal/compare"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var rules = kit.Rules{
	Causes: []device.Rule{excluded, prohibited, driverMismatch, fabricNotReady, drained, unrepairable},
	Remarks: []device.Rule{
		drivenWithoutCUDA, leftOutByCUDA, overheated, powerBrake, slowedDown, unitRepairs, corruptInfoROM, noSlices,
		unlicensed, linksDown, linkErrors, fabricUnhealthy, domainNeedsRecovery, sparesNearlySpent,
	},
	Advice: fixes,
}

const restartModules = "reload the nvidia modules (after a suspend, nvidia_uvm is enough)"

var fixes = kit.Advice{
	LoadDriver: loadDriver, WrongDriver: wrongModule,
	InstallRuntime: installRuntime,
	RemoveStub: "remove the CUDA toolkit's stubs directory from LD_LIBRARY_PATH and /etc/ld.so.conf.d; " +
		"if it is in neither, install the driver's own libraries",
	Restart:         restartModules,
	ContainerOption: "--gpus all",
	ListNodes:       "ls -l /dev/nvidia* /dev/dri",
	CreateNode:      "on the host, run sudo nvidia-modprobe -u -c 0",
	Reset:           "nvidia-smi --gpu-reset -i",
	Set: map[string]string{
		compare.PowerLimit: "nvidia-smi -i %s -pl %s",
		compare.ECCMode:    "nvidia-smi -i %[1]s -e 1",
	},
}

func howToReset(inv *device.Inventory, d *device.Device) string {
	return kit.HowToReset(inv, d, fixes.Reset)
}

func installRuntime(place advice.Place) string {
	switch place {
	case advice.Container:
		return "start the container with --gpus all and NVIDIA_DRIVER_CAPABILITIES=compute,utility"
	case advice.Windows, advice.WSL:
		return "install NVIDIA's driver for Windows"
	}
	return "install the driver's libraries, libcuda and libnvidia-ml"
}

// firstBlackwellBranch is the first branch of the driver that runs all of Blackwell's first cards.
const firstBlackwellBranch = 570

// lastBranch is the last branch of the driver that runs a card, or 0 if the newest does.
func lastBranch(c capability) int {
	switch {
	case c.isBefore(kepler):
		return 390
	case c.isBefore(maxwell):
		return 470
	case c.isBefore(turing):
		return 580
	}
	return 0
}

// excludes reports whether the driver that one card needs would stop another, or take it years back.
func excludes(needy, other *device.Device) bool {
	if other.Vendor != device.NVIDIA || !other.Kind.IsGPU() || other.Reserved() {
		return false
	}
	own, theirs := capabilityOf(needy), capabilityOf(other)
	switch {
	case own.isBefore(maxwell):
		return theirs != 0 && lastBranch(theirs) != lastBranch(own) && theirs > own
	case own.isBefore(turing):
		return theirs >= blackwell
	}
	return own >= blackwell && theirs.isBefore(turing) && other.Driver == "nvidia"
}

// installDriver is the fix for a card that needs another driver. A machine runs only one.
func installDriver(inv *device.Inventory, d *device.Device) (fix string, isPossible bool) {
	if other := inv.Find(func(other *device.Device) bool { return excludes(d, other) }); other != nil {
		return "to compute on it, move it to another machine: the driver for it does not suit the " + other.Name, false
	}
	return "install " + driverFor(d) + " and reboot", true
}

// driverFor names a driver that runs a card.
func driverFor(d *device.Device) string {
	switch c := capabilityOf(d); {
	case lastBranch(c) != 0:
		return fmt.Sprintf("NVIDIA's driver %d with the proprietary kernel module (no later one runs this card)",
			lastBranch(c))
	case c >= blackwell:
		return fmt.Sprintf("NVIDIA's driver %d or later with the open kernel module (nvidia-open)",
			firstBlackwellBranch)
	}
	return "NVIDIA's driver"
}

func loadDriver(d *device.Device) string {
	if d.Health.ModuleVersion != "" {
		return "the nvidia module is loaded and did not take it; see why in: sudo dmesg | grep NVRM"
	}
	return "install " + driverFor(d) + " and run sudo modprobe nvidia; " +
		"if it is installed, dmesg says why it did not load (Secure Boot, a new kernel)"
}

// wrongModule notices a loaded kernel module that cannot run the card.
func wrongModule(inv *device.Inventory, d *device.Device) device.Verdict {
	c, module := capabilityOf(d), d.Health.Module
	version := cmp.Or(d.Health.ModuleVersion, d.DriverVersion)
	branch, last := major(version), lastBranch(c)
	isLeftOut := d.Unbound || d.Health.Has(device.FaultLost)
	fix, isPossible := installDriver(inv, d)
	var text string
	switch {
	case d.Unbound && last != 0 && !isPossible: // such as a server's old display card
		v := device.Inform(device.CodeWrongModule, "it is too old for the driver that the newer cards need", fix)
		v.State = device.Unusable
		return v
	case c >= blackwell && module == device.ProprietaryModule:
		text = "the proprietary nvidia module is loaded, and only the open one runs this card"
	case !isLeftOut:
		return device.Verdict{}
	case last != 0 && branch > last:
		text = "driver " + version + " is loaded, which no longer runs this card"
	case last != 0 && module == device.OpenModule:
		text = "the open nvidia module is loaded, and only the proprietary one runs this card"
	case c >= blackwell && branch != 0 && branch < firstBlackwellBranch:
		text = "driver " + version + " is loaded, which is older than this card"
	default:
		return device.Verdict{}
	}
	return device.Broken(device.CodeWrongModule, text, fix)
}
