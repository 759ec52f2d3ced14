// Package topo says how a machine's cards are joined, and which of them are joined best. It does no I/O.
package topo

import (
	"cmp"
	"strconv"

	"devctl/internal/device"
)

// Class is a sort of link. A greater one is closer.
type Class int

// The classes. SYS to PIX are paths through PCIe, under the names that nvidia-smi gives them.
const (
	Unknown Class = iota
	SYS
	NODE
	PHB
	PXB
	PIX
	XGMI
	NVLink
)

var classes = [...]struct{ name, meaning string }{
	Unknown: {"", "the machine does not say"},
	SYS:     {"SYS", "across NUMA nodes"},
	NODE:    {"NODE", "across host bridges of one NUMA node"},
	PHB:     {"PHB", "through a PCIe host bridge"},
	PXB:     {"PXB", "through several PCIe switches"},
	PIX:     {"PIX", "through one PCIe switch at most"},
	XGMI:    {"XGMI", "Infinity Fabric"},
	NVLink:  {"NV#", "that many NVLinks"},
}

func (c Class) String() string { return classes[c].name }

// Meaning is the class in words, for a legend.
func (c Class) Meaning() string { return classes[c].meaning }

// Link is the best way between two cards. The zero value is a link that is not known.
type Link struct {
	Class   Class
	NVLinks int
}

// String is as in NV18 or PXB, and empty for a link that is not known.
func (l Link) String() string {
	if l.Class == NVLink {
		return "NV" + strconv.Itoa(l.NVLinks)
	}
	return l.Class.String()
}

// Compare orders links with the closest last.
func (l Link) Compare(other Link) int {
	return cmp.Or(cmp.Compare(l.Class, other.Class), cmp.Compare(l.NVLinks, other.NVLinks))
}

// Between returns the link between two whole cards.
func Between(a, b *device.Device) Link {
	if fabric := fabricBetween(a, b); fabric.Class != Unknown {
		return fabric
	}
	if mayShareSwitch(a, b) || mayShareSwitch(b, a) {
		return Link{}
	}
	return Link{Class: placeOf(a).classTo(placeOf(b))}
}

// mayShareSwitch reports whether a is on an NVSwitch, and nothing tells whether b is, as when a container hides b.
func mayShareSwitch(a, b *device.Device) bool {
	return a.Topology.SwitchLinks > 0 && b.MayHaveUnseenNVLinks()
}

// fabricBetween returns the link that bypasses PCIe, if there is one.
func fabricBetween(a, b *device.Device) Link {
	ta, tb := &a.Topology, &b.Topology
	// A direct link has two ends, of which NVML may have been asked about only one.
	direct := max(directLinks(ta, b.PCI), directLinks(tb, a.PCI))
	switched := min(ta.SwitchLinks, tb.SwitchLinks)
	switch {
	case direct > 0:
		return Link{NVLink, direct}
	case switched > 0:
		return Link{NVLink, switched}
	case ta.Hive != "" && ta.Hive == tb.Hive:
		return Link{Class: XGMI}
	}
	return Link{}
}

func directLinks(from *device.Topology, to device.PCIAddr) int {
	for _, links := range from.NVLinks {
		if to != 0 && links.Peer == to {
			return links.Count
		}
	}
	return 0
}

// place is where a card or an adapter sits on PCIe.
type place struct {
	steps    []string
	numaNode *int
	oneNode  bool // the machine has no other node
}

func placeOf(d *device.Device) place {
	return place{d.Topology.PCIe.Steps(), d.NUMANode, d.Topology.OneNode}
}

func (p place) sharesNodeWith(other place) bool {
	if p.numaNode != nil && other.numaNode != nil {
		return *p.numaNode == *other.numaNode
	}
	return p.oneNode || other.oneNode
}

// classTo returns the class of the PCIe path between two places.
func (p place) classTo(other place) Class {
	shared := 0
	for shared < min(len(p.steps), len(other.steps)) && p.steps[shared] == other.steps[shared] {
		shared++
	}
	sharesHostBridge, sharesRootPort := shared >= 1, shared >= 2
	bridgesApart := max(len(p.steps), len(other.steps)) - shared
	switch {
	case p.numaNode != nil && other.numaNode != nil && *p.numaNode != *other.numaNode:
		return SYS
	case p.steps == nil || other.steps == nil:
		return Unknown
	case sharesRootPort && bridgesApart <= 1: // a downstream port each, of one switch
		return PIX
	case sharesRootPort:
		return PXB
	case sharesHostBridge:
		return PHB
	case p.sharesNodeWith(other):
		return NODE
	}
	return Unknown // paths alone do not tell NODE from SYS
}

// leastClassTo is the class where that is known, and otherwise the worst that it can be.
func (p place) leastClassTo(other place) Class {
	if class := p.classTo(other); class != Unknown {
		return class
	}
	if p.sharesNodeWith(other) {
		return NODE
	}
	return SYS
}

// NearestNICs returns the adapters that are nearest to a card, and the class of the path to them.
// The class is Unknown if they are only known to share the card's NUMA node.
func NearestNICs(card *device.Device, all []device.NIC) (nearest []device.NIC, class Class) {
	from := placeOf(card)
	best := Unknown
	allKnown := true
	for _, nic := range all {
		to := place{steps: nic.PCIe.Steps(), numaNode: nic.NUMANode}
		least := from.leastClassTo(to)
		if least > best {
			best = least
			nearest = nil
			allKnown = true
		}
		if least == best {
			nearest = append(nearest, nic)
			allKnown = allKnown && from.classTo(to) != Unknown
		}
	}
	switch {
	case allKnown:
		return nearest, best
	case best == SYS: // an adapter whose place is not known may be anywhere
		return nil, Unknown
	}
	return nearest, Unknown
}
