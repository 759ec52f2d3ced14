//go:build unix

package sysfs

import (
	"strconv"

	"devctl/internal/device"
)

// drmNodes is what a device's drm directory lists.
type drmNodes struct {
	labels device.Labels
	render device.Nodes
}

func (s *scan) readDRM(c *card) {
	listed := s.drmNodesIn(c.dir, c.drm)
	c.Labels = listed.labels
	if isGPU(c) {
		c.Nodes = listed.render
	}
}

func (s *scan) drmNodesIn(d dir, drm string) (listed drmNodes) {
	names := d.list(drm)
	if minors := numbered(names, "renderD"); len(minors) > 0 {
		listed = s.renderNode(minors[0])
	}
	if minors := numbered(names, "card"); len(minors) > 0 {
		listed.labels.Card = &minors[0]
	}
	return listed
}

func (s *scan) renderNode(minor int) drmNodes {
	node := s.node(device.RenderNodePrefix + strconv.Itoa(minor))
	return drmNodes{device.Labels{Render: &minor, RenderMissing: node.Access == device.Missing}, device.Nodes{node}}
}

// readPartitionCards allows for the first partition having its card's nodes, and each other a platform device's.
func (s *scan) readPartitionCards(c *card) {
	for i := range c.Partitions {
		switch labels := &c.Partitions[i].Labels; {
		case labels.Render == nil:
			continue
		case c.Labels.Render != nil && *c.Labels.Render == *labels.Render:
			labels.Card = c.Labels.Card
		default:
			labels.Card = s.drmNodesIn(s.root, "sys/class/drm/renderD"+strconv.Itoa(*labels.Render)+"/device/drm").labels.Card
		}
	}
}

// isDRMNode tells the nodes in sys/class/drm from its connectors and other entries.
func isDRMNode(name string) bool {
	_, isCard := device.NodeNumber(name, "card")
	_, isRender := device.NodeNumber(name, "renderD")
	return isCard || isRender
}
