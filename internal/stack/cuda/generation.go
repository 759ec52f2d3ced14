package cuda

import (
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// capability is a compute capability as nvcc writes it: 86 is 8.6. Zero is not known.
type capability int

// The first capability of some generations.
const (
	fermi     capability = 20
	kepler    capability = 30
	maxwell   capability = 50
	volta     capability = 70
	turing    capability = 75
	blackwell capability = 100
)

func (c capability) major() int     { return int(c) / 10 }
func (c capability) String() string { return "sm_" + strconv.Itoa(int(c)) }

// isBefore is false for a capability that is not known.
func (c capability) isBefore(other capability) bool { return c != 0 && c < other }

// parseCapability reads sm_86, sm_90a or compute_120.
func parseCapability(arch string) capability {
	_, digits, _ := strings.Cut(arch, "_")
	n, _ := strconv.Atoi(strings.TrimRight(digits, "af"))
	return capability(n)
}

// chips gives the lowest capability in each block of PCI device IDs, by the chips' names in the PCI ID database.
var chips = []struct {
	first, last uint32
	lowest      capability
}{
	{0x06c0, 0x06df, fermi}, {0x0dc0, 0x0f1f, fermi}, {0x0fc0, 0x0fff, kepler}, {0x102d, 0x102d, 37},
	{0x1000, 0x103f, 35}, {0x1040, 0x117f, fermi}, {0x1180, 0x11ff, kepler}, {0x1200, 0x127f, fermi},
	{0x1280, 0x12bf, 35}, {0x1340, 0x143f, maxwell}, {0x15f0, 0x15ff, 60}, {0x1600, 0x167f, maxwell},
	{0x1740, 0x17ff, maxwell}, {0x1b00, 0x1d7f, 61}, {0x1d80, 0x1dff, volta}, {0x1e00, 0x1fff, turing},
	{0x2080, 0x20ff, 80}, {0x2180, 0x21ff, turing}, {0x2200, 0x223f, 86}, {0x2300, 0x237f, 90},
	{0x2400, 0x25ff, 86}, {0x2680, 0x28ff, 89}, {0x2900, 0x29ff, blackwell}, {0x2e00, 0x2e3f, 121},
	{0x2b80, 0x2fff, 120}, {0x3180, 0x323f, 103},
}

// capabilityOf is what the driver says of a card, and at least what its chip has: a sleeping card says nothing.
func capabilityOf(d *device.Device) capability {
	reported, id := parseCapability(d.Arch), d.DeviceID.Number()
	for _, chip := range chips {
		if chip.first <= id && id <= chip.last {
			return max(reported, chip.lowest)
		}
	}
	return reported
}

// OnlyComputes reports whether a card has one of the chips that are made for compute alone, from the A100 on.
func OnlyComputes(d *device.Device) bool {
	return d.Vendor == device.NVIDIA && slices.Contains([]capability{80, 90, 100, 103}, capabilityOf(d))
}
