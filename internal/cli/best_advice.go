package cli

import (
	"errors"
	"path"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/job"
	"devctl/internal/pick"
	"devctl/internal/probe/procs"
	"devctl/internal/render"
	"devctl/internal/stack"
)

// withNextStep adds to the refusal of a job that has to wait the commands that would work.
func (o *bestOptions) withNextStep(err error, choice job.Choice) error {
	refusal, isRefusal := errors.AsType[*pick.Refusal](err)
	if isRefusal && refusal.Instead != "" {
		return hint.With(err, slices.DeleteFunc([]string{refusal.Hint(), refusal.Instead}, func(step string) bool { return step == "" })...)
	}
	if !isRefusal || !refusal.Temporary || refusal.Hint() != "" {
		return err
	}
	var steps []string
	if o.wait > 0 {
		steps = append(steps, "it was "+job.Ordinal(choice.Position)+" in the queue; try again with a longer --wait")
	} else {
		steps = append(steps, "to wait (the job would be "+job.Ordinal(choice.Position)+" in the queue): "+o.commandWith("--wait 8h"))
	}
	if refusal.CanShare {
		steps = append(steps, "to share a GPU, say how much memory the job needs: "+o.commandWith("--min-free 4GiB"))
	}
	if own := refusal.OwnClaim; own != nil && !own.Claim.Ended {
		steps = append(steps, shareOwnClaim(choice.Inventory, own))
	}
	if hidden := choice.Inventory.Find(isMaskedGPU); hidden != nil {
		steps = append(steps, hidden.MaskedBy+" hides other GPUs; if this job may have them, unset it")
	}
	return hint.With(err, steps...)
}

func isMaskedGPU(d *device.Device) bool { return d.MaskedBy != "" && d.Kind == device.Discrete }

// shareOwnClaim says how to run beside one's own job, since devctl does not give one GPU to two claims.
func shareOwnClaim(inv *device.Inventory, d *device.Device) string {
	step := "the claim on " + d.Label() + " is your own; to share that GPU, run the command without devctl"
	masks := stack.MasksFor(inv, []*device.Device{d}, stack.Launch{})
	if len(masks) == 0 || len(inv.GPUs()) == 1 || !stack.Maskable(inv, d) {
		return step
	}
	var settings []string
	for _, s := range masks[len(masks)-1].Settings { // the last is the surest
		if s.Name != stack.VendorVariable {
			settings = append(settings, s.Name+"="+s.Value)
		}
	}
	if len(settings) == 0 {
		return step
	}
	return step + ", with this set: " + strings.Join(settings, " ")
}

// commandWith writes the command line again with one more option. A job's arguments may hold secrets, and are left out.
func (o *bestOptions) commandWith(option string) string {
	own := o.src.env.Args[:len(o.src.env.Args)-len(o.command)]
	words := []string{"devctl"}
	for _, arg := range own {
		if arg != "--" {
			words = append(words, render.Shells[o.shell].Quote(arg))
		}
	}
	words = append(words, option)
	if len(o.command) == 0 {
		return strings.Join(words, " ")
	}
	shown := 1
	if len(o.command) > 1 && procs.Script(o.command) == path.Base(o.command[1]) {
		shown = 2
	}
	words = append(words, "--")
	for _, arg := range o.command[:shown] {
		words = append(words, render.Shells[o.shell].Quote(arg))
	}
	if shown < len(o.command) {
		words = append(words, "…")
	}
	return strings.Join(words, " ")
}
