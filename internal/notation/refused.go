package notation

import (
	"slices"
	"strings"

	"devctl/internal/device"
)

// A notation would take these, though people also mean something else by them.
var (
	pciModel     = matching(`([0-9a-f]{4}:[0-9a-f]{4})`)
	busAndDevice = matching(`(0[0-9a-f]:[0-9a-f]{2}|[0-9a-f]{2}:0[0-9a-f])`)
	gpuDashIndex = matching(`gpu-(\d|[1-9]\d)`)
)

// isAmbiguous reports whether text is one of those spellings.
func isAmbiguous(text string) bool {
	// The patterns are slow beside the rest of parsing, so text that cannot match them is ruled out first.
	const shortest, longest = len("02:10"), len("1002:7448")
	if len(text) < shortest || len(text) > longest {
		return false
	}
	if text[len("gpu")] == '-' {
		return gpuDashIndex(text) != nil
	}
	isDLPackPair := text[1] == ':' // such as 2:100
	if !isDigit(text[0]) || isDLPackPair {
		return false
	}
	return pciModel(text) != nil || busAndDevice(text) != nil
}

// refusal explains a spelling that people use and that tells no one device. Its hint holds for every command.
type refusal struct {
	spelling  pattern
	why, next string // $1 and $2 are what the pattern captured
}

// clearWithFrom are the spellings that are in doubt only while the notation is not given.
var clearWithFrom = []refusal{
	{
		matching(`0*(\d+)`), "ambiguous: a GPU's number, or DLPack's type code $1",
		"write nvml:$1 for nvidia-smi's GPU $1, or cuda:$1 for torch's; a DLPack name is a pair, such as (2, 0)",
	},
	{
		matching(`\[? *0*(\d+) *, *0*(\d+) *\]?`), "ambiguous: a list of two GPU numbers, or a DLPack pair",
		`for the pair, write "($1, $2)"; for two GPUs, write cuda:$1,cuda:$2 or nvml:$1,nvml:$2`,
	},
	{
		matching(`\[ *0*(\d+)(?: *, *\d+)* *\]`), "ambiguous: a list of GPU numbers, which each program counts in its own way",
		"write each name in full: nvml:$1 for nvidia-smi's GPU $1, or cuda:$1 for torch's",
	},
	{
		busAndDevice, "ambiguous: a PCI bus and device, or a DLPack pair",
		"for the address write $1.0; a pair has no leading zeros, as in 2:0",
	},
	{
		gpuDashIndex, "ambiguous: GPU number $1, or the start of a UUID",
		"name the API, as in cuda:$1, or give more of the UUID",
	},
}

var refusals = []refusal{
	{
		matching(`gpu:0*(\d+)`), "ambiguous: GPU number $1 in TensorFlow, or a count of $1 GPUs in Slurm",
		"for TensorFlow's write /GPU:$1",
	},
	{
		matching(`gpu *\[?0*(\d+)\]?`), "ambiguous: GPU number $1, which each program counts in its own way",
		"write nvml:$1 for nvidia-smi's, cuda:$1 for torch's or amd-smi:$1 for AMD's",
	},
	{
		matching(`gpu|gpu\.\d+`), "ambiguous: a GPU in JAX, TensorFlow or OpenVINO, each with its own numbering",
		"name the API, as in cuda:0",
	},
	{
		matching(`vulkan0*(\d+)`), "ambiguous: Vulkan's device $1, or llama.cpp's, which counts differently",
		"for llama.cpp's write Vulkan$1, and for Vulkan's own vulkan:$1",
	},
	{
		matching(`pci:[0-9a-f]*:[0-9a-f]*:[0-9a-f]*`),
		"ambiguous: neither an Xid's domain:bus:device in padded hex nor Xorg's bus:device:function in decimal",
		"write it as lspci does, as in 0000:01:00.0",
	},
	{
		pciModel, "this is a PCI model (vendor:device), which several cards may share",
		"give the card's address, as in 0000:01:00.0",
	},
	{
		matching(`\[?level_zero:.+`), "SYCL's number may count integrated GPUs that xpu:N leaves out",
		`"devctl list --fields name,level_zero,torch" shows both numbers`,
	},
	{
		matching(`(?:\w+\(\w+\()?DeviceId\(.+`),
		"candle's DeviceId counts the handles that a process has made, and names no GPU; its location() does", "",
	},
	{
		matching(`TpuDevice\(.+|TPU_\d+\(.+`),
		"this is a TPU, whose id JAX counts across hosts; it has no name in other notations", "",
	},
	{matching(`\w+\.com/gpu=all`), "this is all of a vendor's GPUs, not one device", ""},
	{
		matching(`\{.*`), "this object is neither a torch device nor a DLPack one",
		`write it as in {"type":"cuda","index":1} or {"device_type":2,"device_id":1}`,
	},
}

// explainRefusal says why a known spelling is refused, and how to write what may be meant. why is "" for any other.
func explainRefusal(text string, from *Notation) (why, next string) {
	if m := wgpuWithoutIndex(text); m != nil {
		return "it needs an index", "write it as in " + typeCalled(wgpuTypes, m[1]+m[2]).at(0).String()
	}
	if m := listOfIndexes(text); m != nil {
		return explainListOfIndexes(m[1], m[2], from)
	}
	known := refusals
	if from == nil {
		known = slices.Concat(clearWithFrom, refusals)
	}
	for _, r := range known {
		if m := r.spelling(text); m != nil {
			m = append(m, "", "")
			fill := strings.NewReplacer("$1", device.Brief(m[1], 20), "$2", device.Brief(m[2], 20))
			return fill.Replace(r.why), fill.Replace(r.next)
		}
	}
	return "", ""
}

var (
	wgpuWithoutIndex = matching(`(?:\w+::)*(?:(Discrete|Integrated|Virtual)(?:Gpu)?|(Existing))`)
	// listOfIndexes is cuda:0,1,2, as people write it who think of CUDA_VISIBLE_DEVICES.
	listOfIndexes = matching(`([a-z/][a-z/_-]*:?)(\d+(?: *, *\d+)+)`)
)

func explainListOfIndexes(prefix, indexes string, from *Notation) (why, next string) {
	first, bad := parse(prefix+"0", from)
	if bad != "" {
		return "", ""
	}
	why = "a name stands for one device, so it takes one index"
	if first.Notation == Torch {
		why = "a torch string names one device, so it takes one index"
	}
	list := prefix + strings.NewReplacer(" ", "", ",", ","+prefix).Replace(indexes)
	return why, "for a list, write each name in full: " + device.Brief(list, 80)
}
