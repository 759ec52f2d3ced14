package nvml

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"structs"
	"unsafe"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/procs"
	"devctl/internal/probe/source"
)

// The functions that list processes, without their version suffix.
const (
	computeProcesses  = "nvmlDeviceGetComputeRunningProcesses"
	mpsProcesses      = "nvmlDeviceGetMPSComputeRunningProcesses"
	graphicsProcesses = "nvmlDeviceGetGraphicsRunningProcesses"
)

const valueNotAvailable uint64 = math.MaxUint64

type processInfo struct {
	_               structs.HostLayout
	PID             uint32 `c:"pid"`
	UsedMemory      uint64 `c:"usedGpuMemory"`
	GPUInstance     uint32 `c:"gpuInstanceId"`
	ComputeInstance uint32 `c:"computeInstanceId"`
}

// wideProcessInfo is what early R535 drivers write in place of a processInfo.
type wideProcessInfo struct {
	_               structs.HostLayout
	Info            processInfo
	ProtectedMemory uint64
}

// mpsServer holds a GPU for the jobs that share it through MPS. The kernel cuts its name to 15 letters.
const mpsServer = "nvidia-cuda-mps"

// readProcesses lists each process once. A card in MIG mode would repeat those of its slices.
func readProcesses(g *gpu) {
	if g.MIG {
		return
	}
	if g.addProcesses(computeProcesses, device.RoleCompute) {
		g.Usage.Seen = device.SeenAll // as far as NVML knows
	}
	if g.Usage.IsServed() {
		g.addProcesses(mpsProcesses, device.RoleCompute)
	}
	g.addProcesses(graphicsProcesses, device.RoleGraphics)
}

func (g *gpu) addProcesses(function string, role device.ProcessRole) (answered bool) {
	entries, answered := g.listProcesses(function)
	for _, entry := range entries {
		p := device.Process{PID: int(entry.PID), Role: role}
		if entry.UsedMemory != valueNotAvailable {
			p.Bytes = source.Size(entry.UsedMemory)
		}
		known := slices.IndexFunc(g.Usage.Processes, func(other device.Process) bool { return other.PID == p.PID })
		if known >= 0 {
			first := &g.Usage.Processes[known]
			if role == device.RoleGraphics && (first.Bytes == nil || *first.Bytes < device.DesktopBytes) {
				first.Role = role
			}
			continue
		}
		if p.Command = g.programOf(entry.PID); strings.HasPrefix(p.Command, mpsServer) {
			p.Role = device.RoleServer
		}
		g.Usage.Processes = append(g.Usage.Processes, p)
	}
	return answered
}

// programOf is the name of a process's program, or "". On Linux the kernel's own name for it replaces this later.
func (g *gpu) programOf(pid uint32) string {
	if procs.NVMLGivesHostPIDs(g.DriverVersion) {
		return "" // here that number is another process's, or nobody's
	}
	path := systemText(g.nvml, "nvmlSystemGetProcessName", pid)
	if runtime.GOOS != "windows" { // where it is a whole path, blanks and all, with no arguments
		path, _, _ = strings.Cut(path, " ")
	}
	return path[strings.LastIndexAny(path, `/\`)+1:]
}

// listProcesses gives the driver room for wide entries, and tells from how much it wrote which kind it uses.
func (g *gpu) listProcesses(function string) (entries []processInfo, ok bool) {
	wide, count := make([]wideProcessInfo, dl.MaxCount), uint32(dl.MaxCount)
	if !g.get(function+"_v3", &count, wide) && !g.get(function+"_v2", &count, wide) {
		return nil, false
	}
	count = min(count, dl.MaxCount)

	const narrowSize, wideSize = uint32(unsafe.Sizeof(processInfo{})), uint32(unsafe.Sizeof(wideProcessInfo{}))
	start := unsafe.Pointer(&wide[0])
	afterNarrowEntries := unsafe.Slice((*byte)(start), count*wideSize)[count*narrowSize:]
	if !slices.ContainsFunc(afterNarrowEntries, func(b byte) bool { return b != 0 }) {
		return unsafe.Slice((*processInfo)(start), count), true
	}
	for _, entry := range wide[:count] {
		entries = append(entries, entry.Info)
	}
	return entries, true
}
