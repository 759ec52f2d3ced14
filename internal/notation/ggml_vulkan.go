package notation

import (
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/kit"
)

// GGMLVulkan names every GPU as a llama.cpp with only Vulkan does. GGML reads its names.
var GGMLVulkan = &Notation{
	Name: "ggml-vulkan", Example: "Vulkan1", About: "llama.cpp's Vulkan build",
	base: GGML, list: listGGMLVulkan, need: device.Need{Vulkan: true}, runtime: device.Vulkan,
	nameTypes: []*nameType{onlyVulkan, {typ: "cpu", written: "none", api: device.DLCPU}},
}

var onlyVulkan = &nameType{typ: "vulkan", written: "Vulkan#"}

func listGGMLVulkan(l *listing) {
	counted, unsure := countGGMLVulkan(l.inv)
	l.addCounted(onlyVulkan, counted, unsure, mayBeInVulkan)
}

func mayBeInVulkan(d *device.Device) bool {
	isWhole := d.Partition == "" || d.Partition == device.VirtualFunction
	computes := d.Kind.IsGPU() || d.Kind == device.CPU
	return computes && isWhole && !d.Unbound && !d.Reserved()
}

// vulkanEntry is an entry of Vulkan's own list.
type vulkanEntry struct {
	device.Adapter
	device *device.Device
}

// countGGMLVulkan returns the list of ggml's Vulkan backend, which is not Vulkan's own.
func countGGMLVulkan(inv *device.Inventory) (counted []*device.Device, unsure *ambiguity) {
	entries, unsure := vulkanEntries(inv)
	switch mask, masked := inv.Masks[stack.GGMLVulkanMask]; {
	case unsure != nil:
		return nil, unsure
	case masked:
		entries, unsure = chosenByGGMLMask(entries, mask)
	default:
		entries = keptByGGML(entries)
	}
	for _, e := range entries {
		counted = append(counted, e.device)
	}
	return counted, unsure
}

// vulkanEntries returns Vulkan's whole list, as a program that does not draw gets it.
func vulkanEntries(inv *device.Inventory) (entries []vulkanEntry, unsure *ambiguity) {
	const askVulkan = `run devctl on the machine itself, or save its inventory with "devctl list -o json --probe all"`
	switch inv.Probe(device.Vulkan).Status {
	case device.OK, device.Absent:
	case device.Skipped:
		return nil, &ambiguity{"ggml counts within Vulkan's list, and Vulkan was not loaded", askVulkan}
	default:
		return nil, &ambiguity{whyUnasked(inv, device.Vulkan), `"devctl list --probe vulkan -o yaml" says why`}
	}
	isWhole := true
	for d := range inv.All() {
		adapters := d.Runtimes[device.Vulkan].Adapters
		isWhole = isWhole && d.In(device.Vulkan) == (len(adapters) > 0)
		for _, adapter := range adapters {
			entries = append(entries, vulkanEntry{adapter, d})
		}
	}
	slices.SortFunc(entries, func(a, b vulkanEntry) int { return a.Index - b.Index })
	for i, e := range entries {
		if e.Traits == nil {
			return nil, &ambiguity{"it is not recorded which of Vulkan's devices ggml keeps", askVulkan}
		}
		isWhole = isWhole && e.Index == i
	}
	switch {
	case !isWhole && len(entries) > 0:
		return nil, &ambiguity{"some of Vulkan's devices are not known, or cannot be told apart", seeList}
	case isOrderedByDesktop(inv, entries):
		return nil, &ambiguity{
			"Mesa may have put the desktop's GPU first, which it does not do for llama.cpp",
			"run devctl without DISPLAY and WAYLAND_DISPLAY",
		}
	}
	return entries, ambiguityOfFilter(inv)
}

// isOrderedByDesktop reports whether a GPU stands before the firmware's, which is Mesa's default without a desktop.
func isOrderedByDesktop(inv *device.Inventory, entries []vulkanEntry) bool {
	isChosen := inv.Masks["MESA_VK_DEVICE_SELECT"] != "" || strings.Contains(inv.Masks["DRI_PRIME"], "pci-")
	bootPlace := slices.IndexFunc(entries, func(e vulkanEntry) bool { return e.device.BootVGA })
	return bootPlace > 0 && entries[0].Traits.Desktop && !isChosen
}

// chosenByGGMLMask reads Vulkan's own indices, up to the first text that is no number.
func chosenByGGMLMask(entries []vulkanEntry, mask string) (chosen []vulkanEntry, unsure *ambiguity) {
	for word := range strings.FieldsSeq(strings.ReplaceAll(mask, ",", " ")) {
		index, rest, isNumber := kit.Strtol(word, 10)
		if !isNumber {
			break
		}
		if index < 0 || index >= len(entries) { // a negative one wraps around
			effect := "names a device beyond Vulkan's " + strconv.Itoa(len(entries))
			return nil, ambiguityOfVariable(stack.GGMLVulkanMask, effect+", so that ggml's Vulkan backend fails")
		}
		chosen = append(chosen, entries[index])
		if rest != "" {
			break
		}
	}
	return chosen, nil
}

// keptByGGML returns ggml's own choice: real GPUs with 16-bit storage, each through its best driver.
func keptByGGML(entries []vulkanEntry) (kept []vulkanEntry) {
	for _, e := range entries {
		isRealGPU := e.Kind == device.Discrete || e.Kind == device.Integrated
		if !isRealGPU || !e.Traits.Storage16 {
			continue
		}
		identicalCard := slices.IndexFunc(kept, func(other vulkanEntry) bool { return other.identity() == e.identity() })
		switch {
		case identicalCard < 0:
			kept = append(kept, e)
		case e.driverRank() < kept[identicalCard].driverRank():
			kept = append(slices.Delete(kept, identicalCard, identicalCard+1), e)
		}
	}
	firstNotCPU := slices.IndexFunc(entries, func(e vulkanEntry) bool { return e.Kind != device.CPU })
	if len(kept) == 0 && firstNotCPU >= 0 {
		return entries[firstNotCPU : firstNotCPU+1]
	}
	return kept
}

// identity is the same for the entries that ggml takes for one GPU.
func (e vulkanEntry) identity() int {
	if e.Traits.SameAs != nil {
		return *e.Traits.SameAs
	}
	return e.Index
}

// The values of VkDriverId that ggml ranks.
const (
	driverAMDProprietary = 1
	driverAMDVLK         = 2
	driverRADV           = 3
	driverNVIDIA         = 4
	driverIntelWindows   = 5
	driverANV            = 6
	driverDozen          = 23
	driverNVK            = 24
)

// driverRank is lower for the driver that ggml prefers.
func (e vulkanEntry) driverRank() int {
	switch e.Traits.DriverID {
	case driverRADV, driverNVIDIA, driverANV:
		return 1
	case driverAMDVLK, driverNVK, driverIntelWindows:
		return 2
	case driverAMDProprietary:
		return 3
	case driverDozen:
		return 4
	}
	return 5
}
