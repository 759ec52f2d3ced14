// Package cuda asks the CUDA driver API for its order under the caller's
// mask. It creates no context, which would take memory and could claim an
// exclusive GPU. Codes follow cuda.h.
package cuda

import (
	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// result is CUresult.
type result int32

const (
	success             result = 0
	stubLibrary         result = 34
	noDevice            result = 100
	invalidDevice       result = 101 // from cuInit, a mask that repeats an entry
	systemCallFailed    result = 304
	notSupported        result = 801
	systemNotReady      result = 802
	driverMismatch      result = 803
	compatNotSupported  result = 804
	mpsConnectionFailed result = 805

	missingFunction result = dl.Missing
)

var failures = source.Failures[result]{
	stubLibrary:      {Fault: device.FaultNoDriver, Words: "the library is the CUDA toolkit's stub"},
	systemCallFailed: {Fault: device.FaultInit, Words: "an operating system call failed"},
	systemNotReady:   {Fault: device.FaultFabric, Words: "system not ready"},
	driverMismatch:   {Fault: device.FaultMismatch, Words: "the library and the kernel driver differ"},
	compatNotSupported: {
		Fault: device.FaultMismatch, Words: "a forward-compatibility library on a GPU that does not support it",
	},
	mpsConnectionFailed: {Fault: device.FaultInit, Words: "the MPS daemon cannot be reached"},
	missingFunction:     {Fault: device.FaultNoDriver, Words: "the function is missing"},
}

var (
	started = source.Library(start, "libcuda.so.1", "nvcuda.dll")
	count   int32 // of the devices, which is fixed when the library starts
)

func start(cuda dl.Lib) device.Probe {
	function := "cuInit"
	code := result(cuda.Call(function, 0))
	if code == success {
		function = "cuDeviceGetCount"
		code = result(cuda.Call(function, &count))
	}

	end := source.OK
	switch code {
	case success, noDevice, invalidDevice: // it works, if only to show this process nothing
	case stubLibrary:
		end = failures.Failed(function, code, "")
		end.Detail += ": " + cuda.Path
	default:
		end = failures.Failed(function, code, errorName(cuda, code))
	}
	var version int32
	if result(cuda.Call("cuDriverGetVersion", &version)) == success && version > 0 {
		end.CUDAVersion = source.CUDAVersion(int(version))
	}
	return end
}

// errorName is CUDA's own, such as CUDA_ERROR_OUT_OF_MEMORY, or "". It needs no cuInit.
func errorName(cuda dl.Lib, code result) string {
	var name uintptr
	cuda.Call("cuGetErrorName", code, &name)
	return dl.Text(dl.ArrayAt[byte](name))
}

// Probe is a source.Func.
func Probe(_ device.Detail, out source.Sink) device.Probe {
	_, end := started()
	if end.Status == device.OK {
		out.Each(device.CUDA, int(count), describe)
	}
	return end
}
