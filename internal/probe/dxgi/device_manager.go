package dxgi

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

// pciDevice is what Device Manager knows of a device on the PCI bus. Remote and virtual displays are on other buses.
type pciDevice struct {
	instance      string // such as PCI\VEN_10DE&DEV_2684&SUBSYS_889D1043&REV_A1\4&1C3D25BB&0&0009
	compatibleIDs []string
	service       string // its driver
	problem       uint32 // the code that Device Manager shows, or zero
	address       device.PCIAddr
	isAsleep      bool
}

// Sleepers returns the cards that Windows has powered off for now. Asking Device Manager does not wake them.
func Sleepers() []source.Reading {
	if runtime.GOOS != "windows" {
		return nil
	}
	return sleepers(pciDevices())
}

func sleepers(devices []pciDevice) (cards []source.Reading) {
	for _, p := range devices {
		if d, isGPU := p.describe(); isGPU && p.isAsleep && p.address != 0 && !p.lacksDriver() {
			d.Asleep, d.Sleeps = true, true
			if d.Vendor == device.NVIDIA {
				d.OpenTo = []device.Runtime{device.NVML, device.CUDA}
			}
			cards = append(cards, d)
		}
	}
	return cards
}

// driverless returns the GPUs that have no working driver, which DXGI leaves out.
func driverless(devices []pciDevice) (cards []source.Reading) {
	for _, p := range devices {
		if d, isGPU := p.describe(); isGPU && p.lacksDriver() {
			d.Unbound, d.Health.ProblemCode = true, int(p.problem)
			cards = append(cards, d)
		}
	}
	return cards
}

func (p pciDevice) describe() (d source.Reading, isGPU bool) {
	var vendor, model uint32
	if _, err := fmt.Sscanf(strings.ToUpper(p.instance), `PCI\VEN_%4X&DEV_%4X`, &vendor, &model); err != nil || !p.hasClass("03") {
		return d, false
	}
	d = pciids.Describe(vendor, model)
	// With an ID of its own, it cannot be taken for another card of the same model.
	d.ID, d.PCI = cmp.Or(p.address.String(), p.instance), p.address
	return d, p.isGPU(&d)
}

// hasClass reports whether the device's class code starts with the given digits.
func (p pciDevice) hasClass(digits string) bool {
	return slices.ContainsFunc(p.compatibleIDs, func(id string) bool {
		return strings.HasPrefix(strings.ToUpper(id), `PCI\CC_`+digits)
	})
}

func (p pciDevice) lacksDriver() bool {
	return p.problem != 0 || p.service == "" || strings.EqualFold(p.service, "BasicDisplay")
}

// isGPU is false for the display chips of servers and virtual machines, which are healthy on the fallback driver.
func (p pciDevice) isGPU(d *source.Reading) bool {
	if p.address != 0 && p.address != p.address.Slot() { // a further function of a GPU
		return false
	}
	const controller3D = "0302"
	if d.Kind == device.Other { // its IDs do not tell
		return p.hasClass(controller3D)
	}
	return d.Kind == device.Discrete || d.Kind == device.Integrated
}

var openConfigManager = sync.OnceValues(func() (dl.Lib, error) { return dl.Open("cfgmgr32.dll") })

// pciDevices lists the devices that are present and about which Windows answers.
func pciDevices() (devices []pciDevice) {
	lib, err := openConfigManager()
	const flags = filterByBus | filterPresent
	var length uint32
	if err != nil || lib.Call("CM_Get_Device_ID_List_SizeW", &length, wide("PCI"), flags) != success || length == 0 {
		return nil
	}
	instances := make([]uint16, length)
	if lib.Call("CM_Get_Device_ID_ListW", wide("PCI"), instances, length, flags) != success {
		return nil
	}
	for _, instance := range texts(instances) {
		if p, ok := readPCIDevice(lib, instance); ok {
			devices = append(devices, p)
		}
	}
	return devices
}

func readPCIDevice(lib dl.Lib, instance string) (p pciDevice, ok bool) {
	var node, status uint32
	if lib.Call("CM_Locate_DevNodeW", &node, wide(instance), 0) != success {
		return p, false
	}
	if lib.Call("CM_Get_DevNode_Status", &status, &p.problem, node, 0) != success {
		return p, false
	}
	service, code := property[[256]uint16](lib, node, propertyService)
	if code != success && code != noSuchValue { // not knowing the driver is not having none
		return p, false
	}
	compatibleIDs, _ := property[[1024]uint16](lib, node, propertyCompatibleIDs)
	p.instance = instance
	p.service = text(service[:])
	p.compatibleIDs = texts(compatibleIDs[:])

	power, _ := property[powerData](lib, node, propertyPowerData)
	p.isAsleep = power.State == poweredOff
	bus, busCode := property[uint32](lib, node, propertyBusNumber)
	place, placeCode := property[uint32](lib, node, propertyAddress)
	if busCode == success && placeCode == success {
		// The domain lies above the bus, and the device above the function.
		p.address = device.NewPCIAddr(bus>>8, bus&0xff, place>>16, place&0xffff)
	}
	return p, true
}

func property[T any](lib dl.Lib, node uint32, id int) (value T, code int32) {
	size := uint32(unsafe.Sizeof(value))
	code = lib.Call("CM_Get_DevNode_Registry_PropertyW", node, id, nil, &value, &size, 0)
	return value, code
}
