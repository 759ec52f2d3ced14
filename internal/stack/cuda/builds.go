package cuda

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack/kit"
)

var builds = kit.Builds{Fit: fit, Install: install}

func fit(inv *device.Inventory, f device.Installed, d *device.Device) kit.Fit {
	c, toolkit := capabilityOf(d), parseRelease(f.Toolkit)
	hasKernels, isKnown := kernelsFor(inv, f, c)
	switch newest := exceededCUDA(inv, f.Toolkit, d); {
	case isKnown && !hasKernels:
		return kit.Misfit(fmt.Sprintf("%s, with no kernels for this card (%s)", f.Describe(), c), "")
	case newest != "":
		return kit.Misfit(f.Describe()+", but driver "+d.DriverVersion+" runs nothing newer than CUDA "+newest, "")
	case f.Framework != device.FrameworkTorch: // these look for CUDA's libraries only as they start
		return kit.Fit{}
	case !isKnown && toolkit > 0 && isTooNewForToolkit(c, toolkit):
		return kit.Fit{Why: fmt.Sprintf("%s, which is older than this card (%s); ", f.Describe(), c) +
			"it runs here only if it holds PTX, which check --python finds out"}
	}
	return kit.Fit{IsSure: isKnown}
}

// exceededCUDA is the newest CUDA that the driver runs, if a build needs a newer one, and otherwise "".
func exceededCUDA(inv *device.Inventory, toolkit string, d *device.Device) string {
	// From 11 on, a program runs on any driver of its major version.
	reported := reportedCUDA(inv)
	switch driver, newest := parseRelease(reported), newestCUDA(inv, d); {
	case 0 < driver && driver < min(1100, parseRelease(toolkit)):
		return reported
	case 0 < newest && newest < major(toolkit):
		return strconv.Itoa(newest)
	}
	return ""
}

// kernelsFor reports whether a build has code for a card, and whether that is known.
func kernelsFor(inv *device.Inventory, f device.Installed, c capability) (has, isKnown bool) {
	toolkit := parseRelease(f.Toolkit)
	// Others' builds have lists of their own, and often PTX, which the driver compiles for newer cards.
	isTorchsWheel := strings.HasSuffix(f.Version, "+cu"+strings.ReplaceAll(f.Toolkit, ".", ""))
	switch {
	case c == 0:
		return false, false
	case len(f.Archs) > 0:
		return slices.ContainsFunc(f.Archs, func(arch string) bool { return runsOn(arch, c, toolkit) }), true
	case c < oldestOfToolkit(toolkit), isTorchsWheel && needsOwnBinary(c, toolkit) && c < blackwell: // Thor has one
		return false, true
	case !isTorchsWheel, f.ForArm, isJetson(c), c > newestKnownCard, toolkit >= 1305:
		return false, false
	}
	return c >= oldestOfWheel(parseRelease(f.Version), toolkit, inv.OS) && !isTooNewForToolkit(c, toolkit), true
}

// newestKnownCard and CUDA 13.4 are where the knowledge of torch's wheels ends.
const newestKnownCard capability = 121

func isJetson(c capability) bool { return slices.Contains([]capability{53, 62, 72, 87, 101, 110}, c) }

// needsOwnBinary follows torch's DEVICE_REQUIREMENT: before CUDA 13.2, a Jetson runs no discrete card's binary.
func needsOwnBinary(c capability, toolkit release) bool { return isJetson(c) && toolkit < 1302 }

// runsOn reports whether code runs on a card: PTX on any later one, and a binary within its major version.
func runsOn(arch string, c capability, toolkit release) bool {
	switch built := parseCapability(arch); {
	case strings.HasPrefix(arch, "compute_"):
		return built <= c
	case needsOwnBinary(c, toolkit):
		return built == c
	default:
		return built <= c && built.major() == c.major()
	}
}

// oldestOfToolkit is the oldest capability that a release of CUDA can compile for.
func oldestOfToolkit(toolkit release) capability {
	switch {
	case toolkit >= 1300:
		return turing
	case toolkit >= 1200:
		return maxwell
	}
	return 0
}

// oldestOfWheel follows TORCH_CUDA_ARCH_LIST in PyTorch's build_cuda.sh, and the support matrix in its RELEASE.md.
func oldestOfWheel(torch, toolkit release, goos string) capability {
	switch {
	case toolkit < 1200:
		return 37
	case toolkit < 1208:
		return maxwell
	case goos == "windows" && torch < 209: // these kept older cards for longer
		return maxwell
	case torch < 208, torch >= 211:
		return turing
	}
	return volta
}

// isTooNewForToolkit reports whether a release of CUDA makes no binary that the card runs.
// No card is known to be too new for 12.8 and later.
func isTooNewForToolkit(c capability, toolkit release) bool {
	switch {
	case toolkit < 1100:
		return c.major() > 7
	case toolkit < 1108:
		return c.major() > 8
	}
	return toolkit < 1208 && c.major() > 9
}

// wheel is a build to recommend, with the cards that all its releases run on.
type wheel struct {
	kit.Package
	cuda           int // the major version
	oldest, newest capability
}

// wheels has each framework's builds, the best choice first.
var wheels = map[device.Framework][]wheel{
	device.FrameworkTorch: {
		{kit.TorchWheel("cu126"), 12, maxwell, 90},
		{kit.TorchWheel("cu128"), 12, blackwell, blackwell},
		{kit.TorchWheel("cu128"), 12, 120, 120},
		{kit.TorchWheel("cu130"), 13, blackwell, newestKnownCard},
		{kit.TorchWheel("cu118"), 11, 37, 90},
	},
	device.FrameworkJAX:        {{kit.Package{Pip: "jax[cuda12]"}, 12, 52, newestKnownCard}},
	device.FrameworkTensorFlow: {{kit.Package{Pip: "tensorflow[and-cuda]"}, 12, 60, newestKnownCard}},
}

var (
	condaNames = map[device.Framework]string{
		device.FrameworkTorch: "pytorch", device.FrameworkJAX: "jaxlib", device.FrameworkTensorFlow: "tensorflow",
	}
	// firstBranches gives the first branch of the driver that runs each major version of CUDA.
	firstBranches = map[int]int{11: 450, 12: 525, 13: 580}
)

// install names a build that has kernels for the card and that its driver runs.
func install(inv *device.Inventory, f device.Installed, d *device.Device) (fix string) {
	c, newest := capabilityOf(d), newestCUDA(inv, d)
	isTorch := f.Framework == device.FrameworkTorch
	switch {
	case isJetson(c) && (c < blackwell || !isTorch), f.ForArm && f.Framework == device.FrameworkTensorFlow:
		return "install NVIDIA's own build of " + f.Title() + ", on a Jetson the wheel for its JetPack; " +
			"docs.nvidia.com/deeplearning/frameworks has them"
	case inv.OS == "windows" && !isTorch:
		return "run it in WSL 2: " + f.Title() + " has no current CUDA build for Windows"
	case c.isBefore(wheels[f.Framework][len(wheels[f.Framework])-1].oldest):
		return "none of " + f.Title() + "'s current builds has kernels for a card this old; use the CPU or a newer card"
	}
	for _, w := range wheels[f.Framework] {
		if c < w.oldest || c > w.newest {
			continue
		}
		w.Conda = fmt.Sprintf("'%s=*=cuda*' cuda-version=%d", condaNames[f.Framework], w.cuda)
		command := w.InstallFor(inv, f, device.NVIDIA)
		if f.Framework == device.FrameworkJAX && f.Toolkit == "13" { // with two plug-ins, it starts neither
			command = "uninstall jax-cuda13-plugin and jax-cuda13-pjrt, then " + command
		}
		if newest == 0 || w.cuda <= newest {
			return command
		}
		fix = cmp.Or(fix, fmt.Sprintf("update the driver to %d or later, then %s", firstBranches[w.cuda], command))
	}
	return fix
}

// newestCUDA is the newest major version that the driver runs, or 0 if that is not known.
func newestCUDA(inv *device.Inventory, d *device.Device) int {
	if version := major(reportedCUDA(inv)); version > 0 {
		return version
	}
	switch branch := major(d.DriverVersion); {
	case branch == 0 || branch >= 580:
		return 0
	case branch >= 525:
		return 12
	case branch >= 450:
		return 11
	}
	return 10
}

// reportedCUDA is the version of CUDA that the driver says it runs, or "".
func reportedCUDA(inv *device.Inventory) string {
	return cmp.Or(inv.Probe(device.CUDA).CUDAVersion, inv.Probe(device.NVML).CUDAVersion)
}

// release is the start of a version number: 12.8 is 1208. A part that is no number is zero.
type release int

func parseRelease(version string) release {
	var major, minor release
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return 100*major + min(minor, 99) // a driver's may be larger
}

func major(version string) int { return int(parseRelease(version) / 100) }
