package device

import "cmp"

// Runtime is a library that numbers devices. A probe has its runtime's name.
type Runtime string

// The runtimes.
const (
	DXGI      Runtime = "dxgi"
	Metal     Runtime = "metal"
	NVML      Runtime = "nvml"
	CUDA      Runtime = "cuda"
	HIP       Runtime = "hip"
	LevelZero Runtime = "level_zero"
	Vulkan    Runtime = "vulkan"
	OpenCL    Runtime = "opencl"
)

// Runtimes lists every runtime in the order in which their reports are merged.
var Runtimes = []Runtime{DXGI, Metal, NVML, CUDA, HIP, LevelZero, Vulkan, OpenCL}

var runtimeTitles = map[Runtime]string{
	DXGI: "DXGI", Metal: "Metal", NVML: "NVML", CUDA: "CUDA", HIP: "HIP",
	LevelZero: "Level Zero", Vulkan: "Vulkan", OpenCL: "OpenCL",
}

// Title is the name as people write it.
func (r Runtime) Title() string { return cmp.Or(runtimeTitles[r], string(r)) }

// Vendor is the one vendor whose GPUs the runtime serves, or "" if it serves all.
func (r Runtime) Vendor() Vendor {
	switch r {
	case NVML:
		return NVIDIA
	case Metal: // on a Mac it serves AMD and Intel too
		return ""
	}
	for _, row := range computeVendors {
		if row.runtime == r {
			return row.vendor
		}
	}
	return ""
}

// Basis says where a number comes from.
type Basis string

// A report beats a derivation.
const (
	Reported Basis = "reported" // by the runtime itself
	Derived  Basis = "derived"  // from the runtime's ordering rule and masks
)

// Number is a device's place in one runtime. An entry with a nil Index says
// that the runtime reaches the device by a number that is not known.
type Number struct {
	Index *int  `json:"index"`
	Basis Basis `json:"basis,omitempty"`
	// Expected is the derived index where the report contradicts it.
	Expected *int `json:"derived_index,omitempty"`
	// MaskEntry names the device in the runtime's outermost mask.
	MaskEntry string `json:"mask_entry,omitempty"`
	// Adapters has an element for each driver that offers the device.
	Adapters []Adapter `json:"adapters,omitempty"`
}

// NewNumber returns a known number.
func NewNumber(index int, basis Basis) Number { return Number{Index: &index, Basis: basis} }

// Adapter is one driver's view of a device, in a runtime that has several drivers.
type Adapter struct {
	Index    int      `json:"index"`
	Driver   string   `json:"driver,omitempty"`
	Platform *int     `json:"platform,omitempty"` // OpenCL platform or Level Zero driver
	Kind     Kind     `json:"kind,omitempty"`     // as this driver declares it
	Nth      *int     `json:"nth,omitempty"`      // place within Kind as wgpu counts; nil if wgpu hides it
	Layered  bool     `json:"layered,omitzero"`   // translates to another API, as Dozen does
	LowPower bool     `json:"low_power,omitzero"`
	Wgpu     WgpuName `json:"wgpu,omitzero"`

	Traits *VulkanTraits `json:"traits,omitempty"`
}

// ProbeStatus is how asking one source ended.
type ProbeStatus string

// The statuses.
const (
	OK      ProbeStatus = "ok"
	Absent  ProbeStatus = "absent"  // not installed
	Skipped ProbeStatus = "skipped" // not needed, or not allowed
	Failed  ProbeStatus = "failed"
	Timeout ProbeStatus = "timeout"
)

// Broken reports whether the source was tried and cannot be used.
func (s ProbeStatus) Broken() bool { return s == Absent || s == Failed || s == Timeout }

// HasFailed reports whether the library is installed with a driver behind it, and did not answer.
func (p Probe) HasFailed() bool {
	return p.Status == Timeout || p.Status == Failed && p.Fault != FaultNoDriver
}

// Probe records the asking of one source.
type Probe struct {
	Name   Runtime     `json:"name"`
	Status ProbeStatus `json:"status"`
	Fault  Fault       `json:"fault,omitempty"`
	Detail string      `json:"detail,omitempty"`
	Path   string      `json:"path,omitempty"` // the file that was loaded
	// Directory is where the library is installed, if that is off the loader's path.
	Directory string `json:"folder,omitempty"`
	// Version is the library's own; CUDAVersion the newest CUDA that the driver runs.
	Version     string `json:"version,omitempty"`
	CUDAVersion string `json:"cuda_version,omitempty"`
}
