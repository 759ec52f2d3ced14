//go:build unix

package sysfs

import (
	"slices"
	"strconv"

	"devctl/internal/device"
)

// nvidiaUVM is the node without which CUDA does not start, although NVML does.
const nvidiaUVM = "/dev/nvidia-uvm"

// judgeNVIDIANodes decides which cards this process may open. NVIDIA's nodes
// are made on demand, so their absence means a container only where /dev is
// not the host's own.
func (s *scan) judgeNVIDIANodes(all []*card) {
	cards := slices.DeleteFunc(slices.Clone(all), func(c *card) bool { return !c.IsOpenTo(device.CUDA) })
	if len(cards) == 0 {
		return
	}
	minors := numbered(s.dev(), "nvidia")
	forbidden := device.Nodes{s.node("/dev/nvidiactl"), s.node(nvidiaUVM)}.With(device.NoPermission)
	unplaced, spare := s.countUnplaced(cards, minors)

	for _, c := range cards {
		hasOnlyRenderNode := len(minors) == 0 && c.Nodes.Any(device.Open, device.NoPermission)
		madeOnDemand := s.isHostDev() || hasOnlyRenderNode
		c.Nodes = slices.Clone(forbidden) // CUDA does not use the render node
		switch {
		case c.Minor != nil:
			own := s.nvidiaNode(*c.Minor)
			if own.Access == device.Missing && madeOnDemand {
				own.Access = ""
			}
			c.Nodes = append(c.Nodes, own)
		case !s.hasDev(), spare >= unplaced: // nothing speaks against it
			continue
		case madeOnDemand && len(minors) < len(cards): // its node may not have been made yet
			continue
		case spare == 0:
			c.Nodes = append(c.Nodes, device.Node{Path: "/dev/nvidia*", Access: device.Missing})
		case !c.Health.Faulty():
			c.Health.Add(device.FaultUnseen,
				"only some of the NVIDIA GPUs can be opened here, and the files do not say which")
		}
	}
}

// countUnplaced counts the cards whose node is not known, and the nodes that could be theirs.
func (s *scan) countUnplaced(cards []*card, minors []int) (unplaced, spare int) {
	taken := map[int]bool{}
	for _, c := range cards {
		switch {
		case c.Minor != nil:
			taken[*c.Minor] = true
		case !c.Health.Has(device.FaultBlocked):
			unplaced++
		}
	}
	if unplaced == 0 {
		return 0, 0
	}
	for _, minor := range minors {
		if !taken[minor] && s.nvidiaNode(minor).Access != device.Denied {
			spare++
		}
	}
	return unplaced, spare
}

func (s *scan) nvidiaNode(minor int) device.Node {
	return s.node(device.NVIDIANodePrefix + strconv.Itoa(minor))
}
