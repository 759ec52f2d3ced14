package render

import (
	"io"
	"iter"
	"slices"

	"devctl/internal/device"
)

// List is a listing of the devices of one host or many.
type List struct {
	Hosts  iter.Seq[*device.Inventory]
	Many   bool
	Keep   Filter
	Fields []*Field      // nil for the format's own choice
	Owner  device.Vendor // the user's choice of owner for cuda:N
	// All includes what is usually skipped: display-only chips in a table, and in the notes of ps the cards of other containers.
	All     bool
	Waiters []device.Waiter
	// Watched keeps each column where it is, whatever the load, memory and users become.
	Watched bool
	// Notes takes the footnote and findings of a table that scripts will read.
	Notes io.Writer
}

// List writes a listing.
func (o Output) List(l List) error {
	switch {
	case o.Format == Table:
		return o.listTable(l)
	case o.Format == Prom:
		return o.deviceMetrics(l)
	case o.Format == CSV, l.Fields != nil:
		o.deviceRecords(l.Fields, l.allRows)
	default:
		o.inventories(l)
	}
	return nil
}

// rows returns the rows that the filter keeps. Their names are those of the whole machine.
func (l List) rows(inv *device.Inventory) []row {
	return slices.DeleteFunc(rowsOf(inv, l.Owner), func(r row) bool { return !l.Keep.shows(r.Device, r.card) })
}

// allRows yields the rows of every host.
func (l List) allRows(yield func(row) bool) {
	for inv := range l.Hosts {
		for _, r := range l.rows(inv) {
			if !yield(r) {
				return
			}
		}
	}
}

// inventories writes a document for each host; many of them make a JSON array or a YAML stream.
func (o Output) inventories(l List) {
	if l.Many && o.Format == JSON {
		array := &Records{Output: o}
		for inv := range l.Hosts {
			array.Put(toJSON(l.Keep.apply(inv), compact))
		}
		array.Close()
		return
	}
	for inv := range l.Hosts {
		if l.Many && o.Format == YAML {
			o.print("---\n")
		}
		o.document(l.Keep.apply(inv))
	}
}

// Devices writes some of a host's devices: the winners of a pick.
func (o Output) Devices(inv *device.Inventory, chosen []*device.Device, owner device.Vendor) error {
	switch o.Format {
	case Table:
		t := o.newDeviceTable(List{})
		for _, r := range rowsFor(inv, chosen, owner) {
			t.addRow(r)
		}
		return o.writeTable(t, List{}, nil)
	case CSV:
		o.deviceRecords(nil, slices.Values(rowsFor(inv, chosen, owner)))
	case JSONL:
		for _, d := range chosen {
			o.document(d)
		}
	default:
		o.document(chosen)
	}
	return nil
}

// usualRecord names the fields of CSV when the user chooses none.
var usualRecord = []string{
	"host", "id", "parent", "vendor", "name", "kind", "state", "pci", "uuid", "driver", "driver_version", "arch",
	"total_bytes", "free_bytes", "torch", "dlpack", "wgpu", "nvml",
}

// deviceRecords writes a flat record for each row.
func (o Output) deviceRecords(chosen []*Field, rows iter.Seq[row]) {
	if chosen == nil {
		for _, name := range usualRecord {
			chosen = append(chosen, fieldNamed(name))
		}
	}
	records, values := Records{Output: o}, make([]Value, len(chosen))
	for _, f := range chosen {
		records.Keys = append(records.Keys, f.name)
	}
	for r := range rows {
		for i, f := range chosen {
			values[i] = f.value(r)
		}
		records.Add(values...)
	}
	records.Close()
}
