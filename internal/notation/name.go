package notation

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
)

// NoIndex is the Index of a name that has none.
const NoIndex = device.NoIndex

// Name is a parsed name. Names are comparable, and the zero value is no name.
type Name struct {
	*nameType
	Index int64
	text  string // what else tells it from the others of its type, such as an address or a UUID
}

// nameType is what names have in common that differ only in their index or text, as cuda:0 and cuda:1 do.
type nameType struct {
	Notation *Notation
	typ      string // as people are shown it; if empty, the name's text is
	// written is the canonical spelling, with # for the index and * for the text.
	written string
	// words stand for it in its notation's forms.
	words []string
	// forms and bareForms are further spellings of this type alone.
	forms, bareForms []string

	// api is the DLPack type whose id the index is, or is on most machines.
	api device.DLPackType
	// dependsOnOwner is set where the api is CUDA or ROCm, whichever vendor owns the name in this run.
	dependsOnOwner bool
	need           device.Need // to find its device, if that is not what the notation needs
	// isSecondary is set if it only finds a device, which is printed by another name in the same notation.
	isSecondary bool
	// ambiguity says why no name of this type tells one device, if so.
	ambiguity *ambiguity
}

func (s *nameType) at(index int64) Name { return Name{nameType: s, Index: index} }

func (s *nameType) withText(text string) Name { return Name{s, NoIndex, text} }

// findType returns the first type that match accepts, or nil.
func findType(nameTypes []*nameType, match func(*nameType) bool) *nameType {
	for _, s := range nameTypes {
		if match(s) {
			return s
		}
	}
	return nil
}

// typeCalled returns the type that has a word, in any letter case, or nil.
func typeCalled(nameTypes []*nameType, word string) *nameType {
	isWord := func(own string) bool { return strings.EqualFold(own, word) }
	return findType(nameTypes, func(s *nameType) bool { return slices.ContainsFunc(s.words, isWord) })
}

// Known reports whether there is a name.
func (n Name) Known() bool { return n.nameType != nil }

// AppendTo appends the canonical spelling.
func (n Name) AppendTo(b []byte) []byte {
	switch {
	case !n.Known():
		return b
	case n.Index == NoIndex && n.Notation == Torch: // the only one in which an index is optional
		return append(b, n.typ...)
	}
	for _, c := range []byte(n.written) {
		switch c {
		case '#':
			b = strconv.AppendInt(b, n.id(), 10)
		case '*':
			b = append(b, n.text...)
		default:
			b = append(b, c)
		}
	}
	return b
}

func (n Name) String() string { return string(n.AppendTo(make([]byte, 0, 48))) }

// Type is what people are told that the name is of, such as cuda, discrete or pci.
func (n Name) Type() string { return cmp.Or(n.typ, n.text) }

// Bare returns only the number, for programs that take nothing else.
func (n Name) Bare() (string, error) {
	switch {
	case n.isCPU(): // a program would take its 0 for the first GPU
		return "", hint.Errorf("leave out --bare to get the whole name", "%s is the CPU, which has no number", n)
	case n.Index == NoIndex:
		return "", hint.Errorf("leave out --bare, or choose a notation that counts devices, such as nvml",
			"%s has no number", n)
	}
	return strconv.FormatInt(n.Index, 10), nil
}

// GPUType is the type that every name of a GPU is of, beside its own.
const GPUType = "gpu"

// gpuTypes are the types that say by themselves that a name is a GPU's. An address, an id or "best" does not.
var gpuTypes = strings.Fields(`gpu cuda rocm hip xpu oneapi sycl mps metal vulkan opencl opengl webgpu
	discrete integrated virtual nvml amd-smi uuid drm cdi`)

// Is reports whether n is of a type, under its own name for it or torch's.
func (n Name) Is(typ string) bool {
	own := apis[n.api]
	if typ == GPUType {
		return slices.Contains(gpuTypes, n.Type())
	}
	return typ == n.Type() || typ == string(own.torch) && !own.isMemory
}

// Need is what must be known of a machine to find the device that n names.
func (n Name) Need() device.Need {
	if n.isCPU() {
		return device.Need{}
	}
	return cmp.Or(n.need, n.Notation.need).With(device.NeedIdentity)
}

func (n Name) isCPU() bool { return n.api == device.DLCPU }

// id is the index, which is 0 where it is left out.
func (n Name) id() int64 { return max(n.Index, 0) }

// checkRange refuses an index that the notation's programs cannot hold.
func (n Name) checkRange() problem {
	const torchLimit = math.MaxInt8
	switch {
	case n.Index > torchLimit && n.Notation.Base() == Torch:
		return "torch keeps an index in one signed byte, so one above 127 would silently name another device"
	case n.Index == math.MaxInt64:
		return "the index is too large"
	case n.Index > math.MaxInt32 && n.nameType != wgpuExisting:
		return "an index has 32 bits, so at most 2147483647"
	}
	return ""
}
