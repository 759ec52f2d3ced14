package main

import (
	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/render"
)

type parseOptions struct {
	nameOptions
	strict bool
	is     string
}

func newParse(a *app) *cobra.Command {
	o := &parseOptions{nameOptions: nameOptions{app: a}}
	cmd := &cobra.Command{
		Use:   "parse [NAME...]",
		Short: "Say what a device name means",
		Long: `Say what each name means, without looking at the machine. Names come from the
arguments, or one a line from standard input. The notation is detected:

  torch    cuda:1   Cuda(1)   device(type='cuda', index=1)
  dlpack   2:1   (2, 1)   kDLCUDA:1   rocm:1
  wgpu     DiscreteGpu(1)   discrete:1   BestAvailable
  others   0000:01:00.0   GPU-3f6c1a20   nvml:1   vulkan:1   opencl:1   amd`,
		Example: `  devctl parse cuda:1 '(10, 0)' 'DiscreteGpu(0)'
  devctl parse --from torch --strict "$DEVICE"
  devctl parse --is cuda --resolve "$DEVICE" && echo "a GPU that is here"`,
		ValidArgsFunction: a.completeNames,
		RunE:              o.run,
	}
	f := flagsOf(cmd)
	o.addFlags(f, "require the device to be here, and show it")
	f.BoolVar(&o.strict, "strict", false, "take only what torch itself takes")
	f.add("is", "", "type", "be silent; exit 0 if all are of this type", notation.Types, func(s string) (err error) {
		o.is, err = oneOf(s, notation.Types())
		return err
	})
	return cmd
}

func (o *parseOptions) run(cmd *cobra.Command, args []string) error {
	if o.strict && o.from != nil && o.from != notation.Torch {
		return usagef("--strict applies only to --from torch")
	}
	if err := o.prepare(cmd, args); err != nil {
		return err
	}
	if o.is != "" {
		return o.test(args)
	}
	widest := 0
	for _, arg := range args {
		widest = max(widest, min(len(arg), 48))
	}
	if fromStdin(args) {
		widest = 16
	}
	o.records.Keys = []string{"input", "notation", "type", "index", "canonical"}
	o.records.Widths = []int{max(widest, len("input")), 8, 10, 5, 16}
	if o.translator.Resolve == notation.Always {
		o.records.Keys = append(o.records.Keys, "device")
	}
	return o.each(args, func(b []byte, input string) ([]byte, error) {
		n, d, err := o.parse(input)
		if err != nil {
			return b, err
		}
		typ, index := n.Meaning()
		values := []any{notation.TrimBlanks(input), n.Notation.Name, typ, index, n.String(), d}
		return o.records.Append(b, values[:len(o.records.Keys)]...), nil
	})
}

func (o *parseOptions) parse(input string) (n notation.Name, d *device.Device, err error) {
	if o.strict {
		n, err = notation.ParseStrict(input)
	} else {
		n, err = notation.Parse(input, o.from)
	}
	if err == nil && o.translator.Resolve == notation.Always {
		_, d, err = o.translator.Find(n, device.NeedRow)
	}
	return n, d, err
}

// test is --is. No names at all are not of any type.
func (o *parseOptions) test(args []string) error {
	o.format, o.records.Keys = render.Table, nil
	o.keepGoing = false
	seen := false
	err := o.each(args, func(b []byte, input string) ([]byte, error) {
		n, _, err := o.parse(input)
		if seen = true; err == nil && !n.Is(o.is) {
			err = exit(exitNoAnswer)
		}
		return b, err
	})
	if err != nil || !seen {
		return exit(exitNoAnswer)
	}
	return nil
}
