package cli

import (
	"cmp"
	"slices"
	"strings"

	"devctl/internal/device"
	"devctl/internal/job"
	"devctl/internal/notation"
	"devctl/internal/stack"
)

// environment returns the variables that give a job the chosen devices, and what its user should know.
func (o *bestOptions) environment(choice job.Choice) (*stack.Confinement, error) {
	wanted := ""
	if o.request.For != nil {
		wanted = o.request.For.Base().Name
	}
	launch := stack.NewLaunch(wanted, o.request.Program, o.src.env.Variables())
	launch.DropsEmpty = o.printEnv && o.shell == "powershell"
	confined, err := o.src.machine.Confine(choice.Inventory, choice.Chosen, launch)
	if o.src.interrupted {
		err = exit(exitInterrupted)
	}
	if err != nil {
		return nil, err
	}
	confined.Findings = o.findingsFor(choice, confined.Findings)
	names, err := o.namesInJob(confined)
	confined.Settings = append(confined.Settings, stack.Setting{Name: job.DeviceVariable, Value: strings.Join(names, ",")})
	return confined, err
}

// namesInJob names the devices of a job as it sees them. It adds a note if the job may not be able to use them,
// and no finding says so: check has no objection to a build that can use another GPU.
func (o *bestOptions) namesInJob(job *stack.Confinement) (names []string, err error) {
	first, framework := job.Devices[0], o.request.Framework()
	misfit, _ := stack.Misfit(job.Inside, framework, first)
	runtime := first.ComputeRuntime()
	isUnreached := job.API == "" && runtime != "" && first.Kind == device.Discrete && !stack.Maskable(job.Inside, first)
	isSaid := slices.ContainsFunc(job.Findings, func(f device.Finding) bool {
		return f.Code == framework.BuildCode() || f.Code == device.CodeLibraryPath || f.Runtime != "" && f.Runtime == runtime
	})
	switch {
	case o.request.LeavesJobOnCPU(job.Inside, first):
		job.Notes = append(job.Notes, "the job is told to use the CPU, since "+misfit)
		job.Devices = []*device.Device{cmp.Or(job.Inside.CPU(), first)}
		job.Findings = nil
	case isSaid:
	case misfit != "":
		job.Notes = append(job.Notes, "warning: the job may not be able to use "+first.Label()+": "+misfit)
	case isUnreached:
		job.Notes = append(job.Notes, runtime.Title()+" does not reach "+first.Label())
	}
	if to := o.request.For; to != nil {
		return namesOf(notation.NewIndex(job.Inside, first.Vendor), job.Devices, to, false)
	}
	for _, d := range job.Devices {
		names = append(names, cmp.Or(d.Names.Torch.String(), d.Names.Wgpu.String(), string(d.ID)))
	}
	return names, nil
}

// findingsFor returns those of check's findings that concern a job: the errors and warnings of its GPUs and its
// framework, and any word on the runtime that it will use. inJob are the findings under the job's variables.
func (o *bestOptions) findingsFor(choice job.Choice, inJob []device.Finding) (findings []device.Finding) {
	inv := choice.Inventory
	for _, f := range slices.Concat(inv.Findings, inJob) {
		chosen := slices.IndexFunc(choice.Chosen, func(d *device.Device) bool { return d.ID == f.Device || d.ID.Card() == f.Device })
		isRepeat := slices.ContainsFunc(findings, func(other device.Finding) bool {
			return other.Device == f.Device && other.Code == f.Code && other.Runtime == f.Runtime && other.Severity == f.Severity
		})
		if chosen >= 0 && !isRepeat && o.concernsJob(inv, choice.Chosen[chosen], f) {
			f.Number = cmp.Or(inv.ByID(f.Device), choice.Chosen[chosen]).Names.Number // as it is called outside the job
			findings = append(findings, f)
		}
	}
	return findings
}

func (o *bestOptions) concernsJob(inv *device.Inventory, d *device.Device, f device.Finding) bool {
	for _, framework := range device.FrameworkNames {
		if f.Code == framework.BuildCode() && !o.request.MayUse(framework) {
			return false
		}
	}
	if f.Runtime == "" { // a doubt about the order of GPUs is nothing to a job, whose mask has been tested
		return f.Severity != device.Info && f.Code != device.CodeNumberingMismatch
	}
	runtime := d.ComputeRuntime()
	if o.request.For != nil {
		runtime = cmp.Or(o.request.For.Via(inv, d), runtime)
	}
	return f.Runtime == runtime
}
