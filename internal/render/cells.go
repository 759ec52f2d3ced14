package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

// appearance is how a table shows a field.
type appearance struct {
	title    string         // if that is not the field's name
	cell     func(row) cell // if that is not just the value
	figure   bool           // aligned to the right
	shorten  shortener
	shortest int
	// widest is the room that a watch keeps for a value that changes from moment to moment.
	widest int
}

// appearances has the fields that are not plain text under their own name.
var appearances = map[string]appearance{
	"number": {title: "GPU", cell: func(r row) cell { return cell{r.Number(), statusCell(r).tone} }},
	"vendor": {cell: func(r row) cell { return cell{r.Vendor.Title(), plain} }},
	"name":   {title: "DEVICE", cell: func(r row) cell { return cell{r.title(), plain} }, shorten: shortenModel, shortest: shortestModel},
	"pci":    {cell: func(r row) cell { return cell{r.address().String(), faint} }},
	"torch":  {cell: func(r row) cell { return cell{r.Names.Torch.String() + when(r.needsOtherTorch(), "*"), plain} }},

	"state":       {widest: 8, cell: stateCell},
	"status":      {widest: 8, cell: statusCell},
	"memory":      {widest: 17, figure: true, title: "MEMORY FREE"},
	"memory_used": {widest: 13, figure: true, title: "MEMORY USED", cell: usedCell},
	"used_bytes":  {widest: 13},
	"free_bytes":  {widest: 13},
	"temperature": {widest: 4, figure: true, title: "TEMP", cell: temperatureCell},
	"users":       {widest: 20, shorten: shortenUsers, shortest: shortestText},
	"claim":       {widest: 40, shorten: shortenEnd, shortest: shortestText},

	"load":  {widest: 4, figure: true, cell: func(r row) cell { return cell{reading("%d%%", r.Usage.Percent), plain} }},
	"power": {widest: 6, figure: true, cell: func(r row) cell { return cell{reading("%.0f W", r.Usage.Watts), plain} }},
}

func stateCell(r row) cell { return cell{string(r.State), stateTones[r.State]} }

// statusCell says whether a job could have the device to itself, or else why that does not apply or is not known.
func statusCell(r row) cell {
	availability := r.inv.Availability(r.Device)
	switch {
	case availability == device.Free && r.State == device.Asleep:
		return cell{string(r.State), good}
	case availability == device.Free:
		return cell{string(availability), good}
	case availability != "" && r.State != device.Unusable:
		return cell{string(availability), plain}
	case r.State != device.Ready:
		return stateCell(r)
	case r.Split():
		return cell{"split", plain}
	}
	return cell{string(r.State), plain}
}

func temperatureCell(r row) cell {
	c := cell{text: reading("%.0f°C", r.Usage.Celsius)}
	if width(c.text) > len("TEMP") { // so that 100 degrees move no column
		c.text = strings.TrimSuffix(c.text, "C")
	}
	if r.Health.HotSensor != nil || len(r.Health.HeatThrottles) > 0 {
		c.tone = bad
	}
	return c
}

// freeOfTotal writes memory as in 22.1/24 GiB.
func freeOfTotal(m device.Memory) string { return partOf(m.Free, m.Total, 1) }

// usedOfTotal writes memory as nvidia-smi does, as in 1.9/24 GiB.
func usedOfTotal(m device.Memory) string { return partOf(m.Used(), m.Total, 1) }

const gib = 1 << 30

// usedCell leaves out the tenths of a large memory, which would widen the whole column.
func usedCell(r row) cell {
	if total := r.Memory.Total; total != nil && *total >= 100*gib {
		return cell{partOf(r.Memory.Used(), total, gib), plain}
	}
	return cell{usedOfTotal(r.Memory), plain}
}

// partOf rounds both sizes to a step.
func partOf(part, total *uint64, step uint64) string {
	if total == nil {
		return ""
	}
	amount := "?"
	switch {
	case part == nil:
	case *total < gib:
		amount = strconv.FormatUint(*part>>20, 10)
	default:
		amount = device.GiB(rounded(*part, step))
	}
	return amount + "/" + device.FormatBytes(rounded(*total, step))
}

func rounded(n, step uint64) uint64 { return (n + step/2) / step * step }

func memoryBar(r row) cell {
	const length = 8
	used, total := r.Memory.Used(), r.Memory.Total
	if used == nil || *total == 0 || r.Kind == device.CPU {
		return cell{}
	}
	full := int(length*float64(*used)/float64(*total) + 0.5)
	return cell{strings.Repeat("█", full) + strings.Repeat("░", length-full), faint}
}

// someone stands for users whose names cannot be seen from here.
const someone = "?"

// users lists who is on a device, each once: first who claimed it, then who computes, then who only draws.
func users(r row) (names []string) {
	add := func(name string) {
		if name = cmp.Or(name, someone); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if r.Claim != nil {
		add(r.Claim.User)
	}
	for _, computes := range [...]bool{true, false} {
		for _, p := range r.Usage.Processes {
			if r.IsJob(p) == computes {
				add(p.User)
			}
		}
	}
	if r.HasUnseenUser() {
		add(someone)
	}
	return names
}

// usersCell adds to each user the memory that their processes are known to hold, as in ada(40G),bo(300M).
func usersCell(r row) cell {
	held := map[string]uint64{someone: r.UnseenUse()}
	for _, p := range r.Usage.Processes {
		if p.Bytes != nil {
			held[cmp.Or(p.User, someone)] += *p.Bytes
		}
	}
	names := users(r)
	for i, name := range names {
		if bytes := held[name]; bytes >= gib {
			names[i] += fmt.Sprintf("(%dG)", rounded(bytes, gib)/gib)
		} else if bytes > 0 {
			names[i] += fmt.Sprintf("(%dM)", bytes>>20)
		}
	}
	c := cell{text: strings.Join(names, ",")}
	if onlyDraw := r.Claim == nil && !r.HasJobs() && !r.HasUnseenUser(); onlyDraw {
		c.tone = faint
	}
	return c
}
