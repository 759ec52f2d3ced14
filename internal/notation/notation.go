// Package notation parses, formats and translates device names, and looks
// them up in an Inventory. It does no I/O.
package notation

import (
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// Notation is one way of naming devices. A new one is a value like those in
// this package and an entry in All.
type Notation struct {
	Name string
	// read recognises s. It returns noMatch for what is not in this notation,
	// and another problem for what is but cannot stand.
	read  func(s string, fold bool) (Name, problem)
	write func(b []byte, n Name) []byte
	// of returns a device's name, and answers reports whether a device goes by n.
	// Without answers, a device goes only by the name that of gives.
	of      func(d *device.Device) (Name, bool)
	answers func(d *device.Device, n Name) bool
	// via is the runtime through which the notation reaches a device.
	via  func(inv *device.Inventory, d *device.Device) device.Runtime
	need device.Need
	// base is the notation of which this is another spelling.
	base *Notation
}

// All lists the notations in the order in which a name is tried against them.
var All = []*Notation{
	Vulkan, OpenCL, NVML, Torch, DLPack, Wgpu, PCI, UUID, Vendor,
	DLPackName, Ferrotorch, TrainStation, CargoFeature,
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

// Named returns the notation with that name, in any letter case.
func Named(name string) (*Notation, error) {
	clean := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	for _, n := range All {
		if n.Name == clean {
			return n, nil
		}
	}
	return nil, hint.Errorf("the notations are "+strings.Join(Names(), ", "), "unknown notation %.40q", name)
}

// Base is the notation itself, or the one of which it is another spelling.
func (t *Notation) Base() *Notation {
	if t.base != nil {
		return t.base
	}
	return t
}

// Need is what must be known of a machine to give its devices these names.
func (t *Notation) Need() device.Need { return t.Base().need | device.NeedIdentity }

// Of returns a device's name in this notation.
func (t *Notation) Of(d *device.Device) (Name, bool) {
	n, ok := t.Base().of(d)
	n.Notation = t
	return n, ok
}

// Via returns the runtime through which this notation reaches d, or "" if it needs none.
func (t *Notation) Via(inv *device.Inventory, d *device.Device) device.Runtime {
	if via := t.Base().via; via != nil {
		return via(inv, d)
	}
	return ""
}

// spelling returns another way of writing base's names.
func spelling(name string, base *Notation, write func([]byte, Name) []byte) *Notation {
	return &Notation{Name: name, base: base, write: write}
}

// NoIndex is the Index of a name that has none.
const NoIndex = -1

// Name is a parsed name. Names are comparable.
type Name struct {
	Notation *Notation
	// Type is a torch or DLPack type ("" for an unknown code), a wgpu kind, a
	// vendor, a UUID, or the notation's own name.
	Type  string
	Index int64 // or the address, for PCI
	Code  int32 // DLPack's device type
}

// AppendTo appends the canonical spelling.
func (n Name) AppendTo(b []byte) []byte { return n.Notation.write(b, n) }

func (n Name) String() string { return string(n.AppendTo(make([]byte, 0, 48))) }

// Meaning returns the type and index to show people; the index is nil if there is none.
func (n Name) Meaning() (typ string, index *int64) {
	switch base := n.Notation.Base(); {
	case base == PCI || base == UUID:
		return base.Name, nil
	case n.Type == "":
		typ = strconv.Itoa(int(n.Code))
	default:
		typ = n.Type
	}
	if n.Index != NoIndex {
		index = &n.Index
	}
	return typ, index
}

// Types lists the words that Is accepts.
func Types() []string {
	types := slices.Clone(torchTypes)
	for _, t := range dlTypes {
		types = append(types, t.name)
	}
	for _, v := range wgpuVariants {
		types = append(types, v.typ)
	}
	for _, v := range device.Vendors() {
		types = append(types, string(v))
	}
	types = append(types, NVML.Name, PCI.Name, UUID.Name)
	slices.Sort(types)
	return slices.Compact(types)
}

// Is reports whether n is of a type, under its own name for it or torch's.
func (n Name) Is(typ string) bool {
	own, _ := n.Meaning()
	switch n.Notation.Base() {
	case DLPack:
		row := dlTypeOfCode(n.Code)
		return own == typ || !row.memory && row.torch == typ
	case Torch:
		return own == typ || own == "hip" && typ == "cuda"
	}
	return own == typ
}

// id is the index, which is 0 where it is left out.
func (n Name) id() int64 { return max(n.Index, 0) }
