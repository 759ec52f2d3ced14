package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"devctl/internal/device"
	"devctl/internal/notation"
	"devctl/internal/pick"
	"devctl/internal/render"
)

type bestOptions struct {
	*app
	pick.Request
	explain, env bool
	shell        string
	wait         time.Duration
	job          []string
}

func newBest(a *app) *cobra.Command {
	o := &bestOptions{app: a, shell: "sh"}
	if runtime.GOOS == "windows" {
		o.shell = "powershell"
	}
	cmd := &cobra.Command{
		Use: "best [flags] [-- COMMAND...]", SuggestFor: []string{"pick", "run"},
		Short: "Pick the best device, and optionally run a job on it",
		Long: `Pick the best device: discrete, then integrated, virtual and the CPU; within a
kind, unclaimed first, then by free memory. With --vendor, --kind, --min-free,
-n or --gpu, the CPU is no fallback.

With a command, claim the choice so that other devctl jobs avoid it, leave only
it visible, set DEVCTL_DEVICE to its name, and run the command. The claim ends
with the job, and the job's exit status is devctl's.`,
		Example: `  devctl best --explain
  devctl best --for torch
  eval "$(devctl best -n 2 --env)" && python train.py
  devctl best --min-free 20GiB --wait 1h -- python train.py`,
		RunE: o.run,
	}
	f := flagsOf(cmd)
	f.notation(&o.For, "for", "print only the name, in this notation")
	f.vendor(&o.Vendor, "only this maker's GPUs: nvidia, amd, intel, apple, …")
	f.kinds(&o.Kinds)
	f.add("min-free", "", "size", "only devices with this much memory free, such as 20GiB", nil, func(s string) (err error) {
		o.MinFree, err = parseSize(s)
		o.GPU = o.GPU || o.MinFree == 0
		return err
	})
	f.add("count", "n", "N", "exactly N devices of one vendor and kind", nil, func(s string) (err error) {
		if o.Count, err = strconv.Atoi(strings.TrimSpace(s)); err != nil || o.Count < 1 {
			return errors.New("it must be a whole number from 1")
		}
		return nil
	})
	f.BoolVar(&o.GPU, "gpu", false, "fail rather than pick the CPU")
	f.BoolVar(&o.explain, "explain", false, "show on standard error why each device won or lost")
	f.BoolVar(&o.env, "env", false, "print shell lines that leave only the choice visible")
	shells := func() []string { return slices.Sorted(maps.Keys(render.Shells)) }
	f.add("shell", "", "name", "the dialect of --env: sh, fish or powershell", shells, func(s string) error {
		shell, err := oneOf(strings.NewReplacer("bash", "sh", "zsh", "sh", "pwsh", "powershell").Replace(s), shells())
		if err == nil {
			o.shell = shell
		}
		return err
	})
	f.add("wait", "", "time", "wait this long for claims to end and memory to be freed", nil, into(&o.wait, parseDuration))
	f.BoolVar(&a.noHeader, "no-header", false, "leave out the header of a table or CSV")
	// An eval of nothing would succeed, so even a mistyped option must print this.
	a.onFailure = func() {
		if end := slices.Index(append(os.Args, "--"), "--"); o.env || slices.Contains(os.Args[:end], "--env") {
			fmt.Println(render.Shells[o.shell].Failure)
		}
	}
	return cmd
}

func (o *bestOptions) run(cmd *cobra.Command, args []string) error {
	switch dash := cmd.ArgsLenAtDash(); {
	case len(args) > 0 && dash != 0:
		return usagef("unexpected argument %.40q: put -- before a command to run", args[0])
	case dash == 0 && len(args) == 0:
		return usagef("no command follows --")
	case o.env && len(args) > 0:
		return usagef("--env prints the environment and a command gets it; give one")
	case o.env && o.format != render.Table:
		return usagef("--env prints shell lines, so it takes no -o")
	}
	o.job, o.Confine, o.Exclusive = args, o.env || len(args) > 0, o.wait > 0 || len(args) > 0
	if len(o.job) > 0 {
		return o.runJob()
	}
	inv, chosen, err := o.choose(func([]*device.Device) (bool, error) { return true, nil })
	if err != nil {
		return err
	}
	return o.emit(func(out render.Output) error {
		switch {
		case o.env:
			env, err := o.environment(inv, chosen)
			out.Env(render.Shells[o.shell], env)
			return err
		case o.For != nil && o.format == render.Table:
			for _, d := range chosen {
				name, err := o.nameOf(d)
				if err != nil {
					return err
				}
				_, _ = fmt.Fprintln(out, name)
			}
		default:
			out.Devices(inv, chosen, o.Vendor)
		}
		return nil
	})
}

// nameOf writes a device's name for --for, refusing what that notation cannot hold.
func (o *bestOptions) nameOf(d *device.Device) (string, error) {
	n, ok := o.For.Of(d)
	if !ok {
		return "", fmt.Errorf("%s has no %s name", d.Label(), o.For.Name)
	}
	n, err := (&notation.Translator{Look: o.look, Resolve: notation.Never}).Translate(n, o.For)
	if err != nil {
		return "", err
	}
	return n.String(), nil
}

// report tells the user what the ranking found.
func (o *bestOptions) report(result pick.Result) {
	if o.explain {
		ranking := make([]render.Contender, len(result.Ranking))
		for i, e := range result.Ranking {
			ranking[i] = render.Contender{Device: e.Device, Won: e.Chosen, Why: e.Reason}
		}
		styleFor(os.Stderr).Ranking(ranking)
	}
	for _, note := range result.Notes {
		say(note)
	}
}
