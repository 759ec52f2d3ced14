package notation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"devctl/internal/device"
	"devctl/internal/stack"
)

// TensorFlow is a device string. /GPU:N counts the GPUs that TensorFlow keeps, and a physical name has the ordinal.
var TensorFlow = &Notation{
	Name: "tensorflow", Example: "/GPU:1", About: "TensorFlow",
	nameTypes: []*nameType{tensorFlowGPU, tensorFlowCPU, physicalGPU, otherTasksGPU, otherTasksCPU},
	list:      listTensorFlow, read: readWithTask, readNeedsOneOf: "/", need: device.Need{Order: true, TensorFlow: true},
	forms:     []string{"/device:@:#", "device:@:#", "LogicalDevice(name='/device:@:#', device_type='@')"},
	bareForms: []string{"@:#"},
}

var (
	tensorFlowGPU = &nameType{typ: "gpu", written: "/GPU:#", words: []string{"GPU"}, bareForms: []string{"#"}, dependsOnOwner: true}
	tensorFlowCPU = &nameType{
		typ: "cpu", written: "/CPU:#", words: []string{"CPU"}, api: device.DLCPU,
		forms: []string{"/physical_device:CPU:#", "PhysicalDevice(name='/physical_device:CPU:#', device_type='CPU')"},
	}
	physicalGPU = &nameType{
		typ: "gpu", written: "/physical_device:GPU:#", dependsOnOwner: true, isSecondary: true,
		forms: []string{"PhysicalDevice(name='/physical_device:GPU:#', device_type='GPU')"},
	}
	// The text of these is the job, replica and task.
	otherTasksGPU   = &nameType{typ: "gpu", written: "*/device:GPU:#", ambiguity: ambiguityOfTask}
	otherTasksCPU   = &nameType{typ: "cpu", written: "*/device:CPU:#", ambiguity: ambiguityOfTask}
	ambiguityOfTask = &ambiguity{
		"that task may run on another host", "on the host that runs that task, convert the name without its job and task",
	}
)

var (
	describedDevice = matching(`LogicalDevice\(name='(.*)', *device_type='\w+'\)`)
	deviceOfTask    = matching(`((?:/job:\w+|/replica:\d+|/task:\d+)+)/(?:device:)?([GC]PU):(0|[1-9]\d*)`)
	localTask       = matching(`(?:/job:localhost|/replica:0|/task:0)+`)
)

// readWithTask reads a name that says whose device it is, alone or inside Python's description of it.
func readWithTask(text string) Name {
	if m := describedDevice(text); m != nil {
		text = m[1]
	}
	m := deviceOfTask(text)
	if m == nil {
		return Name{}
	}
	local, remote := tensorFlowGPU, otherTasksGPU
	if strings.EqualFold(m[2], "CPU") {
		local, remote = tensorFlowCPU, otherTasksCPU
	}
	if localTask(m[1]) != nil {
		return local.at(indexOf(m[3]))
	}
	return Name{remote, indexOf(m[3]), m[1]}
}

func listTensorFlow(l *listing) {
	l.owner = l.frameworkVendor()
	api := apiOfVendor(l.owner)
	counted, unsure := countTensorFlow(l.inv, l.owner)
	l.addCounted(tensorFlowGPU, counted, unsure, func(d *device.Device) bool { return d.Names.DLPack.Type == api })
	l.addOrdinals(physicalGPU, api, nil)
	for d := range l.inv.All() {
		if d.Names.Torch.Type == device.TorchCUDA && d.Vendor != l.owner { // so that it is refused as the rival's
			l.add(d, tensorFlowGPU.at(int64(d.Names.Torch.Index)))
		}
	}
}

// countTensorFlow returns, in the order of their ordinals, the vendor's GPUs that TensorFlow does not skip.
func countTensorFlow(inv *device.Inventory, vendor device.Vendor) (kept []*device.Device, unsure *ambiguity) {
	runtime, api := vendor.Runtime(), apiOfVendor(vendor)
	gpus := inv.Select(func(d *device.Device) bool { return d.Vendor == vendor && d.In(runtime) })
	slices.SortFunc(gpus, func(a, b *device.Device) int { return a.Names.DLPack.Index - b.Names.DLPack.Index })
	for i, d := range gpus {
		if d.Names.DLPack != (device.DLPackName{Type: api, Index: i}) {
			why := "the order of " + runtime.Title() + "'s devices is not known"
			return nil, &ambiguity{why, cmp.Or(whyUnasked(inv, runtime), useFixedName)}
		}
	}
	if stack.TensorFlowKeepsAll(inv, gpus) {
		return gpus, nil
	}
	for _, d := range gpus {
		keeps, unsure := tensorFlowKeeps(inv, d, gpus)
		if unsure != nil {
			return kept, unsure
		}
		if keeps {
			kept = append(kept, d)
		}
	}
	return kept, nil
}

// usualMinimum is the fewest multiprocessors that TensorFlow takes beside a GPU with more.
const usualMinimum = 8

// tensorFlowKeeps judges one of the GPUs that TensorFlow sees, which are not all alike.
func tensorFlowKeeps(inv *device.Inventory, d *device.Device, gpus []*device.Device) (bool, *ambiguity) {
	const usePhysical = "a name such as /physical_device:GPU:0 has the same number as cuda:0"
	minimum, err := strconv.Atoi(strings.TrimSpace(inv.Masks[stack.TensorFlowMinimum]))
	isChosen := err == nil && minimum >= 0
	if !isChosen {
		largest := slices.MaxFunc(gpus, func(a, b *device.Device) int {
			return cmp.Compare(a.Labels.Multiprocessors, b.Labels.Multiprocessors)
		})
		minimum = min(usualMinimum, largest.Labels.Multiprocessors)
	}
	count := d.Labels.Multiprocessors
	// Every discrete card that ROCm drives has at least the usual minimum.
	isLargeRadeon := d.Vendor == device.AMD && d.Kind == device.Discrete && d.Partition == "" && minimum <= usualMinimum
	takesAnySize := isChosen && minimum <= 1
	switch {
	case count == 0 && !isLargeRadeon && !takesAnySize:
		return false, &ambiguity{"TensorFlow skips small GPUs, and the size of " + d.Label() + " is not known", usePhysical}
	case count > 0 && count < minimum:
		return false, nil
	case dependsOnBuild(d, gpus):
		why := "TensorFlow skips a GPU that it was not built for, as it may " + d.Label() + ", which is " + d.Arch
		return false, &ambiguity{device.Printable(why), usePhysical}
	}
	return true, nil
}

// dependsOnBuild reports whether a build of TensorFlow may support others of the GPUs, but not this one.
func dependsOnBuild(d *device.Device, gpus []*device.Device) bool {
	differs := slices.ContainsFunc(gpus, func(other *device.Device) bool {
		return other.Kind == device.Discrete && other.Arch != d.Arch
	})
	if capability, isNVIDIA := strings.CutPrefix(d.Arch, "sm_"); isNVIDIA {
		const oldestInEveryBuild = 60
		return differs && indexOf(capability) < oldestInEveryBuild
	}
	return differs && d.Vendor == device.AMD
}
