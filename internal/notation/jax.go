package notation

import (
	"strconv"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// JAX is a jax.Device. Its id counts across all processes of a job, and so is the ordinal only in a job of one.
var JAX = &Notation{
	Name: "jax", Example: "CudaDevice(id=1)", About: "JAX",
	list: listJAX, withCode: withProcess, need: device.NeedOrder,
	nameTypes: []*nameType{
		jaxCUDA, jaxROCm, jaxGPU, otherProcessesGPU,
		{
			typ: "cpu", written: "CpuDevice(id=#)", words: []string{"cpu", "CpuDevice"}, api: device.DLCPU,
			forms: []string{"TFRT_CPU_#"},
		},
		{
			typ: "oneapi", written: "OneapiDevice(id=#)", words: []string{"oneapi", "OneapiDevice"}, api: device.DLOneAPI,
			ambiguity: &ambiguity{"JAX may count integrated GPUs that xpu:N leaves out", useFixedName},
		},
	},
	forms:     []string{"@(id = #)", "@(id=#, process_index=%)", "@(id=#, process_index=%, slice_index=%)"},
	bareForms: []string{"@:#"},
}

const useLocalID = "the device's local_hardware_id is the N of cuda:N in the process that owns it"

var (
	jaxCUDA = &nameType{typ: "cuda", written: "CudaDevice(id=#)", words: []string{"cuda", "CudaDevice"}, api: device.DLCUDA}
	jaxROCm = &nameType{typ: "rocm", written: "RocmDevice(id=#)", words: []string{"rocm", "RocmDevice"}, api: device.DLROCm}
	jaxGPU  = &nameType{
		typ: "gpu", written: "GpuDevice(id=#, process_index=0)", dependsOnOwner: true,
		words: []string{"gpu", "GpuDevice", "StreamExecutorGpuDevice"},
	}
	otherProcessesGPU = &nameType{
		typ: "gpu", written: "GpuDevice(id=#, process_index=*)",
		ambiguity: &ambiguity{"JAX counts across all processes of a job, on all its hosts", useLocalID},
	}
)

func withProcess(n Name, process int64) (Name, problem) {
	if process > 0 {
		return Name{otherProcessesGPU, n.Index, strconv.FormatInt(process, 10)}, ""
	}
	return n, ""
}

func listJAX(l *listing) {
	l.owner = l.frameworkVendor()
	for _, s := range [...]*nameType{jaxCUDA, jaxROCm, jaxGPU} {
		api := s.apiFor(l.owner)
		l.addOrdinals(s, api, ambiguityOfJAX(l.inv, api))
	}
}

// ambiguityOfJAX returns the reason why an id may not be the ordinal, if there is one.
func ambiguityOfJAX(inv *device.Inventory, api device.DLPackType) *ambiguity {
	mask := stack.JAXCUDAMask
	if api == device.DLROCm {
		mask = stack.JAXROCmMask
	}
	for _, variable := range [...]string{mask, stack.JAXLocalDevicesMask} {
		if value := inv.Masks[variable]; value != "" && value != "all" {
			return ambiguityOfVariable(variable, "can make JAX leave out GPUs")
		}
	}
	if gpu := inv.Find((*device.Device).IsGPU); gpu != nil && gpu.Labels.Launcher != "" {
		why := "JAX counts across all processes of a job, and this is one of several (" + gpu.Labels.Launcher + ")"
		return &ambiguity{device.Printable(why), useLocalID}
	}
	return nil
}
