package notation

import (
	"fmt"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack"
)

// Resolve says how far a translation relies on the machine.
type Resolve string

// The modes.
const (
	Auto   Resolve = "auto"   // look up where numberings differ; conventional where there is nothing to look up
	Always Resolve = "always" // every name must be a device here
	Never  Resolve = "never"  // the machine is not read, so the answer depends only on the name and the vendor
)

// Translator converts names between notations for one machine, as it is at one time.
type Translator struct {
	// Inventory returns the machine's inventory with at least the facts asked for.
	// It is called only when an answer depends on facts not asked for before.
	Inventory func(device.Need) (*device.Inventory, error)
	Vendor    device.Vendor // the user's choice, if any
	Resolve   Resolve
	Lossy     bool // pinned and managed memory may become torch devices
	// Note is told what a user should know about an answer, once for each reason. It may be nil.
	Note func(message string)

	index *Index
	known device.Need // the facts that index has

	basis answerBasis // of the answer that is being made
	noted answerBasis // what Note has been told of
}

// indexFor returns an index of the machine. Under Never that is an empty machine, whoever asks.
func (t *Translator) indexFor(need device.Need) (*Index, error) {
	if t.index != nil && t.known.Covers(need) {
		return t.index, nil
	}
	inv := &device.Inventory{}
	if t.Resolve != Never {
		var err error
		if inv, err = t.Inventory(t.known.With(need)); err != nil {
			return nil, err
		}
	}
	t.index, t.known = NewIndex(inv, t.Vendor), t.known.With(need)
	return t.index, nil
}

// Find returns the device that n names on the machine, of which more is known too.
func (t *Translator) Find(n Name, more device.Need) (*device.Device, error) {
	t.basis = answerBasis{}
	d, err := t.find(n, more)
	if err == nil {
		t.giveNotes(n, n)
	}
	return d, err
}

func (t *Translator) find(n Name, more device.Need) (*device.Device, error) {
	ix, err := t.indexFor(n.Need().With(more))
	if err != nil {
		return nil, err
	}
	d, err := ix.Find(n)
	if err == nil {
		t.recordVendor(n, d.Vendor)
	}
	return d, err
}

// Translate returns n in another notation.
func (t *Translator) Translate(n Name, to *Notation) (Name, error) {
	t.basis = answerBasis{}
	out, err := t.translate(n, to)
	if err != nil {
		return Name{}, err
	}
	t.giveNotes(n, out)
	return out, nil
}

func (t *Translator) translate(n Name, to *Notation) (Name, error) {
	if t.Resolve == Always {
		if _, err := t.find(n, device.Need{}); err != nil {
			return Name{}, err
		}
	}
	out, err := t.withoutDevice(n, to.counter())
	switch {
	case err != nil:
		return Name{}, err
	case out.Known():
		return out.spelled(to, n)
	case t.Resolve == Never:
		return Name{}, hint.Errorf("leave out --resolve=never to look it up on this machine",
			"%s cannot be converted to %s without reading the machine", n, to.Base().Name)
	}
	return t.lookUp(n, to)
}

// Code returns DLPack's type code for the API that a name counts in, or 0 if the name does not say.
// d is the device that it names, or nil if that was not looked up.
func (t *Translator) Code(n Name, d *device.Device) int {
	switch {
	case n.nameType == anyCode:
		return int(indexOf(n.text))
	case n.Notation == Vulkan:
		return int(device.DLVulkan)
	case n.Notation == OpenCL:
		return int(device.DLOpenCL)
	case n.api != 0:
		return int(n.api)
	case d != nil:
		return int(d.Names.DLPack.Type)
	case n.dependsOnOwner:
		return int(apiOfVendor(stack.Owner(&device.Inventory{}, t.Vendor)))
	}
	return 0
}

// withoutDevice translates n as far as the name alone tells. It returns no name if the device must be looked up.
//
// The order of the cases is the specification. A name stays valid in its own notation, even if it names no hardware.
// Names that no other notation can express are refused next, before a later case could give them a number.
// The pairs that share a numbering come last, and all the rest go by their API.
func (t *Translator) withoutDevice(n Name, to *Notation) (Name, error) {
	from := n.Notation
	switch {
	case from == to && n.nameType != torchHIP:
		return t.preferred(n)
	case n.nameType == torchMeta, n.nameType == wgpuExisting:
		return Name{}, fmt.Errorf("%s names no hardware, so it has no %s counterpart", n, to.Name)
	case from == Vendor:
		return Name{}, hint.Errorf(`"devctl best --vendor `+n.text+` --for `+to.Name+`" picks one of its devices`,
			"%s is a vendor, not a device", n)
	case n.nameType == ggmlVulkan && to == GGMLVulkan:
		return n, nil
	case from == OpenCL && to == DLPack:
		return dlpackName(device.DLOpenCL, n.Index), nil
	case from == CDI && to == Vendor:
		return vendorName(cdiVendor(n.nameType)), nil
	case n.dependsOnOwner && from != Torch && to == Vendor: // such a name goes to the only vendor that has GPUs
		return Name{}, nil
	}
	return t.byAPI(n, to)
}

// preferred returns the name that is printed for n's device in n's own notation, where that can be another.
func (t *Translator) preferred(n Name) (Name, error) {
	switch {
	case t.Resolve == Never:
		return n, nil
	case n.isSecondary:
		return t.lookUp(n, n.Notation)
	case n.Notation == UUID, n.Notation == CDI: // the whole UUID, or the best label, if the device is here
		if whole, err := t.lookUp(n, n.Notation); err == nil {
			return whole, nil
		}
	}
	return n, nil
}

// byAPI keeps a name's number: always between torch and DLPack, which share it, and otherwise by convention.
// A kind of memory is refused only after the cases for torch and DLPack, which can both express it.
func (t *Translator) byAPI(n Name, to *Notation) (Name, error) {
	api, err := t.apiOf(n)
	switch row := &apis[api]; {
	case err != nil:
		return Name{}, err
	case to == Vendor && row.vendor != "":
		return vendorName(row.vendor), nil
	case to == Torch && (n.Notation == DLPack || n.Notation == Torch):
		return t.torchOfAPI(n, api)
	case to == DLPack && n.Notation == Torch && !isPlugIn(n): // only its stack knows what a plug-in's device exports
		if api == 0 {
			return Name{}, fmt.Errorf("%s has no counterpart in DLPack", n)
		}
		return withoutMeaninglessID(dlpackName(api, n.id())), nil
	case row.isMemory:
		return Name{}, fmt.Errorf("%s is %s, a kind of memory that identifies no GPU", n, row.enum)
	}
	return t.assume(n, api, to)
}

// lookUp translates by way of the device.
func (t *Translator) lookUp(n Name, to *Notation) (Name, error) {
	d, err := t.find(n, to.Need())
	if err != nil {
		return Name{}, err
	}
	out, err := t.index.nameOf(d, to, n)
	selectsFirstPartition := n.Notation == PCI || n.Notation == UUID
	if first := firstComputePartition(d); err != nil && first != nil && selectsFirstPartition {
		d = first
		out, err = t.index.nameOf(d, to, n)
	}
	if err == nil {
		t.recordVendor(t.index.listing(to.counter()).printed[d], d.Vendor)
	}
	return out, err
}

// spelled returns n as a notation writes it, which is n's own or has the same base. A refusal is about subject.
func (n Name) spelled(to *Notation, subject Name) (Name, error) {
	if n.Notation != to {
		typ := n.Type()
		n.nameType = findType(to.nameTypes, func(s *nameType) bool { return s.typ == typ || s.typ == "" })
	}
	if !n.Known() {
		return Name{}, fmt.Errorf("%s has no counterpart in %s, whose types are %s",
			subject, to.Name, strings.Join(to.types(), ", "))
	}
	if bad := n.checkRange(); bad != "" {
		return Name{}, fmt.Errorf("%s: %s", subject, bad)
	}
	return n, nil
}
