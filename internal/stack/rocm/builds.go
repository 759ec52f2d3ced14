package rocm

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var builds = kit.Builds{Fit: fit, Install: install}

// fit judges a ROCm build by its list of targets, where that is known.
func fit(inv *device.Inventory, f device.Installed, d *device.Device) kit.Fit {
	variable, target := override(f, d)
	setting, unset := variable+"="+f.Overrides[variable], advice.For(inv).Unset(variable)
	if len(f.Archs) > 0 && !hasKernels(f, d.Arch) {
		unset += ", then " + getKernels(inv, f, d)
	}
	switch {
	case d.Arch == "":
		return kit.Fit{}
	case target != "" && generation(target) != generation(d.Arch):
		return kit.Misfit(setting+" makes this "+d.Arch+" run code for "+target+", of another generation", unset)
	case len(f.Archs) == 0, hasKernels(f, cmp.Or(target, d.Arch)):
		return kit.Fit{IsSure: len(f.Archs) > 0}
	case target != "":
		return kit.Misfit(f.Describe()+", with no kernels for "+target+", which "+setting+" asks for", unset)
	}
	return kit.Misfit(f.Describe()+", with no kernels for this card ("+d.Arch+")", getKernels(inv, f, d))
}

// hasKernels ignores the features that may follow a target's name, as in gfx90a:xnack-.
func hasKernels(f device.Installed, target string) bool {
	return slices.ContainsFunc(f.Archs, func(arch string) bool { return strings.HasPrefix(arch+":", target+":") })
}

// override returns the variable that makes ROCm take a card for another, and that target. Both are "" if none does.
func override(f device.Installed, d *device.Device) (variable, target string) {
	variable = device.GFXOverride
	if d.KFDNode != nil && f.Overrides[ownOverride(d)] != "" {
		variable = ownOverride(d)
	}
	var major, minor, step uint
	if _, err := fmt.Sscanf(f.Overrides[variable], "%d.%d.%d", &major, &minor, &step); err != nil {
		return "", ""
	}
	return variable, fmt.Sprintf("gfx%d%x%x", major, minor, step)
}

func ownOverride(d *device.Device) string { return fmt.Sprint(device.GFXOverride, "_", *d.KFDNode) }

// generation is a target without its minor version and step: gfx10 of gfx1031.
func generation(target string) string { return target[:max(0, len(target)-2)] }

// standIn is a target whose code also runs on the other cards of its family.
type standIn struct{ family, target, version string }

// standIns leaves out gfx1103, which is known to hang on the code for gfx1100.
var standIns = []standIn{
	{"gfx90c", "gfx900", "9.0.0"}, {"gfx902", "gfx900", "9.0.0"}, {"gfx101", "gfx1010", "10.1.0"},
	{"gfx103", "gfx1030", "10.3.0"}, {"gfx1101", "gfx1100", "11.0.0"}, {"gfx1102", "gfx1100", "11.0.0"},
}

// torchWheels gives, for each target, a release of ROCm whose wheels of torch have it.
var torchWheels = map[string]string{
	"gfx908": "6.4", "gfx90a": "6.4", "gfx942": "6.4", "gfx1030": "6.4", "gfx1100": "6.4", "gfx1101": "6.4",
	"gfx1200": "6.4", "gfx1201": "6.4", "gfx950": "7.0", "gfx1150": "7.1", "gfx1151": "7.1",
}

// getKernels is the fix for a card that the installed ROCm build has no kernels for.
func getKernels(inv *device.Inventory, f device.Installed, d *device.Device) string {
	for _, s := range standIns {
		if strings.HasPrefix(d.Arch, s.family) && hasKernels(f, s.target) {
			return useStandIn(inv, d, s)
		}
	}
	return install(inv, f, d)
}

// useStandIn leaves the machine's other sorts of card as they are, which the plain variable would break.
func useStandIn(inv *device.Inventory, d *device.Device, s standIn) string {
	variable := device.GFXOverride
	isOtherType := func(other *device.Device) bool {
		isAlike := other.Arch == s.target || strings.HasPrefix(other.Arch, s.family)
		return other.KFDNode != nil && other.Kind == device.Discrete && !isAlike
	}
	if d.KFDNode != nil && inv.Has(isOtherType) {
		variable = ownOverride(d)
	}
	return "set " + variable + "=" + s.version + ", so that it runs the code for " + s.target
}

func install(inv *device.Inventory, f device.Installed, d *device.Device) string {
	switch release := torchWheels[d.Arch]; {
	case generation(d.Arch) == "gfx7", generation(d.Arch) == "gfx8":
		return "none of " + f.Title() + "'s current builds has kernels for a card this old; " +
			"use the CPU, or a program that runs on Vulkan"
	case release != "" && f.Framework == device.FrameworkTorch && inv.OS == "linux":
		return kit.TorchWheel("rocm"+release).InstallFor(inv, f, device.AMD)
	}
	return "install a ROCm build of " + f.Title() + " for " + cmp.Or(d.Arch, "this GPU") +
		"; rocm.docs.amd.com says which releases have one"
}
