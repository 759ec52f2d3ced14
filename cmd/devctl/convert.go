package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
)

type convertOptions struct {
	nameOptions
	to     *notation.Notation
	warned bool
}

func newConvert(a *app) *cobra.Command {
	o := &convertOptions{nameOptions: nameOptions{app: a, keepBlanks: true}}
	cmd := &cobra.Command{
		Use:   "convert [NAME...]",
		Short: "Translate device names between notations",
		Long: `Translate each name for this machine. Names come from the arguments, or one a
line from standard input; each input line gives one output line. Without --to,
show every translation that exists.

The notations are torch, dlpack, dlpack-name, wgpu, vendor, cargo-feature, pci,
uuid, nvml (nvidia-smi's index), vulkan, opencl, ferrotorch and train-station.

torch and DLPack share their index. Between other notations the device is looked
up; where the machine has no GPU that a name could mean, cuda:N is read as
DiscreteGpu(N), with a note on standard error.`,
		Example: `  devctl convert cuda:0
  devctl convert --to torch nvml:1
  devctl convert --to dlpack --vendor amd cuda:1
  devctl convert --to wgpu --keep-going < names.txt`,
		ValidArgsFunction: a.completeNames,
		RunE:              o.run,
	}
	f := flagsOf(cmd)
	f.notation(&o.to, "to", "the notation to print")
	o.addFlags(f, "look names up: auto, always or never")
	f.BoolVar(&o.translator.Lossy, "lossy", false, "convert pinned and managed memory to torch")
	return cmd
}

func (o *convertOptions) run(cmd *cobra.Command, args []string) error {
	if err := o.prepare(cmd, args); err != nil {
		return err
	}
	if o.to != nil {
		o.records.Keys = []string{"input", "from", "to", "output"}
		return o.each(args, o.one)
	}
	o.records.Keys = append([]string{"input"}, notation.Names()...)
	return o.each(args, func(b []byte, input string) ([]byte, error) { return o.every(b, input, args) })
}

func (o *convertOptions) translate(n notation.Name, to *notation.Notation) (notation.Name, error) {
	out, err := o.translator.Translate(n, to)
	if o.translator.Assumed && !o.warned {
		o.warned = true
		say(fmt.Sprintf("no GPU here could be %s, so it is read by convention as %s; --resolve=never leaves out this note", n, out))
	}
	return out, err
}

func (o *convertOptions) one(b []byte, input string) ([]byte, error) {
	n, err := notation.Parse(input, o.from)
	if err != nil {
		return b, err
	}
	out, err := o.translate(n, o.to)
	switch {
	case err != nil:
		return b, err
	case o.format == render.Table:
		return append(out.AppendTo(b), '\n'), nil
	}
	return o.records.Append(b, notation.TrimBlanks(input), n.Notation.Name, o.to.Name, out.String()), nil
}

// every gives all translations: a block for an argument, one line for a line.
func (o *convertOptions) every(b []byte, input string, args []string) ([]byte, error) {
	n, err := notation.Parse(input, o.from)
	if err != nil {
		return b, err
	}
	// Vulkan and OpenCL are slow to start, and have numbers only for a GPU that is here.
	var d *device.Device
	var missing error
	if o.translator.Resolve != notation.Never {
		if _, d, missing = o.translator.Find(n, 0); d != nil && d.Kind.IsGPU() {
			_, _ = o.look(device.NeedUUID | device.NeedCompute | device.NeedWgpu | device.NeedVulkan | device.NeedOpenCL) // all at once
		}
	}
	if o.interrupted || missing != nil && o.translator.Resolve == notation.Always {
		return b, cmp.Or(missing, error(exit(exitInterrupted)))
	}
	values := []any{notation.TrimBlanks(input)}
	var pairs []string
	for _, key := range o.records.Keys[1:] {
		to, _ := notation.Named(key)
		text := ""
		if slow := to == notation.Vulkan || to == notation.OpenCL; !slow || to == n.Notation || d != nil && d.Kind.IsGPU() {
			if out, err := o.translate(n, to); err == nil {
				text = out.String()
			}
		}
		if values = append(values, text); text != "" && fromStdin(args) {
			pairs = append(pairs, key+"="+text)
		} else if text != "" {
			pairs = append(pairs, fmt.Sprintf("%-14s %s\n", key, text))
		}
	}
	switch {
	case o.format != render.Table:
		return o.records.Append(b, values...), nil
	case fromStdin(args):
		return append(append(b, strings.Join(pairs, " ")...), '\n'), nil
	case len(args) > 1:
		return append(b, device.Printable(notation.TrimBlanks(input))+"\n  "+strings.Join(pairs, "  ")...), nil
	}
	return append(b, strings.Join(pairs, "")...), nil
}
