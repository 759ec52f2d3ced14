package graphics

import (
	"cmp"
	"slices"

	"devctl/internal/device"
	"devctl/internal/hint"
	"devctl/internal/stack/kit"
)

// Job is a job that has its compute masks, and is being confined in the APIs that serve every vendor.
// Its owner asks the libraries for it: first Libraries, for Adopt; then Vulkan under each of Selections, for Try.
type Job struct {
	kit.Launch
	// Inside is the machine as the job sees it, as far as the names of Devices follow from it.
	Inside *device.Inventory
	// Devices are the job's, within Inside and in the job's order.
	Devices  []*device.Device
	Settings []kit.Setting
	// Notes say what could not be done.
	Notes []string
	// Findings are those that were made under the job's variables.
	Findings []device.Finding

	// selection is the best of those tried, and selected what Vulkan shows under it.
	selection []kit.Setting
	selected  *device.Inventory
}

// Libraries returns those to ask under the job's settings. ggml ignores compute masks in Vulkan, and needs its index.
func (j *Job) Libraries() (libraries []device.Runtime) {
	isUnasked := j.Inside.Probe(device.Vulkan).Status == device.Skipped
	wouldHang := j.Inside.Has(func(d *device.Device) bool { return d.Health.Has(device.FaultHung) })
	mayMeetRivals := len(j.rivals()) > 0 || j.Inherits(GGMLMask)
	if isUnasked && mayMeetRivals && j.Devices[0].Kind.IsGPU() && !wouldHang {
		libraries = append(libraries, device.Vulkan)
	}
	if j.API == kit.OpenCL { // its drivers obey the compute masks
		libraries = append(libraries, device.OpenCL)
	}
	return libraries
}

// Adopt replaces what is known of Vulkan's and OpenCL's lists, where a view has their answers.
func (j *Job) Adopt(view *device.Inventory) {
	for i, probe := range j.Inside.Probes {
		r := probe.Name
		if r != device.Vulkan && r != device.OpenCL || view.Probe(r).Status != device.OK {
			continue
		}
		j.Inside.Probes[i] = view.Probe(r)
		for d := range j.Inside.All() {
			seen := cmp.Or(view.ByID(d.ID), &device.Device{})
			delete(d.Runtimes, r)
			if seen.In(r) {
				d.SetNumber(r, seen.Runtimes[r])
			}
			if r == device.Vulkan && d.Kind != device.CPU {
				d.Names.Wgpu = seen.Names.Wgpu
			}
		}
	}
}

// Finish completes the job's settings.
func (j *Job) Finish() error {
	if err := j.confineVulkan(); err != nil {
		return err
	}
	j.confineGGML()
	if name := j.Devices[0].Names.Wgpu; name.Known() {
		j.Settings = append(j.Settings, kit.Setting{Name: CubeCLDevice, Value: name.String()})
	} else {
		j.Settings = append(j.Settings, j.Without(CubeCLDevice)...) // it would name another device
	}
	return nil
}

// rivals returns the GPUs that Vulkan shows, or may show, and that are not the job's.
func (j *Job) rivals() []*device.Device {
	if j.Inside.WgpuRuntime() != device.Vulkan {
		return nil
	}
	answered := j.Inside.Probe(device.Vulkan).Status == device.OK
	return j.Inside.Select(func(d *device.Device) bool {
		if !d.Kind.IsGPU() || slices.Contains(j.Devices, d) {
			return false
		}
		if answered {
			return d.In(device.Vulkan)
		}
		wasOnlyMasked := d.MaskedBy != "" // Vulkan ignores compute masks
		isOpen := wasOnlyMasked || isOpenToVulkan(d)
		return isOpen && hasVulkanDriver(d)
	})
}

// mustSelect reports whether the job is a Vulkan program that could take another GPU than its own.
func (j *Job) mustSelect() bool {
	return (j.API == kit.Vulkan || j.API == kit.Wgpu) && len(j.rivals()) > 0
}

// Try keeps a selection under which Vulkan shows the job's GPU first, and reports whether no other can do better.
func (j *Job) Try(selection []kit.Setting, view *device.Inventory) (isDone bool) {
	if view.Probe(device.Vulkan).Status == device.Skipped {
		if view = j.assumedView(); view != nil {
			j.selection, j.selected = selection, view
		}
		return true
	}
	shown := kit.InOrder(view, device.Vulkan)
	if len(shown) == 0 || shown[0].ID != j.Devices[0].ID {
		return false
	}
	isAlone := !slices.ContainsFunc(shown[1:], (*device.Device).IsGPU)
	if isAlone || j.selected == nil {
		j.selection, j.selected = selection, view
	}
	return isAlone
}

// assumedView is for a machine that cannot be asked. It relies only on what every release of Mesa does, or gives nil.
func (j *Job) assumedView() *device.Inventory {
	d := j.Devices[0]
	isMesas := func(gpu *device.Device) bool { return gpu.Kind.IsGPU() && gpu.Driver != nvidiaDriver }
	hasLayer := slices.ContainsFunc(append(j.rivals(), d), isMesas) && !j.Inherits(mesaLayerOff)
	if !d.Kind.IsGPU() || j.hasIdenticalCard() || !hasLayer {
		return nil
	}
	alone := d.Clone()
	alone.Names.Wgpu = device.WgpuName{Kind: d.Kind}
	alone.SetNumber(device.Vulkan, device.NewNumber(0, device.Derived))
	return &device.Inventory{
		Devices: []device.Device{alone}, Probes: []device.Probe{{Name: device.Vulkan, Status: device.OK}},
	}
}

// confineVulkan leaves a Vulkan program only the job's GPU, or at least puts that first.
func (j *Job) confineVulkan() error {
	switch own := j.Devices[0]; {
	case !j.mustSelect():
		return nil
	case j.selected != nil:
		j.Settings = append(j.Settings, j.selection...)
		j.Adopt(j.selected)
		if len(j.rivals()) > 0 {
			j.Notes = append(j.Notes, "Vulkan lists "+own.Label()+" first, but its other GPUs cannot be hidden here")
		}
	case j.API == kit.Wgpu:
		j.Notes = append(j.Notes,
			"Vulkan's other GPUs cannot be hidden here, so the job must choose its GPU from DEVCTL_DEVICE or "+CubeCLDevice)
	case len(j.Devices) > 1:
		return hint.Errorf("ask for one, or use --for wgpu or --for ggml",
			"cannot give a Vulkan program %d GPUs: Vulkan can be left with one GPU or with all", len(j.Devices))
	default:
		return hint.Errorf("that needs the live machine and Mesa's device-select layer; "+
			"or leave out the command, and give the program the name",
			"cannot make Vulkan offer %s ahead of the other GPUs", own.Label())
	}
	return nil
}
