//go:build unix

package sysfs

import (
	"path"
	"slices"
	"strings"

	"devctl/internal/device"
)

// The kernel counts a PCIe error at the function that reported it, if it can still ask that function, and always at
// the root port. A fatal error takes the link down, so often only the root port has it. All counts are cached.

// maxPorts is more ports than any machine has between a card and the processor.
const maxPorts = 16

func hasErrorCounters(c *card) bool { return isGPU(c) && !c.isVirtualFunction() }

// errorCounts has the fatal, the non-fatal and the corrected errors.
type errorCounts [3]uint64

func (e errorCounts) plus(other errorCounts) errorCounts {
	for i := range e {
		e[i] += other[i]
	}
	return e
}

func (e errorCounts) minus(other errorCounts) errorCounts {
	for i := range e {
		e[i] -= min(e[i], other[i])
	}
	return e
}

// reportedBy returns the errors of the function in a directory, whose path is empty or ends in a slash.
func reportedBy(d dir, directory string) errorCounts {
	total := func(file, key string) uint64 { return orZero(decimal(field(d.read(directory+file), key, ' '))) }
	return errorCounts{
		total("aer_dev_fatal", "TOTAL_ERR_FATAL"),
		total("aer_dev_nonfatal", "TOTAL_ERR_NONFATAL"),
		total("aer_dev_correctable", "TOTAL_ERR_COR"),
	}
}

// receivedBy returns the errors of a root port and of all that is behind it.
func receivedBy(d dir, directory string) errorCounts {
	total := func(sort string) uint64 { return orZero(decimal(d.read(directory + "aer_rootport_total_err_" + sort))) }
	return errorCounts{total("fatal"), total("nonfatal"), total("cor")}
}

// above returns the path from a card's directory to the port that is so many levels above it.
func above(levels int) string { return strings.Repeat("../", levels) }

// readPCIeErrors reads the counts of the card and of each port above it.
func (s *scan) readPCIeErrors(c *card) {
	seconds, _, _ := strings.Cut(s.root.read("proc/uptime"), ".")
	c.Health.UptimeSeconds = orZero(decimal(seconds))

	counts := []errorCounts{reportedBy(c.dir, "")}
	for len(counts) <= maxPorts && c.dir.exists(above(len(counts))+"vendor") {
		counts = append(counts, reportedBy(c.dir, above(len(counts))))
	}
	top := len(counts) - 1
	var onPath, received errorCounts
	for _, n := range counts {
		onPath = onPath.plus(n)
	}
	if top > 0 {
		received = receivedBy(c.dir, above(top))
	}
	if onPath.plus(received) == (errorCounts{}) {
		return
	}

	names := strings.Split(s.root.link(c.found.path()), "/")
	slices.Reverse(names)
	others := neighbours{card: c}
	var found []device.PCIeErrors
	for level, n := range counts[:min(len(counts), len(names))] {
		entry := device.PCIeErrors{}
		if level > 0 {
			entry.Port = names[level]
			others.addBeside(level, names[level-1])
		}
		if level == top {
			n = n.plus(received.minus(onPath).minus(others.errors))
		}
		if n != (errorCounts{}) {
			entry.Shared = others.exist
			entry.Fatal = n[0]
			entry.NonFatal = n[1]
			entry.Corrected = n[2]
			found = append(found, entry)
		}
	}
	c.Health.PCIeErrors = found
}

// neighbours are the functions that are behind one of a card's ports, and are no part of the card.
type neighbours struct {
	card   *card
	exist  bool // one of them is a device, and not just an empty port
	errors errorCounts
}

// addBeside adds what is behind the port at a level, except for the branch that leads to the card.
func (n *neighbours) addBeside(level int, branch string) {
	const ownSwitchLevels = 2
	if level <= ownSwitchLevels && hasOwnSwitch(n.card) {
		return
	}
	for _, name := range functionsIn(n.card.dir, above(level)) {
		addr, _ := device.ParsePCIAddr(name)
		directory := above(level) + name + "/"
		isCardsOwn := addr.Slot() == n.card.PCI.Slot() || n.card.dir.linkName(directory+"physfn") == n.card.found.name
		if name != branch && !isCardsOwn {
			n.addTree(directory, maxPorts)
		}
	}
}

func (n *neighbours) addTree(directory string, depth int) {
	d := n.card.dir
	n.errors = n.errors.plus(reportedBy(d, directory))
	const bridgeClass = "0x0604"
	if !strings.HasPrefix(d.read(directory+"class"), bridgeClass) {
		n.exist = true
	}
	if depth == 0 {
		return
	}
	for _, name := range functionsIn(d, directory) {
		n.addTree(directory+name+"/", depth-1)
	}
}

// functionsIn returns the names of the PCI functions in a directory: those directly behind a port, or a driver's.
func functionsIn(d dir, directory string) []string {
	return slices.DeleteFunc(d.list(path.Clean(directory)), func(name string) bool {
		addr, ok := device.ParsePCIAddr(name)
		return !ok || addr.String() != name
	})
}
