//go:build unix

package sysfs

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// platformDevice is what the files say of a device that is not on PCI.
type platformDevice struct {
	path       string // from the root
	driver     string
	compatible []string // its device-tree names, the most exact first
	drmNodes
}

// notHardware are the drivers and names of devices that have DRM nodes but are no hardware of their own.
var notHardware = []string{
	"vgem", "vkms", "amdgpu_xcp", "evdi", "faux_driver", "host1x", "drm",
	"simple-framebuffer", "efi-framebuffer", "vesa-framebuffer",
}

// gpuNodeNames are what device trees call a GPU.
var gpuNodeNames = []string{"gpu", "mali", "ga10b", "gv11b", "gp10b", "adreno", "adreno-3xx"}

// platformDevices returns the GPUs and display controllers that are not on PCI.
func (s *scan) platformDevices() (devices []source.Reading) {
	var all []platformDevice
	for _, at := range s.platformPaths() {
		all = append(all, s.readPlatformDevice(at))
	}
	for _, p := range all {
		family := familyOf(p)
		switch {
		case p.isNotHardware():
			continue
		case p.isVirtio():
			devices = append(devices, s.platformVirtio(p))
		case p.driver == "etnaviv" && s.hasOnlyVivanteCoresWithout3D():
			continue
		case family != nil:
			devices = append(devices, s.socGPU(p, family, all))
		case s.root.exists(p.path + "/drm"):
			devices = append(devices, displayController(p))
		}
	}
	return devices
}

// platformPaths returns, in order, the devices off PCI that may be a GPU or a display controller.
func (s *scan) platformPaths() []string {
	const drmClass, platformBus = "sys/class/drm", "sys/bus/platform/devices"
	paths := s.virtioTransports()
	for _, name := range s.root.list(drmClass) {
		if !isDRMNode(name) {
			continue
		}
		link := s.root.link(drmClass + "/" + name)
		if link == "" || strings.Contains(link, "/pci") || strings.Contains(link, "/virtual/") {
			continue
		}
		paths = append(paths, virtioTransportOf(path.Join(drmClass, strings.TrimSuffix(link, "/drm/"+name))))
	}
	// A GPU with no DRM device of its own shows only by its device-tree node.
	for _, name := range s.root.list(platformBus) {
		if !slices.Contains(gpuNodeNames, nodeName(name)) {
			continue
		}
		if link := s.root.link(platformBus + "/" + name); link != "" {
			paths = append(paths, path.Join(platformBus, link))
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// nodeName takes the device-tree node's name from a platform device's, such as 3d00000.gpu.
func nodeName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (s *scan) readPlatformDevice(at string) platformDevice {
	uevent := s.root.read(at + "/uevent")
	p := platformDevice{path: at, driver: cmp.Or(s.root.linkName(at+"/driver"), field(uevent, "DRIVER", '='))}
	if !p.isNotHardware() {
		p.drmNodes = s.drmNodesIn(s.root, at+"/drm")
	}
	for {
		name := field(uevent, "OF_COMPATIBLE_"+strconv.Itoa(len(p.compatible)), '=')
		if name == "" {
			return p
		}
		p.compatible = append(p.compatible, name)
	}
}

func (p platformDevice) isNotHardware() bool {
	return slices.ContainsFunc(notHardware, func(name string) bool {
		return p.driver == name || strings.HasPrefix(path.Base(p.path), name)
	})
}

// compatibleWith returns the first of the device's names that has one of the prefixes, or "".
func (p platformDevice) compatibleWith(prefixes []string) string {
	for _, name := range p.compatible {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return name
		}
	}
	return ""
}

func (p platformDevice) reading() source.Reading {
	return source.Reading{ID: path.Base(p.path), Path: "/" + p.path, Driver: p.driver, Labels: p.labels}
}

func displayController(p platformDevice) source.Reading {
	d := p.reading()
	d.Kind = device.Display
	d.Name = "Display controller"
	d.Vendor = device.UnknownVendor
	if len(p.compatible) > 0 {
		vendor, model, _ := strings.Cut(p.compatible[0], ",")
		d.Vendor, _ = device.ParseVendor(vendor)
		d.Name = cmp.Or(model, d.Name)
	}
	return d
}
