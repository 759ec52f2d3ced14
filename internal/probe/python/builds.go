package python

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"devctl/internal/device"
)

// readers tell each framework's build from the files of its directory. The version is empty if it is not there.
var readers = map[device.Framework]func(e environment, dir string) device.Build{
	device.FrameworkTorch: readTorch, device.FrameworkJAX: readJAX, device.FrameworkTensorFlow: readTensorFlow,
}

const unknownVersion = "(version unknown)"

// assigned returns the string that a version.py gives a name, in a line like: cuda: Optional[str] = '12.8'
func assigned(text, name string) string { return match(text, `^`+name+`\b[^=\n]*= *["']([^"']*)`) }

func readTorch(e environment, dir string) (b device.Build) {
	text := read(dir, "version.py")
	if text == "" {
		return b
	}
	b.Version = assigned(text, "__version__")
	switch hip, cuda, xpu := assigned(text, "hip"), assigned(text, "cuda"), assigned(text, "xpu"); {
	case hip != "":
		b.Vendor = device.AMD
		b.Toolkit = hip
		b.Archs = kernelTargets(dir)
		b.OwnHIP = bundledHIP(dir)
	case cuda != "":
		b.Vendor, b.Toolkit = device.NVIDIA, cuda
	case xpu != "" || strings.HasSuffix(b.Version, "+xpu"):
		b.Vendor, b.Toolkit = device.Intel, xpu
	case match(strings.Join(list(dir, ".."), "\n"), `^(intel_extension_for_pytorch)-.*xpu`) != "":
		b.Vendor = device.Intel // until 2.5, torch itself did not know Intel's GPUs
	case e.OS == "darwin":
		b.Vendor = device.Apple
	}
	return b
}

// bundledHIP returns the HIP library of a wheel for Windows, which is in torch's directory or in AMD's package beside it.
func bundledHIP(dir string) string {
	for _, directory := range []string{filepath.Join(dir, "lib"), filepath.Join(dir, "..", "_rocm_sdk_core", "bin")} {
		if name := match(strings.Join(list(directory), "\n"), `^(amdhip64\w*\.dll)$`); name != "" {
			return filepath.Join(directory, name)
		}
	}
	return ""
}

// kernelTargets returns the GPU targets that a ROCm build has kernels for, or nil where its files do not tell.
// PyTorch's wheels hold a rocBLAS, with files like TensileLibrary_lazy_gfx1030.dat. AMD's have a package for each target.
func kernelTargets(dir string) []string {
	names := strings.Join(list(dir, "lib", "rocblas", "library"), " ")
	if strings.Contains(names, "generic") { // stands for a whole family
		return nil
	}
	packages := matches(strings.Join(list(dir, ".."), " "), `amd_torch_device_gfx\d{2,3}[0-9a-f]-`)
	targets := matches(names+" "+strings.Join(packages, " "), `gfx[0-9a-f]+`)
	slices.Sort(targets)
	return slices.Compact(targets)
}

// readJAX goes by the plug-in that is installed beside it. Until 0.4.30, jaxlib itself could be built for a GPU.
func readJAX(e environment, dir string) (b device.Build) {
	if b.Version = assigned(read(dir, "version.py"), "(?:_version|__version__)"); b.Version == "" {
		return b
	}
	packages := e.packages(dir)
	b.Toolkit = match(packages, `^(?:jax|xla)_cuda(\d+)`)
	b.Vendor = vendorOf(packages+" jaxlib/"+strings.Join(list(dir+"lib"), " jaxlib/"),
		`^(jax|xla)_cuda|jaxlib/cuda\b`, `^(jax|xla)_rocm|jaxlib/rocm\b`, `^intel_extension_for_openxla`, `^jax_metal`)
	const release = `-(\d+(?:\.\d+)*)`
	plugIn, jaxlib := match(packages, `^jax_cuda\d+_plugin`+release), match(packages, `^jaxlib`+release)
	if plugIn != "" && jaxlib != "" && plugIn != jaxlib {
		b.Flaw = "its plug-in " + plugIn + " does not go with jaxlib " + jaxlib
	}
	return b
}

// readTensorFlow reads build_info.py, which has pairs like ('cuda_version', '12.5.1').
func readTensorFlow(e environment, dir string) (b device.Build) {
	info := read(dir, "python", "platform", "build_info.py")
	if info == "" {
		return b
	}
	const record = `^(?:tensorflow|tf_nightly)(?:_[cg]pu|_rocm|_macos)?-(.+)\.dist-info`
	packages := e.packages(dir)
	return device.Build{
		Version: cmp.Or(match(packages, record), unknownVersion),
		Vendor: vendorOf(packages+info,
			`is_cuda_build\W+True`, `is_rocm_build\W+True`, `^intel_extension_for_tensorflow`, `^tensorflow_metal`),
		Toolkit: match(info, `cuda_version\W+(\d+\.\d+)`),
		Archs:   matches(info, `\b(sm|compute)_\d+`),
	}
}

// packages names what is installed, with a line for each: first beside a framework's directory, then on the whole path.
func (e environment) packages(dir string) string {
	var names []string
	for _, site := range slices.AppendSeq([]string{filepath.Dir(dir)}, e.path()) {
		names = slices.Concat(names, list(site), list(site, "jax_plugins"))
	}
	return strings.Join(names, "\n") + "\n"
}

// vendorOf takes the signs of a build for NVIDIA, AMD, Intel and Apple, and returns the first vendor whose sign is there.
func vendorOf(text string, signs ...string) device.Vendor {
	for i, vendor := range [...]device.Vendor{device.NVIDIA, device.AMD, device.Intel, device.Apple} {
		if match(text, "("+signs[i]+")") != "" {
			return vendor
		}
	}
	return ""
}

// overrides collects the variables in force that change which GPUs a build runs on.
func (f Finder) overrides(name device.Framework, vendor device.Vendor) map[string]string {
	var variables []string
	if name == device.FrameworkJAX {
		variables = append(variables, device.JAXPlatforms...)
	}
	if vendor == device.AMD { // one for all GPUs, and one for each node
		const mostNodes = 32
		variables = append(variables, device.GFXOverride)
		for node := range mostNodes {
			variables = append(variables, fmt.Sprint(device.GFXOverride, "_", node))
		}
	}
	overrides := map[string]string{}
	for _, variable := range variables {
		if value := strings.TrimSpace(f.getenv(variable)); value != "" {
			overrides[variable] = value
		}
	}
	return overrides
}
