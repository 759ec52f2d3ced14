package health

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// model is the GPUs of one product in one host.
type model struct {
	vendor   device.Vendor
	id, name string
	kind     device.Kind
	count    int // that can compute
	broken   int
}

// profile is what hosts are compared by. It leaves out serial numbers, load
// and free memory, and holds "" for what is not known.
type profile struct {
	models                   []model // the main one first
	driver, memory, division string  // of the main model
}

// key tells products apart by ID, since a name depends on which source gave it.
func (m model) key() string { return string(m.vendor) + " " + cmp.Or(m.id, m.name) }

func profileOf(inv *device.Inventory) *profile {
	p := &profile{}
	is := func(d *device.Device, m model) bool {
		return d.Kind.IsGPU() && d.Vendor == m.vendor && cmp.Or(d.DeviceID, d.Name) == cmp.Or(m.id, m.name)
	}
	for i := range inv.Devices {
		d := &inv.Devices[i]
		if !d.Kind.IsGPU() {
			continue
		}
		j := slices.IndexFunc(p.models, func(m model) bool { return is(d, m) })
		if j < 0 {
			j, p.models = len(p.models), append(p.models, model{vendor: d.Vendor, id: d.DeviceID, name: d.Name, kind: d.Kind})
		}
		if d.State == device.Unusable {
			p.models[j].broken++
		} else {
			p.models[j].count++
		}
	}
	if len(p.models) == 0 {
		return p
	}
	slices.SortStableFunc(p.models, func(a, b model) int {
		return cmp.Or(a.kind.Rank()-b.kind.Rank(), b.count+b.broken-a.count-a.broken, cmp.Compare(a.key(), b.key()))
	})
	var sizes, splits []string
	for i := range inv.Devices {
		if d := &inv.Devices[i]; is(d, p.models[0]) {
			p.driver = cmp.Or(p.driver, d.DriverVersion)
			if total := d.Memory.Total; total != nil && !d.Memory.Unified {
				sizes = append(sizes, strconv.FormatUint((*total+1<<29)>>30, 10))
			}
			if len(d.Partitions) > 0 || d.MIG {
				splits = append(splits, strconv.Itoa(len(d.Partitions)))
			}
		}
	}
	if slices.Sort(sizes); len(sizes) > 0 {
		p.memory = strings.Join(slices.Compact(sizes), " or ") + " GiB"
	}
	if p.division = whole; len(splits) > 0 {
		slices.Sort(splits)
		p.division = strconv.Itoa(len(splits)) + " split into " + strings.Join(slices.Compact(splits), " or ")
	}
	return p
}

const whole = "no partitions"

// composition is, for example, "8 × H100".
func (p *profile) composition() string {
	var parts []string
	for _, m := range p.models {
		part := strconv.Itoa(m.count) + " × " + m.name
		if m.broken > 0 {
			part += " (and " + strconv.Itoa(m.broken) + " unusable)"
		}
		parts = append(parts, part)
	}
	return cmp.Or(strings.Join(parts, " + "), "no GPU")
}

func (p *profile) String() string {
	s := p.composition()
	if p.driver != "" {
		s += ", driver " + p.driver
	}
	if p.memory != "" {
		s += ", " + p.memory
	}
	if p.division != "" && p.division != whole {
		s += ", " + p.division
	}
	return s
}
