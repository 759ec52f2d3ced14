package dxgi

import (
	"reflect"
	"slices"
	"testing"

	"devctl/internal/device"
	"devctl/internal/probe/source"
	"devctl/internal/testbed/cheader"
)

// An interface's ID is no constant expression. The fake DXGI compares it, under Wine.
func TestDeclarationsAgreeWithTheHeaders(t *testing.T) {
	slot := func(table, method string) string { return "offsetof(" + table + ", " + method + ") / sizeof(void *)" }
	cheader.Header{
		Compiler: cheader.MinGW,
		Include:  []string{"windows.h", "dxgi.h", "pdh.h", "pdhmsg.h", "cfgmgr32.h"},
		Structs: map[string]any{
			"GUID": guid{}, "LUID": luid{}, "DXGI_ADAPTER_DESC1": adapterDesc{}, "PDH_FMT_COUNTERVALUE": counterValue{},
			"PDH_FMT_COUNTERVALUE_ITEM_W": counterItem{}, "CM_POWER_DATA": powerData{},
		},
		Constants: map[string]any{
			slot("IDXGIFactory1Vtbl", "Release"):       slotRelease,
			slot("IDXGIFactory1Vtbl", "EnumAdapters1"): slotEnumAdapters1,
			slot("IDXGIAdapter1Vtbl", "Release"):       slotRelease,
			slot("IDXGIAdapter1Vtbl", "GetDesc1"):      slotGetDesc1,

			"S_OK":                           success,
			"ERROR_SUCCESS":                  success,
			"CR_SUCCESS":                     success,
			"DXGI_ADAPTER_FLAG_SOFTWARE":     flagSoftware,
			"PDH_FMT_LARGE":                  formatLarge,
			"PDH_CSTATUS_VALID_DATA":         validData,
			"PDH_CSTATUS_NEW_DATA":           newData,
			"CM_GETIDLIST_FILTER_ENUMERATOR": filterByBus,
			"CM_GETIDLIST_FILTER_PRESENT":    filterPresent,
			"CM_DRP_COMPATIBLEIDS":           propertyCompatibleIDs,
			"CM_DRP_SERVICE":                 propertyService,
			"CM_DRP_BUSNUMBER":               propertyBusNumber,
			"CM_DRP_ADDRESS":                 propertyAddress,
			"CR_NO_SUCH_VALUE":               noSuchValue,
			"CM_DRP_DEVICE_POWER_DATA":       propertyPowerData,
			"PowerDeviceD3":                  poweredOff,
			"PDH_MORE_DATA":                  moreData,
		},
	}.Check(t)
}

func TestOnlyAGPUWithNoWorkingDriverIsReported(t *testing.T) {
	const geforce, vga, controller3D = "VEN_10DE&DEV_2684", "0300", "0302"
	const disabled, failedInstall, stopped = 22, 28, 43
	for _, c := range []struct {
		name, ids, class, service string
		problem, function         uint32
		want                      bool
	}{
		{name: "a working card", ids: geforce, class: vga, service: "nvlddmkm"},
		{name: "on the fallback driver", ids: geforce, class: vga, service: "BasicDisplay", want: true},
		{name: "never installed", ids: geforce, class: controller3D, problem: failedInstall, want: true},
		{name: "stopped", ids: "ven_1002&dev_744c", class: vga, service: "amdwddmg", problem: stopped, want: true},
		{name: "integrated", ids: "VEN_8086&DEV_46A6", class: vga, service: "BasicDisplay", want: true},
		{name: "an unknown vendor's GPU", ids: "VEN_ABCD&DEV_0001", class: controller3D, want: true},
		{name: "disabled on purpose", ids: geforce, class: vga, service: "nvlddmkm", problem: disabled, want: true},
		{name: "a card's healthy", ids: "VEN_10DE&DEV_22BA", class: "0403", problem: failedInstall},
		{name: "a GPU's second function", ids: "VEN_8086&DEV_2A43", class: "0380", function: 1},
		{name: "a server's display chip", ids: "VEN_1A03&DEV_2000", class: vga, service: "BasicDisplay"},
		{name: "QEMU's display", ids: "VEN_1234&DEV_1111", class: vga, service: "BasicDisplay"},
		{name: "VMware's display", ids: "VEN_15AD&DEV_0405", class: vga, service: "BasicDisplay"},
		{name: "an unknown display chip", ids: "VEN_ABCD&DEV_0001", class: vga, service: "BasicDisplay"},
	} {
		p := pciDevice{
			instance: `PCI\` + c.ids + `&REV_A1\4&1C3D`, compatibleIDs: []string{`PCI\` + c.ids, `PCI\CC_` + c.class},
			service: c.service, problem: c.problem, address: device.NewPCIAddr(0, 1, 0, c.function),
		}
		got := driverless([]pciDevice{p})
		if reported := len(got) == 1 && got[0].Unbound && got[0].PCI == p.address; reported != c.want {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestFreeMemoryIsWhatAllProcessesLeave(t *testing.T) {
	size := func(n uint64) *uint64 { return &n }
	integrated := func(dedicated, shared uint64) device.Memory {
		return device.Memory{Unified: true, Total: size(max(dedicated, shared)), Dedicated: &dedicated, Shared: &shared}
	}
	both := counters{adapterDedicated: {{value: 6}}, adapterShared: {{value: 1}}}
	for _, c := range []struct {
		name    string
		memory  device.Memory
		used    counters
		freeRAM uint64
		want    *uint64
	}{
		{"a card", device.Memory{Total: size(24)}, both, 2, size(18)},
		{"an overfull card", device.Memory{Total: size(4)}, both, 2, size(0)},
		{"no counter", device.Memory{Total: size(24)}, nil, 2, nil},
		{"no total", device.Memory{}, both, 2, nil},
		{"shared memory", integrated(1, 16), both, 20, size(15)},
		{"shared memory when RAM is short", integrated(1, 16), both, 2, size(2)},
		{"a large share set aside by the firmware", integrated(96, 16), both, 2, size(90)},
	} {
		d := source.Reading{Memory: c.memory}
		c.used.complete(&d, luid{}, &c.freeRAM)
		if got := d.Memory.Free; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestARemoteDisplayDoesNotRepeatItsCard(t *testing.T) {
	radeon := adapterDesc{VendorID: 0x1002, DeviceID: 0x744c}
	remote, card := &adapter{adapterDesc: radeon}, &adapter{adapterDesc: radeon, pci: device.NewPCIAddr(0, 3, 0, 0)}
	other := &adapter{adapterDesc: adapterDesc{VendorID: 0x8086, DeviceID: 0x46a6}}
	if got := withoutRepeats([]*adapter{remote, card, other}); !slices.Equal(got, []*adapter{card, other}) {
		t.Errorf("got %v", got)
	}
}

func TestACardOnTheFallbackDriverIsNoWorkingGPU(t *testing.T) {
	a := adapter{adapterDesc: adapterDesc{VendorID: 0x10de, DeviceID: 0x2684}}
	copy(a.Description[:], wide("Microsoft Basic Display Adapter"))
	if kind := a.describe().Kind; kind != device.CPU {
		t.Errorf("its adapter is %s, though the processor does the work", kind)
	}
}

func TestLoadIsThatOfTheBusiestEngineThatRunsShaders(t *testing.T) {
	var loads []sample
	for name, percent := range map[string]uint64{
		"pid_1_luid_0x00000000_0x0000D1B7_phys_0_eng_0_engtype_3D":          30,
		"pid_2_luid_0x00000000_0x0000D1B7_phys_0_eng_0_engtype_3D":          20,
		"pid_2_luid_0x00000000_0x0000D1B7_phys_0_eng_1_engtype_Compute 0":   40,
		"pid_3_luid_0x00000000_0x0000D1B7_phys_0_eng_2_engtype_VideoDecode": 90,
	} {
		s, ok := parseInstance(name)
		if s.value = percent; !ok || s.adapter.Low != 0xd1b7 {
			t.Fatalf("%s is read as %+v", name, s)
		}
		loads = append(loads, s)
	}
	if got := *busiestEngine(loads); got != 50 {
		t.Errorf("got %d%%", got)
	}
}

func FuzzInstanceNames(f *testing.F) {
	f.Add("pid_4312_luid_0x00000000_0x0000D1B7_phys_0_eng_1_engtype_Compute 0")
	f.Fuzz(func(t *testing.T, name string) {
		if s, ok := parseInstance(name); ok && (s.pid < 0 || s.engine == "") {
			t.Errorf("got %+v", s)
		}
	})
}
