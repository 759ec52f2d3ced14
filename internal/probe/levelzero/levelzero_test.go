package levelzero

import (
	"reflect"
	"testing"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/testbed/cheader"
)

func TestDeclarationsAgreeWithTheHeader(t *testing.T) {
	cheader.Header{
		Include: []string{"level_zero/zes_api.h"},
		Structs: map[string]any{
			"ze_device_properties_t":          deviceProperties{},
			"ze_device_luid_ext_properties_t": luidProperties{},
			"ze_device_memory_properties_t":   memoryProperties{},
			"ze_pci_address_ext_t":            pciAddress{},
			"zes_pci_address_t":               pciAddress{},
			"zes_pci_properties_t":            pciProperties{},
			"zes_mem_properties_t":            moduleProperties{},
			"zes_mem_state_t":                 moduleState{},
			"zes_process_state_t":             processState{},
		},
		Constants: map[string]any{
			"offsetof(ze_pci_ext_properties_t, address)":   unsafe.Offsetof(pciProperties{}.Address),
			"sizeof(ze_pci_ext_properties_t)":              unsafe.Sizeof(pciProperties{}) - 8,
			"ZE_RESULT_SUCCESS":                            success,
			"ZE_RESULT_ERROR_DEVICE_LOST":                  deviceLost,
			"ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET":        needsReset,
			"ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS":     noPermission,
			"ZE_RESULT_ERROR_UNINITIALIZED":                uninitialized,
			"ZE_RESULT_ERROR_UNSUPPORTED_VERSION":          oldVersion,
			"ZE_RESULT_ERROR_UNSUPPORTED_FEATURE":          unsupported,
			"ZE_INIT_FLAG_GPU_ONLY":                        initGPUOnly,
			"ZE_DEVICE_TYPE_GPU":                           typeGPU,
			"ZE_DEVICE_PROPERTY_FLAG_INTEGRATED":           flagIntegrated,
			"ZE_DEVICE_PROPERTY_FLAG_SUBDEVICE":            flagTile,
			"ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES":          tagDeviceProperties,
			"ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES":   tagMemoryProperties,
			"ZE_STRUCTURE_TYPE_PCI_EXT_PROPERTIES":         tagPCIProperties,
			"ZE_STRUCTURE_TYPE_DEVICE_LUID_EXT_PROPERTIES": tagLUIDProperties,
			"ZES_STRUCTURE_TYPE_PCI_PROPERTIES":            tagSysmanPCIProperties,
			"ZES_STRUCTURE_TYPE_MEM_PROPERTIES":            tagModuleProperties,
			"ZES_STRUCTURE_TYPE_PROCESS_STATE":             tagProcessState,
			"ZES_ENGINE_TYPE_FLAG_DMA":                     engineCopy,
			"ZES_ENGINE_TYPE_FLAG_COMPUTE":                 engineCompute,
			"ZES_STRUCTURE_TYPE_MEM_STATE":                 tagModuleState,
		},
	}.Check(t)
}

func TestMemoryIsCalledFreeOnlyOnEvidence(t *testing.T) {
	card := func(total uint64, free *uint64) device.Memory { return device.Memory{Total: &total, Free: free} }
	shared := func(free *uint64) device.Memory {
		return device.Memory{Total: new(uint64(30)), Free: free, Unified: true}
	}
	size := func(n uint64) *uint64 { return &n }
	for _, c := range []struct {
		name       string
		core       device.Memory
		size, free uint64
		seesUse    bool
		want       device.Memory
	}{
		{"all free, to a process that is not told", card(15, nil), 16, 16, false, card(16, nil)},
		{"all free, to one that is", card(15, nil), 16, 16, true, card(16, size(16))},
		{"some use shows that the driver counts", card(15, nil), 16, 9, false, card(16, size(9))},
		{"a full card", card(15, nil), 16, 0, false, card(16, size(0))},
		{"no module", card(15, nil), 0, 0, true, card(15, nil)},
		{"integrated: the total stays, and the cache is free", shared(nil), 20, 2, false, shared(size(20))},
		{"integrated: no more is free than it may use", shared(nil), 60, 50, false, shared(size(30))},
		{"integrated: the GPU's own figures", shared(nil), 30, 7, true, shared(size(7))},
	} {
		got := memoryOf(c.core, moduleState{Size: c.size, Free: c.free}, c.seesUse, "linux")
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
