package notation

import (
	"math"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// DLPack is a DLDevice, written code:id.
var DLPack = &Notation{
	Name: "dlpack", read: readDLPack, write: writeDLPack, need: device.NeedCompute,
	of: func(d *device.Device) (Name, bool) { return stored(d.Names.DLPack, readDLPack) },
	answers: func(d *device.Device, n Name) bool {
		if r := dlTypeOfCode(n.Code).numbering; r != "" {
			return hasIndex(d, r, n.id())
		}
		own, ok := stored(d.Names.DLPack, readDLPack)
		return ok && own.Code == n.Code && own.id() == n.id()
	},
	via: func(_ *device.Inventory, d *device.Device) device.Runtime {
		if own, _ := stored(d.Names.DLPack, readDLPack); own.Code == codeOpenCL {
			return device.OpenCL
		}
		return d.ComputeRuntime()
	},
}

// DLPackName writes the enum's name in place of its code.
var DLPackName = spelling("dlpack-name", DLPack, func(b []byte, n Name) []byte {
	if n.Type == "" {
		return writeDLPack(b, n)
	}
	return strconv.AppendInt(append(append(b, dlTypeOfCode(n.Code).enum...), ':'), n.id(), 10)
})

func writeDLPack(b []byte, n Name) []byte {
	return strconv.AppendInt(append(strconv.AppendInt(b, int64(n.Code), 10), ':'), n.id(), 10)
}

const (
	codeCPU    = 1
	codeCUDA   = 2
	codeOpenCL = 4
	codeROCm   = 10
)

type dlType struct {
	code      int32
	enum      string
	name      string // as TVM writes it
	torch     string // the counterpart, if any
	vendor    device.Vendor
	memory    bool           // a kind of memory, which identifies no GPU
	numbering device.Runtime // whose index the id is, where a device's own DLPack name may differ
}

// dlTypes follows DLDeviceType in dlpack.h 1.3.
var dlTypes = []dlType{
	{code: codeCPU, enum: "kDLCPU", name: "cpu", torch: "cpu"},
	{code: codeCUDA, enum: "kDLCUDA", name: "cuda", torch: "cuda", vendor: device.NVIDIA},
	{code: 3, enum: "kDLCUDAHost", name: "cuda_host", torch: "cpu", vendor: device.NVIDIA, memory: true},
	{code: codeOpenCL, enum: "kDLOpenCL", name: "opencl", torch: "opencl", numbering: device.OpenCL},
	{code: 7, enum: "kDLVulkan", name: "vulkan", numbering: device.Vulkan},
	{code: 8, enum: "kDLMetal", name: "metal", torch: "mps", vendor: device.Apple},
	{code: 9, enum: "kDLVPI", name: "vpi"},
	{code: codeROCm, enum: "kDLROCM", name: "rocm", torch: "cuda", vendor: device.AMD},
	{code: 11, enum: "kDLROCMHost", name: "rocm_host", torch: "cpu", vendor: device.AMD, memory: true},
	{code: 12, enum: "kDLExtDev", name: "ext_dev", torch: "privateuseone"},
	{code: 13, enum: "kDLCUDAManaged", name: "cuda_managed", torch: "cuda", vendor: device.NVIDIA, memory: true},
	{code: 14, enum: "kDLOneAPI", name: "oneapi", torch: "xpu", vendor: device.Intel},
	{code: 15, enum: "kDLWebGPU", name: "webgpu"},
	{code: 16, enum: "kDLHexagon", name: "hexagon", vendor: "qualcomm"},
	{code: 17, enum: "kDLMAIA", name: "maia", torch: "maia", vendor: device.Microsoft},
	{code: 18, enum: "kDLTrn", name: "trn", vendor: "amazon"},
}

var unknownDLType dlType

func findDLType(match func(*dlType) bool) *dlType {
	for i := range dlTypes {
		if match(&dlTypes[i]) {
			return &dlTypes[i]
		}
	}
	return &unknownDLType
}

func dlTypeOfCode(code int32) *dlType {
	return findDLType(func(t *dlType) bool { return t.code == code })
}

// named returns the device of this type. Memory that is not on a GPU has id 0.
func (t *dlType) named(index int64) Name {
	if t.code == codeCPU || t.memory {
		index = min(index, 0)
	}
	return Name{Type: t.name, Code: t.code, Index: index}
}

var dlpackForms = []string{
	"%:#", "( % , # )", "@:#", "@", "[ % , # ]", "( @ , # )", "DLDeviceType.@",
	"( <DLDeviceType.@ : %> , # )", "( DLDeviceType.@ , # )",
	"DLDevice { device_type : @ , device_id : # }",
	"device( type = '@' , index = # )",
}

func readDLPack(s string, fold bool) (Name, problem) {
	return readDLPackForms(s, dlpackForms, fold)
}

func readDLPackForms(s string, forms []string, fold bool) (Name, problem) {
	for p := range matches(s, forms, fold) {
		t := dlTypeOfCode(int32(min(p.code, math.MaxInt32)))
		if p.word != "" {
			// Rust prints CUDA:0, but a bare CUDA is rather torch's, mistyped.
			short := fold || p.index != NoIndex
			t = findDLType(func(t *dlType) bool {
				return same(t.name, p.word, fold) || same(t.enum, p.word, fold) || short && same(strings.TrimPrefix(t.enum, "kDL"), p.word, fold)
			})
		}
		n := t.named(p.index)
		switch {
		case p.word != "" && t == &unknownDLType:
			continue
		case p.word != "" && p.code != NoIndex && p.code != int64(t.code):
			return n, "the type's name and its code disagree"
		case p.code > math.MaxInt32:
			return n, "a DLPack type code has 32 bits"
		case p.word == "":
			n.Code = int32(p.code)
		}
		return n, p.checkIndex(math.MaxInt32, "a DLPack id has 32 bits, so at most 2147483647")
	}
	return Name{}, noMatch
}
