package procs

import (
	"slices"
	"strconv"

	"devctl/internal/device"
)

// kfdProcesses has a directory for each process that has started ROCm. Anyone may read it.
const kfdProcesses = "sys/class/kfd/kfd/proc"

func isInKFD(d *device.Device) bool { return d.KFDNode != nil }

// addKFD adds the ROCm programs. Each has files for every GPU, so only memory or a queue shows use.
func (f finder) addKFD(devices []*device.Device) {
	if !slices.ContainsFunc(devices, isInKFD) {
		return
	}
	pids, err := f.pids(kfdProcesses)
	if err != nil {
		return
	}
	queues := map[int][]string{}
	for _, pid := range pids {
		queues[pid] = f.gpusOfQueues(pid)
	}
	for _, d := range devices {
		if !isInKFD(d) {
			continue
		}
		usage := &d.Usage
		usage.Seen = device.SeenCompute
		if len(pids) == 0 {
			continue
		}
		gpu := f.read("sys/class/kfd/kfd/topology/nodes", strconv.Itoa(*d.KFDNode), "gpu_id")
		if gpu == "" { // the device cgroup denies it
			usage.Seen = ""
			continue
		}
		for _, pid := range pids {
			p := device.Process{PID: pid, Role: device.RoleCompute}
			if bytes, _ := strconv.ParseUint(f.read(kfdProcesses, strconv.Itoa(pid), "vram_"+gpu), 10, 64); bytes > 0 {
				p.Bytes = &bytes
			}
			if p.Bytes != nil || slices.Contains(queues[pid], gpu) {
				usage.Processes = append(usage.Processes, p)
			}
		}
	}
}

func (f finder) gpusOfQueues(pid int) (gpus []string) {
	queues, _ := f.list(kfdProcesses, strconv.Itoa(pid), "queues")
	for _, queue := range queues {
		gpus = append(gpus, f.read(kfdProcesses, strconv.Itoa(pid), "queues", queue, "gpuid"))
	}
	return gpus
}
