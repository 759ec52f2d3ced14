package notation

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

var (
	// Torch is torch.device, with the spellings of CuPy and of the Rust crates that copy it.
	Torch = &Notation{
		Name: "torch", Example: "cuda:1", About: "PyTorch, CuPy and candle",
		nameTypes: torchTypes, list: listTorch, read: readTorchObject, readNeedsOneOf: "{", need: device.NeedOrder,
		forms: []string{
			"@", "@( # )", "Device::@", "Device::@( # )", "LibTorchDevice::@", "LibTorchDevice::@( # )",
			"Device::@( )", "DeviceType::@",
			"device(type = '@')", "device(type='@', index=#)", "Device { device_type: @, index: # }",
			"torch.device( '@' )", "torch.device( '@:#' )", "torch.device('@', #)",
			"device = '@'", "device = '@:#'", "device = @:#", "<@ Device #>",
		},
	}
	// Ferrotorch writes that crate's Debug form.
	Ferrotorch = &Notation{
		Name: "ferrotorch", Example: "Cuda(1)", About: "the Rust crate ferrotorch",
		base: Torch, nameTypes: []*nameType{
			{typ: "cpu", written: "Cpu", api: device.DLCPU},
			{typ: "cuda", written: "Cuda(#)"},
			{typ: "xpu", written: "Xpu(#)"},
			{typ: "mps", written: "Mps(#)"},
			{typ: "meta", written: "Meta"},
		},
	}
	// TrainStation writes the JSON that that crate saves.
	TrainStation = &Notation{
		Name: "train-station", Example: `{"type":"cpu"}`, About: "the Rust crate train-station, as JSON",
		base: Torch, nameTypes: []*nameType{
			{typ: "cpu", written: `{"type":{"variant":"Cpu","data":null},"index":0}`, api: device.DLCPU},
			{typ: "cuda", written: `{"type":{"variant":"Cuda","data":null},"index":#}`},
		},
	}
)

var (
	torchCUDA = &nameType{
		typ: "cuda", written: "cuda:#", words: []string{"cuda"}, dependsOnOwner: true,
		forms: []string{"Cuda { gpu_id: # }"}, // candle's
	}
	// torchHIP is parsed by torch, which calls AMD's GPUs cuda all the same. AmdDevice is burn's word.
	torchHIP  = &nameType{typ: "hip", written: "hip:#", words: []string{"hip", "AmdDevice"}, api: device.DLROCm}
	torchMeta = torchType("meta")

	// builtInTorchTypes are those that torch has without a plug-in.
	builtInTorchTypes = withTorchTypes([]*nameType{torchCUDA, torchHIP, torchMeta},
		"cpu", "xpu", "mps", "ipu", "mkldnn", "opengl", "opencl", "ideep", "ve", "fpga", "maia", "xla", "lazy",
		"vulkan", "hpu", "mtia", "privateuseone")
	// torchTypes adds those that compute stacks and Huawei's plug-in bring.
	torchTypes = withTorchTypes(builtInTorchTypes, append(stack.TorchTypes(), "npu")...)
)

func torchType(typ device.TorchType) *nameType {
	word := string(typ)
	code := findAPI(func(a *api) bool { return a.torch == typ })
	return &nameType{typ: word, written: word + ":#", words: []string{word}, api: code}
}

// withTorchTypes returns the types, and one more for each type that they lack.
func withTorchTypes(nameTypes []*nameType, types ...device.TorchType) []*nameType {
	for _, typ := range types {
		if typeCalled(nameTypes, string(typ)) == nil {
			nameTypes = append(nameTypes, torchType(typ))
		}
	}
	return nameTypes
}

func isPlugIn(n Name) bool { return !slices.Contains(builtInTorchTypes, n.nameType) }

// torchName returns no name for a type that torch lacks.
func torchName(typ device.TorchType, index int64) Name {
	return typeCalled(torchTypes, string(typ)).at(index)
}

// readTorchObject reads {"type":"cuda","index":1}, and train_station's JSON, where the type is itself an object.
func readTorchObject(text string) Name {
	var object struct {
		Type  any     `json:"type"`
		Index *uint32 `json:"index"`
	}
	if json.Unmarshal([]byte(strings.ToLower(text)), &object) != nil {
		return Name{}
	}
	if tagged, isTagged := object.Type.(map[string]any); isTagged {
		object.Type = tagged["variant"]
	}
	typ, _ := object.Type.(string)
	n := torchName(device.TorchType(typ), NoIndex)
	if object.Index != nil {
		n.Index = int64(*object.Index)
	}
	return n
}

func listTorch(l *listing) {
	l.owner = l.frameworkVendor()
	for d := range l.inv.All() {
		own := d.Names.Torch
		l.add(d, torchName(own.Type, int64(own.Index)))
		if own.Type == device.TorchCUDA && d.Vendor == device.AMD {
			l.add(d, torchHIP.at(int64(own.Index)))
		}
	}
}

// torchOfAPI translates a DLPack name, or hip:N.
func (t *Translator) torchOfAPI(n Name, code device.DLPackType) (Name, error) {
	switch row := &apis[code]; {
	case code == 0:
		return Name{}, fmt.Errorf("%s: DLPack has no device type %s, so it has no counterpart in torch", n, n.text)
	case row.torch == "":
		return Name{}, fmt.Errorf("%s is %s, which has no counterpart in torch", n, row.enum)
	case row.isMemory && !t.Lossy:
		return Name{}, hint.Errorf("pass --lossy to convert it to "+string(row.torch)+" anyway",
			"%s is %s, a special kind of memory that a torch device name cannot express", n, row.enum)
	case row.torch == device.TorchCPU:
		return torchName(row.torch, NoIndex), nil
	case row.torch == device.TorchCUDA:
		return torchCUDA.at(n.id()), t.checkOwner(n, row.vendor)
	default:
		return torchName(row.torch, n.id()), nil
	}
}
