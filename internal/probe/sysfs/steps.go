//go:build unix

package sysfs

import (
	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// card is a GPU on the PCI bus while it is being read.
type card struct {
	source.Reading
	dir      dir    // open until the last of driverSteps has returned
	drm      string // where under dir the DRM nodes are listed
	deviceID uint32
	physfn   device.PCIAddr // the parent, if this is a virtual function
	bank     *uint64        // the memory that KFD offers
	found    busEntry
	reader   *reader
}

// step adds one group of facts to a card.
type step struct {
	run  func(*scan, *card)
	on   func(*card) bool // the cards that it applies to
	from device.Detail    // the first level that takes it
}

// cachedSteps read what the kernel has cached, which neither blocks nor wakes a card. They run in order.
var cachedSteps = []step{
	{(*scan).readPowerState, takesJobs, device.DetailOwner},
	{(*scan).readPhysicalFunction, isGPU, device.DetailOwner},
	{(*scan).readVirtio, isOnVirtio, device.DetailOwner},
	{(*scan).readBootVGA, isBoundGPU, device.DetailOwner},
	{(*scan).readDRM, isBound, device.DetailOwner},
	{(*scan).readNVIDIA, isBoundGPUOf(device.NVIDIA), device.DetailOwner},
	{(*scan).readAMD, isBoundGPUOf(device.AMD), device.DetailOwner},
	{(*scan).readPartitionCards, isBoundAMD, device.DetailIdentity},
	{(*scan).readAMDProduct, isAMD, device.DetailIdentity},
	{(*scan).readIntel, isBoundGPUOf(device.Intel), device.DetailOwner},
	{(*scan).readAcceleratorNodes, isBoundAccelerator, device.DetailOwner},
	{(*scan).markWSLStandIn, isWSLStandIn, device.DetailOwner},
	{(*scan).readPlacement, takesJobs, device.DetailInventory},
	{(*scan).readSetup, isGPU, device.DetailState},
}

// driverSteps read, with card.ask, what a driver answers and may therefore never return. They run in order, in a
// goroutine for each card. A card that hangs keeps the facts of the steps before, so identity comes first.
// Those facts are a shallow copy: a step replaces a slice or pointer, and does not write through one.
var driverSteps = []step{
	{(*scan).askNVIDIA, isAwakeOnNVIDIADriver, device.DetailIdentity},
	{(*scan).askAMDName, isBoundAMD, device.DetailIdentity},
	{(*scan).askAMDMemory, isBoundAMD, device.DetailState},
	{(*scan).askAMDBoard, isBoundAMD, device.DetailInventory},
	{(*scan).readPCIeErrors, hasErrorCounters, device.DetailRow},
	{(*scan).askPresence, hasReadableConfig, device.DetailState},
	{(*scan).askLink, hasReadableLink, device.DetailState},
	{(*scan).askAMDErrors, isAwakeOnAMDGPU, device.DetailState},
	{(*scan).askSensors, hasReadableSensors, device.DetailRow},
	{(*scan).askAMDThrottles, isAwakeOnAMDGPU, device.DetailRow},
	{(*scan).askIntelThrottles, isAwakeOnIntelDriver, device.DetailRow},
}

func (s *scan) take(st step, c *card) {
	if s.Detail >= st.from && st.on(c) {
		st.run(s, c)
	}
}

func isGPU(c *card) bool { return c.Kind.IsGPU() }

func takesJobs(c *card) bool { return c.Kind.TakesJobs() }

func isBound(c *card) bool { return !c.Unbound }

func isBoundGPU(c *card) bool { return isGPU(c) && !c.Unbound }

func isBoundGPUOf(vendor device.Vendor) func(*card) bool {
	return func(c *card) bool { return c.Vendor == vendor && isBoundGPU(c) }
}
