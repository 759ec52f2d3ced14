//go:build unix

package sysfs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"devctl/internal/device"
)

// chassis is the sort of computer, as far as it tells what to expect of a link.
type chassis int

const (
	otherChassis chassis = iota
	virtualChassis
	compactChassis // its GPU is soldered
	desktopChassis
)

func (s *scan) readDMI(file string) string {
	return cmp.Or(s.root.read("sys/class/dmi/id/"+file), s.root.read("sys/devices/virtual/dmi/id/"+file))
}

func (s *scan) readChassis() chassis {
	if s.isVirtualMachine() {
		return virtualChassis
	}
	// The numbers are those of SMBIOS's table of enclosure types.
	switch code, _ := small(s.readDMI("chassis_type")); code {
	case 8, 9, 10, 11, 13, 14, 30, 31, 32, 35, 36: // portables, tablets, all-in-ones, mini and stick PCs
		return compactChassis
	case 3, 4, 5, 6, 7, 15, 16: // desktops and towers
		return desktopChassis
	case 17, 23, 25, 28, 29: // servers and blades
		return otherChassis
	}
	if s.hasBattery() {
		return compactChassis
	}
	return otherChassis
}

func (s *scan) isVirtualMachine() bool {
	flags := strings.Fields(field(s.cpuinfo(), "flags", ':'))
	if slices.Contains(flags, "hypervisor") {
		return true
	}
	// Only x86 has that flag.
	product := s.readDMI("sys_vendor") + " " + s.readDMI("product_name")
	hypervisors := []string{
		"QEMU", "KVM", "VMware", "Virtual Machine", "HVM domU", "OpenStack", "Google Compute Engine",
	}
	return slices.ContainsFunc(hypervisors, func(name string) bool { return strings.Contains(product, name) })
}

func (s *scan) hasBattery() bool {
	const supplies = "sys/class/power_supply/"
	return slices.ContainsFunc(s.root.list(supplies), func(name string) bool {
		isPeripherals := s.root.read(supplies+name+"/scope") == "Device" // such as a mouse's
		return s.root.read(supplies+name+"/type") == "Battery" && !isPeripherals
	})
}

// fixedWiring says why no person can reseat the card, which is known even if it is lost or asleep.
func (s *scan) fixedWiring(c *card) device.Wiring {
	switch chassis := s.chassis(); {
	case chassis == virtualChassis:
		return device.WiredVirtual
	case chassis == compactChassis, device.IsMobileModel(c.Name):
		return device.WiredBuiltIn
	}
	return ""
}

// wiring says why the link to the port that is so many levels above the card may fall short.
func (s *scan) wiring(c *card, slotLevel int) device.Wiring {
	fixed := s.fixedWiring(c)
	if fixed == "" && hasHalfItsSlot(c) && s.hasMatchingPort(c, slotLevel) {
		return device.WiredSplit
	}
	return fixed
}

func hasHalfItsSlot(c *card) bool { return c.Link.Width > 0 && 2*c.Link.Width == c.Link.SlotWidth }

// hasMatchingPort reports whether another function of the card's port is in use, and as wide as the lanes that the card
// lacks. That is how a processor splits x16 into x8 and x8, while the first port may go on claiming x16.
func (s *scan) hasMatchingPort(c *card, slotLevel int) bool {
	ownName := path.Base(path.Join(s.root.link(c.found.path()), above(slotLevel)))
	own, _ := device.ParsePCIAddr(ownName)
	return slices.ContainsFunc(functionsIn(c.dir, above(slotLevel+1)), func(name string) bool {
		addr, _ := device.ParsePCIAddr(name)
		port := above(slotLevel+1) + name
		if addr == own || addr.Slot() != own.Slot() || len(functionsIn(c.dir, port)) == 0 {
			return false
		}
		if isAsleep(c.dir, port) { // reading its width would wake it
			return true
		}
		lanes, _ := small(c.ask(c.dir, port+"/max_link_width"))
		return lanes == c.Link.Width
	})
}

// markSplitSlots recognises a desktop board that gives each of two cards half of its only sixteen lanes.
func (s *scan) markSplitSlots(cards []*card) {
	const half = 8
	halved := slices.DeleteFunc(slices.Clone(cards), func(c *card) bool { return c.Link.Width != half })
	if len(halved) != 2 || s.chassis() != desktopChassis {
		return
	}
	for _, c := range halved {
		if hasHalfItsSlot(c) && c.Link.Wiring == "" {
			c.Link.Wiring = device.WiredSplit
		}
	}
}
