//go:build unix

package sysfs

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/pciids"
	"devctl/internal/probe/source"
)

const pciDevices = "sys/bus/pci/devices"

// pciClass is a base class, a subclass and a programming interface, a byte each.
type pciClass struct{ device.PCIID }

func (c pciClass) isDisplay() bool      { return c.Number()>>16 == 0x03 }
func (c pciClass) isOtherDisplay() bool { return c.Number()>>8 == 0x0380 }
func (c pciClass) isAccelerator() bool  { return c.Number()>>8 == 0x1200 }

// amdGraphics is the vendor ID of AMD's GPUs. Its NPUs have the processors' ID.
const amdGraphics = 0x1002

// busEntry is what shows whether a function has been removed, replaced or rebound.
type busEntry struct {
	name       string
	inode      inode
	driverLink string
}

func (e busEntry) path() string { return pciDevices + "/" + e.name }

// function is what the bus says of a PCI function. An old or partial root may lack any of its IDs.
type function struct {
	busEntry
	dir        dir
	addr       device.PCIAddr
	driver     string
	class      pciClass
	vendor, id device.PCIID
}

// pciCards returns the GPUs and accelerators on the PCI bus in address order.
func (s *scan) pciCards() (cards []*card) {
	bus := s.root.sub(pciDevices)
	defer bus.close()
	bindingKnown := s.root.exists("sys/bus/pci/drivers")
	for _, name := range candidates(bus) {
		f, ok := openFunction(bus, name)
		if !ok {
			continue
		}
		if s.isCard(f) {
			cards = append(cards, s.newCard(f, bindingKnown))
		} else {
			f.dir.close()
		}
	}
	slices.SortFunc(cards, func(a, b *card) int { return cmp.Compare(a.PCI, b.PCI) })
	return cards
}

func openFunction(bus dir, name string) (function, bool) {
	addr, ok := device.ParsePCIAddr(name)
	if !ok {
		return function{}, false
	}
	directory := bus.sub(name)
	if directory == noDir {
		return function{}, false
	}
	entry := busEntry{name, directory.inode("."), directory.linkName("driver")}

	// uevent has everything in one read, where the root has it.
	f := parseUevent(directory.read("uevent"))
	f.busEntry = entry
	f.dir = directory
	f.addr = addr
	f.driver = cmp.Or(f.driverLink, f.driver)
	for file, id := range map[string]*device.PCIID{"class": &f.class.PCIID, "vendor": &f.vendor, "device": &f.id} {
		if !id.Known() {
			*id = parseID(directory.read(file))
		}
	}
	return f, true
}

// parseUevent returns a function with only its class, IDs and driver.
func parseUevent(uevent string) function {
	vendor, id, _ := strings.Cut(field(uevent, "PCI_ID", '='), ":")
	return function{
		class:  pciClass{parseID(field(uevent, "PCI_CLASS", '='))},
		vendor: parseID(vendor), id: parseID(id), driver: field(uevent, "DRIVER", '='),
	}
}

func parseID(text string) device.PCIID {
	if number, ok := hex(text); ok {
		return device.NewPCIID(number)
	}
	return device.PCIID{}
}

// hasChanged reports whether a card has been removed, replaced or rebound since it was found.
func (s *scan) hasChanged(c *card) bool {
	at := c.found.path()
	return c.found != busEntry{c.found.name, s.root.inode(at), s.root.linkName(at + "/driver")}
}

func (s *scan) isCard(f function) bool {
	switch {
	case f.isAccelerator():
		return true
	case !f.class.Known():
		return s.isListedByDriver(f.addr) || f.hasGPUDriver()
	case f.class.isAccelerator():
		return f.vendor.Number() == amdGraphics // its largest GPUs have this class
	}
	return f.class.isDisplay() && !f.isSecondHead()
}

func (f function) isAccelerator() bool {
	family, _ := pciids.FindAccelerator(f.vendor.Number(), f.id.Number(), f.driver)
	return family != nil
}

func (s *scan) isListedByDriver(addr device.PCIAddr) bool {
	return s.nvidia.lists(addr) || len(s.kfd.on(addr)) > 0
}

func (f function) hasGPUDriver() bool {
	// A chipset function that is no GPU also has a driver named nvidia.
	nvidia := f.driver == "nvidia" && f.addr.Function() == 0
	return nvidia || f.driver == "amdgpu" || f.dir.exists("drm")
}

// isSecondHead recognises the function with which an old GPU appears again for its second screen.
func (f function) isSecondHead() bool {
	if !f.class.isOtherDisplay() || f.addr.Function() == 0 || f.driver != "" {
		return false
	}
	if vendor := device.VendorOfID(f.vendor.Number()); vendor != device.Intel && vendor != device.AMD {
		return false
	}
	first := pciClass{parseID(f.dir.read("../" + f.addr.Slot().String() + "/class"))}
	return first.isDisplay() && !f.dir.exists("physfn")
}

func (s *scan) newCard(f function, bindingKnown bool) *card {
	c := &card{Reading: s.identify(f), dir: f.dir, drm: "drm", deviceID: f.id.Number(), found: f.busEntry}
	c.ID = f.addr.String()
	c.PCI = f.addr
	c.Driver = f.driver
	c.Named = !pciids.IsPlaceholder(c.Name)
	switch {
	case f.driver != "" || s.isListedByDriver(f.addr):
		return c
	case bindingKnown:
		c.Unbound = true
	default:
		c.Health.Add(device.FaultUnseen, "the root does not say whether a driver is bound")
	}
	return c
}

func (s *scan) identify(f function) source.Reading {
	vendor, id := f.vendor.Number(), f.id.Number()
	if family, name := pciids.FindAccelerator(vendor, id, f.driver); family != nil {
		return family.Describe(id, name)
	}
	if f.vendor.Known() && f.id.Known() {
		return pciids.Describe(vendor, id)
	}
	d := source.Reading{Vendor: device.VendorOfID(vendor), VendorID: f.vendor, Kind: device.Other, Name: pciids.UnknownName}
	if d.Vendor == device.NVIDIA || s.nvidia.lists(f.addr) {
		d.Vendor, d.Kind = device.NVIDIA, device.Discrete
	}
	return d
}

func (*scan) readBootVGA(c *card) { c.BootVGA = c.dir.read("boot_vga") == "1" }

func (s *scan) readPowerState(c *card) {
	c.Asleep = isAsleep(c.dir, ".")
	// An integrated GPU dozes off between any two probes, so only a card's rest needs protecting.
	if s.Detail >= device.DetailRow && c.Kind == device.Discrete {
		hasSlept := orZero(decimal(c.dir.read("power/runtime_suspended_time"))) > 0
		c.Sleeps = hasSlept && c.dir.read("power/control") != "on"
	}
}

func isAsleep(d dir, devicePath string) bool {
	status := d.read(devicePath + "/power/runtime_status")
	return status == "suspended" || status == "suspending"
}

func isWSLStandIn(c *card) bool {
	return c.Vendor == device.Microsoft && c.deviceID == device.WSLAdapter && !c.Unbound
}

func (*scan) markWSLStandIn(c *card) {
	c.Health.Add(device.FaultUnseen,
		"WSL's stand-in for a GPU of the Windows host, which only that GPU's libraries can identify")
}
