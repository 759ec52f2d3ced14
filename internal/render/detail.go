package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"devctl/internal/device"
	"devctl/internal/notation"
)

// Details writes all that is known of some devices of the listing's one host.
func (o Output) Details(l List, devices []*device.Device) {
	for inv := range l.Hosts {
		for i, r := range rowsFor(inv, devices, l.Owner) {
			o.print(when(i > 0, "\n"))
			o.detail(r)
		}
	}
}

// lineWriter writes those of a line's facts that are known, if any is.
type lineWriter func(key string, facts ...string)

func (o Output) detail(r row) {
	p := o.painter()
	o.print(p.paint(heading, device.Printable(joinKnown(" ", r.Vendor.Title(), r.title()))), "\n")
	line := func(key string, facts ...string) {
		if text := joinKnown(", ", facts...); text != "" {
			o.paragraph(p, cell{fmt.Sprintf("  %-12s", key), faint}, text)
		}
	}
	identityLines(line, r)
	nameLines(line, r)
	connectionLines(line, r)
	healthLines(line, r)
	activityLines(line, r)

	own := slices.DeleteFunc(slices.Clone(r.inv.Findings), func(f device.Finding) bool { return f.Device != r.ID })
	if len(own) > 0 {
		o.print("\n")
		o.findings(own, false)
	}
}

func identityLines(line lineWriter, r row) {
	status := statusCell(r).text
	line("gpu", string(r.Names.Number))
	line("state", joinKnown(" by ", string(r.State), r.MaskedBy), when(status != string(r.State), status))
	line("kind", string(r.Kind))
	if r.Claim != nil {
		line("claim", r.Claim.String())
	}
	line("part of", when(r.isPartition(), r.card.Label()))
	address := cmp.Or(r.PCI.String(), r.nameIn(notation.PCI)) // a partition has the one that its runtime reports
	line("pci", address, phrase("vendor %s", r.VendorID.String()), phrase("device %s", r.DeviceID.String()))
	if r.ID != device.CPUID && string(r.ID) != r.PCI.String() {
		line("id", string(r.ID))
	}
	line("path", r.Path)
	line("uuid", r.nameIn(notation.UUID))
	line("luid", r.LUID)
	line("driver", joinKnown(" ", r.Driver, r.DriverVersion))
	line("arch", r.Arch)
	line("serial", r.Serial)
	line("vbios", r.VBIOS)
	m := r.Memory
	line("memory",
		phrase("%s in all", size(m.Total)),
		phrase("%s free", size(m.Free)),
		when(m.Unified, "unified"),
		phrase("%s carved out", size(m.Dedicated)),
		phrase("%s shared", size(m.Shared)),
	)
}

func nameLines(line lineWriter, r row) {
	line("torch", r.Names.Torch.String(), when(r.needsOtherTorch(), "in a build for "+r.Vendor.Title()))
	line("dlpack", r.Names.DLPack.String())
	line("wgpu", r.Names.Wgpu.String())
	for _, runtime := range device.Runtimes {
		if n, ok := r.Runtimes[runtime]; ok {
			line(string(runtime), numberFacts(n)...)
		}
	}
	shownAbove := []*notation.Notation{
		notation.Vendor, notation.PCI, notation.ID, notation.UUID, notation.Torch, notation.DLPack, notation.Wgpu,
	}
	for _, n := range notation.All {
		isRuntime := slices.Contains(device.Runtimes, device.Runtime(n.Name))
		isOtherSpelling := n.Base() != n
		if !isRuntime && !isOtherSpelling && !slices.Contains(shownAbove, n) {
			line(n.Name, r.nameIn(n))
		}
	}
}

func numberFacts(n device.Number) []string {
	if n.Index == nil {
		return []string{"number not known"}
	}
	facts := []string{fmt.Sprintf("%d (%s)", *n.Index, n.Basis)}
	if len(n.Adapters) == 1 {
		return append(facts, n.Adapters[0].Driver)
	}
	for _, a := range n.Adapters {
		facts = append(facts, joinKnown(" ", strconv.Itoa(a.Index), a.Driver, a.Wgpu.String()))
	}
	return facts
}

func connectionLines(line lineWriter, r row) {
	for _, n := range r.Nodes {
		line("node", n.Path, string(n.Access), phrase("group %s", n.Group), phrase("mode %s", n.Mode))
	}
	line("near", reading("NUMA node %d", r.card.NUMANode), phrase("CPUs %s", r.card.CPUs))
	if l := r.Link; l.Width > 0 {
		line("link",
			link(l.Gen, l.Width),
			phrase("at most %s", link(l.MaxGen, l.MaxWidth)),
			phrase("slot %s", link(0, l.SlotWidth)),
		)
	}
}

// healthLines has what a vendor asks about a card that is sent back. A count of zero is left out, except for ECC.
func healthLines(line lineWriter, r row) {
	h := r.Health
	line("health",
		reading("%d uncorrected ECC errors", h.ECCUncorrected),
		counted("%d corrected", *cmp.Or(h.ECCCorrected, new(uint64(0)))),
		when(h.ECCOff, "ECC off"),
		counted("%d uncorrected in SRAM", h.SRAMUncorrected),
		phrase("compute mode %s", string(h.ComputeMode)),
	)
	line("repairs",
		counted("rows remapped: %d", h.RemappedRows),
		counted("pages retired: %d", h.RetiredPages),
		when(h.RepairPending, "one is pending"),
		when(h.RepairFailed, "one has failed"),
	)
	if links := h.NVLink; links.Links > 0 {
		line("nvlink",
			fmt.Sprintf("%d of %d up", links.Up(), links.Links),
			counted("errors: %d", links.Errors),
			counted("recoveries: %d", links.Recoveries),
		)
	}
}

// counted puts a count into words, unless it is 0.
func counted[T int | uint64](format string, n T) string { return when(n > 0, fmt.Sprintf(format, n)) }

func activityLines(line lineWriter, r row) {
	line("load", reading("%d%%", r.Usage.Percent))
	line("temperature", reading("%g °C", r.Usage.Celsius))
	line("power", reading("%.4g W", r.Usage.Watts), counted("limit %d W", r.Health.PowerLimitWatts))
	for _, u := range r.Usage.Processes {
		line("process", fmt.Sprint("pid ", u.PID), u.User, command(u), elapsed(u.Seconds), size(u.Bytes), u.Job)
	}
	if r.Usage.Seen != "" { // else the page would say it of most cards under --root, which have no load either
		line("note", whyUnseen(r))
	}
	for _, part := range r.Partitions {
		used := phrase("%s used", usedOfTotal(part.Memory))
		line("partition", part.Number(), part.Names.Torch.String(), used, string(part.State))
	}
}

func size(n *uint64) string {
	if n == nil {
		return ""
	}
	return device.FormatBytes(*n)
}

func link(generation, lanes int) string {
	return joinKnown(" ", counted("gen %d", generation), counted("x%d", lanes))
}
