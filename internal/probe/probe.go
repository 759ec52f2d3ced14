// Package probe asks a machine and merges what its sources say.
package probe

import (
	"os"

	"devctl/internal/child"
	"devctl/internal/device"
	"devctl/internal/probe/cuda"
	"devctl/internal/probe/dxgi"
	"devctl/internal/probe/hip"
	"devctl/internal/probe/host"
	"devctl/internal/probe/levelzero"
	"devctl/internal/probe/metal"
	"devctl/internal/probe/nvml"
	"devctl/internal/probe/opencl"
	"devctl/internal/probe/source"
	"devctl/internal/probe/sysfs"
	"devctl/internal/probe/vulkan"
	"devctl/internal/probe/worker"
)

var sources = map[device.Runtime]source.Func{
	device.DXGI: dxgi.Probe, device.Metal: metal.Probe, device.NVML: nvml.Probe, device.CUDA: cuda.Probe,
	device.HIP: hip.Probe, device.LevelZero: levelzero.Probe, device.Vulkan: vulkan.Probe, device.OpenCL: opencl.Probe,
}

// Serve acts as a worker if the program's arguments ask for that, and reports whether they did.
func Serve(args []string) bool {
	if len(args) != 3 || args[0] != child.WorkerVerb || sources[device.Runtime(args[1])] == nil {
		return false
	}
	worker.Serve(sources[device.Runtime(args[1])], args[2])
	return true
}

// Files returns what is known without a library, and the system that it is from.
func Files(o sysfs.Options) (m sysfs.Machine, goos string, err error) {
	if o.Root == "" && host.OS != "linux" {
		m.Host, _ = os.Hostname()
		m.System = host.System()
		m.Devices = append(dxgi.Sleepers(), source.CPU(host.Processor(), host.Memory()))
		return m, host.OS, nil
	}
	m, err = sysfs.Scan(o)
	return m, "linux", err
}
