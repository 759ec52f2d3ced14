package machine

import (
	"maps"
	"slices"

	"devctl/internal/device"
	"devctl/internal/health"
	"devctl/internal/hint"
	"devctl/internal/probe"
	"devctl/internal/stack"
)

// Confine returns what keeps a job to the chosen devices. Where the machine can be asked, it first makes sure
// that the job's runtime then shows exactly those, and fails with a stack.PreStartFailure if no mask does that.
func (m *Machine) Confine(inv *device.Inventory, chosen []*device.Device, launch stack.Launch) (*stack.Confinement, error) {
	tested := stack.RuntimeToTest(inv, chosen[0], launch)
	failure := hint.Errorf("run on the machine itself with --probe all, so that its runtime is queried",
		"cannot limit a job to %s: it has no UUID of its own, and its number is not known", chosen[0].Label())
	for _, mask := range stack.MasksFor(inv, chosen, launch) {
		job := stack.Begin(inv, mask, launch)
		view := m.under(launch, mask.Settings, append(job.Libraries(), tested)...)
		switch status := view.Probe(tested).Status; {
		case status != device.Skipped && status != device.Absent:
			if mask.Devices, failure = stack.Verify(mask, view, tested); failure != nil {
				if status == device.Timeout { // another mask would only hang again
					return nil, failure
				}
				continue
			}
			job = stack.Begin(inv, mask, launch)
		case mask.MustBeTested:
			continue
		}
		job.Adopt(view)
		job.Findings = view.Findings
		for _, selection := range job.Selections() {
			if job.Try(selection, m.under(launch, slices.Concat(job.Settings, selection), device.Vulkan)) {
				break
			}
		}
		err := job.Finish()
		job.Inside.Masks = stack.Masks(stack.NewLaunch("", "", stack.Apply(launch.Entries, job.Settings)).Lookup)
		return job, err
	}
	return nil, failure
}

// under returns the machine as it is for a process that has the settings, after asking
// those of the libraries that may be asked. Its other probes are all marked as skipped.
func (m *Machine) under(launch stack.Launch, settings []stack.Setting, libraries ...device.Runtime) *device.Inventory {
	libraries = slices.DeleteFunc(libraries, func(r device.Runtime) bool {
		return r == "" || m.Probes.exactly && !slices.Contains(m.Probes.runtimes, r)
	})
	if m.inventory == nil || m.Root != "" || len(libraries) == 0 {
		return &device.Inventory{}
	}
	environment := stack.Apply(launch.Entries, settings)
	inner := Machine{
		Options: m.Options, files: m.files, goos: m.goos, reports: maps.Clone(m.reports),
		workers: probe.Workers{Env: environment, IsJobsTest: true}, LookupEnv: stack.NewLaunch("", "", environment).Lookup,
	}
	defer inner.Close()
	inner.Detail = device.DetailState
	inner.StragglerTime = 0
	inner.ask(libraries)
	judged := inner.judge()
	judged.Frameworks = m.inventory.Frameworks
	view := health.Explain(stack.Number(judged))
	view.Probes = slices.DeleteFunc(view.Probes, func(p device.Probe) bool { return !slices.Contains(libraries, p.Name) })
	return view
}
