package notation

import "devctl/internal/device"

// api is what is known of one DLDeviceType. Every notation whose number is torch's has its APIs told by these.
type api struct {
	enum     string
	name     string           // as TVM writes it
	torch    device.TorchType // the counterpart, if any
	vendor   device.Vendor
	isMemory bool // a kind of memory, which identifies no GPU
}

// apis follows dlpack.h 1.3. A code that it lacks, such as 0, has an empty row.
var apis = [...]api{
	device.DLCPU:    {"kDLCPU", "cpu", device.TorchCPU, "", false},
	device.DLCUDA:   {"kDLCUDA", "cuda", device.TorchCUDA, device.NVIDIA, false},
	3:               {"kDLCUDAHost", "cuda_host", device.TorchCPU, device.NVIDIA, true},
	device.DLOpenCL: {"kDLOpenCL", "opencl", "opencl", "", false},
	device.DLVulkan: {"kDLVulkan", "vulkan", "", "", false},
	device.DLMetal:  {"kDLMetal", "metal", device.TorchMPS, device.Apple, false},
	9:               {"kDLVPI", "vpi", "", "", false},
	device.DLROCm:   {"kDLROCM", "rocm", device.TorchCUDA, device.AMD, false},
	11:              {"kDLROCMHost", "rocm_host", device.TorchCPU, device.AMD, true},
	12:              {"kDLExtDev", "ext_dev", "privateuseone", "", false},
	13:              {"kDLCUDAManaged", "cuda_managed", device.TorchCUDA, device.NVIDIA, true},
	device.DLOneAPI: {"kDLOneAPI", "oneapi", device.TorchXPU, device.Intel, false},
	15:              {"kDLWebGPU", "webgpu", "", "", false},
	16:              {"kDLHexagon", "hexagon", "", "qualcomm", false},
	17:              {"kDLMAIA", "maia", "maia", device.Microsoft, false},
	18:              {"kDLTrn", "trn", "", "amazon", false},
}

// findAPI returns the first code whose row match accepts, or 0.
func findAPI(match func(*api) bool) device.DLPackType {
	for code := range apis {
		if match(&apis[code]) {
			return device.DLPackType(code)
		}
	}
	return 0
}

func apiOfVendor(vendor device.Vendor) device.DLPackType {
	return findAPI(func(a *api) bool { return a.vendor == vendor })
}

// typeOfAPI returns the type in which a notation writes the devices of an API, or nil.
func typeOfAPI(nameTypes []*nameType, code device.DLPackType) *nameType {
	return findType(nameTypes, func(s *nameType) bool {
		counts := s.api == code || s.dependsOnOwner && (code == device.DLCUDA || code == device.DLROCm)
		return counts && code != 0 && s.ambiguity == nil
	})
}
