package stack

import (
	"cmp"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
	"devctl/internal/stack/rocm"
)

// Misfit says why an installed framework cannot use a GPU, and what to do about it.
// Both are "" if it can, if that is not known, or if the framework is not installed.
func Misfit(inv *device.Inventory, name device.Framework, d *device.Device) (why, fix string) {
	f := inv.Installed(name)
	if f.Build == nil || f.Version == "" || !d.Kind.IsGPU() {
		return "", ""
	}
	if fit := FitOf(inv, f, d); fit.IsSure {
		return fit.Why, fit.Fix
	}
	return "", ""
}

// FitOf judges an installed framework against a GPU.
func FitOf(inv *device.Inventory, f device.Installed, d *device.Device) (fit kit.Fit) {
	s, toCPU := Of(d), f.KeptToCPUBy()
	directory := inv.Probe(s.Runtime).Directory
	// Nix gives the programs that it builds the driver's directory, and no others.
	missesDriver := directory != "" && !s.Advice.TorchBringsRuntime && !strings.HasPrefix(f.Path, "/nix/store/")
	switch {
	case f.Vendor == "" && f.SeesGPUs(): // through a plug-in that devctl does not know
	case toCPU != "":
		fit = kit.Misfit(toCPU+"="+f.Overrides[toCPU]+" limits it to the CPU", advice.For(inv).Unset(toCPU))
	case !IsBuiltFor(f, d):
		fit.Why, fit.IsSure = f.Describe(), true
	case f.Flaw != "":
		fit.Why, fit.IsSure = f.Describe()+", but "+f.Flaw, true
	case missesDriver && !f.SeesGPUs():
		fit = kit.Misfit("the driver's library is only in "+directory+", where the installed "+f.Title()+" does not look",
			"add "+directory+" to LD_LIBRARY_PATH")
		fit.Code = device.CodeLibraryPath
	case s.Fit != nil:
		fit = s.Fit(inv, f, d)
	}
	if fit.Why != "" && fit.Fix == "" {
		fit.Fix = Install(inv, f, d)
	}
	return fit
}

// IsBuiltFor reports whether a build is for a device's stack.
func IsBuiltFor(f device.Installed, d *device.Device) bool {
	return f.Vendor.Runtime() != "" && f.Vendor.Runtime() == Of(d).Runtime
}

var installGuides = map[device.Framework]string{
	device.FrameworkTorch:      "pytorch.org/get-started",
	device.FrameworkJAX:        "docs.jax.dev/en/latest/installation.html",
	device.FrameworkTensorFlow: "tensorflow.org/install",
}

// Install says how to get the build of a framework that runs on a device.
func Install(inv *device.Inventory, f device.Installed, d *device.Device) (fix string) {
	if install := Of(d).Install; install != nil {
		fix = install(inv, f, d)
	}
	return cmp.Or(fix, "install a build of "+f.Title()+" for this GPU; "+installGuides[f.Framework]+" says if there is one")
}

// IsBoughtToCompute reports whether a GPU is a reason to want another build of a framework.
// An integrated one, which most CPUs have, is not, unless it is NVIDIA's, an Instinct's or a Ryzen AI Max's.
func IsBoughtToCompute(d *device.Device) bool {
	return d.Kind == device.Discrete || d.Vendor == device.NVIDIA || rocm.IsInstinct(d) || d.Arch == "gfx1151"
}
