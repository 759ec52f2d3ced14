package cdi

import (
	"maps"
	"slices"
	"strings"

	"devctl/internal/device"
)

// Label gives each GPU the names under which the specs offer it alone.
func (r *Specs) Label(inv *device.Inventory) {
	gpus := inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() && slices.Contains(device.CDIVendors, d.Vendor) })
	for _, d := range gpus {
		d.Labels.CDISpec = r.outcomeFor(d.Vendor)
	}
	for _, name := range slices.Sorted(maps.Keys(r.nodes)) {
		kind, label, _ := strings.Cut(name, "=")
		d := r.opened(gpus, kind, r.nodes[name])
		if d != nil && kind == device.CDIKind(d.Vendor) && label != "all" && !isOutdated(label, d) {
			d.Labels.CDI = append(d.Labels.CDI, name)
		}
	}
}

func (r *Specs) outcomeFor(vendor device.Vendor) device.CDISpec {
	switch {
	case r.kinds[device.CDIKind(vendor)]:
		return device.CDISpecRead
	case r.unreadable:
		return device.CDISpecUnreadable
	}
	return device.NoCDISpec
}

// isOutdated reports whether a label is another GPU's UUID, as after cards were moved or numbered anew.
func isOutdated(label string, d *device.Device) bool {
	return strings.HasPrefix(label, "GPU-") && d.UUID != "" && !strings.EqualFold(label, d.UUID)
}

// nodeSorts are the nodes that tell a GPU, the surest first: NVIDIA's specs list DRM nodes too, which move more often.
var nodeSorts = []struct {
	prefix string
	isOf   func(d *device.Device, number int) bool
}{
	{device.NVIDIANodePrefix, func(d *device.Device, number int) bool { return d.Minor != nil && *d.Minor == number }},
	{device.RenderNodePrefix, func(d *device.Device, number int) bool {
		minor, known := d.RenderMinor()
		return known && minor == number && !d.Split()
	}},
	{device.CardNodePrefix, func(d *device.Device, number int) bool {
		return d.Labels.Card != nil && *d.Labels.Card == number && !d.Split()
	}},
}

// opened returns the one GPU or partition that the nodes open, or nil.
func (r *Specs) opened(gpus []*device.Device, kind string, nodes []string) *device.Device {
	if slices.ContainsFunc(nodes, func(node string) bool { return strings.HasPrefix(node, "/dev/nvidia-caps/") }) {
		// Only the entry that is named by a slice's UUID tells whose capability nodes these are.
		return first(gpus, func(d *device.Device) bool {
			return d.Partition == device.MIGSlice && slices.Equal(r.nodes[kind+"="+d.UUID], nodes)
		})
	}
	for _, sort := range nodeSorts {
		var numbers []int
		for _, node := range nodes {
			if number, ok := device.NodeNumber(node, sort.prefix); ok {
				numbers = append(numbers, number)
			}
		}
		if len(numbers) > 1 {
			return nil
		}
		if len(numbers) == 1 {
			return first(gpus, func(d *device.Device) bool { return sort.isOf(d, numbers[0]) })
		}
	}
	return nil
}

func first(gpus []*device.Device, match func(*device.Device) bool) *device.Device {
	if i := slices.IndexFunc(gpus, match); i >= 0 {
		return gpus[i]
	}
	return nil
}
