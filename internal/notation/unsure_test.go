package notation

import (
	"slices"
	"strings"
	"testing"

	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/testbed/cheader"
	lit "devctl/internal/testbed/literal"
)

func sized(multiprocessors int, arch string) lit.Change {
	return func(d *device.Device) {
		d.Labels.Multiprocessors, d.Arch, d.Name = multiprocessors, arch, d.Name+" "+arch
	}
}

// listedInVulkan gives a card one adapter.
func listedInVulkan(index int, kind device.Kind, traits device.VulkanTraits) lit.Change {
	return func(d *device.Device) {
		n := device.NewNumber(index, device.Reported)
		n.Adapters = []device.Adapter{{Index: index, Kind: kind, Traits: &traits}}
		d.SetNumber(device.Vulkan, n)
	}
}

func TestNamesThatCountOtherDevices(t *testing.T) {
	type cards = []device.Device
	inCUDA := func(index, multiprocessors int, arch string) device.Device {
		return lit.NVIDIA(lit.Reported(device.CUDA, index), sized(multiprocessors, arch))
	}
	inVulkan := func(index int, traits device.VulkanTraits, more ...lit.Change) device.Device {
		return lit.Intel(append(more, listedInVulkan(index, device.Discrete, traits))...)
	}
	capable, onDesktop := device.VulkanTraits{Storage16: true}, device.VulkanTraits{Storage16: true, Desktop: true}
	incapable, repeated := device.VulkanTraits{}, device.VulkanTraits{Storage16: true, SameAs: new(0)}
	faulty := lit.AMD(2, lit.Faulty(device.FaultInit))
	boots := func(d *device.Device) { d.BootVGA = true }
	onMac := func(index int) device.Device { return lit.Intel(lit.Reported(device.Metal, index)) }
	apu := lit.AMD(2, lit.Kind(device.Integrated), sized(0, "gfx1036"))
	// In want, ? is a name that is not sure, and - is none.
	for title, c := range map[string]struct {
		to    *Notation
		mask  string
		cards cards
		want  string
	}{
		"a small card":          {TensorFlow, "", cards{inCUDA(0, 6, "sm_75"), inCUDA(1, 128, "sm_89")}, "- /GPU:0"},
		"only small cards":      {TensorFlow, "", cards{inCUDA(0, 3, "sm_61"), inCUDA(1, 6, "sm_75")}, "- /GPU:0"},
		"small identical cards": {TensorFlow, "", cards{inCUDA(0, 6, "sm_75"), inCUDA(1, 6, "sm_75")}, "/GPU:0 /GPU:1"},
		"sizes not known":       {TensorFlow, "", cards{inCUDA(0, 0, "sm_75"), inCUDA(1, 0, "sm_89")}, "? ?"},
		"an old card":           {TensorFlow, "", cards{inCUDA(0, 82, "sm_86"), inCUDA(1, 15, "sm_35")}, "/GPU:0 ?"},
		"a higher minimum":      {TensorFlow, stack.TensorFlowMinimum + "=99", cards{inCUDA(0, 82, "sm_86")}, "-"},
		"a Radeon and its APU":  {TensorFlow, "", cards{lit.AMD(1), apu}, "/GPU:0 ?"},
		"JAX's own mask":        {JAX, stack.JAXCUDAMask + "=1", cards{lit.NVIDIA(), lit.AMD(1)}, "? RocmDevice(id=0)"},
		"a faulty Radeon":       {AMDSMI, "", cards{lit.AMD(3), faulty, lit.AMD(1)}, "amd-smi:0 ? ?"},
		"one GPU in a Mac":      {GGML, "", cards{onMac(0)}, "MTL0"},
		"two GPUs in a Mac":     {GGML, "", cards{onMac(0), onMac(1)}, "? ?"},
		"no capable GPU":        {GGML, "", cards{inVulkan(1, incapable), inVulkan(0, incapable)}, "- Vulkan0"},
		"one UUID for two":      {GGML, "", cards{inVulkan(0, capable), inVulkan(1, repeated)}, "Vulkan0 -"},
		"a gap in the list":     {GGML, "", cards{inVulkan(1, capable)}, "?"},
		"the boot GPU first":    {GGML, "", cards{inVulkan(1, onDesktop), inVulkan(0, onDesktop, boots)}, "Vulkan1 Vulkan0"},
		"the desktop's first":   {GGML, "", cards{inVulkan(0, onDesktop), inVulkan(1, onDesktop, boots)}, "? ?"},
	} {
		variable, value, _ := strings.Cut(c.mask, "=")
		inv := stack.Number(lit.Machine(map[string]string{variable: value}, c.cards...)).Inventory
		ix := NewIndex(inv, "")
		var got []string
		for i := range c.cards {
			switch n, err := ix.NameOf(&inv.Devices[i], c.to); {
			case IsUnsure(err):
				got = append(got, "?")
			case err != nil:
				got = append(got, "-")
			default:
				got = append(got, n.String())
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: got %q, want %s", title, got, c.want)
		}
	}
}

func TestDriverIDsAgreeWithTheHeader(t *testing.T) {
	cheader.Header{
		Include: []string{"vulkan/vulkan_core.h"},
		Constants: map[string]any{
			"VK_DRIVER_ID_AMD_PROPRIETARY":           driverAMDProprietary,
			"VK_DRIVER_ID_AMD_OPEN_SOURCE":           driverAMDVLK,
			"VK_DRIVER_ID_MESA_RADV":                 driverRADV,
			"VK_DRIVER_ID_NVIDIA_PROPRIETARY":        driverNVIDIA,
			"VK_DRIVER_ID_INTEL_PROPRIETARY_WINDOWS": driverIntelWindows,
			"VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA":    driverANV,
			"VK_DRIVER_ID_MESA_DOZEN":                driverDozen,
			"VK_DRIVER_ID_MESA_NVK":                  driverNVK,
		},
	}.Check(t)
}
