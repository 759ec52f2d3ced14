package notation

import (
	"path"
	"strings"

	"devctl/internal/device"
)

// DRM is a device node. A GPU is printed as its render node, and its other nodes are read too.
var DRM = &Notation{
	Name: "drm", Example: "/dev/dri/renderD129", About: "the Linux device node",
	nameTypes: []*nameType{renderNode, cardNode, nvidiaNode, nodeLink}, list: listDRM, read: readNodeLink, readNeedsOneOf: "-",
	forms: []string{"@#", "/dev/@#", "/dev/dri/@#", "/sys/class/drm/@#"},
}

var (
	renderNode = nodeType(device.RenderNodePrefix)
	cardNode   = nodeType(device.CardNodePrefix)
	nvidiaNode = nodeType(device.NVIDIANodePrefix)
	nodeLink   = &nameType{typ: "drm", written: "/dev/dri/by-path/*", isSecondary: true}
)

func nodeType(prefix string) *nameType {
	return &nameType{
		typ: "drm", written: prefix + "#", words: []string{path.Base(prefix)}, isSecondary: prefix != device.RenderNodePrefix,
	}
}

// udevLink is a name that udev gives a link, such as pci-0000:03:00.0-render.
var udevLink = matching(`(?:(?:/dev/dri/)?by-path/)?((?:pci|platform)-[\w.:@-]*)(-render|-card)`)

func readNodeLink(text string) Name {
	m := udevLink(strings.ToLower(text))
	switch {
	case m == nil:
		return Name{}
	case strings.HasPrefix(m[1], "platform-"):
		return nodeLink.withText(m[1] + m[2])
	case readPCI(m[1]).Known():
		return nodeLink.withText("pci-" + readPCI(m[1]).text + m[2])
	}
	return Name{}
}

func listDRM(l *listing) {
	for d := range l.inv.All() {
		hasOwnNodes := firstComputePartition(d) == nil // otherwise they are that partition's
		if minor, known := d.RenderMinor(); known && hasOwnNodes && d.Kind != device.Display {
			l.add(d, renderNode.at(int64(minor)))
		}
		if d.Labels.Card != nil && hasOwnNodes {
			l.add(d, cardNode.at(int64(*d.Labels.Card)))
		}
		if d.Minor != nil {
			l.add(d, nvidiaNode.at(int64(*d.Minor)))
		}
	}
	for d := range l.inv.All() {
		addLinks(l, d)
	}
	if l.inv.OS == "linux" && l.inv.Has(lacksDRMLabels) {
		// Other vendors' render nodes were always recorded.
		mayHaveRenderNode := func(d *device.Device) bool { return d.Vendor == device.NVIDIA && lacksDRMLabels(d) }
		for _, s := range [...]*nameType{renderNode, cardNode, nodeLink} {
			l.ambiguity(s, &ambiguity{"the inventory does not record every DRM node", saveAgain}, mayHaveRenderNode)
		}
	}
}

// lacksDRMLabels reports whether a driven GPU is from an inventory that did not record its DRM nodes.
func lacksDRMLabels(d *device.Device) bool {
	wasLookedAt := d.Labels.CDISpec != "" || d.Labels.Card != nil || d.Labels.Render != nil
	return d.Kind.IsGPU() && d.Partition == "" && !d.Unbound && !wasLookedAt
}

// addLinks enters a device's links in by-path, each for the device that has the node which it leads to.
func addLinks(l *listing, d *device.Device) {
	place := "pci-" + d.PCI.String()
	if d.PCI == 0 {
		place = "platform-" + path.Base(d.Path)
	}
	if first := firstComputePartition(d); first != nil {
		d = first
	} else if d.Partition != "" && d.PCI == 0 {
		return
	}
	minor, hasRender := d.RenderMinor()
	if hasRender {
		l.devices[keyOf(nodeLink.withText(place+"-render"))] = l.find(renderNode.at(int64(minor)))
	}
	if hasRender || d.Labels.Card != nil {
		l.add(d, nodeLink.withText(place+"-card"))
	}
}
