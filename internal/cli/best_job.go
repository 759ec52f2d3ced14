package cli

import (
	"fmt"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/job"
)

// runJob claims the choice, and runs the command on it.
func (o *bestOptions) runJob() error {
	env := o.src.env
	program, err := job.FindProgram(o.command) // before any wait
	if err != nil {
		return err
	}
	choice, settings, err := o.find()
	if err != nil {
		return err
	}
	defer choice.Claim.Release()
	o.src.close() // a worker must not keep the GPU open beside the job
	if inv := choice.Inventory; o.request.LeavesJobOnCPU(inv, choice.Chosen[0]) && inv.CPU() != nil {
		choice.Chosen = []*device.Device{inv.CPU()}
	}
	env.say("running on " + describeChoice(choice.Chosen))
	program.Env = env.Variables()
	program.Stdin = env.In
	program.Stdout = env.Out.Writer
	program.Stderr = env.Err.Writer
	status, err := choice.Claim.Run(program, settings)
	if err != nil {
		return err
	}
	return exit(status)
}

// describeChoice names the devices in one line, with their free memory where it is known.
func describeChoice(chosen []*device.Device) string {
	var numbers, models []string
	free := chosen[0].Memory.Free
	for _, d := range chosen {
		numbers, models = append(numbers, d.Called()), append(models, d.Name)
		free = device.AtMost(free, d.Memory.Free)
	}
	what, each := strings.Join(slices.Compact(models), " or ")+" ("+strings.Join(numbers, ", ")+")", " free"
	if len(chosen) > 1 {
		what, each = fmt.Sprint(len(chosen), " × ", what), " or more free on each"
	}
	if free == nil {
		return what
	}
	return what + ", " + device.FormatBytes(*free) + each
}
