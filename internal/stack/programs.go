package stack

import (
	"strconv"

	"devctl/internal/device"
	"devctl/internal/stack/graphics"
)

// The variables that change how one program numbers devices.
const (
	GGMLVulkanMask      = graphics.GGMLMask
	GGMLEmulatedCount   = "GGML_CUDA_DEVICES"
	TensorFlowMinimum   = "TF_MIN_GPU_MULTIPROCESSOR_COUNT"
	JAXCUDAMask         = "JAX_CUDA_VISIBLE_DEVICES"
	JAXROCmMask         = "JAX_ROCM_VISIBLE_DEVICES"
	JAXLocalDevicesMask = "JAX_LOCAL_DEVICE_IDS"
)

var programVariables = []string{
	GGMLVulkanMask, GGMLEmulatedCount, TensorFlowMinimum, JAXCUDAMask, JAXROCmMask, JAXLocalDevicesMask,
}

// Launcher returns the variable, with its value, which says that this process is one of a job's several, or "".
func Launcher(lookup func(string) (string, bool)) string {
	for _, name := range [...]string{"SLURM_NTASKS", "OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "JAX_NUM_PROCESSES"} {
		value, _ := lookup(name)
		if count, _ := strconv.Atoi(value); count > 1 {
			return name + "=" + value
		}
	}
	const coordinator = "JAX_COORDINATOR_ADDRESS"
	if address, _ := lookup(coordinator); address != "" {
		return coordinator + "=" + address
	}
	return ""
}

// GGMLRuntime is the runtime through which llama.cpp best reaches a GPU: its vendor's own, or else Vulkan.
// A mask that hides the GPU does not change it.
func GGMLRuntime(d *device.Device) device.Runtime {
	own := d.ComputeRuntime()
	hasBackend := own == device.CUDA || own == device.HIP || own == device.Metal
	hasComputeDriver := d.In(own) || d.MaskedBy != "" || d.Split() || d.KFDNode != nil || d.Minor != nil
	if hasBackend && hasComputeDriver {
		return own
	}
	return device.Vulkan
}

// programWants returns the libraries that the needed programs' numbers depend on.
func programWants(inv *device.Inventory, need device.Need) (libraries []device.Runtime) {
	isOnVulkan := func(d *device.Device) bool { return d.Kind.IsGPU() && GGMLRuntime(d) == device.Vulkan }
	if need.GGML && inv.Has(isOnVulkan) {
		libraries = append(libraries, device.Vulkan)
	}
	if need.TensorFlow && inv.Probe(device.NVML).Status != device.Timeout {
		cards := inv.Select(func(d *device.Device) bool { return d.In(device.CUDA) })
		if len(cards) > 0 && !TensorFlowKeepsAll(inv, cards) {
			libraries = append(libraries, device.CUDA)
		}
	}
	return libraries
}

// TensorFlowKeepsAll reports whether TensorFlow skips none of the GPUs, whatever their size: none is the smaller.
func TensorFlowKeepsAll(inv *device.Inventory, gpus []*device.Device) bool {
	for _, d := range gpus {
		if d.Name != gpus[0].Name || d.DeviceID != gpus[0].DeviceID {
			return false
		}
	}
	return inv.Masks[TensorFlowMinimum] == ""
}
