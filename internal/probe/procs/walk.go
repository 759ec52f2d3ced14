package procs

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"

	"devctl/internal/child"
	"devctl/internal/device"
	"devctl/internal/probe/source"
)

// opening is a descriptor of a device node.
type opening struct {
	pid      int
	fd, node string
}

// showsInOpenFiles reports whether open files can tell more of a device than its library has.
// NVML lists graphics programs too, and every CUDA program opens every card.
func showsInOpenFiles(d *device.Device) bool { return d.Driver != "nvidia" && len(d.Nodes) > 0 }

// mayHaveUnlistedJob reports whether open files could change whether a device is in use.
// No driver but NVIDIA's lists a job that computes through Vulkan, and i915 lists none at all.
func mayHaveUnlistedJob(d *device.Device) bool {
	return showsInOpenFiles(d) && d.State != device.Asleep && !d.IsExplained()
}

// addOpeners adds the processes that use a device through its nodes.
func (f finder) addOpeners(devices []*device.Device) {
	devices = slices.DeleteFunc(slices.Clone(devices), func(d *device.Device) bool { return !showsInOpenFiles(d) })
	if len(devices) == 0 {
		return
	}
	nodes, counted := f.nodesOf(devices), map[clientKey]bool{}
	openings, seen := f.walk(nodes)
	statistics := f.readStatistics(openings, nodes)
	for _, sameProcess := range openings {
		uses, usesROCm := map[*device.Device]*use{}, false
		for _, o := range sameProcess {
			usesROCm = usesROCm || o.node == device.KFDNode
			c := statistics[o]
			d := deviceOf(c, nodes[o.node], devices)
			key := clientKey{d, c.id}
			if d == nil || counted[key] { // descriptors get duplicated and inherited
				continue
			}
			counted[key] = c.id != ""
			uses[d] = cmp.Or(uses[d], &use{})
			uses[d].add(c, d)
			uses[d].drivesDisplay = uses[d].drivesDisplay || strings.HasPrefix(o.node, device.CardNodePrefix)
		}
		pid := sameProcess[0].pid
		for d, u := range uses {
			hasPID := func(p device.Process) bool { return p.PID == pid }
			isListed := !f.getsHostPIDs(d) && slices.ContainsFunc(d.Usage.Processes, hasPID)
			if !isListed && u.isReal(d, usesROCm) {
				d.Usage.Processes = append(d.Usage.Processes, f.process(pid, u, d))
			}
		}
	}
	for _, d := range devices {
		if seen == device.SeenAll || d.Usage.Seen == "" {
			d.Usage.Seen = seen
		}
	}
}

type clientKey struct {
	device *device.Device
	id     string
}

// use is the sum of one process's clients of one device.
type use struct {
	bytes, computeTime, otherTime uint64
	hasStats, hasComputeEngine    bool
	drivesDisplay                 bool // it has the card node open, as a compositor does
}

func (u *use) add(c client, d *device.Device) {
	u.bytes += c.bytesOn(d)
	u.computeTime += c.computeTime
	u.otherTime += c.otherTime
	u.hasStats = u.hasStats || c.hasStats
	u.hasComputeEngine = u.hasComputeEngine || c.hasComputeEngine
}

// isReal tells use from a node that was only opened, as runtimes do with all of them.
// ROCm also leaves a little memory on each. A driver with no statistics leaves only the opening to go by.
func (u *use) isReal(d *device.Device, usesROCm bool) bool {
	switch {
	case u.computeTime > 0 || u.otherTime > 0:
		return true
	case usesROCm && isInKFD(d):
		return false
	}
	return u.bytes > 0 || !u.hasStats
}

func (f finder) process(pid int, u *use, d *device.Device) device.Process {
	p := device.Process{PID: pid, Role: device.RoleGraphics, Bytes: source.Size(u.bytes)}
	if d.Kind == device.Accelerator || f.computes(pid, u, d) {
		p.Role = device.RoleCompute
	}
	return p
}

// computes tells a job from a program that draws. The engine alone does not: a compositor may draw
// on a compute queue, a game uses both, and Intel's GPUs up to Tiger Lake have only one for both.
func (f finder) computes(pid int, u *use, d *device.Device) bool {
	holdsMuch := u.bytes >= device.DesktopBytes
	switch {
	case u.drivesDisplay:
		return false
	case d.Vendor == device.Intel && !u.hasComputeEngine:
		return holdsMuch && f.mayUseIntelRuntime(pid)
	}
	return u.computeTime > u.otherTime || u.computeTime > 0 && holdsMuch
}

// mayUseIntelRuntime is false for a process that is known to have loaded neither Level Zero nor OpenCL, as a browser has not.
func (f finder) mayUseIntelRuntime(pid int) bool {
	libraries := f.read("proc", strconv.Itoa(pid), "maps")
	return libraries == "" || strings.Contains(libraries, "libze_intel_gpu") || strings.Contains(libraries, "libigdrcl")
}

// nodeOwners maps paths under /dev to their devices.
type nodeOwners map[string]*device.Device

// nodesOf has the devices' nodes, and the card node beside each render node.
func (f finder) nodesOf(devices []*device.Device) nodeOwners {
	nodes := nodeOwners{}
	for _, d := range devices {
		for _, n := range d.Nodes {
			if n.Path != device.KFDNode { // which all of AMD's share
				nodes[n.Path] = d
			}
		}
		siblings, _ := f.list(cmp.Or(d.Path, "sys/bus/pci/devices/"+d.PCI.String()), "drm")
		for _, name := range siblings {
			nodes["/dev/dri/"+name] = d
		}
	}
	return nodes
}

// deviceOf finds the device behind a client. ofNode is that of the node which it has open, or nil.
func deviceOf(c client, ofNode *device.Device, devices []*device.Device) *device.Device {
	// A partition's clients have its card's address.
	isOwnAddress := ofNode != nil && strings.HasPrefix(string(ofNode.ID), c.address.String())
	if c.address == 0 || isOwnAddress {
		return ofNode
	}
	// A container may have given the node another name.
	if i := slices.IndexFunc(devices, func(d *device.Device) bool { return d.PCI == c.address }); i >= 0 {
		return devices[i]
	}
	return ofNode
}

// walk returns each process's descriptors of device nodes, in the order of their PIDs, and how many it could see.
func (f finder) walk(nodes nodeOwners) ([][]opening, device.Seen) {
	pids, err := f.pids("proc")
	if err != nil || len(pids) == 0 {
		return nil, ""
	}
	isNode := func(target string) bool {
		return path.Dir(target) == "/dev/dri" || target == device.KFDNode || nodes[target] != nil
	}
	openings, denied := make([][]opening, len(pids)), make([]bool, len(pids))
	var wg sync.WaitGroup
	cores := min(runtime.GOMAXPROCS(0), len(pids))
	for core := range cores {
		wg.Go(func() {
			for i := core; i < len(pids); i += cores {
				openings[i], denied[i] = f.openingsOf(pids[i], isNode)
			}
		})
	}
	wg.Wait()

	usesNone := func(o []opening) bool { return len(o) == 0 || f.onlyKeepsDescriptors(o[0].pid) }
	openings = slices.DeleteFunc(openings, usesNone)
	isHidden := f.root == "" && pids[0] != 1 // by the mount option hidepid
	if isHidden || slices.Contains(denied, true) {
		return openings, device.SeenOwn
	}
	return openings, device.SeenAll
}

func (f finder) openingsOf(pid int, isNode func(string) bool) (openings []opening, denied bool) {
	dir := "proc/" + strconv.Itoa(pid) + "/fd"
	fds, err := f.list(dir)
	denied = errors.Is(err, fs.ErrPermission)
	prefix := f.path(dir) + "/"
	for _, fd := range fds {
		target, err := os.Readlink(prefix + fd)
		if errors.Is(err, fs.ErrPermission) {
			return nil, true
		}
		if strings.HasPrefix(target, "/dev/") && isNode(target) {
			openings = append(openings, opening{pid, fd, target})
		}
	}
	return openings, denied
}

// onlyKeepsDescriptors recognises the system's daemons, which hold a copy of the desktop's, and devctl's own workers.
func (f finder) onlyKeepsDescriptors(pid int) bool {
	name := f.read("proc", strconv.Itoa(pid), "comm")
	isWorker := name == "exe" && strings.Contains(f.read("proc", strconv.Itoa(pid), "cmdline"), child.WorkerVerb)
	return name == "systemd" || name == "systemd-logind" || isWorker
}
