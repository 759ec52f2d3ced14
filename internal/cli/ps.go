package cli

import (
	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/render"
)

func newPS(global *globalOptions) *cobra.Command {
	l := &listing{globalOptions: global}
	l.draw = func(out destination, list render.List, named []*device.Device) error {
		if named == nil && l.vendor == "" { // a waiter has no device
			list.Waiters = l.src.waiters()
		}
		return out.Processes(list)
	}
	cmd := &cobra.Command{
		Use: "ps [NAME...]", SuggestFor: []string{"processes", "who", "top"},
		Short: "Show who runs what on each GPU, and who is waiting",
		Long: `Show the processes on every GPU, or on the GPUs that you name. Each row has the
user, the program and its script, how long it has run, its GPU memory, and its
Slurm job, pod or container. Jobs that "devctl best" has started or that are
waiting for a GPU are listed too.

If some processes cannot be seen from here, ps says so on standard error.`,
		Example: `  devctl ps
  devctl ps 0 -o json
  clush -w 'gpu[001-128]' devctl list -o jsonl 2>&1 | devctl ps --inventory -`,
		ValidArgsFunction: completeNames(global.src),
		RunE: func(_ *cobra.Command, names []string) error {
			l.names = names
			return l.once(device.Need{Detail: device.DetailRow, Order: true, AllProcesses: true})
		},
	}
	f := flagsOf(cmd)
	f.vendor(&l.vendor, "only this vendor's GPUs: nvidia, amd, intel, …")
	l.output.addNoHeader(f, "a table or CSV")
	return cmd
}
