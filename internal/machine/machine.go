// Package machine makes the Inventory of this machine, or of a Linux root: it
// plans what to ask, asks it, and runs the answers through the pipeline.
package machine

import (
	"slices"
	"time"

	"devctl/internal/device"
	"devctl/internal/health"
	"devctl/internal/probe"
	"devctl/internal/probe/cdi"
	"devctl/internal/probe/merge"
	"devctl/internal/probe/source"
	"devctl/internal/probe/sysfs"
	"devctl/internal/stack"
)

// Machine is this machine, or a Linux root. It remembers what it has been told, until Forget.
type Machine struct {
	sysfs.Options // Load sets its Detail
	Probes        Selection
	Wake          device.Wake
	// Command is the job, whose interpreter tells which torch counts. It may be empty.
	Command []string
	// SetsMasks is set if devices will be given to a job through masks, so that their present order does not matter.
	SetsMasks bool
	// Python is an interpreter in which to import torch, or "".
	Python string
	// Version is devctl's own, for the inventory.
	Version string
	// LookupEnv reads the environment.
	LookupEnv func(string) (string, bool)

	inventory  *device.Inventory
	need       device.Need // all that the inventory was loaded for
	files      sysfs.Machine
	cdi        *cdi.Specs
	goos       string
	workers    probe.Workers
	reports    map[device.Runtime]source.Report
	fabricWait time.Duration // spent so far
}

// Load returns an inventory with at least the facts that are needed.
func (m *Machine) Load(need device.Need) (*device.Inventory, error) {
	if m.inventory != nil && m.need.Covers(need) {
		return m.inventory, nil
	}
	m.need = m.need.With(need).With(m.Probes.need)
	m.Detail = m.need.Detail
	installed := m.searchFrameworks() // beside the scan
	if err := m.readFiles(); err != nil {
		return nil, err
	}

	judged := m.askAll(installed)
	// Without persistence mode, this very run may have started the driver, whose GPUs then take a moment to join.
	const fabricTime, fabricInterval = 3 * time.Second, 250 * time.Millisecond
	for ; judged.AwaitsFabric() && m.fabricWait < fabricTime; m.fabricWait += fabricInterval {
		time.Sleep(fabricInterval)
		delete(m.reports, device.NVML)
		delete(m.reports, device.CUDA)
		judged = m.askAll(installed)
	}
	judged.Frameworks = installed()
	m.addProcesses(judged)
	m.inventory = health.Explain(stack.Number(judged))
	return m.inventory, nil
}

// askAll asks until no library is left that could change the answer. One's answer can call for another,
// as NVML's does for CUDA under MIG.
func (m *Machine) askAll(installed frameworkSearch) *device.Inventory {
	judged := m.judge()
	for next := m.unasked(judged); len(next) > 0; next = m.unasked(judged) {
		// A library from a Python environment is loaded only for a job, which is about to load it anyway.
		if slices.Contains(next, device.HIP) && len(m.Command) > 0 && installed().Torch != nil {
			m.workers.HIP = installed().Torch.OwnHIP
		}
		m.ask(next)
		judged = m.judge()
	}
	return judged
}

// readFiles reads the files, and asks again the libraries that told less than is needed now.
func (m *Machine) readFiles() (err error) {
	m.files, m.goos, err = probe.Files(m.Options)
	if err != nil {
		return err
	}
	if m.Detail >= device.DetailInventory && m.goos == "linux" {
		m.cdi = cdi.Read(m.Root)
	}
	var again []device.Runtime
	for _, r := range device.Runtimes {
		// The portable APIs always tell all, and a library that hung would cost its timeout again.
		report := m.reports[r]
		if r.Vendor() != "" && len(report.Devices) > 0 && report.Probe.Status != device.Timeout {
			again = append(again, r)
		}
	}
	m.ask(again)
	return nil
}

func (m *Machine) ask(libraries []device.Runtime) {
	if len(libraries) == 0 {
		return
	}
	if m.reports == nil {
		m.reports = map[device.Runtime]source.Report{}
	}
	m.workers.Timeout, m.workers.Announce = m.Timeout, m.Slow
	m.workers.StragglerTime = m.StragglerTime
	for _, report := range m.workers.Ask(libraries, m.Detail) {
		m.reports[report.Probe.Name] = report
	}
}

// judge merges all that has been seen, and gives each device the state of its own health.
func (m *Machine) judge() *device.Inventory {
	facts := merge.Facts(m.goos, m.files.Devices, m.reports)
	facts.Host, facts.Masks = m.files.Host, stack.Masks(m.LookupEnv)
	facts.NICs = m.files.NICs
	facts.Unchecked = m.files.Unchecked
	facts.WSL = m.files.WSL
	facts.InContainer, facts.InSlurmJob = m.files.InContainer, m.Root == "" && m.isSet("SLURM_JOB_ID")
	facts.System = m.files.System
	facts.Devctl = m.Version
	told, _ := m.LookupEnv(stack.VendorVariable)
	if vendor, _ := device.ParseVendor(told); vendor.SharesCUDAName() {
		facts.CUDAOwner = vendor
	}
	if m.cdi != nil {
		m.cdi.Label(facts)
	}
	for _, gpu := range facts.GPUs() {
		gpu.Labels.Launcher = stack.Launcher(m.LookupEnv)
	}
	return health.Judge(facts)
}

// unasked returns the libraries to ask next.
func (m *Machine) unasked(judged *device.Inventory) (libraries []device.Runtime) {
	if m.Root != "" { // this machine's libraries know nothing of it
		return nil
	}
	situation := stack.Situation{
		Inventory: judged, Need: m.need, Named: namedByFiles(m.files.Devices), DriverNodes: m.files.NVIDIANodes,
		SetsMasks: m.SetsMasks,
		StandIns:  merge.CountStandIns(m.files.Devices), Display: m.isSet("DISPLAY") || m.isSet("WAYLAND_DISPLAY"),
	}
	for _, r := range m.Probes.plan(situation, max(m.Wake, m.Probes.wake)) {
		if _, asked := m.reports[r]; !asked {
			libraries = append(libraries, r)
		}
	}
	return libraries
}

func (m *Machine) isSet(variable string) bool {
	value, _ := m.LookupEnv(variable)
	return value != ""
}

// Forget makes the next Load look again.
func (m *Machine) Forget() { m.inventory, m.reports = nil, nil }

// Rest ends the workers until the next Load, unless starting again would be worse than keeping a GPU open.
// Without persistence mode, each start of NVIDIA's driver takes seconds and restarts the idle cards.
func (m *Machine) Rest() {
	isSlowToStart := func(d *device.Device) bool { return d.Persistent != nil && !*d.Persistent }
	mustBeClosed := func(d *device.Device) bool { // so that it can sleep, or be reset
		return d.Vendor == device.NVIDIA && (d.Sleeps || d.State == device.Asleep || d.Health.Faulty() || d.Health.Recovery != "")
	}
	if m.inventory != nil && m.inventory.Has(isSlowToStart) && !m.inventory.Has(mustBeClosed) {
		m.workers.CloseExcept(device.NVIDIA)
	} else {
		m.Close()
	}
}

// Close ends the workers.
func (m *Machine) Close() { m.workers.Close() }
