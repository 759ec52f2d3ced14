package device

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Names are a device's number, and its names in the three main notations. The zero value of each is no name.
type Names struct {
	Number GPUNumber  `json:"number,omitempty"`
	Torch  TorchName  `json:"torch"`
	DLPack DLPackName `json:"dlpack"`
	Wgpu   WgpuName   `json:"wgpu"`
}

// NoIndex is the index of a name that has none, such as torch's cpu.
const NoIndex = -1

// TorchType is the word before the colon of a torch device.
type TorchType string

// The types that have rules of their own.
const (
	TorchCPU  TorchType = "cpu"
	TorchCUDA TorchType = "cuda" // AMD's GPUs too
	TorchXPU  TorchType = "xpu"
	TorchMPS  TorchType = "mps"
)

// TorchName is a torch.device, such as cuda:1.
type TorchName struct {
	Type  TorchType
	Index int
}

// Known reports whether there is a name.
func (n TorchName) Known() bool { return n.Type != "" }

func (n TorchName) String() string {
	if !n.Known() || n.Index == NoIndex {
		return string(n.Type)
	}
	return string(n.Type) + ":" + strconv.Itoa(n.Index)
}

// MarshalJSONTo writes the name, or null.
func (n TorchName) MarshalJSONTo(out *jsontext.Encoder) error { return writeName(out, n.String()) }

// UnmarshalText reads what String writes.
func (n *TorchName) UnmarshalText(text []byte) error {
	typ, digits, indexed := strings.Cut(strings.ToLower(strings.TrimSpace(string(text))), ":")
	index, ok := NoIndex, true
	if indexed {
		index, ok = readIndex(digits)
	}
	if !ok || strings.ContainsFunc(typ, isForeignToTorchTypes) {
		return notAName(text, "torch")
	}
	*n = TorchName{TorchType(typ), index}
	return nil
}

func isForeignToTorchTypes(r rune) bool { return (r < 'a' || r > 'z') && r != '_' }

// DLPackType is a DLDeviceType.
type DLPackType int32

// The types that devices have. Package notation knows the others.
const (
	DLCPU    DLPackType = 1
	DLCUDA   DLPackType = 2
	DLOpenCL DLPackType = 4
	DLVulkan DLPackType = 7
	DLMetal  DLPackType = 8
	DLROCm   DLPackType = 10
	DLOneAPI DLPackType = 14
)

// DLPackName is a DLDevice, written type:id.
type DLPackName struct {
	Type  DLPackType
	Index int
}

// Known reports whether there is a name.
func (n DLPackName) Known() bool { return n.Type != 0 }

func (n DLPackName) String() string {
	if !n.Known() {
		return ""
	}
	return strconv.Itoa(int(n.Type)) + ":" + strconv.Itoa(n.Index)
}

// MarshalJSONTo writes the name, or null.
func (n DLPackName) MarshalJSONTo(out *jsontext.Encoder) error { return writeName(out, n.String()) }

// UnmarshalText reads what String writes.
func (n *DLPackName) UnmarshalText(text []byte) error {
	left, right, _ := strings.Cut(strings.TrimSpace(string(text)), ":")
	code, hasCode := readIndex(left)
	index, hasIndex := readIndex(right)
	if !hasCode || !hasIndex {
		return notAName(text, "DLPack")
	}
	*n = DLPackName{DLPackType(code), index}
	return nil
}

// WgpuName is a WgpuDevice that names hardware: the nth adapter of a kind, or the CPU, which has NoIndex.
type WgpuName struct {
	Kind  Kind
	Index int
}

// WgpuKinds are the kinds that WgpuDevice has a variant for, best first.
var WgpuKinds = []Kind{Discrete, Integrated, Virtual, CPU}

var wgpuVariants = map[Kind]string{Discrete: "DiscreteGpu", Integrated: "IntegratedGpu", Virtual: "VirtualGpu", CPU: "Cpu"}

// Known reports whether there is a name.
func (n WgpuName) Known() bool { return n.Kind != "" }

func (n WgpuName) String() string {
	if !n.Known() || n.Index == NoIndex {
		return wgpuVariants[n.Kind]
	}
	return wgpuVariants[n.Kind] + "(" + strconv.Itoa(n.Index) + ")"
}

// MarshalJSONTo writes the name, or null.
func (n WgpuName) MarshalJSONTo(out *jsontext.Encoder) error { return writeName(out, n.String()) }

// UnmarshalText reads what String writes.
func (n *WgpuName) UnmarshalText(text []byte) error {
	variant, rest, indexed := strings.Cut(strings.TrimSpace(string(text)), "(")
	index, ok := NoIndex, true
	if indexed {
		index, ok = readIndex(strings.TrimSuffix(rest, ")"))
	}
	for _, kind := range WgpuKinds {
		needsIndex := kind != CPU
		if ok && indexed == needsIndex && strings.EqualFold(variant, wgpuVariants[kind]) {
			*n = WgpuName{kind, index}
			return nil
		}
	}
	return notAName(text, "wgpu")
}

func readIndex(digits string) (int, bool) {
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), err == nil
}

func writeName(out *jsontext.Encoder, name string) error {
	if name == "" {
		return out.WriteToken(jsontext.Null)
	}
	return out.WriteToken(jsontext.String(name))
}

func notAName(text []byte, notation string) error {
	return fmt.Errorf("%.40q is not a %s name", text, notation)
}
