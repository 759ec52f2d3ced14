package cli

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/machine"
	"devctl/internal/notation"
)

// completeNames offers the machine's device names. On Linux it reads only files, so Tab never waits for a driver.
func completeNames(src *source) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (offers []string, _ cobra.ShellCompDirective) {
		need := device.Need{Detail: device.DetailOwner}
		if typed != "" {
			src.machine.Probes, _ = machine.ParseSelection("files")
			need = device.NeedIdentity
		}
		if !src.takesStdin() {
			if inv, err := src.inventory(need); err == nil {
				offers = offeredNames(inv, typed)
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp
	}
}

// offeredNames lists the usual names of each device, each with its model.
// Other programs' names are offered once their start has been typed, so that the first list stays short.
func offeredNames(inv *device.Inventory, typed string) (offers []string) {
	usual := []*notation.Notation{notation.Torch, notation.Wgpu, notation.PCI, notation.UUID}
	index := notation.NewIndex(inv, "")
	for _, d := range inv.Select(func(d *device.Device) bool { return d.Kind != device.Display }) {
		for _, to := range notation.All {
			name, err := index.NameOf(d, to)
			repeatsAnother := to.Base() != to || to == notation.ID
			needsWholeInventory := to.Need().Detail >= device.DetailInventory
			if err != nil || repeatsAnother || needsWholeInventory || to == notation.Vendor {
				continue
			}
			isBegun := typed != "" && strings.HasPrefix(name.String(), typed)
			if isBegun || slices.Contains(usual, to) {
				offers = append(offers, name.String()+"\t"+device.Printable(d.Name))
			}
		}
	}
	return offers
}

// completeCommand offers the programs on PATH after --, and leaves paths and the job's own arguments to the shell.
func completeCommand(env Env) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) (programs []string, _ cobra.ShellCompDirective) {
		if len(args) > 0 || strings.ContainsAny(typed, `/\`) {
			return nil, cobra.ShellCompDirectiveDefault
		}
		if path, _ := env.LookupEnv("PATH"); slices.Contains(env.Args[:len(env.Args)-1], "--") {
			for _, dir := range filepath.SplitList(path) {
				files, _ := filepath.Glob(filepath.Join(dir, typed+"*"))
				for _, file := range files {
					if _, err := exec.LookPath(file); err == nil {
						programs = append(programs, filepath.Base(file))
					}
				}
			}
		}
		return programs, cobra.ShellCompDirectiveNoFileComp
	}
}
