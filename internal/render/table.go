package render

import (
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
)

const bar = "bar"

// usualColumns are the table's columns when the user chooses none.
// They end with the users, whose width then moves no other column.
var usualColumns = []string{
	"host", "number", "vendor", "name", "kind", "pci", "torch", "dlpack", "wgpu",
	"memory_used", bar, "load", "temperature", "power", "status", "users",
}

// optionalColumns are those of the usual ones that are left out where they would be empty.
var optionalColumns = []string{"pci", bar, "load", "temperature", "power", "users"}

// usualNarrowing is what the table gives up, in this order, until it fits the terminal. The manual has the same list.
// sameForAll is those of vendor and kind in which the GPUs do not differ.
func usualNarrowing(sameForAll []string) []narrowingStep {
	return []narrowingStep{
		{drop: []string{"pci"}},
		{drop: sameForAll},
		{drop: []string{bar}},
		{shorten: []string{"name", "users"}},
		{drop: []string{"dlpack", "wgpu"}},
		{drop: []string{"power"}},
		{drop: []string{"temperature"}},
		{drop: []string{"users"}},
		{drop: []string{"load"}},
		{drop: []string{"torch"}},
		{drop: []string{"vendor"}},
		{drop: []string{"kind"}},
		{drop: []string{"memory_used"}},
		{drop: []string{"name"}},
	}
}

// deviceTable is a grid with a row for each device.
type deviceTable struct {
	grid
	cells []func(row) cell
	// vendors and kinds are those of the GPUs and accelerators.
	vendors map[device.Vendor]bool
	kinds   map[device.Kind]bool
	builds  []string // of torch, for which names are marked
}

// newDeviceTable has the listing's fields, or else the usual ones.
func (o Output) newDeviceTable(l List) *deviceTable {
	t := &deviceTable{vendors: map[device.Vendor]bool{}, kinds: map[device.Kind]bool{}}
	isUsual := l.Fields == nil
	for _, name := range o.columnNames(l) {
		appearance := appearances[name]
		c := &column{
			name: name, title: titleOf(name), figure: appearance.figure, shorten: appearance.shorten, shortest: appearance.shortest,
			optional: isUsual && slices.Contains(optionalColumns, name),
		}
		if l.Watched && appearance.widest > 0 {
			c.width, c.optional = appearance.widest, false
			c.keepsWidth = c.shorten != nil && o.Width > 0
		}
		switch {
		case name == bar:
			c.title, appearance.cell = "", memoryBar
		case name == "users" && isUsual:
			appearance.cell = usersCell
		case appearance.cell == nil:
			value := fieldNamed(name).value
			appearance.cell = func(r row) cell { return cell{value(r).text, plain} }
		}
		t.columns = append(t.columns, c)
		t.cells = append(t.cells, appearance.cell)
	}
	return t
}

func (o Output) columnNames(l List) (names []string) {
	if l.Fields == nil {
		omit := map[string]bool{"host": !l.Many, bar: o.Width == 0, "power": !l.Watched}
		return slices.DeleteFunc(slices.Clone(usualColumns), func(name string) bool { return omit[name] })
	}
	for _, f := range l.Fields {
		names = append(names, f.name)
	}
	return names
}

func (t *deviceTable) addRow(r row) {
	cells := make([]cell, len(t.cells))
	for i, cellOf := range t.cells {
		cells[i] = cellOf(r)
	}
	t.add(cells...)
	if r.Kind.TakesJobs() {
		t.vendors[r.Vendor] = true
		t.kinds[r.Kind] = true
	}
	if r.needsOtherTorch() && !slices.Contains(t.builds, r.Vendor.TorchBuild()) {
		t.builds = append(t.builds, r.Vendor.TorchBuild())
	}
}

// sameForAll names those of the columns vendor and kind that say the same of every GPU.
func (t *deviceTable) sameForAll() (names []string) {
	if len(t.vendors) <= 1 {
		names = append(names, "vendor")
	}
	if len(t.kinds) <= 1 {
		names = append(names, "kind")
	}
	return names
}

// listTable writes a table of rows, and under it the findings that come with them.
func (o Output) listTable(l List) error {
	t := o.newDeviceTable(l)
	var findings []device.Finding
	for inv := range l.Hosts {
		for _, r := range sortedByVendor(l.rows(inv)) {
			if r.Kind != device.Display || l.All {
				t.addRow(r)
			}
		}
		for _, f := range l.Keep.apply(inv).Findings {
			f.Host = when(l.Many, inv.Host)
			findings = append(findings, f)
		}
	}
	return o.writeTable(t, l, findings)
}

func (o Output) writeTable(t *deviceTable, l List, findings []device.Finding) error {
	t.narrowing = usualNarrowing(t.sameForAll())
	if l.Fields != nil { // no column that the user has asked for is dropped
		t.narrowing = []narrowingStep{{shorten: o.columnNames(l)}}
	}
	if err := o.writeGrid(&t.grid); err != nil {
		return err
	}
	if !slices.ContainsFunc(t.columns, func(c *column) bool { return c.name == "torch" && c.shown > 0 }) {
		t.builds = nil
	}
	switch {
	case l.Notes != nil && (o.NoHeader || l.Fields != nil): // a script is reading
		o = Output{Writer: l.Notes, Width: o.Width}
	case len(t.builds) > 0, len(findings) > 0, len(l.Waiters) > 0:
		o.print("\n")
	}
	if len(t.builds) > 0 {
		o.Faint("* in a " + strings.Join(t.builds, " or ") + " build of torch")
	}
	if waiting := len(l.Waiters); waiting == 1 {
		o.print(`1 job is waiting for a GPU; "devctl ps" shows it`, "\n")
	} else if waiting > 1 {
		o.print(strconv.Itoa(waiting), ` jobs are waiting for a GPU; "devctl ps" shows them`, "\n")
	}
	o.findings(findings, l.Many)
	return nil
}
