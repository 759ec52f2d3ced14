package render

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/notation"
)

// Field is one fact about a device: a key of a flat record, or a column, whose look is in looks.
type Field struct {
	name string
	// need is what must be known for the value to be the one that a full inventory has. A test checks that for every field.
	need  device.Need
	value func(row) Value
}

var (
	fromIdentity  = device.NeedIdentity
	fromRow       = device.Need{Detail: device.DetailRow}
	fromOrder     = device.Need{Detail: device.DetailRow, Order: true}
	fromInventory = device.Need{Detail: device.DetailInventory}
)

// fields has every field, in the order in which help lists them.
var fields = withNotations([]Field{
	{"host", fromIdentity, func(r row) Value { return Text(r.inv.Host) }},
	{"id", fromIdentity, func(r row) Value { return word(r.ID) }},
	{"number", fromOrder, func(r row) Value { return word(r.Names.Number) }},
	{"parent", fromIdentity, func(r row) Value { return word(when(r.isPartition(), string(r.card.ID))) }},
	{"vendor", fromIdentity, func(r row) Value { return word(r.Vendor) }},
	{"vendor_id", fromIdentity, func(r row) Value { return Text(r.VendorID.String()) }},
	{"device_id", fromIdentity, func(r row) Value { return Text(r.DeviceID.String()) }},
	{"name", fromIdentity, func(r row) Value { return Text(r.Name) }},
	{"kind", fromRow, func(r row) Value { return word(r.Kind) }},
	{"state", fromOrder, func(r row) Value { return word(r.State) }},
	{"status", fromOrder, func(r row) Value { return Text(statusCell(r).text) }},
	{"pci", fromIdentity, func(r row) Value { return Text(r.PCI.String()) }},
	{"uuid", notation.UUID.Need(), func(r row) Value { return Text(r.nameIn(notation.UUID)) }},
	{"driver", fromIdentity, func(r row) Value { return Text(r.Driver) }},
	{"driver_version", fromIdentity, func(r row) Value { return Text(r.DriverVersion) }},
	{"arch", fromRow, func(r row) Value { return Text(r.Arch) }},
	{"memory", fromRow, func(r row) Value { return Text(freeOfTotal(r.Memory)) }},
	{"memory_used", fromRow, func(r row) Value { return Text(usedOfTotal(r.Memory)) }},
	{"used_bytes", fromRow, func(r row) Value { return optionalUint(r.Memory.Used()) }},
	{"total_bytes", fromRow, func(r row) Value { return optionalUint(r.Memory.Total) }},
	{"free_bytes", fromRow, func(r row) Value { return optionalUint(r.Memory.Free) }},
	{"unified", fromRow, func(r row) Value { return boolean(r.Memory.Unified) }},
	{"torch", fromOrder, func(r row) Value { return Text(r.Names.Torch.String()) }},
	{"dlpack", fromOrder, func(r row) Value { return Text(r.Names.DLPack.String()) }},
	{"wgpu", device.NeedRow, func(r row) Value { return Text(r.Names.Wgpu.String()) }},
	indexField(device.NVML, notation.NVML.Need()),
	indexField(device.CUDA, fromOrder),
	indexField(device.HIP, fromOrder),
	indexField(device.LevelZero, fromOrder),
	indexField(device.Vulkan, notation.Vulkan.Need()),
	indexField(device.OpenCL, notation.OpenCL.Need()),
	{"minor", fromIdentity, func(r row) Value { return optionalInt(r.Minor) }},
	{"serial", fromInventory, func(r row) Value { return Text(r.Serial) }},
	{"vbios", fromInventory, func(r row) Value { return Text(r.VBIOS) }},
	{"numa_node", fromInventory, func(r row) Value { return optionalInt(r.card.NUMANode) }},
	{"cpus", fromInventory, func(r row) Value { return Text(r.card.CPUs) }},
	{"load", fromRow, func(r row) Value { return optionalInt(r.Usage.Percent) }},
	{"temperature", fromRow, func(r row) Value { return optionalFloat(r.Usage.Celsius) }},
	{"power", fromRow, func(r row) Value { return optionalFloat(r.Usage.Watts) }},
	{"users", fromRow, func(r row) Value { return Text(strings.Join(users(r), ",")) }},
	{"claim", fromRow, claimHolder},
})

// withNotations adds a field for each notation that has none of its own.
func withNotations(fields []Field) []Field {
	for _, n := range notation.All {
		if !slices.ContainsFunc(fields, func(f Field) bool { return f.name == n.Name }) {
			fields = append(fields, Field{n.Name, n.Need(), func(r row) Value { return Text(r.nameIn(n)) }})
		}
	}
	return fields
}

func indexField(runtime device.Runtime, need device.Need) Field {
	return Field{string(runtime), need, func(r row) Value { return optionalInt(r.Runtimes[runtime].Index) }}
}

func claimHolder(r row) Value {
	if r.Claim == nil {
		return Value{}
	}
	return Text(r.Claim.Holder())
}

// FieldNames lists the names that FieldNamed takes.
func FieldNames() (names []string) {
	for _, f := range fields {
		names = append(names, f.name)
	}
	return names
}

// FieldNamed looks a field up by its name, its column's title or its path in the inventory.
func FieldNamed(given string) (*Field, error) {
	paths := strings.NewReplacer("names.", "", "memory.", "", "runtimes.", "", ".index", "", "-", "_")
	key := paths.Replace(strings.ToLower(strings.TrimSpace(given)))
	for i, f := range fields {
		if strings.ReplaceAll(f.name, "-", "_") == key || strings.EqualFold(titleOf(f.name), key) {
			return &fields[i], nil
		}
	}
	return nil, hint.Errorf("the fields are "+strings.Join(FieldNames(), ", "), "unknown field %.40q", given)
}

// fieldNamed returns a field that this package lists by its exact name.
func fieldNamed(name string) *Field {
	return &fields[slices.IndexFunc(fields, func(f Field) bool { return f.name == name })]
}

func titleOf(field string) string { return cmp.Or(appearances[field].title, strings.ToUpper(field)) }

// NeedOf is what must be known of a machine to fill the fields.
func NeedOf(fields []*Field) device.Need {
	need := device.NeedIdentity
	for _, f := range fields {
		need = need.With(f.need)
	}
	return need
}
