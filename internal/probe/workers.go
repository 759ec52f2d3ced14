package probe

import (
	"cmp"
	"context"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"devctl/internal/device"
	"devctl/internal/probe/dl"
	"devctl/internal/probe/hip"
	"devctl/internal/probe/source"
	"devctl/internal/probe/wait"
	"devctl/internal/probe/worker"
)

// Workers asks libraries, each in a process of its own that keeps it loaded for the next request.
// It is for one goroutine at a time.
type Workers struct {
	Timeout  time.Duration  // how long a library may stay silent
	Announce wait.Announcer // may be nil
	// Env is all the variables under which the libraries start, each name once; nil for devctl's own.
	Env []string
	// IsJobsTest is set if the libraries are to behave just as they will for a job.
	IsJobsTest bool
	// HIP is the file to ask in place of the system's HIP, or "".
	HIP string
	// StragglerTime replaces the timeout, if it is shorter and not 0, once one device has answered in full.
	StragglerTime time.Duration

	byRuntime map[device.Runtime]*worker.Worker
}

// Ask asks distinct runtimes all at once, and returns their reports in the same order.
func (w *Workers) Ask(runtimes []device.Runtime, detail device.Detail) []source.Report {
	if !dl.Available {
		return staticReports(runtimes)
	}
	ctx, giveUp := context.WithCancel(context.Background())
	defer giveUp()
	reports := make([]source.Report, len(runtimes))
	answered := make([]atomic.Bool, len(runtimes))
	var wg sync.WaitGroup
	for i, r := range runtimes {
		asked := w.workerFor(r)
		asked.StragglerTime = w.StragglerTime
		wg.Go(func() {
			reports[i] = asked.Ask(ctx, detail, w.Timeout)
			answered[i].Store(true)
		})
	}
	done := make(chan struct{})
	go func() {
		wg.Wait()
		close(done)
	}()
	const never = math.MaxInt64 // each worker has its own deadline
	w.Announce.Wait(done, never, func() string {
		var waiting []string
		for i, r := range runtimes {
			if !answered[i].Load() {
				waiting = append(waiting, r.Title())
			}
		}
		return cmp.Or(strings.Join(waiting, " and "), "the drivers")
	})
	giveUp()
	<-done
	return reports
}

// Close kills the workers, and whatever their libraries have started, without waiting for them.
// A worker keeps its devices open and awake, so close before running a job. A later Ask starts anew.
func (w *Workers) Close() {
	for _, each := range w.byRuntime {
		each.Close()
	}
}

// CloseExcept is Close for all but the libraries of one vendor.
func (w *Workers) CloseExcept(vendor device.Vendor) {
	for r, each := range w.byRuntime {
		if r.Vendor() != vendor {
			each.Close()
		}
	}
}

func (w *Workers) workerFor(r device.Runtime) *worker.Worker {
	if w.byRuntime == nil {
		w.byRuntime = map[device.Runtime]*worker.Worker{}
	}
	if w.byRuntime[r] == nil {
		w.byRuntime[r] = &worker.Worker{Runtime: r, Env: w.environmentFor(r)}
	}
	return w.byRuntime[r]
}

func (w *Workers) environmentFor(r device.Runtime) []string {
	with := func(name, value string) []string { return append((&exec.Cmd{Env: w.Env}).Environ(), name+"="+value) }
	switch {
	case r == device.HIP && w.HIP != "":
		return with(hip.LibraryVariable, w.HIP)
	case r == device.CUDA && !w.IsJobsTest:
		// cuInit would connect to an MPS daemon, which makes it wait until another user's server
		// has shut down, and asks that server to. Under this path there can be no daemon.
		return with("CUDA_MPS_PIPE_DIRECTORY", os.DevNull)
	}
	return w.Env
}

func staticReports(runtimes []device.Runtime) (reports []source.Report) {
	for _, r := range runtimes {
		reports = append(reports, source.Report{Probe: device.Probe{
			Name: r, Status: device.Skipped, Fault: device.FaultStatic,
			Detail: "this build is static and loads no library",
		}})
	}
	return reports
}
