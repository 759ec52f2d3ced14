package kit

import (
	"cmp"
	"path"
	"strings"

	"devctl/internal/advice"
	"devctl/internal/device"
)

// Builds is what a stack knows of the frameworks that are built for it.
type Builds struct {
	// Fit judges a framework that is built for this stack against one of its devices.
	Fit func(*device.Inventory, device.Installed, *device.Device) Fit
	// Install says how to get a build that runs on the device, or gives "" if it knows none.
	Install func(*device.Inventory, device.Installed, *device.Device) string
}

// Fit is whether a build runs on a device. The zero value says that this is not known.
type Fit struct {
	Why string // why it does not, or may not; "" if nothing speaks against it
	Fix string // "" if that is to install the right build
	// IsSure is set if it surely runs, or with Why, surely does not.
	IsSure bool
	Code   device.Code // for a cause that is not the build's
}

// Misfit is the fit of a build that surely does not run.
func Misfit(why, fix string) Fit { return Fit{Why: why, Fix: fix, IsSure: true} }

// Package is a build as the installers name it.
type Package struct {
	Pip   string // a requirement, such as jax[cuda12]
	Index string // where it is, if not on PyPI
	Conda string // conda-forge's specs, quoted; "" if it has no such build
}

// TorchWheel is torch's own build under a tag such as cu128.
func TorchWheel(tag string) Package {
	return Package{Pip: "torch", Index: "https://download.pytorch.org/whl/" + tag}
}

// InstallFor returns the fix that puts the package in a build's place, with a command for that environment.
func (p Package) InstallFor(inv *device.Inventory, f device.Installed, vendor device.Vendor) string {
	place := advice.For(inv)
	what := "install " + f.Title() + "'s " + vendor.TorchBuild() + " build"
	prefix := strings.TrimSuffix(strings.TrimSuffix(path.Dir(f.Python), "/bin"), "/Scripts")
	if (f.Installer == device.Conda || f.Installer == device.Micromamba) && p.Conda != "" {
		return what + ": " + p.condaCommand(f, place.Quote(prefix))
	}
	// A package such as torchvision is built for one build of torch, and fails beside any other.
	packages := strings.Join(append([]string{place.Quote(p.Pip)}, f.Companions...), " ")
	forUV, forPip := packages, "--upgrade "+packages
	if tag := path.Base(p.Index); p.Index != "" {
		what += " " + tag
		forPip = "--force-reinstall " + packages + " --index-url " + p.Index // the version may well stay the same
		forUV += " --index " + tag + "=" + p.Index
	}
	switch f.Installer {
	case device.UVProject: // whose lock would keep the build that it has
		upgrades := " --upgrade-package " + strings.Join(append([]string{string(f.Framework)}, f.Companions...), " --upgrade-package ")
		return what + ": uv add --project " + place.Quote(path.Dir(prefix)) + upgrades + " " + forUV
	case device.UVRun:
		return what + ": uv run --with " + strings.Replace(forUV, " ", " --with ", len(f.Companions)) + " COMMAND"
	case device.UV:
		return what + ": uv pip install --python " + place.Quote(f.Python) + " --reinstall " + forUV
	}
	return what + ": " + place.Program(cmp.Or(f.Python, "python")) + " -m pip install " + forPip
}

// condaCommand first removes the packages that only pin the CPU build, with which nothing else would solve.
func (p Package) condaCommand(f device.Installed, prefix string) string {
	tool := string(f.Installer)
	install := tool + " install -p " + prefix + " -c conda-forge " + p.Conda
	if len(f.CPUPins) == 0 {
		return install
	}
	return tool + " remove -p " + prefix + " --force " + strings.Join(f.CPUPins, " ") + "; " + install
}
