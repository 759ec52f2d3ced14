//go:build unix

package sysfs

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// hasReadableConfig leaves out a sleeping card, which each read of its link or configuration would wake.
func hasReadableConfig(c *card) bool {
	driven := c.Driver != "" && !device.IsPassthroughDriver(c.Driver)
	return driven && isGPU(c) && !c.isVirtualFunction() && !c.Asleep && !c.Health.Has(device.FaultLost)
}

func hasReadableLink(c *card) bool { return c.Kind == device.Discrete && hasReadableConfig(c) }

// askPresence looks for a card that fell off the bus, or failed to sleep or wake.
func (*scan) askPresence(c *card) {
	c.Health.PowerError = c.dir.read("power/runtime_status") == "error"
	var header [16]byte // a virtual function's first four bytes are all ones anyway
	if bytes.Count(c.askInto(header[:], c.dir, "config"), []byte{0xff}) == len(header) {
		c.Health.Add(device.FaultLost, "its PCI configuration reads as all ones")
	}
}

// askLink reads the PCIe link between the card and its slot.
func (s *scan) askLink(c *card) {
	// Radeon and Arc cards hold a switch, behind which the GPU reports a link
	// that is not the slot's. The real one is at the switch's upstream port.
	level := 0
	switch {
	case hasOwnSwitch(c):
		level = 2
	case c.Vendor == device.Intel:
		return
	}
	cardEnd, slotEnd := above(level), above(level+1)
	lanes := func(file string) int {
		n, _ := small(c.ask(c.dir, file))
		return n
	}
	gen := func(file string) int { return generation(c.ask(c.dir, file)) }

	const allOnes = 63
	switch width := lanes(cardEnd + "current_link_width"); width {
	case 0:
		return
	case allOnes:
		c.Health.Add(device.FaultLost, "its PCIe link status reads as all ones")
	default:
		c.Link = device.Link{
			Width:     width,
			MaxWidth:  lanes(cardEnd + "max_link_width"),
			SlotWidth: lanes(slotEnd + "max_link_width"),
			Gen:       gen(cardEnd + "current_link_speed"),
			CardGen:   gen(cardEnd + "max_link_speed"),
		}
		c.Link.MaxGen = min(c.Link.CardGen, gen(slotEnd+"max_link_speed"))
		c.Link.Wiring = s.wiring(c, level+1)
	}
}

// hasOwnSwitch reports whether the two ports above the GPU are its vendor's, with a slot above them.
func hasOwnSwitch(c *card) bool {
	if c.Vendor == device.NVIDIA {
		return false
	}
	const vega10Port = "0x1022:0x1471" // both of that switch's ports have the ID of AMD's processors
	if c.dir.read("../vendor")+":"+c.dir.read("../device") == vega10Port {
		return true
	}
	// An Instinct's upper port has the ID of AMD's processors.
	// So has a chipset's lower one, which is thus not taken for a card's.
	upper, _ := hex(c.dir.read("../../vendor"))
	return c.dir.read("../vendor") == c.VendorID.String() && device.VendorOfID(upper) == c.Vendor &&
		c.dir.exists("../../../vendor")
}

// generation reads "16.0 GT/s PCIe"; it is 0 if unknown.
func generation(speed string) int {
	rate, _, _ := strings.Cut(speed, " ")
	gts, _ := strconv.ParseFloat(rate, 64)
	return slices.Index(device.TransferRates[:], gts) + 1
}
