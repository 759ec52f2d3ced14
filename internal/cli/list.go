package cli

import (
	"slices"
	"time"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/render"
)

type listOptions struct {
	listing
	all    bool
	watch  time.Duration
	fields []*render.Field
}

func newList(global *globalOptions) *cobra.Command {
	o := &listOptions{listing: listing{globalOptions: global}}
	o.draw = o.drawDevices
	cmd := &cobra.Command{
		Use: "list [NAME...]", Aliases: []string{"ls"}, SuggestFor: []string{"show", "info", "gpus", "devices", "status"},
		Short: "List the GPUs, with their names, memory and users",
		Long: `List every GPU and the CPU. Each row has the device's names, how busy it is, who
is using it, and whether it is free. If a GPU cannot be used, a note under the
table says why, and the exit status is still 0.

Give a GPU's number, or any other name for it, to see its details.

Without --fields, -o json and -o yaml write an inventory: a full description of
the machine, which every command can read later with --inventory.`,
		Example: `  devctl list
  devctl list 0
  devctl list --vendor nvidia
  devctl list --fields torch,uuid,free_bytes -o csv
  devctl list -o json > inventory.json`,
		ValidArgsFunction: completeNames(global.src),
		Args:              func(*cobra.Command, []string) error { return misplacedWatchTime(o.src.env.Args) },
		RunE: func(_ *cobra.Command, names []string) error {
			o.names = names
			return o.run()
		},
	}
	f := flagsOf(cmd)
	f.add(option{
		name: "watch", short: "w", value: "time", usage: "redraw every second, or as in --watch=5s", implied: "1s",
		set: into(&o.watch, parseTimeout),
	})
	f.add(option{
		name: "fields", value: "list", usage: "the columns to show, such as name,torch,load",
		choices: render.FieldNames, set: eachWord(appendNew(&o.fields, render.FieldNamed)),
	})
	f.vendor(&o.vendor, "only this vendor's devices: nvidia, amd, intel, …")
	f.kinds(&o.kinds)
	f.BoolVarP(&o.all, "all", "a", false, "also show chips that can only drive a display")
	f.format(&o.format, render.Prom)
	o.output.addNoHeader(f, "a table or CSV")
	o.output.addOut(f)
	return cmd
}

func (o *listOptions) run() error {
	switch {
	case o.fields != nil && o.format == render.Prom:
		return misuse("--fields does not apply to -o prom")
	case o.watch > 0:
		return o.runWatch()
	}
	return o.once(o.need())
}

// drawDevices lists the devices, or writes a page for each that is named.
func (o *listOptions) drawDevices(out destination, list render.List, named []*device.Device) error {
	list.Fields, list.Watched = o.fields, o.watch > 0
	list.All = list.All || o.all || slices.Contains(o.kinds, device.Display)
	if named != nil && o.format == render.Table && o.fields == nil {
		out.Details(list, named)
		return nil
	}
	if o.format == render.Table && o.fields == nil {
		list.Waiters = o.src.waiters()
	}
	return out.List(list)
}

// need is what must be known of a machine to filter and write its devices.
func (o *listOptions) need() device.Need {
	switch {
	case o.fields != nil && o.kinds != nil:
		return render.NeedOf(o.fields).With(device.Need{Detail: device.DetailRow}) // a library may correct a kind
	case o.fields != nil:
		return render.NeedOf(o.fields)
	case len(o.names) > 0:
		return device.NeedInventory.With(device.Need{AllProcesses: true})
	case o.format == render.Table, o.format == render.CSV:
		return device.NeedRow
	}
	return device.NeedInventory
}
