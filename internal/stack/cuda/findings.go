package cuda

import (
	"cmp"
	"slices"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

// evidence returns what shows a fault in the device, or in a library that has not described it.
func evidence(inv *device.Inventory, d *device.Device, fault device.Fault) (string, bool) {
	return kit.Evidence(inv, d, fault, kit.Unanswered(d, device.CUDA, device.NVML))
}

func excluded(_ *device.Inventory, d *device.Device) device.Verdict {
	text, found := d.Health.Evidence(device.FaultExcluded)
	if !found {
		return device.Verdict{}
	}
	return device.Broken(device.CodeNoDriver, text, "remove it from NVreg_ExcludedGpus in /etc/modprobe.d and reboot")
}

func prohibited(inv *device.Inventory, d *device.Device) device.Verdict {
	if d.Health.ComputeMode != device.ModeProhibited {
		return device.Verdict{}
	}
	return device.Broken(device.CodeNoPermission,
		"its compute mode is Prohibited, so no program may use it",
		"run "+advice.For(inv).AsAdmin("nvidia-smi -i "+d.PCI.String()+" --compute-mode=DEFAULT"))
}

func driverMismatch(inv *device.Inventory, d *device.Device) device.Verdict {
	nvml := inv.Probe(device.NVML)
	nvmlDiffers := nvml.Fault == device.FaultMismatch
	detail, stopsCUDA := evidence(inv, d, device.FaultMismatch)
	stopsOnlyNVML := !stopsCUDA && nvmlDiffers && d.In(device.NVML)
	if stopsOnlyNVML {
		detail = nvml.Detail
	} else if !stopsCUDA {
		return device.Verdict{}
	}

	library := cmp.Or(nvml.Version, "a different version")
	fix := "reboot to finish the driver's upgrade, or stop all GPU jobs and reload the nvidia modules"
	if !nvmlDiffers {
		cuda := inv.Probe(device.CUDA)
		library = "for CUDA " + cmp.Or(cuda.CUDAVersion, "of another release")
		fix = "programs load " + cmp.Or(cuda.Path, "another libcuda") + "; if that is not the driver's own " +
			"(a cuda/compat directory, an old copy), remove it, or take its directory out of LD_LIBRARY_PATH " +
			"and /etc/ld.so.conf.d and run ldconfig; after a driver upgrade, reboot"
	} else if nvml.Path != "" {
		library += " (" + nvml.Path + ")"
	}
	if place := advice.For(inv); place.HasWindowsDriver() {
		fix = place.RestartDriver("")
	}
	module := cmp.Or(d.DriverVersion, "of an unknown version")
	v := device.Broken(device.CodeDriverMismatch,
		"NVIDIA's driver versions do not match: the kernel module is "+module+", but the library is "+library+"; "+detail, fix)
	if stopsOnlyNVML { // jobs run, although nvidia-smi will not
		v.State = ""
	}
	return v
}

// drivenWithoutCUDA notices the kernel's own drivers, which keep NVIDIA's from a card even when that is installed.
func drivenWithoutCUDA(inv *device.Inventory, d *device.Device) device.Verdict {
	kernelsOwn := []string{"nouveau", "NovaCore", "nova_core", "nova-core", "nvidiafb", "rivafb"}
	if !slices.Contains(kernelsOwn, d.Driver) || !d.State.Usable() {
		return device.Verdict{}
	}
	text := "driven by " + d.Driver + ", which has no CUDA"
	if d.Driver == "nouveau" {
		text += "; Vulkan may still work"
	}
	fix, isPossible := installDriver(inv, d)
	if isPossible {
		fix = "for CUDA, " + fix + "; if it is installed, blacklist this driver in /etc/modprobe.d and rebuild the initramfs"
	}
	return device.Inform(device.CodeNoComputeDriver, text, fix).In(device.CUDA)
}

// leftOutByCUDA objects to a healthy device that NVML knows, that nothing hides, and that CUDA answered without.
// Beside a MIG slice, CUDA shows only some devices by design.
func leftOutByCUDA(inv *device.Inventory, d *device.Device) device.Verdict {
	cuda := inv.Probe(device.CUDA)
	isLeftOut := cuda.Status == device.OK && d.Reported(device.NVML) && !d.In(device.CUDA)
	if !isLeftOut || !d.State.Usable() || inv.HasMIG() || readOrder(inv.Masks).Problem != "" {
		return device.Verdict{}
	}
	text, place := "NVML lists it, but CUDA does not, so no program can compute on it", advice.For(inv)
	if cuda.Path != "" {
		text += " through " + cuda.Path
	}
	return device.Broken(device.CodeCannotCompute, text,
		"look in "+place.Log()+" for errors, then "+place.RestartDriver(restartModules)).In(device.CUDA)
}
