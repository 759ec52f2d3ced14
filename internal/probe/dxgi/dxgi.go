// Package dxgi lists Windows' display adapters, with their memory, load and processes, and the cards that have no working driver.
package dxgi

import (
	"encoding/binary"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/host"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

const success = 0

var (
	openDXGI = sync.OnceValues(func() (dl.Lib, error) { return dl.Open("dxgi.dll") })
	openGDI  = sync.OnceValues(func() (dl.Lib, error) { return dl.Open(gdiName) })
	// gdiName is set by the linker in tests, since no program can do without the real library.
	gdiName = "gdi32.dll"
)

// adapter is what DXGI and the kernel say of one display adapter.
type adapter struct {
	adapterDesc
	index    int
	pci      device.PCIAddr
	isAsleep bool
}

// Probe is a source.Func.
func Probe(detail device.Detail, out source.Sink) device.Probe {
	lib, err := openDXGI()
	if err != nil {
		return source.Absent(err)
	}
	// A factory keeps the list of adapters with which it was made, so each request has its own.
	var factory uintptr
	if code := lib.Call("CreateDXGIFactory1", &factory1, &factory); code != success {
		return source.Failed(device.FaultInit, "CreateDXGIFactory1 returned %#x", uint32(code))
	}
	defer dl.Method(factory, slotRelease)

	adapters, onBus := withoutRepeats(listAdapters(factory)), pciDevices()
	for slot, a := range adapters {
		a.isAsleep = slices.ContainsFunc(sleepers(onBus), func(d source.Reading) bool { return d.PCI == a.pci })
		out(slot, new(a.describe()), true)
	}
	for i, d := range driverless(onBus) {
		out(len(adapters)+i, &d, true)
	}
	if detail < device.DetailRow {
		return source.OK
	}
	// The counters are slow to start, and may fail or hang, so the adapters have been handed over without them.
	counted := readCounters()
	for slot, a := range adapters {
		if d := a.describe(); d.Kind.IsGPU() {
			counted.complete(&d, a.LUID, host.Memory().Free)
			if !a.isAsleep { // the driver would wake the card to answer
				d.Usage.Celsius = temperature(a.LUID)
			}
			out(slot, &d, true)
		}
	}
	return source.OK
}

func listAdapters(factory uintptr) (adapters []*adapter) {
	for index := range dl.MaxCount {
		var object uintptr
		if dl.Method(factory, slotEnumAdapters1, index, &object) != success {
			break
		}
		a := &adapter{index: index}
		code := dl.Method(object, slotGetDesc1, &a.adapterDesc)
		dl.Method(object, slotRelease)
		if code != success {
			continue
		}
		if !a.isSoftware() {
			a.pci = address(a.LUID)
		}
		adapters = append(adapters, a)
	}
	return adapters
}

// withoutRepeats drops remote and virtual displays, which repeat their card under another LUID and with no address.
func withoutRepeats(adapters []*adapter) []*adapter {
	return slices.DeleteFunc(slices.Clone(adapters), func(a *adapter) bool {
		return a.pci == 0 && slices.ContainsFunc(adapters, func(card *adapter) bool {
			return card.pci != 0 && card.VendorID == a.VendorID && card.DeviceID == a.DeviceID
		})
	})
}

// isSoftware reports whether the processor does the adapter's work.
// That is also so for a card on Microsoft's fallback driver, whatever IDs it shows.
func (a *adapter) isSoftware() bool {
	const basicRender = 0x008c
	isBasicRender := device.VendorOfID(a.VendorID) == device.Microsoft && a.DeviceID == basicRender
	return a.Flags&flagSoftware != 0 || isBasicRender || strings.HasPrefix(text(a.Description[:]), "Microsoft Basic ")
}

func (a *adapter) describe() source.Reading {
	name := text(a.Description[:])
	d := pciids.Describe(a.VendorID, a.DeviceID)
	d.Name = d.Vendor.Model(name)
	d.LUID = a.LUID.String()
	d.PCI = a.pci
	d.Asleep, d.Sleeps = a.isAsleep, d.Kind == device.Discrete && device.IsMobileModel(name)
	d.Index, d.Adapter = &a.index, &device.Adapter{Index: a.index, Driver: name}
	const saturated = 0xfff00000 // what a 32-bit field holds for any card of 4 GiB or more
	switch {
	case a.isSoftware():
		d.Kind = device.CPU
	case d.Memory.Unified:
		d.Memory.Dedicated, d.Memory.Shared = &a.Dedicated, &a.Shared
		d.Memory.Total = source.Size(max(a.Dedicated, a.Shared))
	case a.Dedicated != saturated:
		d.Memory.Total = source.Size(a.Dedicated)
	}
	return d
}

// String writes the LUID as the other APIs' eight bytes are written.
func (id luid) String() string {
	return source.LUID(binary.LittleEndian.AppendUint64(nil, uint64(id.High)<<32|uint64(id.Low)))
}

// askKernel fills answer with one sort of fact about an adapter.
func askKernel[T any](id luid, sort uint32, answer *T) (succeeded bool) {
	gdi, err := openGDI()
	opened := openAdapter{LUID: id}
	if err != nil || gdi.Call("D3DKMTOpenAdapterFromLuid", &opened) != success {
		return false
	}
	defer gdi.Call("D3DKMTCloseAdapter", &closeAdapter{Adapter: opened.Adapter})

	var pins dl.Pins
	defer pins.Release()
	query := adapterQuery{
		Adapter: opened.Adapter, Type: sort, Answer: pins.Pointer(answer), AnswerSize: uint32(unsafe.Sizeof(*answer)),
	}
	return gdi.Call("D3DKMTQueryAdapterInfo", &query) == success
}

// address is an adapter's place on the bus, which comes with no domain.
func address(id luid) device.PCIAddr {
	var at adapterAddress
	if !askKernel(id, queryAddress, &at) || at.Bus == 0 && at.Device == 0 { // the host bridge's place, so the adapter has none
		return 0
	}
	return device.NewPCIAddr(0, at.Bus, at.Device, at.Function)
}

// temperature is the one that Task Manager shows. A driver that gives none says 0.
func temperature(id luid) *float64 {
	var data adapterPerformance
	if !askKernel(id, queryPerformance, &data) || data.DeciCelsius == 0 {
		return nil
	}
	return new(float64(data.DeciCelsius) / 10)
}
