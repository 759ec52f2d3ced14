package pick

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

// Request says what is wanted.
type Request struct {
	For     *notation.Notation // the choice must have a name in it
	Vendor  device.Vendor
	Kinds   []device.Kind
	MinFree uint64
	Count   int // 0 for one device, which may be the CPU
	GPU     bool
	Idle    bool
	// Shares is set if MinFree, even 0, takes the place of "not in use".
	Shares bool
	// Confine is set if the choice will be given to a job through masks.
	Confine bool
	// Program is the name of the job's program, if there is one.
	Program string
	// Exclusive is set if only free devices will do; otherwise the others only rank lower.
	Exclusive bool
	// StaysWith is the vendor that a waiting job has been given, if any.
	StaysWith device.Vendor
	// Waits is set if the job may wait for a GPU.
	Waits bool
	// Among has the only GPUs that may be chosen, as inside a job. If it is empty, all may.
	Among []device.ID
	// Excluded has the devices that will not do, for reasons that no inventory shows.
	Excluded map[device.ID]Exclusion
}

// Exclusion is why a device will not do.
type Exclusion struct {
	Reason, Fix string
	IsTemporary bool // it is worth waiting for
}

// Need is what must be known of a machine to meet the request.
func (r Request) Need() device.Need {
	need := device.Need{Detail: device.DetailRow, Order: true}
	if r.Count > 1 { // several GPUs are chosen by their links
		need.Detail = device.DetailInventory
	}
	need.Wgpu = r.For == nil
	need.Vulkan = r.For == notation.Wgpu // to know that Vulkan is there
	return need.With(r.nameNeed())
}

// Wake says which sleeping GPUs must be woken to answer the request.
func (r Request) Wake() device.Wake {
	if r.MinFree > 0 || r.usesPortableAPI() {
		return device.WakeAll
	}
	return device.WakeRivals
}

// nameNeed is what the notation that was asked for needs, if there is one.
func (r Request) nameNeed() device.Need {
	if r.For == nil {
		return device.Need{}
	}
	return r.For.Need()
}

// usesPortableAPI reports whether the name may come from an API that reaches any vendor's GPU, and opens them all.
func (r Request) usesPortableAPI() bool {
	need := r.nameNeed()
	return need.Vulkan || need.OpenCL || need.GGML
}

// isFor reports whether the name that was asked for is one of a notation's spellings.
func (r Request) isFor(n *notation.Notation) bool { return r.For != nil && r.For.Base() == n }

// Framework is the one that the name is asked for, if any. Without a notation, a job is taken for torch's.
func (r Request) Framework() device.Framework {
	switch {
	case r.For != nil:
		return device.Framework(r.For.Base().Name)
	case stack.RunsGGML(r.Program):
		return ""
	}
	return device.FrameworkTorch
}

// MayUse reports whether the job may use a framework, as far as its notation or its program tells.
func (r Request) MayUse(f device.Framework) bool {
	return r.Framework() == f || r.For == nil && r.Framework() != ""
}

// TakesNamesFromMasks reports whether the job's names follow from the masks that it is given, and from no present order.
func (r Request) TakesNamesFromMasks() bool { return r.Confine && r.wantsComputeName() }

// wantsComputeName reports whether the devices will be reached through their compute runtime.
func (r Request) wantsComputeName() bool {
	if r.For == nil {
		return r.Confine
	}
	return r.isFor(notation.Torch) || r.isFor(notation.DLPack)
}

// LeavesJobOnCPU reports whether a job that has a device is to be told "cpu": the device is only the graphics
// in a processor, the installed framework cannot use it, and nothing asked for a GPU.
func (r Request) LeavesJobOnCPU(inv *device.Inventory, d *device.Device) bool {
	misfit, _ := stack.Misfit(inv, r.Framework(), d)
	return misfit != "" && r.takesCPU() && !stack.IsBoughtToCompute(d)
}

// takesCPU reports whether the CPU will do: if it is named, or if nothing was asked that suggests a GPU.
func (r Request) takesCPU() bool {
	if slices.Contains(r.Kinds, device.CPU) {
		return !r.GPU
	}
	suggestsGPU := r.GPU || r.Idle || r.Vendor != "" || len(r.Kinds) > 0 || r.Shares || r.MinFree > 0 || r.Count > 0
	return !suggestsGPU
}

// Wanted describes the request, as in "2 NVIDIA GPUs with 20 GiB free".
func (r Request) Wanted() string {
	what := r.noun()
	if r.Idle {
		what = "idle " + what
	}
	wanted := "one " + what
	if r.Count > 1 {
		wanted = fmt.Sprintf("%d %ss", r.Count, what)
	}
	if r.MinFree > 0 {
		wanted += " with " + device.FormatBytes(r.MinFree) + " free"
	}
	if r.For != nil {
		wanted += " for " + r.For.Name
	}
	return wanted
}

// noun is what one of the wanted devices is called, as in "discrete NVIDIA GPU".
func (r Request) noun() string {
	var kinds []string
	for _, k := range r.Kinds {
		kinds = append(kinds, string(k))
	}
	noun := "GPU"
	if slices.ContainsFunc(r.Kinds, func(k device.Kind) bool { return !k.IsGPU() }) {
		noun = "device"
	}
	return strings.Join(strings.Fields(strings.Join(kinds, " or ")+" "+r.Vendor.Title()+" "+noun), " ")
}
