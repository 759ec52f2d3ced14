package dxgi

import (
	"slices"
	"structs"
	"unicode/utf16"
	"unsafe"
)

// This file holds what the probe uses of Windows' headers.

// From dxgi.h. A slot is a method's place in its object's table.
const (
	slotRelease       = 2
	slotGetDesc1      = 10
	slotEnumAdapters1 = 12

	flagSoftware = 2
)

type guid struct {
	_     structs.HostLayout
	Data1 uint32  `c:"Data1"`
	Data2 uint16  `c:"Data2"`
	Data3 uint16  `c:"Data3"`
	Data4 [8]byte `c:"Data4"`
}

// factory1 is IID_IDXGIFactory1.
var factory1 = guid{
	Data1: 0x770aae78, Data2: 0xf26f, Data3: 0x4dba, Data4: [8]byte{0xa8, 0x29, 0x25, 0x3c, 0x83, 0xd1, 0xb3, 0x87},
}

type luid struct {
	_    structs.HostLayout
	Low  uint32 `c:"LowPart"`
	High uint32 `c:"HighPart"`
}

type adapterDesc struct {
	_               structs.HostLayout
	Description     [128]uint16 `c:"Description"`
	VendorID        uint32      `c:"VendorId"`
	DeviceID        uint32      `c:"DeviceId"`
	SubsystemID     uint32      `c:"SubSysId"`
	Revision        uint32      `c:"Revision"`
	Dedicated       uint64      `c:"DedicatedVideoMemory"`
	DedicatedSystem uint64      `c:"DedicatedSystemMemory"`
	Shared          uint64      `c:"SharedSystemMemory"`
	LUID            luid        `c:"AdapterLuid"`
	Flags           uint32      `c:"Flags"`
}

// From d3dkmthk.h, which mingw-w64 10 lacks, so no test holds these. They follow Microsoft's reference
// for D3DKMT_OPENADAPTERFROMLUID, D3DKMT_CLOSEADAPTER, D3DKMT_QUERYADAPTERINFO, D3DKMT_ADAPTERADDRESS and
// D3DKMT_ADAPTER_PERFDATA, and agree with fastfetch's copy of the header.
type (
	openAdapter struct {
		_       structs.HostLayout
		LUID    luid
		Adapter uint32
	}
	closeAdapter struct {
		_       structs.HostLayout
		Adapter uint32
	}
	adapterQuery struct {
		_          structs.HostLayout
		Adapter    uint32
		Type       uint32
		Answer     unsafe.Pointer
		AnswerSize uint32
	}
	adapterAddress struct {
		_                     structs.HostLayout
		Bus, Device, Function uint32
	}
	adapterPerformance struct {
		_           structs.HostLayout
		Index       uint32
		_           [5]uint64 // clocks and bandwidths
		_           [2]uint32 // fan and power
		DeciCelsius uint32
		_           uint8
	}
)

const (
	queryAddress     = 6  // KMTQAITYPE_ADAPTERADDRESS
	queryPerformance = 62 // KMTQAITYPE_ADAPTERPERFDATA
)

// From pdh.h and pdhmsg.h.
const (
	formatLarge        = 0x400
	validData          = 0
	newData            = 1
	moreData    uint32 = 0x800007d2
)

type counterValue struct {
	_      structs.HostLayout
	Status uint32 `c:"CStatus"`
	Value  int64  `c:"largeValue"`
}

type counterItem struct {
	_     structs.HostLayout
	Name  uintptr      `c:"szName"`
	Value counterValue `c:"FmtValue"`
}

// powerData is CM_POWER_DATA, the value of DEVPKEY_Device_PowerData.
type powerData struct {
	_     structs.HostLayout
	Size  uint32 `c:"PD_Size"`
	State uint32 `c:"PD_MostRecentPowerState"`
	_     [12]uint32
}

const poweredOff = 4 // PowerDeviceD3

// From cfgmgr32.h and cfg.h.
const (
	filterByBus   = 0x1
	filterPresent = 0x100

	propertyCompatibleIDs = 0x3
	propertyService       = 0x5
	propertyBusNumber     = 0x16
	propertyAddress       = 0x1d
	propertyPowerData     = 0x1f

	noSuchValue = 0x25
)

// wide returns a string as Windows takes it.
func wide(s string) []uint16 { return utf16.Encode([]rune(s + "\x00")) }

// text reads a string that ends at a NUL or with the array.
func text(array []uint16) string {
	if end := slices.Index(array, 0); end >= 0 {
		array = array[:end]
	}
	return string(utf16.Decode(array))
}

// texts reads a list of strings that ends with an empty one.
func texts(array []uint16) (list []string) {
	for {
		end := slices.Index(array, 0)
		if end <= 0 {
			return list
		}
		list = append(list, text(array))
		array = array[end+1:]
	}
}
