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
	sorts: []*sort{
		jaxCUDA, jaxROCm, jaxGPU, otherProcessesGPU,
		{
			typ: "cpu", written: "CpuDevice(id=#)", words: []string{"cpu", "CpuDevice"}, api: device.DLCPU,
			forms: []string{"TFRT_CPU_#"},
		},
		{
			typ: "oneapi", written: "OneapiDevice(id=#)", words: []string{"oneapi", "OneapiDevice"}, api: device.DLOneAPI,
			doubt: &doubt{"JAX may count integrated GPUs that xpu:N leaves out", useFixedName},
		},
	},
	forms:     []string{"@(id = #)", "@(id=#, process_index=%)", "@(id=#, process_index=%, slice_index=%)"},
	bareForms: []string{"@:#"},
}

const useLocalID = "the device's local_hardware_id is the N of cuda:N in the process that owns it"

var (
	jaxCUDA = &sort{typ: "cuda", written: "CudaDevice(id=#)", words: []string{"cuda", "CudaDevice"}, api: device.DLCUDA}
	jaxROCm = &sort{typ: "rocm", written: "RocmDevice(id=#)", words: []string{"rocm", "RocmDevice"}, api: device.DLROCm}
	jaxGPU  = &sort{
		typ: "gpu", written: "GpuDevice(id=#, process_index=0)", isOwners: true,
		words: []string{"gpu", "GpuDevice", "StreamExecutorGpuDevice"},
	}
	otherProcessesGPU = &sort{
		typ: "gpu", written: "GpuDevice(id=#, process_index=*)",
		doubt: &doubt{"JAX counts across all processes of a job, on all its hosts", useLocalID},
	}
)

func withProcess(n Name, process int64) (Name, problem) {
	if process > 0 {
		return Name{otherProcessesGPU, n.Index, strconv.FormatInt(process, 10)}, ""
	}
	return n, ""
}

func listJAX(l *listing) {
	l.owner = l.frameworkMaker()
	for _, s := range [...]*sort{jaxCUDA, jaxROCm, jaxGPU} {
		api := s.apiFor(l.owner)
		l.addOrdinals(s, api, doubtOfJAX(l.inv, api))
	}
}

// doubtOfJAX returns the reason why an id may not be the ordinal, if there is one.
func doubtOfJAX(inv *device.Inventory, api device.DLPackType) *doubt {
	mask := stack.JAXCUDAMask
	if api == device.DLROCm {
		mask = stack.JAXROCmMask
	}
	for _, variable := range [...]string{mask, stack.JAXLocalDevicesMask} {
		if value := inv.Masks[variable]; value != "" && value != "all" {
			return doubtOfVariable(variable, "can make JAX leave out GPUs")
		}
	}
	if gpu := inv.Find((*device.Device).IsGPU); gpu != nil && gpu.Labels.Launcher != "" {
		why := "JAX counts across all processes of a job, and this is one of several (" + gpu.Labels.Launcher + ")"
		return &doubt{device.Printable(why), useLocalID}
	}
	return nil
}
