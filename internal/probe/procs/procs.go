// Package procs finds out who is using each device. On Linux it reads proc and sys, under any root.
package procs

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"devctl/internal/device"
)

// finder looks for processes under one root.
type finder struct {
	root        string        // "" for this machine
	inContainer bool          // proc has a PID namespace of its own; a root is taken for a whole host's
	timeout     time.Duration // 0 for none
}

// Options say where and how closely to look for processes.
type Options struct {
	Root string // "" for this machine
	// Everything looks through all open files even where no job can be missing, and so finds small desktop programs.
	Everything bool
	// Timeout bounds the reads that a driver answers.
	Timeout time.Duration
}

// Complete adds to each device's processes those that the kernel lists, and those that only their
// open files show. It then says who and what each process is.
func Complete(o Options, devices []*device.Device) {
	finder{o.Root, o.Root == "" && hasOwnPIDNamespace(), o.Timeout}.complete(devices, o.Everything)
}

func (f finder) complete(devices []*device.Device, everything bool) {
	for _, d := range devices {
		d.Usage.Processes = slices.Clone(d.Usage.Processes) // a library's report has them too
	}
	f.addKFD(devices)
	listedByDriver := map[*device.Device]int{}
	for _, d := range devices {
		listedByDriver[d] = len(d.Usage.Processes)
	}
	if everything || slices.ContainsFunc(devices, mayHaveUnlistedJob) {
		f.addOpeners(devices)
	}

	described := remembering(func(pid int) device.Process { return Describe(f.root, pid) })
	for _, d := range devices {
		for i := range d.Usage.Processes {
			p := &d.Usage.Processes[i]
			if isHostPID := i < listedByDriver[d] && f.getsHostPIDs(d); isHostPID {
				p.Command = "" // the host's number is another process's here, or nobody's
			} else {
				*p = withDescription(*p, described(p.PID))
			}
		}
		sortByPID(d.Usage.Processes)
		if d.Usage.Seen != "" && f.inContainer {
			d.Usage.Seen = device.SeenContainer
		}
	}
}

// getsHostPIDs reports whether a device's driver numbers processes as the host does, and proc does not.
func (f finder) getsHostPIDs(d *device.Device) bool {
	return f.inContainer && (isInKFD(d) || d.Vendor == device.NVIDIA && !translatesPIDs(d.DriverVersion))
}

// NVMLGivesHostPIDs reports whether the PIDs from this version of NVIDIA's driver are not those of this namespace.
func NVMLGivesHostPIDs(version string) bool { return hasOwnPIDNamespace() && !translatesPIDs(version) }

// translatesPIDs reports whether this version of NVIDIA's driver numbers processes as the caller's namespace does.
func translatesPIDs(version string) bool {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return slices.Compare([]int{major, minor}, []int{535, 113}) >= 0
}

var hasOwnPIDNamespace = sync.OnceValue(func() bool {
	const firstNamespace = "pid:[4026531836]" // PROC_PID_INIT_INO
	namespace, err := os.Readlink("/proc/self/ns/pid")
	return err == nil && namespace != firstNamespace
})

func (f finder) path(parts ...string) string {
	return filepath.Join(cmp.Or(f.root, "/"), filepath.Join(parts...))
}

// read returns a file without the blanks around it, or "" if it has gone or is another user's.
func (f finder) read(parts ...string) string {
	text, _ := os.ReadFile(f.path(parts...))
	return strings.TrimSpace(string(text))
}

// list returns the names in a directory. Unlike os.Open, os.ReadDir does not offer each one to Go's poller.
func (f finder) list(parts ...string) (names []string, err error) {
	entries, err := os.ReadDir(f.path(parts...))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, err
}

// pids returns, in order, the numbers among a directory's entries.
func (f finder) pids(dir string) (pids []int, err error) {
	names, err := f.list(dir)
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil {
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids, err
}
