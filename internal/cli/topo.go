package cli

import (
	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/render"
)

func newTopo(global *globalOptions) *cobra.Command {
	var output outputOptions
	cmd := &cobra.Command{
		Use: "topo", SuggestFor: []string{"topology", "links", "nvlink", "numa"},
		Short: "Show the links between GPUs, and their CPUs and NICs",
		Long: `Show how each pair of GPUs is connected: by NVLink, by AMD's XGMI, or through
PCIe. Each GPU's row also has its NUMA node, its CPUs and the nearest RDMA
network adapter.

JSON, YAML and CSV have a record for each pair, in both directions. A link is
null if the machine does not report it.`,
		Example: `  devctl topo
  devctl topo -o json
  devctl topo --inventory inventory.json`,
		Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(*cobra.Command, []string) error { return runTopo(global.src, output, global.format) },
	}
	output.addNoHeader(flagsOf(cmd), "a table or CSV")
	return cmd
}

func runTopo(src *source, output outputOptions, format render.Format) error {
	namesItsRows := format == render.Table
	inv, err := src.inventory(device.Need{Detail: device.DetailInventory, Order: namesItsRows})
	if err != nil {
		return err
	}

	cards := inv.Select(func(d *device.Device) bool { return d.Kind.IsGPU() && d.Partition == "" })
	if len(cards) == 0 && format == render.Table {
		src.env.say("this machine has no GPU")
		return nil
	}
	err = output.emit(src.env.Out, format, func(out destination) error { return out.Topology(inv, cards) })
	unseen := inv.Select(func(d *device.Device) bool { return d.Partition == "" && d.MayHaveUnseenNVLinks() })
	if len(unseen) >= 2 {
		src.env.say("NVLinks may be missing: only NVML knows them, and it was not loaded or did not answer for these GPUs")
	}
	return err
}
