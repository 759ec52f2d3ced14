package notation

import (
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// GGML is what llama.cpp's --device takes. A GPU is named in its vendor's own backend, or else in Vulkan's.
var GGML = &Notation{
	Name: "ggml", Example: "CUDA1", About: "llama.cpp's --device",
	nameTypes: ggmlTypes, list: listGGML, read: readListedGGML, readNeedsOneOf: ")",
	need: device.Need{Order: true, GGML: true},
}

const askLlama = `"llama-server --list-devices" shows its model`

// In lower case, cuda0 and vulkan1 are as likely cuda:0 and vulkan:1, mistyped; and Python's None is no device.
var (
	ggmlCUDA = &nameType{
		typ: "cuda", written: "CUDA#", bareForms: []string{"cuda#"}, api: device.DLCUDA, need: device.NeedOrder,
	}
	ggmlROCm   = &nameType{typ: "rocm", written: "ROCm#", api: device.DLROCm, need: device.NeedOrder}
	ggmlMetal  = &nameType{typ: "metal", written: "MTL#", api: device.DLMetal, need: device.NeedOrder}
	ggmlVulkan = &nameType{typ: "vulkan", written: "Vulkan#", bareForms: []string{"vulkan#"}, need: device.Need{Vulkan: true}}
	ggmlTypes  = []*nameType{
		ggmlCUDA, ggmlROCm, ggmlMetal, ggmlVulkan,
		{typ: "cpu", written: "none", bareForms: []string{"cpu", "None"}, api: device.DLCPU},
		{typ: "sycl", written: "SYCL#", ambiguity: &ambiguity{
			"ggml sorts SYCL's devices by its own measure of their size, not as xpu:N is numbered", askLlama,
		}},
	}
)

// listedGGML is a line of --list-devices.
var listedGGML = matching(`([a-z]+)(\d+):.* MiB free\)`)

func readListedGGML(text string) Name {
	m := listedGGML(text)
	if m == nil {
		return Name{}
	}
	isBackend := func(s *nameType) bool { return strings.EqualFold(s.written, m[1]+"#") }
	return findType(ggmlTypes, isBackend).at(indexOf(m[2]))
}

func listGGML(l *listing) {
	var emulation *ambiguity
	if l.inv.Masks[stack.GGMLEmulatedCount] != "" {
		emulation = ambiguityOfVariable(stack.GGMLEmulatedCount, "makes ggml emulate another number of devices")
	}
	l.addOrdinals(ggmlCUDA, device.DLCUDA, emulation)
	l.addOrdinals(ggmlROCm, device.DLROCm, emulation)

	isOnMetal := func(d *device.Device) bool { return d.In(device.Metal) }
	if gpus := l.inv.Select(isOnMetal); len(gpus) > 1 {
		l.ambiguity(ggmlMetal, &ambiguity{"MTL0 is whichever of several GPUs macOS makes the default", askLlama}, isOnMetal)
	} else {
		l.addCounted(ggmlMetal, gpus, nil, isOnMetal)
	}

	counted, unsure := countGGMLVulkan(l.inv)
	l.addCounted(ggmlVulkan, counted, unsure, func(d *device.Device) bool {
		return d.Kind.IsGPU() && mayBeInVulkan(d) && stack.GGMLRuntime(d) == device.Vulkan
	})
}
