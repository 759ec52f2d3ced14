package nvml

import (
	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/source"
)

// returnCode is nvmlReturn_t.
type returnCode int32

const (
	success           returnCode = 0
	invalidArgument   returnCode = 2
	notSupported      returnCode = 3
	noPermission      returnCode = 4
	notFound          returnCode = 6
	insufficientPower returnCode = 8
	driverNotLoaded   returnCode = 9
	timeout           returnCode = 10
	interruptIssue    returnCode = 11
	functionNotFound  returnCode = 13
	corruptInfoROM    returnCode = 14
	gpuIsLost         returnCode = 15
	resetRequired     returnCode = 16
	blockedBySystem   returnCode = 17
	versionMismatch   returnCode = 18
	outOfMemory       returnCode = 20
	noData            returnCode = 21
	unknownLayout     returnCode = 25
	deprecated        returnCode = 26

	missingFunction returnCode = dl.Missing
)

var failures = source.Failures[returnCode]{
	noPermission:      {Fault: device.FaultPermission, Words: "no permission"},
	insufficientPower: {Fault: device.FaultLost, Words: "a power cable is not attached"},
	driverNotLoaded: {
		Fault: device.FaultNoDriver, Words: "the driver is not loaded, or the library is the CUDA toolkit's stub",
	},
	timeout:         {Fault: device.FaultHung, Words: "timeout"},
	interruptIssue:  {Fault: device.FaultLost, Words: "an interrupt fault"},
	corruptInfoROM:  {Fault: device.FaultInit, Words: "the card's InfoROM is corrupt"},
	outOfMemory:     {Fault: device.FaultInit, Words: "out of memory"},
	gpuIsLost:       {Fault: device.FaultLost, Words: "the GPU is lost"},
	resetRequired:   {Fault: device.FaultLost, Words: "the GPU needs a reset"},
	blockedBySystem: {Fault: device.FaultBlocked, Words: "the operating system blocks access"},
	versionMismatch: {Fault: device.FaultMismatch, Words: "driver/library version mismatch"},
	missingFunction: {Fault: device.FaultNoDriver, Words: "the function is missing"},
}

// isFailure is false of success, and of the codes by which a card or a driver says that it has no such fact.
func (c returnCode) isFailure() bool {
	switch c {
	case success, notSupported, functionNotFound, unknownLayout, deprecated, missingFunction:
		return false
	}
	return true
}

// isRefusal reports whether a failure lies with the question or with who asks it, and says nothing of the card.
func (c returnCode) isRefusal() bool { return c == noPermission || c == invalidArgument || c == noData }

// errorName is NVML's own text for a code, or "".
func errorName(nvml dl.Lib, code returnCode) string {
	return dl.Text(dl.ArrayAt[byte](nvml.Word("nvmlErrorString", code)))
}
