// Package notation parses, formats and translates device names, and looks
// them up in an Inventory. It does no I/O.
//
// A notation is an entry in All: a table of its types of name, and a function that lists a machine's devices by them.
package notation

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

// Notation is one way of naming devices.
type Notation struct {
	Name string
	// Example and About are its line in the help.
	Example, About string

	nameTypes []*nameType
	// list names the devices of a machine. A notation without it only writes its base's names in another way.
	list func(*listing)
	base *Notation // the notation that reads its names, if that is another
	need device.Need
	// runtime is the one whose devices it counts, if that is the same for every vendor.
	runtime device.Runtime

	// forms are the spellings of each of its types' words; see shape.go.
	forms []string
	// bareForms could be in any notation, so they are read only when this one is asked for.
	bareForms []string
	// withCode completes a name whose form has a code.
	withCode func(n Name, code int64) (Name, problem)
	// read takes the names that hold more than a word and numbers. It returns no name for any other text.
	read func(text string) Name
	// readNeedsOneOf has characters of which every text that read takes has at least one. Text without any skips
	// read, which is slow beside the rest of parsing. If it is empty, read is always tried.
	readNeedsOneOf string
	shapes         shapes // its own, in lower case
}

// All lists the notations in the order in which a name is tried against them. It is also
// the order of convert's columns, so a new one goes last.
var All = []*Notation{
	Vulkan, OpenCL, NVML, Torch, DLPack, Wgpu, PCI, UUID, Vendor,
	DLPackName, Ferrotorch, TrainStation, CargoFeature,
	GGML, GGMLVulkan, TensorFlow, JAX, DRM, CDI, AMDSMI, ID,
}

// A type cannot name its notation where it is declared, since the notation's functions name the type.
func init() {
	for _, t := range All {
		t.shapes = lazyShapes(strings.ToLower, t)
		for _, s := range t.nameTypes {
			s.Notation = t
		}
	}
}

// Names lists the notations' names, the commonest first.
func Names() []string {
	names := []string{Torch.Name, DLPack.Name, Wgpu.Name}
	for _, n := range All {
		if !slices.Contains(names, n.Name) {
			names = append(names, n.Name)
		}
	}
	return names
}

// otherTitles are what people call a notation, each with the hint that leads to it.
var otherTitles = map[string]string{
	"nvidia-smi": `nvidia-smi's number is "nvml"; with --bare it is the number alone`,
	"cuda":       `cuda:N is "torch"; for CUDA_VISIBLE_DEVICES, "uuid" is right under any order and mask`,
	"pytorch":    `PyTorch's names are "torch"`,
	"rocm-smi":   `rocm-smi's number is "amd-smi"`,
	"llama.cpp":  `llama.cpp's names are "ggml"`,
}

// Named returns the notation with that name, in any letter case.
func Named(name string) (*Notation, error) {
	clean := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	for _, n := range All {
		if n.Name == clean {
			return n, nil
		}
	}
	next := cmp.Or(otherTitles[clean], "the notations are "+strings.Join(Names(), ", "))
	return nil, hint.Errorf(next, "unknown notation %.40q", name)
}

// Types lists the words that Name.Is accepts.
func Types() (types []string) {
	for _, t := range All {
		types = append(types, t.types()...)
	}
	for _, vendor := range device.Vendors() {
		types = append(types, string(vendor))
	}
	slices.Sort(types)
	return slices.Compact(types)
}

func (t *Notation) types() (types []string) {
	for _, s := range t.nameTypes {
		if s.typ != "" {
			types = append(types, s.typ)
		}
	}
	return types
}

// Base is the notation itself, or the one of which it is another spelling.
func (t *Notation) Base() *Notation { return cmp.Or(t.base, t) }

// counter is the notation that gives devices the names which this one writes.
func (t *Notation) counter() *Notation {
	if t.list == nil {
		return t.base
	}
	return t
}

// Need is what must be known of a machine to give its devices these names.
func (t *Notation) Need() device.Need { return t.Base().need.With(t.need).With(device.NeedIdentity) }

// Via returns the runtime through which this notation reaches d, or "" if it needs none.
func (t *Notation) Via(inv *device.Inventory, d *device.Device) device.Runtime {
	switch t = t.counter(); {
	case t == Wgpu:
		return inv.WgpuRuntime()
	case t == GGML && d.Kind != device.CPU:
		return stack.GGMLRuntime(d)
	case t == DLPack && d.Names.DLPack.Type == device.DLOpenCL:
		return device.OpenCL
	case t.need.Order:
		return d.ComputeRuntime()
	}
	return t.runtime
}
