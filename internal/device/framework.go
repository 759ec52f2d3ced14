package device

import "strings"

// Framework is a Python library that computes on GPUs, by the name of its module and of its notation.
type Framework string

// The frameworks.
const (
	FrameworkTorch      Framework = "torch"
	FrameworkJAX        Framework = "jax"
	FrameworkTensorFlow Framework = "tensorflow"
)

// FrameworkNames lists them, torch first.
var FrameworkNames = []Framework{FrameworkTorch, FrameworkJAX, FrameworkTensorFlow}

var frameworkTitles = map[Framework]string{
	FrameworkTorch: "torch", FrameworkJAX: "JAX", FrameworkTensorFlow: "TensorFlow",
}

// Title is the name as people write it.
func (f Framework) Title() string { return frameworkTitles[f] }

// BuildCode is the code of the findings about its installed build.
func (f Framework) BuildCode() Code { return Code(f + "-build") }

// ViewCode is the code of the finding that a framework sees other GPUs than devctl does.
func (f Framework) ViewCode() Code { return Code(f + "-view") }

// Frameworks holds the build of each framework that one Python has.
type Frameworks struct {
	Torch      *Build `json:"torch,omitempty"`
	JAX        *Build `json:"jax,omitempty"`
	TensorFlow *Build `json:"tensorflow,omitempty"`
}

// Of returns the field that holds a framework's build, or an empty one for a name that is no framework's.
func (all *Frameworks) Of(f Framework) **Build {
	switch f {
	case FrameworkTorch:
		return &all.Torch
	case FrameworkJAX:
		return &all.JAX
	case FrameworkTensorFlow:
		return &all.TensorFlow
	}
	return new(*Build)
}

// Installed is a framework with its build.
type Installed struct {
	Framework
	*Build
}

// Installed returns one framework. Its Build is nil if it is not installed, or if no framework has that name.
func (all *Frameworks) Installed(f Framework) Installed { return Installed{f, *all.Of(f)} }

// AllInstalled returns the frameworks that were found.
func (all *Frameworks) AllInstalled() (found []Installed) {
	for _, name := range FrameworkNames {
		if f := all.Installed(name); f.Build != nil && f.Version != "" {
			found = append(found, f)
		}
	}
	return found
}

// Describe says in words what is installed.
func (f Installed) Describe() string {
	what := f.Vendor.TorchBuild()
	switch f.Vendor {
	case "":
		what = "CPU-only"
	case NVIDIA:
		what = strings.TrimSpace(what + " " + f.Toolkit)
	}
	return "the installed " + f.Title() + " " + f.Version + " is a " + what + " build"
}

// Build describes the installed build of a framework.
type Build struct {
	Version string `json:"version"`
	// Vendor is the vendor whose GPUs the build drives; empty for a CPU build.
	Vendor  Vendor `json:"vendor,omitempty"`
	Toolkit string `json:"toolkit,omitempty"` // CUDA, ROCm or oneAPI version
	ForArm  bool   `json:"for_arm,omitzero"`  // its wheels have other kernels than those for x86-64
	// Path is the package's directory, and Python the interpreter of its environment. Older inventories lack them.
	Path      string    `json:"path,omitempty"`
	Python    string    `json:"python,omitempty"`
	Installer Installer `json:"installer,omitempty"`
	// IsJobs is set if the job's command names the Python that has this build. Otherwise it is
	// that of VIRTUAL_ENV or PATH, and the job may well activate another.
	IsJobs bool `json:"-"`
	// Companions are the installed packages that are built for this very build, such as torchvision.
	Companions []string `json:"-"`
	// CPUPins are the installed conda packages that allow only a CPU build, such as pytorch-cpu.
	CPUPins []string `json:"-"`
	// OwnHIP is the file of the HIP library that a build for Windows brings, and uses in place of the driver's.
	OwnHIP string `json:"-"`
	// Archs are the GPU architectures that the build has kernels for, where it says so itself.
	Archs []string `json:"archs,omitempty"`
	// Flaw says which of its parts do not go together.
	Flaw string `json:"flaw,omitempty"`
	// Overrides holds the variables in force that change which GPUs it runs on.
	Overrides map[string]string `json:"overrides,omitempty"`
	// View is set if the framework was asked itself. If Python did not run or has none, torch has only this.
	View *View `json:"view,omitempty"`
}

// SeesGPUs reports whether the framework was asked, and had a GPU.
func (b *Build) SeesGPUs() bool { return b.View != nil && len(b.View.GPUs) > 0 }

// Installer is the tool that manages an environment.
type Installer string

// The installers.
const (
	Pip        Installer = "pip"
	Conda      Installer = "conda"
	Micromamba Installer = "micromamba"
	UV         Installer = "uv"
	UVProject  Installer = "uv-project" // whose lock file undoes whatever else installs
	UVRun      Installer = "uv-run"     // an environment that uv run --with has made
)

// GFXOverride makes ROCm take every AMD GPU for another; with _N added, that of one KFD node.
const GFXOverride = "HSA_OVERRIDE_GFX_VERSION"

// JAXPlatforms are the variables that list JAX's platforms, its default first.
var JAXPlatforms = []string{"JAX_PLATFORMS", "JAX_PLATFORM_NAME"}

// KeptToCPUBy returns the variable that makes the CPU the build's default, or "".
func (b *Build) KeptToCPUBy() string {
	for _, variable := range JAXPlatforms {
		if strings.HasPrefix(b.Overrides[variable], "cpu") {
			return variable
		}
	}
	return ""
}

// View is what a framework saw when it was imported.
type View struct {
	Python   string    `json:"python"`
	Imported bool      `json:"imported"`
	Error    string    `json:"error,omitempty"`         // why it was not imported, or sees no GPU
	HasNone  bool      `json:"none_installed,omitzero"` // Python ran, and has none of the frameworks
	GPUs     []SeenGPU `json:"gpus,omitempty"`          // in its order
}

// SeenGPU is a GPU as a framework identifies it. Only torch does, and its older releases give no address, or neither.
type SeenGPU struct {
	UUID string  `json:"uuid,omitempty"`
	PCI  PCIAddr `json:"pci,omitzero"`
}

// AnyFramework names them all, as in "torch, JAX or TensorFlow".
func AnyFramework() string {
	var titles []string
	for _, f := range FrameworkNames {
		titles = append(titles, f.Title())
	}
	last := len(titles) - 1
	return strings.Join(titles[:last], ", ") + " or " + titles[last]
}
