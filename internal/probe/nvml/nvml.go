// Package nvml asks NVIDIA's management library, the one behind nvidia-smi.
// Each kind of fact has a file, with the structs and constants that it takes from nvml.h.
package nvml

import (
	"path/filepath"
	"regexp"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// textSize is enough for any name, UUID or version.
const textSize = 96

// Old Windows drivers keep the library outside System32.
var started = source.Library(start, "libnvidia-ml.so.1", "nvml.dll", `C:\Program Files\NVIDIA Corporation\NVSMI\nvml.dll`)

func start(nvml dl.Lib) device.Probe {
	const initialize = "nvmlInit_v2"
	code := returnCode(nvml.Call(initialize))
	if code == success {
		return source.OK
	}
	end := failures.Failed(initialize, code, errorName(nvml, code))
	end.Version = ownVersion(nvml)
	return end
}

// Probe is a source.Func.
func Probe(detail device.Detail, out source.Sink) device.Probe {
	nvml, end := started()
	if end.Status != device.OK {
		return end
	}
	const getCount = "nvmlDeviceGetCount_v2"
	var count uint32
	if code := returnCode(nvml.Call(getCount, &count)); code != success {
		return failures.Failed(getCount, code, errorName(nvml, code))
	}
	driverVersion := systemText(nvml, "nvmlSystemGetDriverVersion")
	var cudaVersion int32
	if returnCode(nvml.Call("nvmlSystemGetCudaDriverVersion_v2", &cudaVersion)) == success {
		end.CUDAVersion = source.CUDAVersion(int(cudaVersion))
	}
	out.Each(device.NVML, int(count), func(index int, d *source.Reading, save func()) {
		d.DriverVersion = driverVersion
		const getHandle = "nvmlDeviceGetHandleByIndex_v2"
		var handle uintptr
		if code := returnCode(nvml.Call(getHandle, index, &handle)); code != success {
			d.Health.Add(failures.Explain(getHandle, code, errorName(nvml, code)))
			return
		}
		g := &gpu{Reading: d, nvml: nvml, handle: handle, detail: detail, step: step{what: "the identity"}}
		g.identify(save)
		g.take(cardSteps)
	})
	if detail >= device.DetailState {
		addDrained(nvml, int(count), out)
	}
	return end
}

// systemText asks for a version or a name that no verdict rests on. A failure gives "".
func systemText(nvml dl.Lib, function string, args ...any) string {
	const longestPath = 4096 // a process's name is its path, which NVML would cut at the end
	buffer := make([]byte, longestPath)
	if returnCode(nvml.Call(function, append(args, buffer, len(buffer))...)) != success {
		return ""
	}
	return dl.Text(buffer)
}

// ownVersion returns the version of a library that did not start. On Linux it ends the name of its file.
func ownVersion(nvml dl.Lib) string {
	file, _ := filepath.EvalSymlinks(nvml.Path)
	// Its own answer starts with CUDA's version, as in 11.510.85.02.
	return regexp.MustCompile(`\d{3}\.[\d.]+`).FindString(filepath.Base(file) + " " + systemText(nvml, "nvmlSystemGetNVMLVersion"))
}
