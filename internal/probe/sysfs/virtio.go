//go:build unix

package sysfs

import (
	"path"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// A virtio GPU is two devices: the transport, bound to virtio-pci or virtio-mmio, and
// its child virtioN, bound to virtio_gpu. Kernels differ in which of them has drm.

const (
	virtioDevices = "sys/bus/virtio/devices"
	virtioGPUType = "0x0010"
)

func isOnVirtio(c *card) bool { return c.Driver == "virtio-pci" }

func (*scan) readVirtio(c *card) {
	drm, bound := virtioDRM(c.dir, ".")
	c.drm = drm
	if !bound {
		c.Driver, c.Unbound = "", true
	}
}

// virtioDRM returns where a transport's DRM nodes are listed, and whether the GPU's own driver is bound.
func virtioDRM(d dir, transport string) (drm string, bound bool) {
	bound = true // a bound transport always has its child, so a root without one is a partial copy
	for _, n := range numbered(d.list(transport), "virtio") {
		child := transport + "/virtio" + strconv.Itoa(n)
		if d.exists(child + "/drm") {
			return child + "/drm", true
		}
		bound = d.link(child+"/driver") != ""
	}
	drm = transport + "/drm"
	return drm, bound || d.exists(drm)
}

// virtioTransports returns the paths of the virtio GPUs that are not on PCI.
func (s *scan) virtioTransports() (paths []string) {
	for _, name := range s.root.list(virtioDevices) {
		link := s.root.link(virtioDevices + "/" + name)
		if link == "" || strings.Contains(link, "/pci") {
			continue
		}
		if child := path.Join(virtioDevices, link); s.root.read(child+"/device") == virtioGPUType {
			paths = append(paths, path.Dir(child))
		}
	}
	return paths
}

// virtioTransportOf returns the transport's path for that of a virtioN, and any other path as it is.
func virtioTransportOf(devicePath string) string {
	if _, isChild := device.NodeNumber(path.Base(devicePath), "virtio"); isChild {
		return path.Dir(devicePath)
	}
	return devicePath
}

func (p platformDevice) isVirtio() bool { return strings.HasPrefix(p.driver, "virtio") }

func (s *scan) platformVirtio(p platformDevice) source.Reading {
	d := p.reading()
	d.Vendor = "virtio"
	d.Name = "Virtio GPU"
	d.Kind = device.Virtual
	drm, bound := virtioDRM(s.root, p.path)
	listed := s.drmNodesIn(s.root, drm)
	d.Nodes, d.Labels = listed.render, listed.labels
	if !bound {
		d.Driver, d.Unbound = "", true
	}
	return d
}
