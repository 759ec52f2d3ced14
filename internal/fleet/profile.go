package fleet

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/compare"
	"devctl/internal/device"
	"devctl/internal/stack"
	"devctl/internal/stack/graphics"
)

// model is the GPUs of one product in one host.
type model struct {
	product
	name                       string
	kind                       device.Kind
	count, broken, notPassedIn int // all of them, those that are unusable, and those that this job was not given
}

// profile is what hosts are compared by, and is equal for those that are alike.
// It leaves out serial numbers, load and free memory, and holds "" for what is not known.
type profile struct {
	main        model   // the zero model for a host without GPUs
	builtIn     product // an integrated GPU or a small display card beside the main model
	composition string  // of its GPUs and accelerators, such as "8 × H100"
	// These are of the main model.
	driver, memory, division string
	settings                 string // those that differ from the card's defaults
	hasOtherGPUs             bool   // to which the memory would seem to apply too
	isServer                 bool
	values                   [len(hostFacts) + len(compare.Facts)]compare.Value // one for each of facts
	standing
}

// standing is what the user's options say of a host's count of GPUs.
type standing struct {
	isMeant   bool // an --expect that it meets, or an --ignore of outliers, names the host
	isSettled bool // that, or it has a finding for an --expect that it does not meet
}

// product goes by ID where there is one, since a name depends on which source gave it.
type product struct {
	vendor        device.Vendor
	id            device.PCIID
	nameWithoutID string
}

func productOf(d *device.Device) product {
	if !d.DeviceID.Known() {
		return product{vendor: d.Vendor, nameWithoutID: d.Name}
	}
	return product{vendor: d.Vendor, id: d.DeviceID}
}

func profileOf(inv *device.Inventory) (p profile) {
	var parts []string
	models, sizes := modelsOf(inv)
	for _, m := range models {
		switch {
		case m.kind == device.Accelerator:
		case p.main.count == 0:
			p.main = m
		case m.kind != p.main.kind, sizes[m.product] < sizes[p.main.product]/8:
			p.builtIn = m.product
			p.hasOtherGPUs = true
		default:
			p.hasOtherGPUs = true
		}
		parts = append(parts, m.String())
	}
	if p.main.count == 0 {
		parts = slices.Insert(parts, 0, NoGPU)
	}
	p.composition = strings.Join(parts, " + ")

	// A broken card has its own finding, and what is known of it may follow from that.
	cards := inv.Select(func(d *device.Device) bool {
		return d.IsGPU() && d.Partition == "" && productOf(d) == p.main.product && d.State != device.Unusable
	})
	driverless, unfit := 0, withoutComputeDriver(inv)
	for _, d := range cards {
		p.driver = cmp.Or(p.driver, d.DriverVersion)
		if unfit[d.ID] {
			driverless++
		}
	}
	p.memory = memoryOf(cards)
	p.division = divisionOf(cards)
	p.settings = unusualSettings(cards)
	p.isServer = p.main.count > 2 || slices.ContainsFunc(cards, func(d *device.Device) bool { return !graphics.CanDraw(d) })
	own := [len(hostFacts)]compare.Value{number(p.main.count), number(driverless), {Text: p.division}, portsUp(inv)}
	ofCards := compare.OfHost(inv, cards)
	copy(p.values[:], append(own[:], ofCards[:]...))
	return p
}

func number(n int) compare.Value { return compare.Value{Text: strconv.Itoa(n)} }

// modelsOf counts a host's GPUs and accelerators by product.
// The main one is first: of the best kind, the commonest, and then the one with the most memory, which is in sizes.
func modelsOf(inv *device.Inventory) (sorted []model, sizes map[product]uint64) {
	models, sizes := map[product]model{}, map[product]uint64{}
	for i := range inv.Devices {
		if d := &inv.Devices[i]; d.IsGPU() || d.Kind == device.Accelerator {
			m := cmp.Or(models[productOf(d)], model{product: productOf(d), name: d.Name, kind: d.Kind})
			m.count++
			if d.State == device.Unusable {
				m.broken++
			} else if d.State == device.Hidden && d.NotPassedIn() {
				m.notPassedIn++
			}
			models[m.product] = m
			if d.Memory.Total != nil {
				sizes[m.product] = *d.Memory.Total
			}
		}
	}
	return slices.SortedFunc(maps.Values(models), func(a, b model) int {
		return cmp.Or(a.kind.Rank()-b.kind.Rank(), b.count-a.count, cmp.Compare(sizes[b.product], sizes[a.product]),
			cmp.Compare(a.id.Number(), b.id.Number()), cmp.Compare(a.name, b.name))
	}), sizes
}

func (m model) String() string {
	if m.broken == m.count {
		return strconv.Itoa(m.count) + " × " + m.name + " (unusable)"
	}
	s := strconv.Itoa(m.count-m.broken) + " × " + m.name
	if m.broken > 0 {
		s += " (and " + strconv.Itoa(m.broken) + " unusable)"
	}
	if m.notPassedIn > 0 {
		s += " (" + strconv.Itoa(m.notPassedIn) + " of them hidden)"
	}
	return s
}

// withoutComputeDriver returns the devices that their compute runtime does not reach, although they may draw.
func withoutComputeDriver(inv *device.Inventory) map[device.ID]bool {
	ids := map[device.ID]bool{}
	for _, f := range inv.Findings {
		// A missing library is judged below.
		isRuntimesFault := f.Runtime.Vendor() != "" && f.Code != device.CodeNoRuntime && f.Code != device.CodeLibraryPath
		if f.Code == device.CodeNoComputeDriver || isRuntimesFault {
			ids[f.Device] = true
		}
	}
	for _, r := range device.Runtimes {
		if !isMissing(inv, r) {
			continue
		}
		for d := range inv.All() {
			if d.ComputeRuntime() == r {
				ids[d.ID] = true
			}
		}
	}
	return ids
}

// isMissing reports whether a library was looked for and is not there.
// One that a check would not ask for does not count, since programs bring their own copy.
func isMissing(inv *device.Inventory, library device.Runtime) bool {
	p := inv.Probe(library)
	if p.Status != device.Absent && p.Fault != device.FaultNoDriver {
		return false
	}
	return slices.Contains(stack.Wants(stack.Situation{Inventory: inv, Need: device.NeedCheck}), library)
}

// memoryOf is, for example, "40 or 80 GiB". It rounds, since identical cards differ by a few MiB.
func memoryOf(cards []*device.Device) string {
	const gib = 1 << 30
	sizes := make([]string, 0, len(cards))
	for _, d := range cards {
		if total := d.Memory.Total; total != nil && !d.Memory.Unified {
			sizes = append(sizes, strconv.FormatUint((*total+gib/2)/gib, 10))
		}
	}
	if len(sizes) == 0 {
		return ""
	}
	return alternatives(sizes) + " GiB"
}

// divisionOf is, for example, "2 split into 7".
func divisionOf(cards []*device.Device) string {
	var splits []string
	for _, d := range cards {
		if len(d.Partitions) > 0 || d.MIG {
			splits = append(splits, strconv.Itoa(len(d.Partitions)))
		}
	}
	switch {
	case len(cards) == 0:
		return ""
	case len(splits) == 0:
		return whole
	}
	return strconv.Itoa(len(splits)) + " split into " + alternatives(splits)
}

func alternatives(values []string) string {
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " or ")
}

// contradiction gives what each of two profiles says, if they cannot both describe one host. One may know more.
func (p *profile) contradiction(other *profile) (mine, theirs string) {
	if p.main.product != other.main.product || p.main.broken != other.main.broken {
		return p.String(), other.String()
	}
	for i, fact := range allFacts {
		if a, b := p.values[i], other.values[i]; a.Text != "" && b.Text != "" && a.Text != b.Text && i != withoutDriver {
			return fact.Describe(a), fact.Describe(b)
		}
	}
	return "", ""
}

const whole = "no partitions"

// NoGPU is the summary of a host that has none.
const NoGPU = "no GPU"

func (p *profile) String() string {
	s := p.composition
	if p.driver != "" {
		s += ", driver " + p.driver
	}
	if p.memory != "" && !p.hasOtherGPUs {
		s += ", " + p.memory
	}
	if p.division != "" && p.division != whole {
		s += ", " + p.division
	}
	if p.settings != "" {
		s += "; " + p.settings
	}
	return s
}
